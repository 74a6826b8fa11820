//! Structures without tables: edge lists, matrices, model strings, results, and other programs' graphs.

mod arc_list;
mod builder;
mod dagitty;
mod dagitty_tokens;
mod dagitty_writer;
mod dot;
mod edge_list;
mod graphml;
mod knowledge;
mod latent;
mod matrix;
mod model_string;
mod named;
mod result;
mod strengths;
mod tetrad;

use std::path::Path;

use synod_files::{ReadError, Source, WriteError, format_of, gzip_if_named_so};
use synod_infer::{Model, Network};
use synod_model_files::parse_if_model;
use synod_words::{Setting, listed};

pub use self::knowledge::{forbid_arcs, require_arcs};
use self::named::Encoded;
pub use self::named::NamedGraph;

impl NamedGraph {
    /// Reads a model, a `result.json`, a `from,to` edge list, bnlearn's table of bootstrap strengths, an
    /// adjacency matrix, a graph of dagitty or Tetrad, or a model string such as `[A][B|A]`.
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
        let text = source.text_with_line_feeds().unwrap_or_default();
        if dagitty::is_dagitty(&text) {
            return dagitty::parse(source, &text);
        }
        if tetrad::is_tetrad(&text) {
            return tetrad::parse(source, &text);
        }
        match text.trim().chars().next() {
            Some('{') => result::parse(source, &text),
            Some('[') => model_string::parse(source, text.trim()),
            _ => {
                matrix::parse_text(source, &text).unwrap_or_else(|| edge_list::parse(source, &text))
            }
        }
    }

    /// The bytes of the graph, and notes, if the extension of `path` names a format for graphs: `.csv`,
    /// `.dot`, `.graphml`, or `.txt` for a model string.
    pub fn encode(&self, path: &Path) -> Option<Result<Encoded, WriteError>> {
        let encode = encoder_for(path)?;
        Some(packed(self.without_latent(encode), path))
    }

    /// dagitty's text, gzipped if `path` ends in `.gz`, and notes.
    #[doc(hidden)]
    pub fn encode_for_dagitty(&self, path: &Path) -> Result<Encoded, WriteError> {
        packed(dagitty_writer::encode(self), path)
    }

    /// The same for bnlearn's list of arcs.
    #[doc(hidden)]
    pub fn encode_for_bnlearn(&self, path: &Path) -> Result<Encoded, WriteError> {
        packed(self.without_latent(arc_list::encode), path)
    }

    /// Encodes in a format that has no latent variables.
    fn without_latent(&self, encode: fn(&Self) -> Encoded) -> Encoded {
        let (bytes, mut notes) = encode(self);
        if !self.latent.is_empty() {
            notes.push(format!(
                "this format cannot hold the latent {}; {} can",
                listed(self.latent.iter().map(|(name, _)| name)),
                Setting::As.to("dagitty")
            ));
        }
        (bytes, notes)
    }

    /// Whether the extension of `path` names a format for graphs.
    pub fn can_be_written_to(path: &Path) -> bool {
        encoder_for(path).is_some()
    }
}

fn packed((bytes, notes): Encoded, path: &Path) -> Result<Encoded, WriteError> {
    Ok((gzip_if_named_so(bytes, path)?, notes))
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
