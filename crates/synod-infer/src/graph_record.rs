//! What a model remembers of the graph that it was made from.

use synod_graph::{Edge, Knowledge};

/// The graph behind a model, with all that a single DAG loses. A node is a variable's position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GraphRecord {
    /// The edges as they were learned or given, each with its confidence if it has one. The model's DAG
    /// directs an undirected edge only because a DAG must.
    pub edges: Vec<(Edge, Option<f64>)>,
    /// What the user knew of the structure.
    pub knowledge: Knowledge,
    /// The `(from, to)` directions that the user gave to edges which the data left undirected.
    pub orientations: Vec<(usize, usize)>,
    /// The unmeasured variables that the user believes in, each with its children.
    pub latent: Vec<(String, Vec<usize>)>,
}

impl GraphRecord {
    /// Whether it is about so many nodes or fewer, and its confidences are shares.
    pub(crate) fn fits(&self, nodes: usize) -> bool {
        let Knowledge { require, forbid, tiers, roots, .. } = &self.knowledge;
        let edges = self.edges.iter().map(|(edge, _)| (edge.from, edge.to));
        let pairs = edges.chain(require.iter().chain(forbid).chain(&self.orientations).copied());
        let children = self.latent.iter().flat_map(|(_, children)| children);
        let listed = tiers.iter().flatten().chain(roots).chain(children).copied();
        let mut confidences = self.edges.iter().filter_map(|&(_, confidence)| confidence);
        pairs.flat_map(|(from, to)| [from, to]).chain(listed).all(|node| node < nodes)
            && confidences.all(f64::is_finite)
    }
}
