//! The folder that an analysis is saved as.

use std::path::Path;

use serde::Serialize;
use synod_infer::{Model, Network};
use synod_io::{Files, encode_model};
use synod_report::Page;

use crate::{Error, Grid};

/// A result as `result.json` holds it.
pub fn to_json(result: &impl Serialize) -> String {
    serde_json::to_string_pretty(result).expect("results have only strings as keys") + "\n"
}

/// A table that a result is saved with, as CSV.
#[derive(Clone, Debug)]
pub struct SavedTable {
    name: &'static str,
    grid: Option<Grid>,
}

impl SavedTable {
    #[doc(hidden)]
    pub fn new(name: &'static str, grid: impl Into<Option<Grid>>) -> Self {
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
pub fn report_files(folder: &Path, result: &impl Serialize, page: &Page) -> Files {
    let figure_path = |name: &str| folder.join(format!("{name}.svg"));
    let mut files = Files::of_result(folder);
    for name in page.omitted() {
        files.add_absent(figure_path(name));
    }
    for (name, svg) in page.figures() {
        files.add(figure_path(name), svg.as_str());
    }
    files.add(folder.join("report.html"), page.html());
    files.add(folder.join("result.json"), to_json(result));
    files
}

/// The same with the model and the tables.
pub fn analysis_files(
    folder: &Path,
    result: &impl Serialize,
    page: &Page,
    model: &Model,
    tables: &[SavedTable],
) -> Result<Files, Error> {
    let mut files = report_files(folder, result, page);
    let model_path = folder.join("model.synod");
    let (encoded, _) = encode_model(model, &model_path)?;
    files.add(model_path, encoded);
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

/// A note for each iteration that stopped at its limit while `model` was fitted.
pub fn convergence_notes(model: &Model) -> Vec<String> {
    model.networks().iter().flat_map(Network::unconverged).map(ToString::to_string).collect()
}
