//! `synod score`: how well a graph explains a table.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::{CommandResult, Error, Grid, Matched, match_graph, row, sentences};
use synod_io::{NamedGraph, Sheet, Study};
use synod_learn::{Note, ScoreOptions, score_graph};
use synod_words::counted;

/// The score of a graph. Higher is better, and logarithms are natural.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ScoreResult {
    /// The sum over the variables.
    pub score: f64,
    /// The score of each variable given its parents.
    pub by_variable: IndexMap<String, f64>,
    /// The rows of the table.
    pub rows: usize,
    /// The options, with their defaults filled in.
    pub settings: ScoreOptions,
    /// What the user should know.
    pub notes: Vec<String>,
    /// Those of the notes that are not about reading files, for a program to match.
    #[serde(skip)]
    pub warnings: Vec<Note>,
}

/// Scores `graph` on the columns of `sheet` that it is about; BIC unless told otherwise.
pub fn score(
    graph: &NamedGraph,
    sheet: &Sheet,
    study: &Study,
    options: &ScoreOptions,
) -> Result<ScoreResult, Error> {
    let Matched { table, dag, notes } = match_graph(graph, sheet, study)?;
    let scored = score_graph(&table, &dag, *options)?;
    let names = table.names().into_iter().map(str::to_owned);
    Ok(ScoreResult {
        score: scored.families.iter().sum(),
        by_variable: names.zip(scored.families).collect(),
        rows: table.row_count(),
        settings: scored.settings,
        notes: [notes, sentences(&scored.notes)].concat(),
        warnings: scored.notes,
    })
}

impl fmt::Display for ScoreResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "The {} score on {} is {:.4}; higher is better.\n",
            self.settings.score.unwrap_or_default(),
            counted(self.rows, "row"),
            self.score
        )?;
        let rows = self.by_variable.iter().map(|(name, score)| row![name, format!("{score:.4}")]);
        Grid::new(["variable", "score"], rows).fmt(f)
    }
}

impl CommandResult for ScoreResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
