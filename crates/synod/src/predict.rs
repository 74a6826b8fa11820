//! `synod predict`: one variable of each row from the others.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;
use synod_data::{Monitor, Table};
use synod_infer::{Model, QueryError};
use synod_io::{CsvWriter, Sheet, Study};

use crate::Error;
use crate::output::listed;

/// What to predict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PredictOptions {
    /// The variable. If the table has it, its values are not used.
    pub target: String,
    /// Columns of the table to copy into the result, such as an identifier.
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
    let kept = options
        .keep
        .iter()
        .map(|name| Ok((name.clone(), sheet.cells(name)?.into_iter().map(str::to_owned).collect())))
        .collect::<Result<_, Error>>()?;
    let mut others = model.variables().to_vec();
    let states = others.remove(target).states().to_vec();
    let table = sheet.evidence(study, &others)?.ok_or_else(|| {
        Error::request(format!(
            "the table has none of the model's other variables, {}; make the names agree",
            listed(others.iter().map(|variable| variable.name()))
        ))
    })?;
    let expected = model.networks()[0].variables().iter().map(|variable| variable.name());
    let absent: Vec<_> =
        expected.filter(|&name| name != options.target && table.position(name).is_err()).collect();
    let notes = (!absent.is_empty())
        .then(|| format!("the table lacks {}, which was taken as unknown", listed(absent)));

    let mut rows_with = BTreeMap::<_, Vec<_>>::new();
    let nodes = table
        .names()
        .into_iter()
        .map(|name| model.position(name))
        .collect::<Result<Vec<_>, _>>()?;
    (0..table.row_count())
        .for_each(|row| rows_with.entry(evidence_in(&table, &nodes, row)).or_default().push(row));
    let tick = monitor.ticker("predicting", rows_with.len());
    let answers = rows_with
        .par_iter()
        .map(|(evidence, rows)| tick().map(|()| (rows, model.joint(&[target], evidence))))
        .collect::<Result<Vec<_>, _>>()?;
    let mut by_row: Vec<Result<_, QueryError>> = vec![Ok(Vec::new()); table.row_count()];
    for (rows, answer) in answers {
        rows.iter().for_each(|&row| by_row[row] = answer.clone().map(|answer| answer.value));
    }
    let placed = by_row.into_iter().enumerate().map(|(row, answer)| {
        answer.map_err(|cause| {
            Error::request(format!("in the row on line {}, {cause}", sheet.line(row)))
        })
    });
    let probabilities = placed.collect::<Result<Vec<_>, _>>()?;
    Ok(PredictResult {
        target: options.target.clone(),
        predictions: probabilities.iter().map(|row| states[most_probable(row)].clone()).collect(),
        states,
        probabilities,
        kept,
        notes: notes.into_iter().collect(),
    })
}

/// The states that one row of a categorical table holds, each with the node of its column.
pub(crate) fn evidence_in(table: &Table, nodes: &[usize], row: usize) -> Vec<(usize, u8)> {
    table
        .columns()
        .iter()
        .zip(nodes)
        .filter_map(|(column, &node)| Some((node, column.get(row)? as u8)))
        .collect()
}

/// The first of the most probable states.
pub(crate) fn most_probable(probabilities: &[f64]) -> usize {
    (0..probabilities.len()).fold(0, |best, state| {
        if probabilities[state] > probabilities[best] + 1e-12 { state } else { best }
    })
}

impl PredictResult {
    /// The names of the columns of its CSV.
    pub fn header(&self) -> Vec<String> {
        let own = if self.kept.contains_key(&self.target) {
            format!("predicted {}", self.target)
        } else {
            self.target.clone()
        };
        self.kept
            .keys()
            .cloned()
            .chain([own])
            .chain(self.states.iter().map(|state| format!("P({}={state})", self.target)))
            .collect()
    }

    /// Writes the kept columns, the most probable state, and the probability of each state.
    pub fn write_csv(&self, sink: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(sink);
        writer.row(self.header())?;
        for (row, (prediction, probabilities)) in
            self.predictions.iter().zip(&self.probabilities).enumerate()
        {
            writer.row(
                self.kept
                    .values()
                    .map(|cells| &cells[row])
                    .chain([prediction])
                    .cloned()
                    .chain(probabilities.iter().map(f64::to_string)),
            )?;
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
