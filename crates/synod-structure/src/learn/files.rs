//! The files that a learned graph is saved as.

use std::path::Path;

use synod_analysis::{
    CommandResult, Error, Grid, SavedTable, analysis_files, convergence_notes, row,
};
use synod_data::Monitor;
use synod_infer::Model;
use synod_io::Files;
use synod_report::Page;
use synod_words::all_digits;

use super::LearnResult;

impl LearnResult {
    /// The tables that are saved as CSV.
    pub fn tables(&self) -> Vec<SavedTable> {
        vec![SavedTable::new("edges", self.edge_csv()), SavedTable::new("pairs", self.pair_csv())]
    }

    fn edge_csv(&self) -> Grid {
        let rows = self.edges.iter().map(|edge| {
            let [confidence, forward, backward] =
                [edge.confidence, edge.forward, edge.backward].map(all_digits);
            row![
                edge.from,
                edge.to,
                edge.directed,
                confidence,
                forward,
                backward,
                edge.strength,
                edge.sign
            ]
        });
        Grid::new(
            ["from", "to", "directed", "confidence", "forward", "backward", "strength", "sign"],
            rows,
        )
        .without_empty_columns()
    }

    fn pair_csv(&self) -> Option<Grid> {
        let pairs = self.pairs.as_ref()?.iter();
        let rows =
            pairs.map(|pair| row![pair.from, pair.to, pair.adjacency, pair.forward, pair.backward]);
        Some(Grid::new(["a", "b", "adjacency", "forward", "backward"], rows))
    }

    /// The files that are saved into `folder`. They also hold any [notes](Files::notes) on the model's fit.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        let model = self.model(monitor)?;
        let mut saved = self.clone();
        saved.notes.extend(convergence_notes(&model));
        analysis_files(folder, &saved, &saved.report_with(Some(&model)), &model, &self.tables())
    }
}

impl CommandResult for LearnResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }

    fn tables(&self) -> Vec<SavedTable> {
        self.tables()
    }

    fn report(&self, monitor: Monitor<'_>) -> Result<Option<Page>, Error> {
        Ok(Some(self.report_with(Some(&self.model(monitor)?))))
    }

    fn figure(&self, _: Monitor<'_>) -> Result<Option<String>, Error> {
        Ok(self.report_with(None).figures().first().map(|(_, svg)| svg.clone()))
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
