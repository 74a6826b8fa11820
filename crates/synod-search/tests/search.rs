//! The learners against slow searches that score whole graphs.

use std::ops::ControlFlow;

use synod_data::{Cancelled, Index, Monitor};
use synod_graph::{Constraints, Dag, Knowledge};
use synod_score::{Score, Scorer};
use synod_search::{Found, Search, TabuOptions};
use synod_testkit::{Kind, Simulation, assert_close, simulate, table_of, with_gaps};

fn searches() -> [Search; 3] {
    [Search::ThickThinning, Search::HillClimbing, Search::Tabu(TabuOptions::default())]
}

fn run(search: Search, scorer: &mut Scorer<'_>, constraints: &Constraints) -> Found {
    search.run(scorer, constraints, Monitor::default()).unwrap()
}

/// The graphs with one arc more, one fewer, and one reversed.
fn neighbors(dag: &Dag) -> [Vec<Dag>; 3] {
    let nodes = dag.node_count();
    let with = |arc, without| {
        Dag::from_arcs(nodes, dag.arcs().filter(|&old| Some(old) != without).chain(arc)).ok()
    };
    let pairs = (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b)));
    [
        pairs
            .filter(|&(a, b)| !dag.has_arc(a, b))
            .filter_map(|arc| with(Some(arc), None))
            .collect(),
        dag.arcs().filter_map(|arc| with(None, Some(arc))).collect(),
        dag.arcs().filter_map(|(a, b)| with(Some((b, a)), Some((a, b)))).collect(),
    ]
}

#[test]
fn thick_thinning_follows_its_definition() {
    for seed in 0..30 {
        let index = Index::new(&simulate(7, 300, seed).1);
        let mut scorer = Scorer::new(&index, Score::K2).unwrap();
        let mut dag = Dag::new(7);
        for phase in 0..2 {
            loop {
                let mut best = dag.clone();
                for next in &neighbors(&dag)[phase] {
                    if scorer.graph(next) > scorer.graph(&best) + 1e-7 {
                        best = next.clone();
                    }
                }
                if best == dag {
                    break;
                }
                dag = best;
            }
        }
        assert_eq!(run(Search::ThickThinning, &mut scorer, &Constraints::none(7)).dag, dag);
    }
}

#[test]
fn climbing_ends_at_a_local_optimum_within_the_constraints() {
    let mut knowledge = Knowledge::default();
    knowledge.require = vec![(1, 5)];
    knowledge.forbid = vec![(2, 3), (4, 6)];
    knowledge.tiers = vec![vec![7, 1], vec![5, 6]];
    knowledge.roots = vec![0];
    knowledge.max_parents = Some(2);
    for seed in 0..30 {
        let table = with_gaps(&simulate(8, 500, seed).1, &[seed as usize % 16, 3], 0.1, seed);
        let index = Index::new(&table);
        let mut scorer = Scorer::new(&index, Score::Bdeu { ess: 5.0 }).unwrap();
        for constraints in
            [Constraints::none(8), Constraints::new(&table.names(), &knowledge).unwrap()]
        {
            let [thinned, climbed, walked] =
                searches().map(|search| run(search, &mut scorer, &constraints));
            assert!(constraints.admits(&thinned.dag) && walked.score >= climbed.score);
            for found in [climbed, walked] {
                assert!(constraints.admits(&found.dag));
                assert_close(found.score, scorer.graph(&found.dag), 1e-9);
                for other in
                    neighbors(&found.dag).concat().iter().filter(|other| constraints.admits(other))
                {
                    assert!(scorer.graph(other) < found.score + 1e-6);
                }
            }
        }
    }
}

#[test]
fn tabu_reaches_the_global_optimum_more_often_than_climbing() {
    let mut hits = [0; 3];
    for seed in 0..40 {
        let index = Index::new(&simulate(5, 1000, seed).1);
        let mut scorer = Scorer::new(&index, Score::Bic).unwrap();
        let mut optimum = f64::NEG_INFINITY;
        Dag::for_each(5, |dag| optimum = optimum.max(scorer.graph(dag)));
        for (hits, search) in hits.iter_mut().zip(searches()) {
            *hits +=
                usize::from(run(search, &mut scorer, &Constraints::none(5)).score > optimum - 1e-6);
        }
    }
    assert!(hits[2] > hits[1] && hits[2] >= 34, "{hits:?}");
}

#[test]
fn a_tie_goes_by_name_and_a_constant_column_stays_alone() {
    let index =
        Index::new(&table_of(&[("b", "00001111"), ("same", "xxxxxxxx"), ("a", "00001111")]));
    for search in searches() {
        let found =
            run(search, &mut Scorer::new(&index, Score::K2).unwrap(), &Constraints::none(3));
        assert_eq!(found.dag, Dag::from_arcs(3, [(0, 1)]).unwrap());
    }
}

#[test]
fn a_search_can_be_cancelled() {
    let index = Index::new(&simulate(5, 100, 0).1);
    let monitor = Monitor::new(&|_| ControlFlow::Break(()));
    let result = Search::HillClimbing.run(
        &mut Scorer::new(&index, Score::Bic).unwrap(),
        &Constraints::none(5),
        monitor,
    );
    assert_eq!(result, Err(Cancelled));
}

#[test]
fn plausible_graphs_keep_to_the_constraints_and_beat_one_best_graph() {
    let mut knowledge = Knowledge::default();
    knowledge.require = vec![(3, 0), (0, 5)];
    knowledge.forbid = vec![(1, 2)];
    knowledge.max_parents = Some(2);
    let mut gain = 0.0;
    for seed in 0..8 {
        let (network, table) = simulate(15, 150, seed);
        let (index, free) = (Index::new(&table), Constraints::none(15));
        let draw = |constraints| {
            synod_search::plausible_graphs(
                &mut Scorer::new(&index, Score::Adaptive).unwrap(),
                &synod_score::Uniform,
                constraints,
                1,
                Monitor::default(),
            )
            .unwrap()
        };
        let constraints = Constraints::new(&table.names(), &knowledge).unwrap();
        assert!(draw(&constraints).iter().all(|dag| constraints.admits(dag)));
        let dags = draw(&free);
        let mut scorer = Scorer::new(&index, Score::Bic).unwrap();
        let best = run(Search::Tabu(TabuOptions::default()), &mut scorer, &free).dag;
        for (a, b) in (0..15).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let truth = f64::from(network.dag().adjacent(a, b));
            let share =
                dags.iter().filter(|dag| dag.adjacent(a, b)).count() as f64 / dags.len() as f64;
            gain += (f64::from(best.adjacent(a, b)) - truth).powi(2) - (share - truth).powi(2);
        }
    }
    assert!(gain > 10.0, "the squared error falls by {gain}");
}

#[test]
fn threads_change_no_search() {
    let table = simulate(80, 4000, 5).1;
    let (index, none) = (Index::new(&table), Constraints::none(80));
    for search in [Search::HillClimbing, Search::Tabu(TabuOptions::default())] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                search
                    .run(&mut Scorer::new(&index, Score::Bic).unwrap(), &none, Monitor::default())
                    .unwrap()
            })
        });
        assert_eq!(one, three);
    }
}

#[test]
fn climbing_finds_a_collider_however_its_first_arc_points() {
    // Two causes, whose effect comes first by name, so that ties point away from it.
    let cause = |period: usize| (0..800).map(|row| (row / period % 2) as u8).collect::<Vec<_>>();
    let (b, c) = (cause(1), cause(2));
    let a = (0..800).map(|row| u8::from(row % 41 == 0) ^ (b[row] | c[row])).collect();
    let column = |(name, codes)| {
        synod_data::Column::categorical(synod_data::Variable::new(name, ["0", "1"]).unwrap(), codes)
            .unwrap()
    };
    let index = Index::new(
        &synod_data::Table::new([("a", a), ("b", b), ("c", c)].map(column).into()).unwrap(),
    );
    let found = Search::HillClimbing.run(
        &mut Scorer::new(&index, Score::Bic).unwrap(),
        &Constraints::none(3),
        Monitor::default(),
    );
    assert_eq!(found.unwrap().dag, Dag::from_arcs(3, [(1, 0), (2, 0)]).unwrap());
}

#[test]
fn climbing_mostly_scores_as_well_as_the_true_graph_and_leaves_noise_alone() {
    let climb = |degree: f64, seed: u64| {
        let (truth, table) = Simulation::new(&[Kind::Normal], 20, 2000, degree).draw(seed);
        let index = Index::new(&table);
        let mut scorer = Scorer::new(&index, Score::Additive).unwrap();
        let found = run(Search::HillClimbing, &mut scorer, &Constraints::none(20));
        (found.score > scorer.graph(&truth) - 1e-6, found.dag.arcs().count())
    };
    let hits = (0..20).filter(|&seed| climb(4.0, seed).0).count();
    let false_arcs: usize = (0..20).map(|seed| climb(0.0, seed).1).sum();
    assert!(hits >= 17 && false_arcs <= 5, "{hits} {false_arcs}");
}
