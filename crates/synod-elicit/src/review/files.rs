//! The files that a review is saved as.

use std::path::Path;

use synod_analysis::{CommandResult, Error, report_files};
use synod_data::Monitor;
use synod_io::Files;
use synod_report::Page;

use super::result::ReviewResult;

impl ReviewResult {
    /// The files that are saved into `folder`: the JSON, the report and its figures.
    pub fn files(&self, folder: &Path) -> Files {
        report_files(folder, self, &self.report())
    }
}

impl CommandResult for ReviewResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }

    fn report(&self, _: Monitor<'_>) -> Result<Option<Page>, Error> {
        Ok(Some(self.report()))
    }

    fn files(&self, folder: &Path, _: Monitor<'_>) -> Result<Files, Error> {
        Ok(self.files(folder))
    }
}
