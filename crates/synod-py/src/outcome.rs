//! The result of any command.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use synod::{CommandResult, Error};

use crate::messages::{as_keyword, for_python};
use crate::model::Model;
use crate::run::Runner;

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

    fn model(&self, runner: Runner<'_>) -> PyResult<Model> {
        let result = Arc::clone(&self.result);
        runner.run(move |monitor| Ok(result.model(monitor)?.ok_or_else(|| lacks("model"))?.into()))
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

    /// Returns the notes on fitting the saved model.
    fn save(&self, runner: Runner<'_>, folder: PathBuf) -> PyResult<Vec<String>> {
        let result = Arc::clone(&self.result);
        runner.run(move |monitor| {
            let files = result.files(&folder, monitor)?;
            monitor.report("writing", 0, None)?;
            files.write()?;
            Ok(for_python(files.notes()))
        })
    }
}

fn lacks(what: &str) -> Error {
    Error::Request(format!("this result has no {what}"))
}
