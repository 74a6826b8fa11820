//! What version 2 of Synod's formats adds to a model's tables: its mixed network and its record of the graph.
//!
//! Both formats store these types, in which a variable is its position. They define version 2, so a new layout
//! needs new types and a new version.

use serde::{Deserialize, Serialize};
use synod_graph::Edge;
use synod_infer::{
    Cpt, GraphRecord, Link, MixedNetwork, Model, ModelError, Node, NormalScale, ParentEffect,
    RegressionNode,
};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Extension {
    /// One for each variable.
    nodes: Option<Vec<StoredNode>>,
    graph: Option<StoredGraph>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredNode {
    Table { parents: Vec<usize>, probabilities: Vec<f64> },
    Normal { scale: StoredScale, deviation: f64, regression: StoredRegression },
    Logit(StoredRegression),
    CumulativeLogit(StoredRegression),
}

#[derive(Serialize, Deserialize)]
struct StoredScale {
    /// Each a number and its normal score.
    knots: Vec<[f64; 2]>,
    mean: f64,
    deviation: f64,
}

#[derive(Serialize, Deserialize)]
struct StoredRegression {
    intercepts: Vec<f64>,
    effects: Vec<StoredEffect>,
}

#[derive(Serialize, Deserialize)]
struct StoredEffect {
    parent: usize,
    slopes: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct StoredGraph {
    edges: Vec<StoredEdge>,
    require: Vec<(usize, usize)>,
    forbid: Vec<(usize, usize)>,
    tiers: Vec<Vec<usize>>,
    roots: Vec<usize>,
    max_parents: Option<usize>,
    orient: Vec<(usize, usize)>,
    /// Each with its name and its children.
    latent: Vec<(String, Vec<usize>)>,
}

#[derive(Serialize, Deserialize)]
struct StoredEdge {
    from: usize,
    to: usize,
    directed: bool,
    confidence: Option<f64>,
}

impl Extension {
    /// `None` if version 1 holds all of `model`. It is then written so, for earlier releases to read.
    pub(crate) fn of(model: &Model) -> Option<Self> {
        let nodes = model.mixed().map(|network| {
            (0..network.nodes().len()).map(|node| store_node(network, node)).collect()
        });
        let graph = model.graph_record().map(store_graph);
        (nodes.is_some() || graph.is_some()).then_some(Self { nodes, graph })
    }

    pub(crate) fn add_to(self, mut model: Model) -> Result<Model, ModelError> {
        if let Some(stored) = self.nodes {
            let (mut scales, mut nodes) = (Vec::new(), Vec::new());
            for node in stored {
                let (scale, node) = restore_node(node);
                scales.push(scale);
                nodes.push(node);
            }
            let network = MixedNetwork::new(model.variables().to_vec(), scales, nodes)?;
            model = model.with_mixed(network)?;
        }
        match self.graph {
            Some(graph) => model.with_graph_record(restore_graph(graph)),
            None => Ok(model),
        }
    }
}

fn store_node(network: &MixedNetwork, node: usize) -> StoredNode {
    let RegressionNode { link, intercepts, effects } = match &network.nodes()[node] {
        Node::Table(table) => {
            let parents = table.parents().to_vec();
            return StoredNode::Table { parents, probabilities: table.probabilities().to_vec() };
        }
        Node::Regression(regression) => regression.clone(),
    };
    let effects =
        effects.into_iter().map(|ParentEffect { parent, slopes }| StoredEffect { parent, slopes });
    let regression = StoredRegression { intercepts, effects: effects.collect() };
    match link {
        Link::Normal(deviation) => {
            let scale = network.scale(node).expect("a normal regression is of a number");
            let scale = StoredScale {
                knots: scale.knots(),
                mean: scale.mean(),
                deviation: scale.deviation(),
            };
            StoredNode::Normal { scale, deviation, regression }
        }
        Link::Logit => StoredNode::Logit(regression),
        Link::CumulativeLogit => StoredNode::CumulativeLogit(regression),
    }
}

/// A number whose scale is not valid gets none, for which its regression is then refused.
fn restore_node(stored: StoredNode) -> (Option<NormalScale>, Node) {
    let (scale, link, StoredRegression { intercepts, effects }) = match stored {
        StoredNode::Table { parents, probabilities } => {
            return (None, Node::Table(Cpt::new(parents, probabilities)));
        }
        StoredNode::Normal { scale, deviation, regression } => {
            let scale = NormalScale::new(&scale.knots, scale.mean, scale.deviation);
            (scale, Link::Normal(deviation), regression)
        }
        StoredNode::Logit(regression) => (None, Link::Logit, regression),
        StoredNode::CumulativeLogit(regression) => (None, Link::CumulativeLogit, regression),
    };
    let effects =
        effects.into_iter().map(|StoredEffect { parent, slopes }| ParentEffect { parent, slopes });
    (scale, Node::Regression(RegressionNode { link, intercepts, effects: effects.collect() }))
}

fn store_graph(record: &GraphRecord) -> StoredGraph {
    let GraphRecord { edges, knowledge, orientations, latent, .. } = record.clone();
    let store_edge =
        |(Edge { from, to, directed }, confidence)| StoredEdge { from, to, directed, confidence };
    StoredGraph {
        edges: edges.into_iter().map(store_edge).collect(),
        require: knowledge.require,
        forbid: knowledge.forbid,
        tiers: knowledge.tiers,
        roots: knowledge.roots,
        max_parents: knowledge.max_parents,
        orient: orientations,
        latent,
    }
}

fn restore_graph(stored: StoredGraph) -> GraphRecord {
    let restore_edge =
        |StoredEdge { from, to, directed, confidence }| (Edge { from, to, directed }, confidence);
    let mut record = GraphRecord::default();
    record.edges = stored.edges.into_iter().map(restore_edge).collect();
    record.knowledge.require = stored.require;
    record.knowledge.forbid = stored.forbid;
    record.knowledge.tiers = stored.tiers;
    record.knowledge.roots = stored.roots;
    record.knowledge.max_parents = stored.max_parents;
    record.orientations = stored.orient;
    record.latent = stored.latent;
    record
}
