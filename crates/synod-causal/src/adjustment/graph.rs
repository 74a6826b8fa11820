//! A graph whose arcs are read as causes.

use synod_graph::{Dag, Edge, Pdag};

use super::Adjustment;
use super::completion::{Completion, arcs_on_cycles, directions, strong_components};
use super::reach::{Arcs, arcs_of};

/// A causal graph over measured nodes and latent ones, which are numbered after them.
///
/// Undirected edges stand for every way to direct them without a cycle or a new collider. If those DAGs agree
/// on the arcs by which the exposure acts, they have the same adjustment sets (Perković, Kalisch and Maathuis,
/// 2017), so one of them serves for all.
///
/// That fails where no DAG matches the edges, and where a latent variable points at some nodes of a group
/// that undirected edges join, but not at all. Such edges are *loose*: they count as pointing both ways at
/// once. A set that is called valid then still is valid, but one may be missed.
#[derive(Clone, Debug)]
pub struct CausalGraph {
    /// The edges between measured nodes. Arcs on a cycle have become undirected.
    pub(super) measured: Pdag,
    /// The children of each latent variable.
    pub(super) latent: Vec<Vec<usize>>,
    /// For each measured node, whether its undirected edges are loose.
    pub(super) is_loose: Vec<bool>,
    /// One of the DAGs, with the latent variables, and with loose edges in both directions.
    pub(super) arcs: Arcs,
}

impl CausalGraph {
    /// A partly directed graph, which may have cycles. `latent` has the children of each unmeasured root.
    pub fn new(graph: &Pdag, latent: &[Vec<usize>]) -> Self {
        let Completion { graph: mut measured, in_conflict: mut is_loose, example } =
            Completion::of(graph);
        // Some arc of a cycle is wrong, and nothing says which.
        for (from, to) in arcs_on_cycles(graph) {
            measured.set_undirected(from, to);
        }
        for group in undirected_groups(&measured) {
            if latent.iter().any(|children| tells_apart(children, &group)) {
                for node in group {
                    is_loose[node] = true;
                }
            }
        }

        let mut arcs = Vec::new();
        for edge @ Edge { from, to, directed } in measured.edges() {
            if directed || is_loose[from] {
                arcs.extend(directions(edge));
            } else {
                arcs.push(if example.has_arc(from, to) { (from, to) } else { (to, from) });
            }
        }
        Self::assemble(measured, is_loose, arcs, latent)
    }

    /// A DAG. `latent` has the children of each unmeasured root.
    pub fn of_dag(dag: &Dag, latent: &[Vec<usize>]) -> Self {
        Self::assemble(dag.into(), vec![false; dag.node_count()], dag.arcs().collect(), latent)
    }

    fn assemble(
        measured: Pdag,
        is_loose: Vec<bool>,
        mut arcs: Vec<(usize, usize)>,
        latent: &[Vec<usize>],
    ) -> Self {
        for (node, children) in (measured.node_count()..).zip(latent) {
            arcs.extend(children.iter().map(|&child| (node, child)));
        }
        let arcs = arcs_of(measured.node_count() + latent.len(), arcs);
        Self { measured, latent: latent.to_vec(), is_loose, arcs }
    }

    /// How to adjust for the total effect of `exposure` on `outcome`. Panics unless they are two different
    /// measured nodes.
    pub fn adjustment(&self, exposure: usize, outcome: usize) -> Adjustment<'_> {
        assert!(exposure != outcome && exposure.max(outcome) < self.measured.node_count());
        Adjustment::new(self, exposure, outcome)
    }

    /// This graph without the edges whose direction is open.
    pub(super) fn arcs_only(&self) -> Self {
        let mut edges = self.measured.edges();
        edges.retain(|edge| edge.directed);
        Self::new(&Pdag::from_edges(self.measured.node_count(), &edges), &self.latent)
    }
}

/// The groups of nodes that undirected edges join.
fn undirected_groups(graph: &Pdag) -> Vec<Vec<usize>> {
    let undirected = graph.edges().into_iter().filter(|edge| !edge.directed);
    strong_components(graph.node_count(), undirected.flat_map(directions))
}

/// Whether a latent variable with these `children` makes the DAGs of `group` differ in their open paths.
fn tells_apart(children: &[usize], group: &[usize]) -> bool {
    let among_children = group.iter().filter(|node| children.contains(node)).count();
    // With one child it lies on no path.
    children.len() > 1 && among_children > 0 && among_children < group.len()
}
