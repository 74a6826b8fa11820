//! What constraints allow, and the conflicts they name.

use synod_graph::{Conflict, Constraints, Edge, Knowledge, Repair, resolve};

fn build(state: impl FnOnce(&mut Knowledge)) -> Result<Constraints, Conflict> {
    let mut knowledge = Knowledge::default();
    state(&mut knowledge);
    Constraints::new(&["a", "b", "c"], &knowledge)
}

#[track_caller]
fn check_conflict(expected: &str, state: impl FnOnce(&mut Knowledge)) {
    let message = build(state).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_ban_holds_one_way() {
    let constraints = build(|k| k.forbid = vec![(0, 1)]).unwrap();
    assert!(!constraints.allows(0, 1) && constraints.allows(1, 0));
}

#[test]
fn tiers_leave_unlisted_nodes_free() {
    let constraints = build(|k| k.tiers = vec![vec![1], vec![0]]).unwrap();
    assert!(!constraints.allows(0, 1));
    assert!(
        [(1, 0), (0, 2), (2, 0), (1, 2), (2, 1)].iter().all(|&(a, b)| constraints.allows(a, b))
    );
}

#[test]
fn conflicts_are_named() {
    check_conflict("b -> c -> a -> b", |k| k.require = vec![(0, 1), (1, 2), (2, 0)]);
    check_conflict("a -> a", |k| k.require = vec![(0, 0)]);
    check_conflict("a -> b is also forbidden", |k| {
        k.require = vec![(0, 1)];
        k.forbid = vec![(0, 1)];
    });
    check_conflict("a -> b points at a root", |k| {
        k.require = vec![(0, 1)];
        k.roots = vec![1];
    });
    check_conflict("against the tiers", |k| {
        k.require = vec![(0, 1)];
        k.tiers = vec![vec![1], vec![0]];
    });
    check_conflict("`b` is listed twice", |k| k.tiers = vec![vec![1], vec![1]]);
    check_conflict("`c` has 2 required", |k| {
        k.require = vec![(0, 2), (1, 2)];
        k.max_parents = Some(1);
    });
}

#[test]
fn a_cycle_is_broken_at_its_least_trusted_arc() {
    let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| Edge { from, to, directed: true });
    let (dag, repairs) = resolve(&edges, &Constraints::none(3));
    assert!(dag.has_arc(1, 0) && repairs == [(edges[2], Repair::Reversed)]);
    let (dag, repairs) = resolve(&edges, &build(|k| k.forbid = vec![(1, 0)]).unwrap());
    assert!(!dag.adjacent(0, 1) && repairs == [(edges[2], Repair::Dropped)]);
}

#[test]
fn a_square_of_undirected_edges_needs_one_collider() {
    let edges =
        [(0, 1), (1, 2), (2, 3), (3, 0)].map(|(from, to)| Edge { from, to, directed: false });
    let (dag, repairs) = resolve(&edges, &Constraints::none(4));
    assert_eq!(dag.arcs().count(), 4);
    assert_eq!(
        repairs.iter().map(|(_, repair)| *repair).collect::<Vec<_>>(),
        [Repair::NewCollider; 2]
    );
}

#[test]
fn a_trusted_undirected_edge_outlasts_doubtful_arcs() {
    let mut knowledge = Knowledge::default();
    knowledge.forbid = vec![(1, 0), (2, 1), (0, 2)];
    let edges = [(0, 1, false), (2, 0, true), (1, 2, true)].map(|(from, to, directed)| Edge {
        from,
        to,
        directed,
    });
    let (dag, _) = resolve(&edges, &Constraints::new(&["a", "b", "c"], &knowledge).unwrap());
    assert_eq!(dag.arcs().collect::<Vec<_>>(), [(0, 1), (2, 0)]);
}
