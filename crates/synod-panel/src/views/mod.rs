//! The ways in which a panel's result is shown and saved. They only read the result.

mod agreement;
mod answers;
mod figures;
mod files;
mod labels;
mod methods;
mod opening;
mod raters;
mod repeats;
mod report;
mod summary;
mod tables;

use std::path::Path;

use synod_analysis::{CommandResult, Error, SavedTable, analysis_files, draw};
use synod_data::Monitor;
use synod_infer::Model;
use synod_io::Files;
use synod_report::Page;

use crate::result::PanelResult;

impl PanelResult {
    /// The report that is saved in a folder, with its figures.
    pub fn report(&self, monitor: Monitor<'_>) -> Result<Page, Error> {
        monitor.report("drawing the report", 0, None)?;
        Ok(report::report(self))
    }

    /// The tables that are saved as CSV.
    pub fn tables(&self) -> Vec<SavedTable> {
        files::saved_tables(self)
    }

    /// The files that the result is saved as in `folder`.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        analysis_files(folder, self, &self.report(monitor)?, &self.model, &self.tables())
    }
}

impl CommandResult for PanelResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().chain(&mut self.findings).collect()
    }

    fn tables(&self) -> Vec<SavedTable> {
        PanelResult::tables(self)
    }

    fn report(&self, monitor: Monitor<'_>) -> Result<Option<Page>, Error> {
        PanelResult::report(self, monitor).map(Some)
    }

    fn figure(&self, _monitor: Monitor<'_>) -> Result<Option<String>, Error> {
        draw(&self.model).map(Some)
    }

    fn model(&self, _monitor: Monitor<'_>) -> Result<Option<Model>, Error> {
        Ok(Some(self.model.clone()))
    }

    fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        PanelResult::files(self, folder, monitor)
    }
}
