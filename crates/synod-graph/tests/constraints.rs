//! What constraints allow, and the conflicts they name.

use synod_graph::{Conflict, Constraints, Knowledge};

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
        (k.require, k.forbid) = (vec![(0, 1)], vec![(0, 1)])
    });
    check_conflict("a -> b points at a root", |k| (k.require, k.roots) = (vec![(0, 1)], vec![1]));
    check_conflict("against the tiers", |k| {
        (k.require, k.tiers) = (vec![(0, 1)], vec![vec![1], vec![0]])
    });
    check_conflict("`b` is listed twice", |k| k.tiers = vec![vec![1], vec![1]]);
    check_conflict("`c` has 2 required", |k| {
        (k.require, k.max_parents) = (vec![(0, 2), (1, 2)], Some(1))
    });
}
