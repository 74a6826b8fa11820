//! A model's record of its graph, by the names of the variables.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_infer::GraphRecord;
use synod_learn::NamedEdge;
use synod_words::joined;

/// The graph that a model was made from, with what the user knew of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GraphDescription {
    /// The edges as they were learned or given.
    pub edges: Vec<RecordedEdge>,
    /// The arcs that the user required.
    pub require: Vec<[String; 2]>,
    /// The arcs that the user ruled out.
    pub forbid: Vec<[String; 2]>,
    /// The user's tiers, the earliest first.
    pub tiers: Vec<Vec<String>>,
    /// The variables that the user gave no parents.
    pub roots: Vec<String>,
    /// The user's limit on the parents of a variable.
    pub max_parents: Option<usize>,
    /// The directions that the user gave to edges which the data left undirected.
    pub orient: Vec<[String; 2]>,
    /// The unmeasured variables that the user believes in, each with its children.
    pub latent: IndexMap<String, Vec<String>>,
}

/// One edge of the graph behind a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RecordedEdge {
    /// The edge.
    #[serde(flatten)]
    pub edge: NamedEdge,
    /// Its confidence, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}

impl GraphDescription {
    pub(super) fn new(record: &GraphRecord, variables: &[String]) -> Self {
        let names: Vec<_> = variables.iter().map(String::as_str).collect();
        let nodes =
            |nodes: &Vec<usize>| nodes.iter().map(|&node| variables[node].clone()).collect();
        let arcs = |arcs: &[(usize, usize)]| {
            arcs.iter().map(|&(from, to)| [from, to].map(|node| variables[node].clone())).collect()
        };
        let edge =
            |&(edge, confidence)| RecordedEdge { edge: NamedEdge::new(edge, &names), confidence };
        let knowledge = &record.knowledge;
        Self {
            edges: record.edges.iter().map(edge).collect(),
            require: arcs(&knowledge.require),
            forbid: arcs(&knowledge.forbid),
            tiers: knowledge.tiers.iter().map(nodes).collect(),
            roots: nodes(&knowledge.roots),
            max_parents: knowledge.max_parents,
            orient: arcs(&record.orientations),
            latent: record
                .latent
                .iter()
                .map(|(name, children)| (name.clone(), nodes(children)))
                .collect(),
        }
    }
}

/// What the list of parents cannot show.
impl fmt::Display for GraphDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edges = self.edges.iter().map(|recorded| &recorded.edge);
        let undirected: Vec<_> =
            edges.filter(|edge| !edge.directed).map(ToString::to_string).collect();
        if !undirected.is_empty() {
            writeln!(
                f,
                "\nThese edges have a direction only because a network needs one: {}",
                undirected.join(", ")
            )?;
        }
        for (name, children) in &self.latent {
            writeln!(
                f,
                "\nThe unmeasured {name} acts on {}, and is no part of the network.",
                joined(children)
            )?;
        }
        Ok(())
    }
}
