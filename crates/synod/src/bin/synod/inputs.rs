//! From the paths on the command line to the library's inputs.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use synod::{Dialect, Model, NamedGraph, Sheet, Source, Study};

use crate::args::{ReadingArgs, TableArgs};
use crate::console::Console;

/// The name of a file without its folder and its extensions.
fn short(path: &Path) -> String {
    Path::new(path.to_string_lossy().trim_end_matches(".gz"))
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The files of a folder whose names are `wanted`, in order; or `place` itself if it is no folder.
fn files_in(place: &Path, what: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let Ok(entries) = place.read_dir() else { return Ok(vec![place.to_owned()]) };
    let mut found: Vec<_> = entries
        .flatten()
        .filter(|entry| wanted(&entry.file_name().to_string_lossy().to_lowercase()))
        .map(|entry| entry.path())
        .collect();
    ensure!(!found.is_empty(), "{} holds no {what}", place.display());
    found.sort();
    Ok(found)
}

impl Console {
    /// One table, or those of several experts joined under the column `expert`.
    pub(crate) fn ratings(
        &self,
        places: &[PathBuf],
        dialect: &Dialect,
        expert: &str,
    ) -> Result<Sheet> {
        // Office programs leave hidden files and locks beside an open workbook.
        let is_table = |name: &str| {
            !name.starts_with(['.', '~'])
                && [".csv", ".tsv", ".xlsx"]
                    .iter()
                    .any(|end| name.trim_end_matches(".gz").ends_with(end))
        };
        let paths = places
            .iter()
            .map(|place| files_in(place, "CSV, TSV or xlsx file", is_table))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let mut parts = Vec::new();
        for path in &paths {
            let source = self.source(path)?;

            let mut sheets = Sheet::parse_all(&source, dialect)?;
            // The ratings are on the sheets with the commonest columns; others hold notes or a key.
            let is_like = |a: &Sheet, b: &Sheet| {
                2 * a.headers().filter(|header| b.header_like(header).is_some()).count()
                    > a.headers().count()
            };
            let usual = sheets
                .iter()
                .rev()
                .max_by_key(|(_, own)| {
                    sheets.iter().filter(|(_, other)| is_like(own, other)).count()
                })
                .filter(|_| sheets.len() > 1)
                .map(|(_, own)| own.clone());
            let others = sheets.extract_if(.., |(_, own)| {
                usual.as_ref().is_some_and(|usual| !is_like(usual, own))
            });
            self.notes(others.map(|(name, _)| format!("the sheet `{name}` has other columns and was not read; --sheet names the one to read")));
            if let [(name, _)] = &mut sheets[..] {
                *name = short(path);
            }
            parts.append(&mut sheets);
        }
        parts.iter().for_each(|(name, sheet)| {
            self.notes(sheet.notes().iter().map(|note| format!("{name}: {note}")))
        });
        Ok(if parts.len() == 1 { parts.remove(0).1 } else { Sheet::stack(&parts, expert)? })
    }

    pub(crate) fn sheet(&self, path: &Path, dialect: &Dialect) -> Result<Sheet> {
        let sheet = Sheet::parse(&self.source(path)?, dialect)?;
        self.notes(sheet.notes().iter().map(|note| format!("{}: {note}", path.display())));
        Ok(sheet)
    }

    pub(crate) fn study(&self, args: &ReadingArgs) -> Result<Study> {
        let study = match &args.study {
            Some(path) => Study::parse(&self.source(path)?)?,
            None => Study::default(),
        };
        Ok(study.ignoring(&args.ignore))
    }

    pub(crate) fn table(&self, args: &TableArgs) -> Result<(Sheet, Study)> {
        Ok((self.sheet(&args.table, &args.reading.dialect())?, self.study(&args.reading)?))
    }

    pub(crate) fn model(&self, path: &Path) -> Result<Model> {
        Ok(synod::parse_model(&self.source(path)?)?)
    }

    /// Each model with its expert's name: that of its file, or its whole path where that is needed.
    pub(crate) fn networks(&self, places: &[PathBuf]) -> Result<Vec<(String, Model)>> {
        let paths = places
            .iter()
            .map(|place| files_in(place, "model", |name| !name.starts_with('.')))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let is_enough =
            paths.iter().map(|path| short(path)).collect::<std::collections::BTreeSet<_>>().len()
                == paths.len();
        paths
            .iter()
            .map(|path| {
                Ok((
                    if is_enough { short(path) } else { path.display().to_string() },
                    self.model(path)?,
                ))
            })
            .collect()
    }

    /// A file, or a model string.
    pub(crate) fn graph_source(&self, argument: &Path) -> Result<Source> {
        match argument.to_str().filter(|text| text.starts_with('[') && !argument.exists()) {
            Some(text) => Ok(Source::new("the model string", text)?),
            None => self.source(argument),
        }
    }

    pub(crate) fn graph(&self, argument: &Path) -> Result<NamedGraph> {
        Ok(NamedGraph::parse(&self.graph_source(argument)?)?)
    }

    /// The given files, and the shard files in the given folders.
    pub(crate) fn shards(&self, places: &[PathBuf]) -> Result<Vec<Source>> {
        let shards_in = |place: &PathBuf| {
            files_in(place, "shard; give a folder that `synod learn --shard` wrote", |name| {
                name.starts_with("shard-") && name.contains(".json")
            })
        };
        places
            .iter()
            .map(shards_in)
            .collect::<Result<Vec<_>>>()?
            .iter()
            .flatten()
            .map(|path| self.source(path))
            .collect()
    }
}
