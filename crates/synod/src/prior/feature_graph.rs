//! The chain graph of a prior's features.

use serde::Serialize;
use synod_prior::Beliefs;
use synod_report::{Graph, Link, Node, Report};

/// The chain graph of the features.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct FeatureGraph {
    stages: Vec<Vec<String>>,
    edges: Vec<[String; 2]>,
    arcs: Vec<[String; 2]>,
    cliques: Vec<Vec<String>>,
    independences: Vec<Independence>,
}

#[derive(Clone, Debug, Serialize)]
struct Independence {
    feature: String,
    of: Vec<String>,
    given: Vec<String>,
}

impl FeatureGraph {
    pub(crate) fn of(beliefs: &Beliefs) -> Self {
        let (graph, name) =
            (beliefs.chain_graph(), |feature: usize| beliefs.features()[feature].0.clone());
        let names = |features: &Vec<usize>| features.iter().copied().map(name).collect();
        Self {
            stages: graph.stages.iter().map(names).collect(),
            edges: graph.edges.iter().map(|&(a, b)| [a, b].map(name)).collect(),
            arcs: graph.arcs.iter().map(|&(from, to)| [from, to].map(name)).collect(),
            cliques: graph.cliques().iter().map(names).collect(),
            independences: graph
                .independences()
                .iter()
                .map(|(feature, of, given)| Independence {
                    feature: name(*feature),
                    of: names(of),
                    given: names(given),
                })
                .collect(),
        }
    }

    pub(crate) fn draw(&self, report: &mut Report) {
        let staged = || {
            (1..)
                .zip(&self.stages)
                .flat_map(|(stage, names)| names.iter().map(move |name| (stage, name)))
        };
        let node = |(stage, name): (usize, &String)| {
            let mut node = Node::new(name);
            node.remark = Some(format!("(stage {stage})"));
            node
        };
        let place = |name: &String| {
            staged().position(|own| own.1 == name).expect("edges join staged features")
        };
        let edges = self
            .arcs
            .iter()
            .map(|arc| (arc, true))
            .chain(self.edges.iter().map(|edge| (edge, false)));
        let graph = Graph {
            nodes: staged().map(node).collect(),
            links: edges
                .map(|([from, to], directed)| Link::new(place(from), place(to), directed))
                .collect(),
        };
        let caption = "The chain graph of the features. An arrow says that the odds of one depend on an earlier one; a dashed edge joins two that were judged together.";
        report.figure("chain-graph", caption, (!graph.nodes.is_empty()).then(|| graph.draw()));
    }
}
