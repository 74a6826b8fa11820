//! `synod convert`: a model or a graph in another format.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use synod_io::{Files, NamedGraph, Source, encode_model, parse_if_model};

use crate::{Error, Model};

/// How to convert.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// Writes each network of a multinet to a file of its own, numbered from 1.
    pub per_cluster: bool,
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

/// Converts `input` to the format that the extension of `output` names.
pub fn convert(
    input: &Source,
    output: &Path,
    options: &ConvertOptions,
) -> Result<ConvertResult, Error> {
    let mut result = ConvertResult::default();
    let Some(model) = parse_if_model(input).transpose()? else {
        let no_tables = || {
            Error::request(format!(
                "{} is a graph without probabilities; name a .csv, .dot, .graphml or .txt file, or make a model with `synod fit`",
                input.name()
            ))
        };
        result.add(output, NamedGraph::parse(input)?.encode(output).ok_or_else(no_tables)??);
        return Ok(result);
    };
    match options.per_cluster {
        true => (1..).zip(model.networks()).try_for_each(|(number, network)| {
            result.add_model(&network.clone().into(), &numbered(output, number))
        })?,
        false => result.add_model(&model, output)?,
    }
    Ok(result)
}

/// `panel.bif.gz` becomes `panel-2.bif.gz`.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) =
        name.split_at(name.trim_end_matches(".gz").rfind('.').unwrap_or(name.len()));
    path.with_file_name(format!("{stem}-{number}{extension}"))
}

impl ConvertResult {
    fn add(&mut self, path: &Path, (bytes, notes): (Vec<u8>, Vec<String>)) {
        self.files.add(path, bytes);
        self.written.push(path.display().to_string());
        self.notes.extend(
            notes.into_iter().filter(|note| !self.notes.contains(note)).collect::<Vec<_>>(),
        );
    }

    fn add_model(&mut self, model: &Model, path: &Path) -> Result<(), Error> {
        let graph = NamedGraph::can_be_written_to(path).then(|| model.flattened()).transpose()?;
        let encoded = graph.and_then(|network| NamedGraph::from(&network).encode(path));
        self.add(path, encoded.unwrap_or_else(|| encode_model(model, path))?);
        Ok(())
    }
}

impl fmt::Display for ConvertResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {}.", self.written.join(", "))
    }
}
