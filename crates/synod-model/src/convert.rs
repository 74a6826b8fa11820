//! `synod convert`: a model or a graph in another format.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use synod_analysis::{CommandResult, Error};
use synod_infer::Model;
use synod_io::{Files, NamedGraph, Source, WriteError, encode_model, parse_if_model};
use synod_learn::choice;
use synod_words::Setting;

/// The bytes of a file, and notes on what its format cannot hold.
type Encoded = Result<(Vec<u8>, Vec<String>), WriteError>;

choice! {
    /// A format for graphs that no extension names.
    GraphFormat {
        #[default] BnlearnArcs = "bnlearn-arcs": "Two columns of CSV, with an undirected edge both ways",
        Dagitty = "dagitty": "dagitty's text, with any latent variables",
    }
}

/// How to convert.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// Writes each network of a multinet to a file of its own, numbered from 1.
    pub per_cluster: bool,
    /// Writes the graph alone in this format, whatever the extension.
    #[serde(rename = "as")]
    pub format: Option<GraphFormat>,
}

/// Converted files, not yet written.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ConvertResult {
    /// Their paths.
    pub written: Vec<String>,
    /// What the format could not hold as it was.
    pub notes: Vec<String>,
    /// The files.
    #[serde(skip)]
    pub files: Files,
}

/// Converts `input` to the format that the options name, or else the extension of `output`.
pub fn convert(
    input: &Source,
    output: &Path,
    options: &ConvertOptions,
) -> Result<ConvertResult, Error> {
    let mut result = ConvertResult::default();
    match parse_if_model(input).transpose()? {
        None => result.add_graph(input, output, options.format)?,
        Some(model) if options.per_cluster => {
            for (number, network) in (1..).zip(model.networks()) {
                result.add_model(
                    &network.clone().into(),
                    &numbered(output, number),
                    options.format,
                )?;
            }
        }
        // A single network may record its undirected edges and latent variables.
        Some(model) if options.format.is_some() && model.selector().is_none() => {
            result.add_graph(input, output, options.format)?;
        }
        Some(model) => result.add_model(&model, output, options.format)?,
    }
    Ok(result)
}

/// `panel.bif.gz` becomes `panel-2.bif.gz`.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let end_of_stem = name.trim_end_matches(".gz").rfind('.').unwrap_or(name.len());
    let (stem, extension) = name.split_at(end_of_stem);
    path.with_file_name(format!("{stem}-{number}{extension}"))
}

/// `None` if neither `format` nor `path` names a format for graphs.
fn encode_graph(graph: &NamedGraph, path: &Path, format: Option<GraphFormat>) -> Option<Encoded> {
    match format {
        Some(GraphFormat::BnlearnArcs) => Some(graph.encode_for_bnlearn(path)),
        Some(GraphFormat::Dagitty) => Some(graph.encode_for_dagitty(path)),
        None => graph.encode(path),
    }
}

impl ConvertResult {
    fn add_graph(
        &mut self,
        input: &Source,
        path: &Path,
        format: Option<GraphFormat>,
    ) -> Result<(), Error> {
        let graph = NamedGraph::parse(input)?;
        let Some(encoded) = encode_graph(&graph, path, format) else {
            return Err(Error::request(format!(
                "{} is a graph without probabilities; name a .csv, .dot, .graphml or .txt file, set {}, \
                 or make a model with `synod fit`",
                input.name(),
                Setting::As
            )));
        };
        let (bytes, notes) = encoded?;
        self.add_file(path, bytes, [graph.notes, notes].concat());
        Ok(())
    }

    /// Adds the whole `model`, or only its graph in a format for graphs.
    fn add_model(
        &mut self,
        model: &Model,
        path: &Path,
        format: Option<GraphFormat>,
    ) -> Result<(), Error> {
        let as_graph = if format.is_some() || NamedGraph::can_be_written_to(path) {
            encode_graph(&NamedGraph::from(&model.flattened()?), path, format)
        } else {
            None
        };
        let (bytes, notes) = as_graph.unwrap_or_else(|| encode_model(model, path))?;
        self.add_file(path, bytes, notes);
        Ok(())
    }

    /// A note that came with an earlier file is not repeated.
    fn add_file(&mut self, path: &Path, bytes: Vec<u8>, mut notes: Vec<String>) {
        self.files.add(path, bytes);
        self.written.push(path.display().to_string());
        notes.retain(|note| !self.notes.contains(note));
        self.notes.extend(notes);
    }
}

impl fmt::Display for ConvertResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {}.", self.written.join(", "))
    }
}

impl CommandResult for ConvertResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
