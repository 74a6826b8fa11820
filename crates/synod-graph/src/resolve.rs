//! One DAG to stand for a learned graph, even one that no DAG matches.

use crate::{Constraints, Dag, Edge, Pdag};

/// What had to be done to an edge to reach a DAG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repair {
    /// The arc was turned round, as it closed a cycle or passed the parent limit.
    Reversed,
    /// The edge was left out, as neither direction was possible.
    Dropped,
    /// The undirected edge could only be directed into a collider that the graph does not have.
    NewCollider,
}

/// A DAG within `constraints` that is as close as possible to `edges`, and the repairs it took.
///
/// `edges` come in order of trust, so that the last are the first to be changed. An undirected edge
/// keeps its listed direction if all can. There are no repairs if a consistent extension is allowed.
pub fn resolve(edges: &[Edge], constraints: &Constraints) -> (Dag, Vec<(Edge, Repair)>) {
    let nodes = constraints.required().node_count();

    let as_listed = Dag::from_arcs(nodes, edges.iter().map(|edge| (edge.from, edge.to))).ok();
    let faithful = as_listed
        .filter(|dag| new_colliders(edges, dag).next().is_none())
        .filter(|dag| constraints.admits(dag));
    if let Some(dag) = faithful.or_else(|| {
        Pdag::from_edges(nodes, edges).extension().ok().filter(|dag| constraints.admits(dag))
    }) {
        return (dag, Vec::new());
    }

    // Arcs go first, as undirected edges can adapt to them, unless that would cost an undirected edge.
    let (arcs, lines): (Vec<Edge>, Vec<Edge>) = edges.iter().partition(|edge| edge.directed);
    let (dag, repairs) = place(&[arcs, lines].concat(), constraints);
    if repairs.iter().any(|(edge, repair)| !edge.directed && *repair == Repair::Dropped) {
        place(edges, constraints)
    } else {
        (dag, repairs)
    }
}

/// Gives each edge in turn the best direction that is left.
fn place(edges: &[Edge], constraints: &Constraints) -> (Dag, Vec<(Edge, Repair)>) {
    let mut dag = constraints.required().clone();
    let (mut graph, mut repairs) = (Pdag::from_edges(dag.node_count(), edges), Vec::new());
    for &edge in edges {
        let Edge { from, to, directed } = edge;
        if dag.adjacent(from, to) {
            continue;
        }
        // For an undirected edge, the direction that makes fewer colliders is tried first.
        let colliders = |tail: usize, head: usize| {
            graph
                .parents(head)
                .iter()
                .filter(|&&other| other != tail && !graph.adjacent(other, tail))
                .count()
        };
        let mut directions = [(from, to), (to, from)];
        if !directed {
            directions
                .sort_by_key(|&(tail, head)| (!graph.has_arc(tail, head), colliders(tail, head)));
        }
        let placed = directions.into_iter().find(|&(tail, head)| {
            constraints.allows(tail, head)
                && dag.parents(head).len() < constraints.max_parents()
                && dag.add_arc(tail, head).is_ok()
        });
        match placed {
            Some((tail, head)) => graph.set_arc(tail, head),
            None => graph.remove_edge(from, to),
        }
        match placed {
            None => repairs.push((edge, Repair::Dropped)),
            Some((tail, _)) if directed && tail != from => repairs.push((edge, Repair::Reversed)),
            Some(_) if !directed => graph.apply_meek_rules(),
            Some(_) => {}
        }
    }
    repairs.extend(new_colliders(edges, &dag).map(|edge| (edge, Repair::NewCollider)));
    (dag, repairs)
}

/// The undirected `edges` that `dag` makes part of an unshielded collider.
fn new_colliders(edges: &[Edge], dag: &Dag) -> impl Iterator<Item = Edge> {
    let collides = |from: usize, to: usize| dag.has_arc(from, to) && dag.is_in_collider(from, to);
    edges.iter().copied().filter(move |edge| {
        !edge.directed && (collides(edge.from, edge.to) || collides(edge.to, edge.from))
    })
}
