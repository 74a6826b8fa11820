//! `synod predict`: one variable of each row from the others.

use std::fmt;
use std::io::{self, Write};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_analysis::{CommandResult, Error, positions_in};
use synod_data::{Monitor, Table, Variable};
use synod_infer::{Model, most_probable_state, posteriors_by_row};
use synod_io::{CsvWriter, Sheet, Study};
use synod_words::listed;

/// What to predict.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct PredictOptions {
    /// The variable. If the table has it, its values are not used.
    pub target: String,
    /// Columns of the table to copy into the result, such as an identifier.
    #[serde(default)]
    pub keep: Vec<String>,
}

impl PredictOptions {
    /// Predicts `target`.
    pub fn new(target: impl Into<String>) -> Self {
        Self { target: target.into(), keep: Vec::new() }
    }
}

/// A prediction for each row, in the order of the table. It displays as CSV.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictResult {
    /// The variable predicted.
    pub target: String,
    /// Its states.
    pub states: Vec<String>,
    /// The most probable state in each row.
    pub predictions: Vec<String>,
    /// The probability of each state in each row.
    pub probabilities: Vec<Vec<f64>>,
    /// The columns that were asked to be kept.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub kept: IndexMap<String, Vec<String>>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Predicts a variable from whatever each row of `sheet` holds. A binned variable takes raw numbers.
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
    let evidence = read_evidence(model, target, sheet, study)?;
    let nodes = positions_in(model, evidence.names())?;
    let posteriors = posteriors_by_row(model, target, &evidence, &nodes, monitor)?;

    let states = model.variables()[target].states().to_vec();
    let mut predictions = Vec::new();
    let mut probabilities = Vec::new();
    for (row, posterior) in posteriors.into_iter().enumerate() {
        let posterior = posterior.map_err(|cause| {
            Error::request(format!("in the row on line {}, {cause}", sheet.line(row)))
        })?;
        predictions.push(states[most_probable_state(&posterior)].clone());
        probabilities.push(posterior);
    }
    Ok(PredictResult {
        target: options.target.clone(),
        states,
        predictions,
        probabilities,
        kept,
        notes: Vec::from_iter(absence_note(model, &options.target, &evidence)),
    })
}

/// The columns of `sheet` that are variables of `model`, except `target`, in the model's states.
fn read_evidence(
    model: &Model,
    target: usize,
    sheet: &Sheet,
    study: &Study,
) -> Result<Table, Error> {
    let mut predictors = model.variables().to_vec();
    predictors.remove(target);
    sheet.evidence(study, &predictors)?.ok_or_else(|| {
        Error::request(format!(
            "the table has none of the model's other variables, {}; make the names agree",
            listed(predictors.iter().map(Variable::name))
        ))
    })
}

/// Names the predictors that `evidence` has no column for. A multinet's selector is not expected there.
fn absence_note(model: &Model, target: &str, evidence: &Table) -> Option<String> {
    let expected = model.networks()[0].variables().iter().map(Variable::name);
    let absent: Vec<_> =
        expected.filter(|&name| name != target && evidence.position(name).is_err()).collect();
    if absent.is_empty() {
        return None;
    }
    Some(format!("the table lacks {}, which was taken as unknown", listed(absent)))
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
        header
    }

    /// Writes the kept columns, the most probable state, and the probability of each state.
    pub fn write_csv(&self, sink: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(sink);
        writer.row(self.header())?;
        let rows = self.predictions.iter().zip(&self.probabilities);
        for (row, (prediction, probabilities)) in rows.enumerate() {
            let mut cells: Vec<_> = self.kept.values().map(|column| column[row].clone()).collect();
            cells.push(prediction.clone());
            cells.extend(probabilities.iter().map(f64::to_string));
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
