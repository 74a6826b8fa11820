//! The files that a posterior is saved as.

use std::path::Path;

use synod_analysis::{
    CommandResult, Error, Grid, SavedTable, analysis_files, convergence_notes, row,
};
use synod_data::Monitor;
use synod_infer::Model;
use synod_io::Files;
use synod_report::Page;

use super::PosteriorResult;

impl PosteriorResult {
    /// The tables that are saved as CSV.
    pub fn tables(&self) -> Vec<SavedTable> {
        let arcs = self.edges.iter().map(|arc| row![arc.from, arc.to, arc.probability, arc.prior]);
        let mut levels = Vec::new();
        for (feature, margin) in &self.features {
            for (level, probability) in margin {
                levels.push(row![feature, level, probability, self.prior_features[feature][level]]);
            }
        }
        let arcs = Grid::new(["tail", "head", "probability", "prior"], arcs);
        let features = Grid::new(["feature", "level", "probability", "prior"], levels);
        vec![SavedTable::new("arcs", arcs), SavedTable::new("features", features)]
    }

    /// The files that are saved into `folder`. They also hold any [notes](Files::notes) on the model's fit.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        let model = self.model(monitor)?;
        let mut saved = self.clone();
        saved.notes.extend(convergence_notes(&model));
        analysis_files(folder, &saved, &saved.report(), &model, &self.tables())
    }
}

impl CommandResult for PosteriorResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }

    fn tables(&self) -> Vec<SavedTable> {
        self.tables()
    }

    fn report(&self, _: Monitor<'_>) -> Result<Option<Page>, Error> {
        Ok(Some(self.report()))
    }

    fn model(&self, monitor: Monitor<'_>) -> Result<Option<Model>, Error> {
        self.model(monitor).map(Some)
    }

    fn model_changes(&self) -> &[String] {
        &self.model_changes
    }

    fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        self.files(folder, monitor)
    }

    fn add_fitting_notes(&mut self, notes: &[String]) {
        self.notes.extend_from_slice(notes);
    }
}
