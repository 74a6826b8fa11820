//! Structures without tables: edge lists, model strings, results, DOT and GraphML.

mod builder;
mod dot;
mod edge_list;
mod graphml;
mod model_string;
mod result;

use std::path::Path;

use synod_data::Variable;
use synod_files::{ReadError, Source, WriteError, format_of, gzip_if_named_so};
use synod_graph::Edge;
use synod_infer::Network;
use synod_model_files::parse_if_model;
use synod_words::Setting;

/// The bytes of a file, and notes on what its format cannot hold.
type Encoded = (Vec<u8>, Vec<String>);

/// A graph whose nodes have names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedGraph {
    /// The name of each node.
    pub names: Vec<String>,
    /// The edges, the most confident first. They may form cycles.
    pub edges: Vec<Edge>,
    /// The confidence of each edge, as far as the file gives them.
    pub confidences: Vec<Option<f64>>,
    /// False for an edge list, which cannot mention a node without edges.
    pub lists_all_nodes: bool,
    /// The variables with their states, if the graph came from a model; otherwise empty.
    pub variables: Vec<Variable>,
}

impl From<&Network> for NamedGraph {
    fn from(network: &Network) -> Self {
        let names = network.variables().iter().map(|variable| variable.name().to_owned()).collect();
        let edges =
            network.dag().arcs().map(|(from, to)| Edge { from, to, directed: true }).collect();
        Self {
            names,
            edges,
            confidences: Vec::new(),
            lists_all_nodes: true,
            variables: network.variables().to_vec(),
        }
    }
}

impl NamedGraph {
    /// Whether the edges have confidences, by which a cycle can be resolved.
    pub fn is_ranked(&self) -> bool {
        self.confidences.iter().any(Option::is_some)
    }

    /// Reads a model, a `result.json`, a `from,to` edge list or a model string such as `[A][B|A]`.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        if let Some(model) = parse_if_model(source).transpose()? {
            return match model.networks() {
                [network] => Ok(network.into()),
                networks => {
                    let message = format!(
                        "this multinet has {} graphs, and one is needed; `convert` with {} parts \
                         them",
                        networks.len(),
                        Setting::PerCluster
                    );
                    Err(source.error(None, message))
                }
            };
        }
        // What is not text may still be an edge list in a workbook.
        let text = source.text().unwrap_or_default();
        match text.trim().chars().next() {
            Some('{') => result::parse(source, &text),
            Some('[') => model_string::parse(source, text.trim()),
            _ => edge_list::parse(source, &text),
        }
    }

    /// The bytes of the graph, and notes, if the extension of `path` names a format for graphs: `.csv`,
    /// `.dot`, `.graphml`, or `.txt` for a model string.
    pub fn encode(&self, path: &Path) -> Option<Result<Encoded, WriteError>> {
        let encode = encoder_for(path)?;
        let (bytes, notes) = encode(self);
        Some(gzip_if_named_so(bytes, path).map(|bytes| (bytes, notes)))
    }

    /// Whether the extension of `path` names a format for graphs.
    pub fn can_be_written_to(path: &Path) -> bool {
        encoder_for(path).is_some()
    }

    fn edges_with_confidence(&self) -> impl Iterator<Item = (Edge, Option<f64>)> {
        let confidence = |index: usize| self.confidences.get(index).copied().flatten();
        self.edges.iter().enumerate().map(move |(index, &edge)| (edge, confidence(index)))
    }

    fn has_undirected_edge(&self) -> bool {
        self.edges.iter().any(|edge| !edge.directed)
    }
}

fn encoder_for(path: &Path) -> Option<fn(&NamedGraph) -> Encoded> {
    match format_of(path).as_str() {
        "csv" => Some(edge_list::encode),
        "dot" | "gv" => Some(dot::encode),
        "graphml" => Some(graphml::encode),
        "txt" => Some(model_string::encode),
        _ => None,
    }
}
