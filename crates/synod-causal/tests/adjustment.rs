//! Adjustment sets against their definition, path by path, and against dagitty.

use std::collections::{BTreeSet, HashMap};

use synod_causal::{CausalGraph, Completion, arcs_on_cycles};
use synod_graph::{Dag, Edge, Pdag};

// Every labelling of each graph is visited, so one pair stands for all.
const X: usize = 0;
const Y: usize = 1;

type Sets = BTreeSet<Vec<usize>>;

fn subsets(nodes: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut subsets = vec![Vec::new()];
    for node in nodes {
        let with_node: Vec<_> = subsets.iter().map(|set| [&set[..], &[node]].concat()).collect();
        subsets.extend(with_node);
    }
    subsets
}

fn with_latent(dag: &Dag, latent: &[Vec<usize>]) -> Dag {
    let mut arcs: Vec<_> = dag.arcs().collect();
    for (node, children) in (dag.node_count()..).zip(latent) {
        arcs.extend(children.iter().map(|&child| (node, child)));
    }
    Dag::from_arcs(dag.node_count() + latent.len(), arcs).unwrap()
}

fn paths(dag: &Dag, start: &[usize]) -> Vec<Vec<usize>> {
    let last = start[start.len() - 1];
    if last == Y {
        return vec![start.to_vec()];
    }
    let onward =
        (0..dag.node_count()).filter(|next| dag.adjacent(last, *next) && !start.contains(next));
    onward.flat_map(|next| paths(dag, &[start, &[next]].concat())).collect()
}

fn is_causal(dag: &Dag, path: &[usize]) -> bool {
    path.windows(2).all(|pair| dag.has_arc(pair[0], pair[1]))
}

fn leads_to(dag: &Dag, from: usize, to: usize) -> bool {
    from == to || dag.children(from).iter().any(|&child| leads_to(dag, child, to))
}

fn is_open(dag: &Dag, path: &[usize], set: &[usize]) -> bool {
    path.windows(3).all(|three| {
        if dag.has_arc(three[0], three[1]) && dag.has_arc(three[2], three[1]) {
            set.iter().any(|&member| leads_to(dag, three[1], member))
        } else {
            !set.contains(&three[1])
        }
    })
}

/// The sets that meet the adjustment criterion in all of `dags`.
fn valid_sets(dags: &[Dag], latent: &[Vec<usize>]) -> Sets {
    let mut sets = Sets::from_iter(subsets(2..dags[0].node_count()));
    for dag in dags {
        let dag = &with_latent(dag, latent);
        for path in paths(dag, &[X]) {
            if is_causal(dag, &path) {
                sets.retain(|set| !set.iter().any(|&member| leads_to(dag, path[1], member)));
            } else {
                sets.retain(|set| !is_open(dag, &path, set));
            }
        }
    }
    sets
}

/// Nothing invalid may be offered. Where the answer claims to be exact, nothing valid may be missing.
/// Returns whether it makes that claim.
#[track_caller]
fn check(graph: &CausalGraph, dags: &[Dag], latent: &[Vec<usize>]) -> bool {
    let valid = valid_sets(dags, latent);
    let adjustment = graph.adjustment(X, Y);
    let candidates = subsets(2..dags[0].node_count()).into_iter();
    let accepted: Sets = candidates.filter(|set| adjustment.is_valid(set)).collect();
    assert!(accepted.is_subset(&valid), "{graph:?}");

    let minimal: Vec<_> = adjustment.minimal().collect();
    let optimal = adjustment.optimal();
    assert!(minimal.iter().chain(&optimal).all(|set| accepted.contains(set)), "{graph:?}");
    assert_eq!(optimal.is_none(), accepted.is_empty(), "{graph:?}");
    assert_eq!(adjustment.open_path().is_some(), accepted.is_empty(), "{graph:?}");
    let has_effect = dags.iter().any(|dag| leads_to(dag, X, Y));
    assert!(adjustment.may_have_effect() || !has_effect, "{graph:?}");
    if !adjustment.is_exact() {
        return false;
    }
    let is_within =
        |a: &Vec<usize>, b: &Vec<usize>| a != b && a.iter().all(|node| b.contains(node));
    let mut expected = valid.clone();
    expected.retain(|set| !valid.iter().any(|other| is_within(other, set)));
    assert_eq!(minimal.len(), expected.len(), "{graph:?}");
    assert_eq!(Sets::from_iter(minimal), expected, "{graph:?}");
    assert_eq!(adjustment.may_have_effect(), has_effect, "{graph:?}");
    assert!(!latent.is_empty() || accepted == valid, "{graph:?}");
    true
}

#[test]
fn every_dag_of_up_to_five_nodes() {
    for nodes in 2..=5 {
        Dag::for_each(nodes, |dag| {
            let graph = CausalGraph::of_dag(dag, &[]);
            assert!(check(&graph, std::slice::from_ref(dag), &[]));

            let adjustment = graph.adjustment(X, Y);
            let causal = paths(dag, &[X]).into_iter().filter(|path| is_causal(dag, path));
            let on_paths: BTreeSet<_> = causal.flatten().filter(|&node| node != X).collect();
            let mediators: Vec<_> = on_paths.iter().copied().filter(|&node| node != Y).collect();
            assert_eq!(adjustment.roles(&[]).mediators, mediators);
            if !on_paths.is_empty() {
                let parents = on_paths.iter().flat_map(|&node| dag.parents(node)).copied();
                let o_set: BTreeSet<_> =
                    parents.filter(|node| *node != X && !on_paths.contains(node)).collect();
                assert_eq!(adjustment.optimal(), Some(Vec::from_iter(o_set)));
            }
        });
    }
}

#[test]
fn every_dag_with_latent_variables() {
    for (nodes, choices) in [(3, 64), (4, 24), (5, 1)] {
        // The pairs of latent variables take turns, as all of them with all DAGs would be slow.
        let children = subsets(0..nodes);
        let mut turn = 0;
        Dag::for_each(nodes, |dag| {
            for _ in 0..choices {
                turn += 1;
                let latent =
                    [turn, turn / children.len()].map(|at| children[at % children.len()].clone());
                let graph = CausalGraph::of_dag(dag, &latent);
                assert!(check(&graph, std::slice::from_ref(dag), &latent));
                let adjustment = graph.adjustment(X, Y);
                let valid = valid_sets(std::slice::from_ref(dag), &latent);
                assert!(valid.iter().all(|set| adjustment.is_valid(set)));
                if let Some(path) = adjustment.open_path() {
                    let whole = with_latent(dag, &latent);
                    assert!(paths(&whole, &[X]).contains(&path) && !is_causal(&whole, &path));
                }
            }
        });
    }
}

fn classes(nodes: usize) -> HashMap<Pdag, Vec<Dag>> {
    let mut classes = HashMap::<_, Vec<_>>::new();
    Dag::for_each(nodes, |dag| classes.entry(dag.essential_graph()).or_default().push(dag.clone()));
    classes
}

#[test]
fn every_essential_graph_with_and_without_a_known_arc() {
    for (essential, dags) in (2..=5).flat_map(classes) {
        assert!(check(&CausalGraph::new(&essential, &[]), &dags, &[]));
        for Edge { from, to, .. } in essential.edges().into_iter().filter(|edge| !edge.directed) {
            for (from, to) in [(from, to), (to, from)] {
                let mut known = essential.clone();
                known.set_arc(from, to);
                let left: Vec<_> =
                    dags.iter().filter(|dag| dag.has_arc(from, to)).cloned().collect();
                assert!(check(&CausalGraph::new(&known, &[]), &left, &[]));
            }
        }
    }
}

#[test]
fn every_essential_graph_with_a_latent_variable() {
    for (essential, dags) in (3..=5).flat_map(classes) {
        for children in subsets(0..essential.node_count()).into_iter().filter(|set| set.len() == 2)
        {
            let latent = [children];
            check(&CausalGraph::new(&essential, &latent), &dags, &latent);
        }
    }
}

#[test]
fn edges_that_no_dag_matches_may_point_either_way() {
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    let mut all_dags = Vec::new();
    Dag::for_each(4, |dag| all_dags.push(dag.clone()));
    for code in 0..4096 {
        let mut graph = Pdag::new(4);
        for (place, &(a, b)) in pairs.iter().enumerate() {
            match code >> (2 * place) & 3 {
                1 => graph.set_arc(a, b),
                2 => graph.set_arc(b, a),
                3 => graph.set_undirected(a, b),
                _ => {}
            }
        }
        let in_conflict = Completion::of(&graph).in_conflict;
        assert_eq!(in_conflict.contains(&true), graph.extension().is_err());
        if !in_conflict.contains(&true) {
            continue;
        }
        let on_cycles = arcs_on_cycles(&graph);
        let is_kept = |from, to| !graph.has_arc(to, from) || on_cycles.contains(&(to, from));
        let mut dags = all_dags.clone();
        dags.retain(|dag| pairs.iter().all(|&(a, b)| dag.adjacent(a, b) == graph.adjacent(a, b)));
        dags.retain(|dag| dag.arcs().all(|(from, to)| is_kept(from, to)));
        check(&CausalGraph::new(&graph, &[]), &dags, &[]);
    }
}

#[test]
fn the_minimal_sets_are_those_of_dagitty() {
    let number = |text: &str| text.parse::<usize>().unwrap();
    for line in include_str!("../../../fixtures/dagitty_sets.csv").lines().skip(1) {
        let cells: Vec<_> = line.split(',').collect();
        let [measured, exposure, outcome] = [cells[1], cells[2], cells[3]].map(number);
        let mut graph = Pdag::new(measured);
        let mut latent = vec![Vec::new(); 3];
        for edge in cells[4].split(' ') {
            let (from, to) = edge.split_once("->").or(edge.split_once("--")).unwrap();
            match (number(from), number(to)) {
                (from, to) if from >= measured => latent[from - measured].push(to),
                (from, to) if edge.contains("->") => graph.set_arc(from, to),
                (from, to) => graph.set_undirected(from, to),
            }
        }
        let mut expected = Sets::new();
        for set in cells[5].split_terminator('}') {
            let members: BTreeSet<_> = set[1..].split_whitespace().map(number).collect();
            expected.insert(Vec::from_iter(members));
        }
        let graph = CausalGraph::new(&graph, &latent);
        assert_eq!(
            Sets::from_iter(graph.adjustment(exposure, outcome).minimal()),
            expected,
            "{line}"
        );
    }
}

#[test]
fn the_first_of_a_trillion_minimal_sets_come_at_once() {
    // Each of 40 back doors can be closed at either of two nodes.
    let doors =
        (1..=40).flat_map(|door| [(2 * door, X), (2 * door, 2 * door + 1), (2 * door + 1, Y)]);
    let graph = CausalGraph::of_dag(&Dag::from_arcs(82, doors.chain([(X, Y)])).unwrap(), &[]);
    assert_eq!(Sets::from_iter(graph.adjustment(X, Y).minimal().take(50)).len(), 50);
}
