//! The files that an effect is saved as.

use std::path::Path;

use synod_analysis::{CommandResult, Error, Grid, SavedTable, report_files, row};
use synod_causal::Interval;
use synod_data::Monitor;
use synod_io::Files;
use synod_report::Page;

use super::EffectResult;

impl EffectResult {
    fn saved_sets(&self) -> Grid {
        let rows = self.effect.adjustment_sets.iter().map(|set| {
            let Interval { estimate, low, high, .. } = set.difference;
            row![set.variables.join("; "), set.share, estimate, low, high]
        });
        Grid::new(["variables", "share", "estimate", "low", "high"], rows)
    }

    fn saved_levels(&self) -> Grid {
        let rows = self.effect.levels.iter().map(|level| {
            let Interval { estimate, low, high, .. } = level.difference;
            row![level.value, estimate, low, high]
        });
        Grid::new(["value", "estimate", "low", "high"], rows)
    }
}

impl CommandResult for EffectResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }

    fn tables(&self) -> Vec<SavedTable> {
        vec![
            SavedTable::new("adjustment_sets", self.saved_sets()),
            SavedTable::new("levels", self.saved_levels()),
        ]
    }

    fn report(&self, _: Monitor<'_>) -> Result<Option<Page>, Error> {
        Ok(Some(self.report()))
    }

    fn files(&self, folder: &Path, _: Monitor<'_>) -> Result<Files, Error> {
        let mut files = report_files(folder, self, &self.report());
        files.add(folder.join("adjustment_sets.csv"), self.saved_sets().csv());
        files.add(folder.join("levels.csv"), self.saved_levels().csv());
        Ok(files)
    }
}
