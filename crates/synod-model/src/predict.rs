//! `synod predict`: one variable of each row from the others.

use std::fmt;
use std::io::{self, Write};
use std::ops::ControlFlow;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_analysis::{CommandResult, Error};
use synod_data::{Cancelled, Monitor, Progress};
use synod_infer::{Belief, Inference, Model, QueryError, most_probable_state};
use synod_io::{CsvWriter, Sheet, Study};
use synod_learn::DEFAULT_SEED;
use synod_words::counted;

use crate::evidence::{Evidence, read_evidence};

/// The findings of so many cells take about 40 MB.
const CELLS_AT_ONCE: usize = 1 << 20;

/// What to predict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PredictOptions {
    /// The variable. If the table has it, its values are not used.
    pub target: String,
    /// Columns of the table to copy into the result, such as an identifier.
    #[serde(default)]
    pub keep: Vec<String>,
    /// Predicts from the discrete view, with each number in its bin.
    #[serde(default)]
    pub binned: bool,
    /// The seed of the draws for rows with missing values.
    #[serde(default = "usual_seed")]
    pub seed: u64,
}

fn usual_seed() -> u64 {
    DEFAULT_SEED
}

impl PredictOptions {
    /// Predicts `target`.
    pub fn new(target: impl Into<String>) -> Self {
        Self { target: target.into(), keep: Vec::new(), binned: false, seed: DEFAULT_SEED }
    }
}

/// A prediction for each row, in the order of the table. It displays as CSV.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictResult {
    /// The variable predicted.
    pub target: String,
    /// Its states; for a number, its bins.
    pub states: Vec<String>,
    /// The most probable state in each row.
    pub predictions: Vec<String>,
    /// The probability of each state in each row.
    pub probabilities: Vec<Vec<f64>>,
    /// For a number, its expected value in each row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mean: Vec<f64>,
    /// The lower end of its 95% prediction interval in each row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub low: Vec<f64>,
    /// The upper end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub high: Vec<f64>,
    /// If rows with missing values were sampled, the largest standard error of any probability.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
    /// The columns that were asked to be kept.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub kept: IndexMap<String, Vec<String>>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Predicts a variable from whatever each row of `sheet` holds. A state that the model has not seen counts as
/// missing.
pub fn predict(
    model: &Model,
    sheet: &Sheet,
    study: &Study,
    options: &PredictOptions,
    monitor: Monitor<'_>,
) -> Result<PredictResult, Error> {
    let target = model.position(&options.target)?;
    let mut kept = IndexMap::new();
    for name in &options.keep {
        kept.insert(name.clone(), sheet.cells(name)?.into_iter().map(str::to_owned).collect());
    }
    let evidence = read_evidence(model, Some(target), !options.binned, sheet, study)?;
    let mut how = Inference::new(options.seed);
    how.binned = options.binned;
    let mut beliefs = Vec::new();
    for (row, belief) in in_batches(model, target, &evidence, how, monitor)?.into_iter().enumerate()
    {
        let in_row =
            |cause| Error::request(format!("in the row on line {}, {cause}", sheet.line(row)));
        beliefs.push(belief.map_err(in_row)?);
    }
    let mut notes = evidence.notes;
    notes.extend(rarity_note(&beliefs));

    let states = model.variables()[target].states().to_vec();
    let likeliest = |belief: &Belief| states[most_probable_state(&belief.probabilities)].clone();
    let numbers = || beliefs.iter().filter_map(|belief| belief.number);
    let errors = beliefs.iter().filter_map(|belief| belief.sampled).map(|(error, _)| error);
    Ok(PredictResult {
        target: options.target.clone(),
        predictions: beliefs.iter().map(likeliest).collect(),
        mean: numbers().map(|number| number.mean).collect(),
        low: numbers().map(|number| number.low).collect(),
        high: numbers().map(|number| number.high).collect(),
        standard_error: errors.reduce(f64::max),
        probabilities: beliefs.into_iter().map(|belief| belief.probabilities).collect(),
        states,
        kept,
        notes,
    })
}

/// The belief in each row, or why it has none.
fn in_batches(
    model: &Model,
    target: usize,
    evidence: &Evidence,
    how: Inference,
    monitor: Monitor<'_>,
) -> Result<Vec<Result<Belief, QueryError>>, Cancelled> {
    let total = evidence.row_count();
    let batch_size = CELLS_AT_ONCE / evidence.nodes.len() + 1;
    let mut beliefs = Vec::with_capacity(total);
    for first in (0..total).step_by(batch_size) {
        let rows: Vec<_> =
            (first..total).take(batch_size).map(|row| evidence.findings_in(row)).collect();
        let of_all = |progress: Progress| match monitor.report(
            progress.stage,
            first + progress.done,
            Some(total),
        ) {
            Ok(()) => ControlFlow::Continue(()),
            Err(Cancelled) => ControlFlow::Break(()),
        };
        beliefs.extend(model.beliefs_by_row(target, &rows, how, Monitor::new(&of_all))?);
    }
    Ok(beliefs)
}

fn rarity_note(beliefs: &[Belief]) -> Option<String> {
    let sampled = beliefs.iter().filter_map(|belief| belief.sampled);
    let rare = sampled.filter(|(_, sampling)| sampling.is_rare).count();
    (rare > 0).then(|| {
        format!(
            "in {} with gaps, the other values are so rare in this model that the sampled prediction \
             may be off",
            counted(rare, "row")
        )
    })
}

impl PredictResult {
    /// The names of the columns of its CSV.
    pub fn header(&self) -> Vec<String> {
        let target = &self.target;
        let mut header: Vec<_> = self.kept.keys().cloned().collect();
        if self.kept.contains_key(target) {
            header.push(format!("predicted {target}"));
        } else {
            header.push(target.clone());
        }
        header.extend(self.states.iter().map(|state| format!("P({target}={state})")));
        if !self.mean.is_empty() {
            header.extend(["mean", "low", "high"].map(|part| format!("{part}({target})")));
        }
        header
    }

    /// Writes the kept columns, the most probable state, the probability of each state and, for a number, its
    /// mean and interval.
    pub fn write_csv(&self, sink: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(sink);
        writer.row(self.header())?;
        let rows = self.predictions.iter().zip(&self.probabilities);
        for (row, (prediction, probabilities)) in rows.enumerate() {
            let mut cells: Vec<_> = self.kept.values().map(|column| column[row].clone()).collect();
            cells.push(prediction.clone());
            cells.extend(probabilities.iter().map(f64::to_string));
            let numbers = [&self.mean, &self.low, &self.high];
            cells.extend(numbers.iter().filter_map(|column| column.get(row)).map(f64::to_string));
            writer.row(cells)?;
        }
        writer.finish()?.flush()
    }
}

impl fmt::Display for PredictResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        self.write_csv(&mut bytes).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&bytes))
    }
}

impl CommandResult for PredictResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
