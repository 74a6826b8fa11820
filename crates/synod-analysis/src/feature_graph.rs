//! The chain graph of a prior's features.

use indexmap::IndexMap;
use serde::Serialize;
use synod_prior::Beliefs;
use synod_report::{Graph, Link, Node, Report};

/// How an expert's beliefs about features depend on each other, as a chain graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FeatureGraph {
    /// The features that were judged in each stage.
    pub stages: Vec<Vec<String>>,
    /// The pairs that were judged together.
    pub edges: Vec<[String; 2]>,
    /// Pairs in which the odds of the second depend on the first.
    pub arcs: Vec<[String; 2]>,
    /// The cliques within the stages.
    pub cliques: Vec<Vec<String>>,
    /// The conditional independences that the graph implies.
    pub independences: Vec<FeatureIndependence>,
}

/// A feature is independent of some others, given yet others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FeatureIndependence {
    /// The feature.
    pub feature: String,
    /// Those that it is independent of.
    pub of: Vec<String>,
    /// Those that are held fixed.
    pub given: Vec<String>,
}

impl FeatureGraph {
    #[doc(hidden)]
    pub fn of(beliefs: &Beliefs) -> Self {
        let graph = beliefs.chain_graph();
        let name = |feature: usize| {
            let (name, _) = &beliefs.features()[feature];
            name.clone()
        };
        let names = |features: &Vec<usize>| features.iter().copied().map(name).collect();
        let mut independences = Vec::new();
        for (feature, of, given) in graph.independences() {
            let feature = name(feature);
            independences.push(FeatureIndependence {
                feature,
                of: names(&of),
                given: names(&given),
            });
        }
        Self {
            stages: graph.stages.iter().map(names).collect(),
            edges: graph.edges.iter().map(|&(a, b)| [a, b].map(name)).collect(),
            arcs: graph.arcs.iter().map(|&(from, to)| [from, to].map(name)).collect(),
            cliques: graph.cliques().iter().map(names).collect(),
            independences,
        }
    }

    /// Adds its figure to `report`, if it has any features, each shown by its meaning.
    #[doc(hidden)]
    pub fn draw(&self, report: &mut Report, meanings: &IndexMap<String, String>) {
        let mut nodes = Vec::new();
        for (stage, features) in (1..).zip(&self.stages) {
            for feature in features {
                let mut node = Node::new(meanings.get(feature).unwrap_or(feature));
                node.remark = Some(format!("(stage {stage})"));
                nodes.push(node);
            }
        }
        let node_of = |name: &String| {
            let mut staged = self.stages.iter().flatten();
            staged.position(|feature| feature == name).expect("edges join staged features")
        };
        let mut links = Vec::new();
        for (pairs, directed) in [(&self.arcs, true), (&self.edges, false)] {
            for [from, to] in pairs {
                links.push(Link::new(node_of(from), node_of(to), directed));
            }
        }
        let caption = "How the beliefs depend on each other. An arrow says that the odds of one depend on \
                       an earlier one; a dashed edge joins two that were judged together.";
        let figure = (!nodes.is_empty()).then(|| Graph { nodes, links }.draw());
        report.figure("chain-graph", caption, figure);
    }
}
