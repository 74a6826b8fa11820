//! The files that a check is saved as.

use std::path::Path;

use synod_analysis::{CommandResult, Error, Grid, SavedTable, report_files, row};
use synod_data::Monitor;
use synod_io::Files;
use synod_learn::Violation;
use synod_report::Page;

use super::CheckResult;

impl CheckResult {
    fn saved_violations(&self) -> Grid {
        let rows = self.violations.iter().map(|violation| {
            let Violation { x, y, given, p, adjusted_p, ln_p, .. } = violation;
            row![x, y, given.join("; "), format!("{p:e}"), format!("{adjusted_p:e}"), ln_p]
        });
        Grid::new(["x", "y", "given", "p", "adjusted_p", "ln_p"], rows)
    }
}

impl CommandResult for CheckResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }

    fn tables(&self) -> Vec<SavedTable> {
        vec![SavedTable::new("violations", self.saved_violations())]
    }

    fn report(&self, _: Monitor<'_>) -> Result<Option<Page>, Error> {
        Ok(Some(self.report()))
    }

    fn files(&self, folder: &Path, _: Monitor<'_>) -> Result<Files, Error> {
        let mut files = report_files(folder, self, &self.report());
        files.add(folder.join("violations.csv"), self.saved_violations().csv());
        Ok(files)
    }
}
