//! The folder that an analysis is saved as.

use std::path::Path;

use serde::Serialize;
use synod_io::{Files, encode_model};
use synod_report::Page;

use crate::fit::convergence_notes;
use crate::output::Grid;
use crate::{Error, Model, to_json};

/// A table that a result is saved with, as CSV.
#[derive(Clone, Debug)]
pub struct SavedTable {
    name: &'static str,
    grid: Option<Grid>,
}

impl SavedTable {
    pub(crate) fn new(name: &'static str, grid: impl Into<Option<Grid>>) -> Self {
        Self { name, grid: grid.into() }
    }

    /// The name of its file, without the extension.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The header and then the rows; `None` if this result has no such table.
    pub fn rows(&self) -> Option<&[Vec<String>]> {
        self.grid.as_ref().map(Grid::rows)
    }
}

/// `result.json`, `report.html` and its figures.
pub(crate) fn report_files(folder: &Path, result: &impl Serialize, page: &Page) -> Files {
    let (mut files, path) = (Files::default(), |name: &str| folder.join(format!("{name}.svg")));
    page.omitted().iter().for_each(|name| files.add_absent(path(name)));
    page.figures().iter().for_each(|(name, svg)| files.add(path(name), svg.as_str()));
    files.add(folder.join("report.html"), page.html());
    files.add(folder.join("result.json"), to_json(result));
    files
}

/// The same with the model and the tables.
pub(crate) fn analysis_files(
    folder: &Path,
    result: &impl Serialize,
    page: &Page,
    model: &Model,
    tables: &[SavedTable],
) -> Result<Files, Error> {
    let (mut files, stored) = (report_files(folder, result, page), folder.join("model.synod"));
    files.add(&stored, encode_model(model, &stored)?.0);
    files.add_notes(convergence_notes(model));
    for SavedTable { name, grid } in tables {
        let path = folder.join(format!("{name}.csv"));
        match grid {
            Some(grid) => files.add(path, grid.csv()),
            None => files.add_absent(path),
        }
    }
    Ok(files)
}
