//! Structures without tables: edge lists, model strings, results, DOT and GraphML.

mod builder;
mod dot;
mod edge_list;
mod graphml;
mod model_string;
mod named;
mod result;

use std::path::Path;

use synod_files::{ReadError, Source, WriteError, format_of, gzip_if_named_so};
use synod_infer::{Model, Network};
use synod_model_files::parse_if_model;
use synod_words::Setting;

use self::named::Encoded;
pub use self::named::NamedGraph;

impl NamedGraph {
    /// Reads a model, a `result.json`, a `from,to` edge list or a model string such as `[A][B|A]`.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        if let Some(model) = parse_if_model(source).transpose()? {
            return match model.networks() {
                [network] => Ok(graph_of_model(&model, network)),
                networks => {
                    let message = format!(
                        "this multinet has {} graphs, and one is needed; {} parts them",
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

fn graph_of_model(model: &Model, network: &Network) -> NamedGraph {
    let record = model.graph_record();
    let mut edges = record.iter().flat_map(|record| &record.edges);
    let has_confidences = edges.any(|(_, confidence)| confidence.is_some());
    // Only a learner adds weak arcs.
    let has_weak_arcs = model.mixed().is_some_and(|mixed| mixed.dag() != network.dag());
    NamedGraph {
        numbers: numeric_variables(model),
        record: record.cloned(),
        latent: record.map(|record| record.latent.clone()).unwrap_or_default(),
        is_learned: has_confidences || has_weak_arcs,
        ..network.into()
    }
}

fn numeric_variables(model: &Model) -> Vec<String> {
    let Some(network) = model.mixed() else { return Vec::new() };
    let nodes = (0..network.variables().len()).filter(|&node| network.scale(node).is_some());
    nodes.map(|node| network.variables()[node].name().to_owned()).collect()
}
