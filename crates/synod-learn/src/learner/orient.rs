//! Directing undirected edges as the user says.

use synod_graph::{Edge, Pdag};

use crate::{NamedEdge, Note, OrientationProblem};

/// Applies each of the `(from, to)` `orientations` that the graph allows, and returns those that it applied.
pub(super) fn orient(
    edges: &mut [Edge],
    orientations: &[(usize, usize)],
    max_parents: usize,
    names: &[&str],
    notes: &mut Vec<Note>,
) -> Vec<(usize, usize)> {
    let mut graph = Pdag::from_edges(names.len(), edges);
    let mut applied = Vec::new();
    for &(from, to) in orientations {
        let arc = Edge { from, to, directed: true };
        let joins_the_two =
            |edge: &&mut Edge| [(from, to), (to, from)].contains(&(edge.from, edge.to));
        let problem = match edges.iter_mut().find(joins_the_two) {
            None => Some(OrientationProblem::NoEdge),
            Some(edge) if *edge == arc => None,
            Some(edge) if edge.directed => Some(OrientationProblem::DirectedOtherwise),
            Some(_) if graph.has_directed_path(to, from) => Some(OrientationProblem::Cycle),
            Some(_) if graph.parents(to).len() >= max_parents => {
                Some(OrientationProblem::ParentLimit)
            }
            Some(edge) => {
                let collides = graph.parents(to).iter().any(|&other| !graph.adjacent(other, from));
                graph.set_arc(from, to);
                *edge = arc;
                applied.push((from, to));
                collides.then_some(OrientationProblem::NewCollider)
            }
        };
        if let Some(problem) = problem {
            notes.push(Note::Orientation { arc: NamedEdge::new(arc, names), problem });
        }
    }
    applied
}
