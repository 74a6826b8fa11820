//! One DAG to stand for a learned graph, even one that no DAG matches.

use crate::{Constraints, Dag, Edge, Pdag};

/// What had to be done to an edge to reach a DAG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repair {
    /// The arc was turned round, as it closed a cycle or exceeded the parent limit.
    Reversed,
    /// The edge was left out, as neither direction was possible.
    Dropped,
    /// The undirected edge could only be directed into a collider that the graph does not have.
    NewCollider,
}

/// A DAG within `constraints` that is as close as possible to `edges`, and the repairs it took.
///
/// `edges` come in order of trust, so that the last are the first to be changed. An undirected edge
/// keeps its listed direction if all of them can. There are no repairs if a consistent extension is
/// allowed.
pub fn resolve(edges: &[Edge], constraints: &Constraints) -> (Dag, Vec<(Edge, Repair)>) {
    let nodes = constraints.required().node_count();

    if let Ok(as_listed) = Dag::from_arcs(nodes, edges.iter().map(|edge| (edge.from, edge.to)))
        && new_colliders(edges, &as_listed).next().is_none()
        && constraints.admits(&as_listed)
    {
        return (as_listed, Vec::new());
    }
    if let Ok(extension) = Pdag::from_edges(nodes, edges).extension()
        && constraints.admits(&extension)
    {
        return (extension, Vec::new());
    }

    // Arcs go first, as undirected edges can adapt to them, unless that would cost an undirected
    // edge.
    let (arcs, undirected): (Vec<Edge>, Vec<Edge>) = edges.iter().partition(|edge| edge.directed);
    let (dag, repairs) = orient_in_order(&[arcs, undirected].concat(), constraints);
    let drops_undirected =
        repairs.iter().any(|(edge, repair)| !edge.directed && *repair == Repair::Dropped);
    if drops_undirected { orient_in_order(edges, constraints) } else { (dag, repairs) }
}

/// Gives each edge in turn the best direction that is left.
fn orient_in_order(edges: &[Edge], constraints: &Constraints) -> (Dag, Vec<(Edge, Repair)>) {
    let mut dag = constraints.required().clone();
    // All edges, with the directions that have been chosen or follow from those.
    let mut graph = Pdag::from_edges(dag.node_count(), edges);
    let mut repairs = Vec::new();
    for &edge in edges {
        if dag.adjacent(edge.from, edge.to) {
            continue;
        }
        let directions = preferred_directions(&graph, edge);
        let Some((tail, head)) = add_first_possible(&mut dag, directions, constraints) else {
            graph.remove_edge(edge.from, edge.to);
            repairs.push((edge, Repair::Dropped));
            continue;
        };
        graph.set_arc(tail, head);
        if !edge.directed {
            graph.apply_meek_rules();
        } else if tail != edge.from {
            repairs.push((edge, Repair::Reversed));
        }
    }
    repairs.extend(new_colliders(edges, &dag).map(|edge| (edge, Repair::NewCollider)));
    (dag, repairs)
}

/// Both directions of `edge`, the better first. An arc prefers its listed direction. An undirected
/// edge prefers the one that `graph` has by now, and otherwise the one that makes fewer colliders.
fn preferred_directions(graph: &Pdag, edge: Edge) -> [(usize, usize); 2] {
    let mut directions = [(edge.from, edge.to), (edge.to, edge.from)];
    if !edge.directed {
        directions.sort_by_key(|&(tail, head)| {
            let collides = |&&other: &&usize| other != tail && !graph.adjacent(other, tail);
            let colliders = graph.parents(head).iter().filter(collides).count();
            (!graph.has_arc(tail, head), colliders)
        });
    }
    directions
}

/// Adds and returns the first of `arcs` that meets the constraints and closes no cycle.
fn add_first_possible(
    dag: &mut Dag,
    arcs: [(usize, usize); 2],
    constraints: &Constraints,
) -> Option<(usize, usize)> {
    for (tail, head) in arcs {
        let has_room = dag.parents(head).len() < constraints.max_parents();
        if constraints.allows(tail, head) && has_room && dag.add_arc(tail, head).is_ok() {
            return Some((tail, head));
        }
    }
    None
}

/// The undirected `edges` that `dag` makes part of an unshielded collider.
fn new_colliders(edges: &[Edge], dag: &Dag) -> impl Iterator<Item = Edge> {
    let collides = |from: usize, to: usize| dag.has_arc(from, to) && dag.is_in_collider(from, to);
    edges.iter().copied().filter(move |edge| {
        !edge.directed && (collides(edge.from, edge.to) || collides(edge.to, edge.from))
    })
}
