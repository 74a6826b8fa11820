//! Weighted rows as a mixed network sees them.

use synod_data::{Column, Table};
use synod_infer::NormalScale;

/// Rows of the codes of states and the normal scores of numbers. NaN is a missing value.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub(crate) columns: Vec<Vec<f64>>,
    pub(crate) weights: Vec<f64>,
}

impl Rows {
    /// `scale_of` gives the scale of each numeric column.
    pub(crate) fn of_table<'s>(
        table: &Table,
        scale_of: impl Fn(usize) -> Option<&'s NormalScale>,
    ) -> Self {
        let columns = table.columns().iter().enumerate();
        Self {
            columns: columns.map(|(node, column)| coded(column, scale_of(node))).collect(),
            weights: vec![1.0; table.row_count()],
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.weights.len()
    }

    pub(crate) fn row(&self, row: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column[row]).collect()
    }

    pub(crate) fn set_row(&mut self, row: usize, values: &[f64]) {
        for (column, &value) in self.columns.iter_mut().zip(values) {
            column[row] = value;
        }
    }

    pub(crate) fn push(&mut self, values: &[f64], weight: f64) {
        for (column, &value) in self.columns.iter_mut().zip(values) {
            column.push(value);
        }
        self.weights.push(weight);
    }

    /// One row in each `stride`.
    pub(crate) fn thinned(&self, stride: usize) -> Self {
        let thin = |values: &Vec<f64>| values.iter().copied().step_by(stride).collect();
        Self { columns: self.columns.iter().map(thin).collect(), weights: thin(&self.weights) }
    }

    /// The rows that have a missing value.
    pub(crate) fn incomplete(&self) -> Vec<usize> {
        let has_gap = |&row: &usize| self.columns.iter().any(|column| column[row].is_nan());
        (0..self.count()).filter(has_gap).collect()
    }
}

pub(crate) fn coded(column: &Column, scale: Option<&NormalScale>) -> Vec<f64> {
    let code = |value: f64| scale.map_or(value, |scale| scale.score(value));
    (0..column.row_count()).map(|row| column.get(row).map_or(f64::NAN, code)).collect()
}
