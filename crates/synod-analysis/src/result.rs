//! The one trait of all results.

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;
use synod_data::Monitor;
use synod_infer::Model;
use synod_io::Files;
use synod_report::Page;
use synod_words::{Hint, reword};

use crate::{Error, SavedTable, to_json};

/// What any command returns. It displays as the command's summary.
///
/// A result implements only the views that it has. The others give nothing.
pub trait CommandResult: AsJson + Display + Send + Sync {
    /// What the user should know before trusting the result.
    fn notes(&self) -> &[String];

    /// Every sentence that may mention an option: the notes, and any findings.
    fn messages_mut(&mut self) -> Vec<&mut String>;

    /// The tables that are saved as CSV.
    fn tables(&self) -> Vec<SavedTable> {
        Vec::new()
    }

    /// The report, with all its figures.
    fn report(&self, _monitor: Monitor<'_>) -> Result<Option<Page>, Error> {
        Ok(None)
    }

    /// The main figure, as SVG. By default it is the first of the report.
    fn figure(&self, monitor: Monitor<'_>) -> Result<Option<String>, Error> {
        let page = self.report(monitor)?;
        Ok(page.and_then(|page| page.figures().first().map(|(_, svg)| svg.clone())))
    }

    /// The model, which may have to be fitted first.
    fn model(&self, _monitor: Monitor<'_>) -> Result<Option<Model>, Error> {
        Ok(None)
    }

    /// Where the model differs from the result's graph, because no DAG matches that.
    fn model_changes(&self) -> &[String] {
        &[]
    }

    /// All that is saved into `folder`. By default that is the JSON alone.
    fn files(&self, folder: &Path, _monitor: Monitor<'_>) -> Result<Files, Error> {
        let mut files = Files::of_result(folder);
        files.add(folder.join("result.json"), self.json());
        Ok(files)
    }

    /// Takes in the [notes](Files::notes) of its files, if its model was fitted only to be saved.
    fn add_fitting_notes(&mut self, _notes: &[String]) {}

    /// Writes each option that its messages mention as `spell` says, in every view from now on.
    fn reword(&mut self, spell: &dyn Fn(&Hint) -> String) {
        for message in self.messages_mut() {
            *message = reword(message, spell);
        }
    }
}

/// The JSON of a result. Unlike [`Serialize`], which gives it, this can be called on a `dyn` result.
pub trait AsJson {
    /// The text of `result.json`.
    fn json(&self) -> String;
}

impl<T: Serialize> AsJson for T {
    fn json(&self) -> String {
        to_json(self)
    }
}
