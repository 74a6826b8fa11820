//! The result of any command.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use synod::{CommandResult, Error, Files};

use crate::messages::{as_keyword, for_python};
use crate::model::Model;
use crate::opened::write_keeping_inputs;
use crate::run::Runner;

/// The name of each file of a result, with its content unless the result lacks it.
type SavedFiles = Vec<(String, Option<Vec<u8>>)>;

#[pyclass(frozen, module = "synod._native")]
pub(crate) struct Outcome {
    /// Shared, as the threads that work on it may outlive an interrupted call.
    result: Arc<dyn CommandResult>,
    /// The notes on reading the table, which are no part of the JSON.
    #[pyo3(get)]
    reading_notes: Vec<String>,
}

impl Outcome {
    pub(crate) fn new(mut result: impl CommandResult + 'static, reading_notes: &[String]) -> Self {
        result.reword(&as_keyword);
        Self { result: Arc::new(result), reading_notes: for_python(reading_notes) }
    }
}

#[pymethods]
impl Outcome {
    fn json(&self) -> String {
        self.result.json()
    }

    fn summary(&self) -> String {
        self.result.to_string()
    }

    /// Each table by name: its header, then its rows.
    fn tables(&self) -> Vec<(&'static str, Vec<Vec<String>>)> {
        let tables = self.result.tables();
        tables.iter().filter_map(|table| Some((table.name(), table.rows()?.to_vec()))).collect()
    }

    /// The model, and the notes on fitting it.
    fn model(&self, runner: Runner<'_>) -> PyResult<(Model, Vec<String>)> {
        let result = Arc::clone(&self.result);
        runner.run(move |monitor| {
            let model = result.model(monitor)?.ok_or_else(|| lacks("model"))?;
            let notes = synod::convergence_notes(&model);
            Ok((model.into(), notes))
        })
    }

    fn report(&self, runner: Runner<'_>) -> PyResult<String> {
        let result = Arc::clone(&self.result);
        runner.run(move |monitor| {
            let page = result.report(monitor)?.ok_or_else(|| lacks("report"))?;
            Ok(page.html().to_owned())
        })
    }

    /// The main figure, if there is one.
    fn svg(&self, runner: Runner<'_>) -> PyResult<Option<String>> {
        let result = Arc::clone(&self.result);
        runner.run(move |monitor| result.figure(monitor))
    }

    /// Returns the notes on fitting the saved model, and those on what the folder held before.
    fn save(&self, runner: Runner<'_>, folder: PathBuf) -> PyResult<(Vec<String>, Vec<String>)> {
        let result = Arc::clone(&self.result);
        runner.run(move |monitor| {
            Files::check_folder(&folder)?;
            let files = result.files(&folder, monitor)?;
            monitor.report("writing", 0, None)?;
            Ok((for_python(files.notes()), write_keeping_inputs(files)?))
        })
    }

    /// The files that `save` writes, and the notes on fitting their model.
    fn files(&self, runner: Runner<'_>) -> PyResult<(SavedFiles, Vec<String>)> {
        let result = Arc::clone(&self.result);
        runner.run(move |monitor| {
            let files = result.files(Path::new(""), monitor)?;
            let mut saved = SavedFiles::new();
            for (path, content) in files.contents() {
                saved.push((path.display().to_string(), content.map(<[u8]>::to_vec)));
            }
            Ok((saved, for_python(files.notes())))
        })
    }
}

/// Saves what [`Outcome::files`] gave. Returns the notes on what the folder held before.
#[pyfunction]
pub(crate) fn save_files(
    runner: Runner<'_>,
    folder: PathBuf,
    saved: SavedFiles,
) -> PyResult<Vec<String>> {
    runner.run(move |_| {
        let mut files = Files::of_result(&folder);
        for (name, content) in saved {
            match content {
                Some(content) => files.add(folder.join(name), content),
                None => files.add_absent(folder.join(name)),
            }
        }
        Ok(write_keeping_inputs(files)?)
    })
}

fn lacks(what: &str) -> Error {
    Error::Request(format!("this result has no {what}"))
}
