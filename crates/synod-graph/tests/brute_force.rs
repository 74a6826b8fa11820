//! Each algorithm against its definition, on every DAG of up to five nodes.

use std::collections::{BTreeSet, HashMap};

use petgraph::algo::has_path_connecting;
use petgraph::graph::{DiGraph, NodeIndex};
use synod_graph::{Constraints, Dag, Knowledge, Pdag, Reachability};

type Pattern = (BTreeSet<(usize, usize)>, BTreeSet<(usize, usize, usize)>);

/// The skeleton and the unshielded colliders, which equivalent DAGs share.
fn pattern(graph: &Pdag) -> Pattern {
    let skeleton = graph.edges().iter().map(|e| (e.from.min(e.to), e.from.max(e.to))).collect();
    let mut colliders = BTreeSet::new();
    for node in 0..graph.node_count() {
        for &a in graph.parents(node) {
            let others = graph.parents(node).iter().filter(|&&b| a < b && !graph.adjacent(a, b));
            colliders.extend(others.map(|&b| (a, node, b)));
        }
    }
    (skeleton, colliders)
}

fn classes(nodes: usize) -> HashMap<Pattern, Vec<Dag>> {
    let mut classes = HashMap::<_, Vec<_>>::new();
    Dag::for_each(nodes, |dag| classes.entry(pattern(&dag.into())).or_default().push(dag.clone()));
    classes
}

fn shared_arcs(members: &[&Dag]) -> Pdag {
    let mut graph = Pdag::from(members[0]);
    for (from, to) in members[0].arcs() {
        if members.iter().any(|member| member.has_arc(to, from)) {
            graph.set_undirected(from, to);
        }
    }
    graph
}

fn subsets(nodes: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1 << nodes).map(move |bits| (0..nodes).filter(|node| bits >> node & 1 == 1).collect())
}

#[test]
fn dags_and_classes_have_their_known_counts() {
    for (nodes, dags, class_count) in
        [(0, 1, 1), (1, 1, 1), (2, 3, 2), (3, 25, 11), (4, 543, 185), (5, 29_281, 8_782)]
    {
        let classes = classes(nodes);
        assert_eq!(classes.values().map(Vec::len).sum::<usize>(), dags);
        assert_eq!(classes.len(), class_count);
    }
}

#[test]
fn essential_graph_holds_the_arcs_that_the_class_shares() {
    for members in (1..=5).flat_map(|nodes| classes(nodes).into_values()) {
        let expected = shared_arcs(&members.iter().collect::<Vec<_>>());
        for dag in &members {
            assert_eq!(dag.essential_graph(), expected);
        }
        assert!(members.contains(&expected.extension().unwrap()));
    }
}

#[test]
fn meek_rules_are_complete_under_background_knowledge() {
    let names = ["a", "b", "c", "d", "e"];
    for members in classes(5).into_values() {
        for (number, dag) in members.iter().enumerate() {
            let mut knowledge = Knowledge::default();
            knowledge.require = dag.arcs().skip(number % 3).step_by(2 + number % 4).collect();
            let constraints = Constraints::new(&names, &knowledge).unwrap();
            let admitted: Vec<_> =
                members.iter().filter(|member| constraints.admits(member)).collect();
            let expected = shared_arcs(&admitted);
            assert_eq!(dag.essential_graph_under(&constraints), expected);

            let mut graph = dag.essential_graph();
            for &(from, to) in &knowledge.require {
                graph.set_arc(from, to);
            }
            graph.apply_meek_rules();
            assert_eq!(graph, expected);
        }
    }
}

#[test]
fn extension_exists_exactly_when_brute_force_finds_one() {
    let classes = classes(5);
    let pairs: Vec<_> = (0..5).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
    for code in 0..1 << (2 * pairs.len()) {
        let mut graph = Pdag::new(5);
        for (place, &(a, b)) in pairs.iter().enumerate() {
            match code >> (2 * place) & 3 {
                1 => graph.set_arc(a, b),
                2 => graph.set_arc(b, a),
                3 => graph.set_undirected(a, b),
                _ => {}
            }
        }
        let edges = graph.edges();
        let keeps_arcs =
            |dag: &&Dag| edges.iter().all(|e| !e.directed || dag.has_arc(e.from, e.to));
        let mut valid = classes.get(&pattern(&graph)).into_iter().flatten().filter(keeps_arcs);
        match graph.extension() {
            Ok(found) => assert!(valid.any(|dag| *dag == found), "{graph:?}"),
            Err(_) => assert!(valid.next().is_none(), "{graph:?}"),
        }
    }
}

/// Whether `path` continues to `goal` as a simple path that `given` leaves open.
fn has_open_path(
    dag: &Dag,
    paths: &Reachability,
    path: &mut Vec<usize>,
    goal: usize,
    given: &[usize],
) -> bool {
    if let [.., a, middle, b] = path[..] {
        let collider = dag.has_arc(a, middle) && dag.has_arc(b, middle);
        let open = if collider {
            given.iter().any(|&z| paths.reaches(middle, z))
        } else {
            !given.contains(&middle)
        };
        if !open {
            return false;
        }
    }
    let last = path[path.len() - 1];
    last == goal
        || (0..dag.node_count()).any(|next| {
            if !dag.adjacent(last, next) || path.contains(&next) {
                return false;
            }
            path.push(next);
            let found = has_open_path(dag, paths, path, goal, given);
            path.pop();
            found
        })
}

#[test]
fn d_separation_means_that_every_path_is_blocked() {
    Dag::for_each(5, |dag| {
        let paths = Reachability::of(dag);
        // Every labelling is visited, so one pair of ends covers all pairs.
        for given in subsets(3) {
            assert_eq!(
                dag.d_separated(&[3], &[4], &given),
                !has_open_path(dag, &paths, &mut vec![3], 4, &given)
            );
        }
        let each = [(0, 2), (0, 3), (1, 2), (1, 3)]
            .iter()
            .all(|&(a, b)| dag.d_separated(&[a], &[b], &[4]));
        assert_eq!(dag.d_separated(&[0, 1], &[2, 3], &[4]), each);
    });
}

#[test]
fn markov_blanket_is_the_smallest_separating_set() {
    Dag::for_each(5, |dag| {
        let separating = subsets(4).filter(|given| dag.d_separated(&[4], &[0, 1, 2, 3], given));
        assert_eq!(Some(dag.markov_blanket(4)), separating.min_by_key(Vec::len));
    });
}

#[test]
fn paths_agree_with_petgraph() {
    Dag::for_each(5, |dag| {
        let graph = DiGraph::from(dag);
        assert_eq!(Dag::try_from(&graph).as_ref(), Ok(dag));
        let mut paths = Reachability::of(&Dag::new(5));
        for (from, to) in dag.arcs() {
            paths.add_arc(from, to);
        }
        assert_eq!(paths, Reachability::of(dag));
        for node in 0..5 {
            let expected =
                has_path_connecting(&graph, NodeIndex::new(node), NodeIndex::new(0), None);
            assert_eq!(
                (paths.reaches(node, 0), dag.ancestral_set(&[0])[node]),
                (expected, expected)
            );
        }
    });
}

#[test]
fn a_long_chain_needs_no_deep_recursion() {
    let nodes = 50_000;
    let chain = Dag::from_arcs(nodes, (1..nodes).map(|node| (node, node - 1))).unwrap();
    assert!(chain.d_separated(&[0], &[nodes - 1], &[7]));
    let essential = chain.essential_graph();
    assert!(essential.edges().iter().all(|edge| !edge.directed));
    assert_eq!(essential.extension().unwrap().essential_graph(), essential);
}
