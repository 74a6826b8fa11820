//! The learners against d-separation, and the tests against closed forms.

use synod_constraint::{
    Independence, Learner, LocalMethod, Oracle, Outcome, Strictness, TableTest, Test, Votes,
};
use synod_data::{Index, Monitor, Table};
use synod_graph::{Constraints, Dag, Edge, Knowledge, Pdag};
use synod_testkit::{assert_close, random_dag, simulate, table_of, with_gaps};

const METHODS: [LocalMethod; 6] = [
    LocalMethod::Hpc,
    LocalMethod::HpcFdr,
    LocalMethod::InterIapc,
    LocalMethod::Mmpc,
    LocalMethod::GetPc,
    LocalMethod::Hiton,
];

/// Right about every independence, but with strengths that give the graph away in no way.
#[derive(Clone)]
struct Scrambled<'a>(Oracle<'a>);

impl Independence for Scrambled<'_> {
    fn test(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
        let noise = ((x + 3) * (y + 3) * 7919 + 31 * given.iter().sum::<usize>()) % 101;
        Outcome::new(self.0.test(x, y, given).statistic.min(1e3 + noise as f64), 1.0)
    }
}

fn check_exact(test: impl Independence + Clone + Send, dag: &Dag) {
    let none = Constraints::none(dag.node_count());
    let mut learner = Learner::new(test, &none, Strictness::default());
    for (method, node) in
        METHODS.into_iter().flat_map(|method| (0..dag.node_count()).map(move |node| (method, node)))
    {
        let truth: Vec<_> =
            (0..dag.node_count()).filter(|&other| dag.adjacent(node, other)).collect();
        assert_eq!(learner.neighbors(method, node), truth, "{method:?} on {node} of {dag:?}");
    }
    for found in [learner.rhpc(Monitor::default()), learner.pc_stable(Monitor::default())] {
        assert_eq!(found.unwrap().graph, dag.essential_graph(), "{dag:?}");
    }
}

#[test]
fn with_the_oracle_every_method_is_exact_on_a_thousand_dags() {
    for seed in 0..1000 {
        let nodes = 4 + seed as usize % 8;
        let dag = random_dag(nodes, 2 + seed as usize % 3, nodes, seed);
        check_exact(Oracle::new(&dag), &dag);
        check_exact(Scrambled(Oracle::new(&dag)), &dag);
    }
}

#[test]
fn knowledge_holds_even_against_the_data() {
    for seed in 0..40 {
        let table = simulate(9, 300, seed).1;
        let mut knowledge = Knowledge::default();
        knowledge.tiers = vec![vec![1, 2], vec![3, 4]];
        knowledge.roots = vec![0];
        knowledge.require = vec![(5, 6)];
        knowledge.forbid = vec![(7, 8), (8, 7), (6, 7)];
        knowledge.max_parents = Some(2);
        let constraints = Constraints::new(&table.names(), &knowledge).unwrap();
        let index = Index::new(&table);
        let mut learner = Learner::new(
            TableTest::new(&index, Test::G2Adjusted).unwrap(),
            &constraints,
            Strictness::default(),
        );
        for found in [learner.rhpc(Monitor::default()), learner.pc_stable(Monitor::default())] {
            let (arcs, lines): (Vec<Edge>, _) =
                found.unwrap().graph.edges().into_iter().partition(|edge| edge.directed);
            assert!(
                constraints
                    .admits(&Dag::from_arcs(9, arcs.iter().map(|arc| (arc.from, arc.to))).unwrap())
            );
            assert!(lines.iter().all(|line| constraints.allows(line.from, line.to)
                && constraints.allows(line.to, line.from)));
        }
    }
}

#[test]
fn of_two_colliders_in_conflict_the_stronger_stands() {
    /// The chain 0 - 1 - 2 - 3 with a hidden cause of 1 and 2, which makes both colliders.
    #[derive(Clone)]
    struct Hidden {
        dag: Dag,
        stronger: usize,
    }
    impl Independence for Hidden {
        fn test(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
            let strength = if given.contains(&self.stronger) { 200.0 } else { 100.0 };
            Outcome::new(Oracle::new(&self.dag).test(x, y, given).statistic.min(strength), 1.0)
        }
    }
    let (dag, none) =
        (Dag::from_arcs(5, [(0, 1), (4, 1), (4, 2), (3, 2)]).unwrap(), Constraints::none(4));
    for (stronger, loser) in [(1, [1, 2, 3]), (2, [0, 1, 2])] {
        let found =
            Learner::new(Hidden { dag: dag.clone(), stronger }, &none, Strictness::default())
                .rhpc(Monitor::default())
                .unwrap();
        assert_eq!((found.graph.parents(stronger).len(), found.conflicts), (2, vec![loser]));
    }
}

fn outcome(table: &Table, test: Test, x: usize, y: usize, given: &[usize]) -> Outcome {
    TableTest::new(&Index::new(table), test).unwrap().test(x, y, given)
}

#[test]
fn without_degrees_of_freedom_p_is_one() {
    let table = table_of(&[("A", "001100"), ("B", "001100"), ("C", "xyzxyz")]);
    for test in [Test::G2Adjusted, Test::X2Adjusted] {
        let outcome = outcome(&table, test, 0, 2, &[1]);
        assert_eq!((outcome.df, outcome.ln_p()), (0.0, 0.0));
    }
}

#[test]
fn overwhelming_dependence_still_ranks() {
    let ln_p = |rows: usize| {
        let cells = "01".repeat(rows / 2);
        let outcome = outcome(&table_of(&[("a", &cells), ("b", &cells)]), Test::G2, 0, 1, &[]);
        assert_close(outcome.statistic, 2.0 * rows as f64 * std::f64::consts::LN_2, 1e-9);
        outcome.ln_p()
    };
    assert!(ln_p(5000).is_finite() && ln_p(5000) < ln_p(4998));
}

#[test]
fn a_test_uses_the_rows_complete_on_its_own_variables() {
    let table = with_gaps(&simulate(5, 400, 1).1, &[0, 1, 2, 3, 4], 0.2, 1);
    let complete: Vec<_> = (0..400)
        .filter(|&row| table.columns()[..3].iter().all(|column| column.get(row).is_some()))
        .collect();
    for test in [Test::G2, Test::X2Adjusted] {
        assert_close(
            outcome(&table, test, 0, 1, &[2]).ln_p(),
            outcome(&table.select(&complete), test, 1, 0, &[2]).ln_p(),
            1e-9,
        );
    }
}

#[test]
fn an_undirected_edge_votes_for_both_directions() {
    let edge = |from, to, directed| Edge { from, to, directed };
    let graphs = [
        vec![edge(1, 0, true)],
        vec![edge(1, 0, true), edge(1, 2, true)],
        vec![edge(0, 1, false)],
        vec![edge(0, 1, true)],
    ];
    let votes = graphs
        .iter()
        .map(|edges| Votes::of(&Pdag::from_edges(3, edges), None))
        .fold(Votes::default(), Votes::joined);
    assert_eq!(
        [votes.direction(0, 1), votes.direction(1, 0), votes.adjacency(0, 1)],
        [0.5, 0.75, 1.0]
    );
    assert_eq!(votes.consensus(0.25), [edge(1, 0, false)]);
    assert_eq!(votes.consensus(0.5), [edge(1, 0, true)]);
}
