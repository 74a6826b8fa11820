//! Columns of equal length.

use crate::names::first_repeat;
use crate::sorting::rows_by_number;
use crate::{Column, DataError, UnknownName, Values, Variable, natural_order, quantile_cuts};

/// Columns of equal length, **kept in the order of their names**.
///
/// A column's position is its node in every graph learned from the table. Ties broken by position
/// are thus broken by name, and no result depends on the order in which columns were given.
#[derive(Clone, Debug)]
pub struct Table {
    columns: Vec<Column>,
}

impl Table {
    /// Sorts `columns` by name, in [`natural_order`].
    pub fn new(mut columns: Vec<Column>) -> Result<Self, DataError> {
        if let Some(name) = first_repeat(columns.iter().map(Column::name)) {
            return Err(DataError::DuplicateName(name.to_owned()));
        }
        let expected = columns.first().map_or(0, Column::row_count);
        if let Some(column) = columns.iter().find(|column| column.row_count() != expected) {
            return Err(DataError::UnequalLengths {
                column: column.name().to_owned(),
                rows: column.row_count(),
                expected,
            });
        }
        columns.sort_by(|a, b| natural_order(a.name(), b.name()));
        Ok(Self { columns })
    }

    /// The columns, by name.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The name of each column.
    pub fn names(&self) -> Vec<&str> {
        self.columns.iter().map(Column::name).collect()
    }

    /// The position of the column called `name`.
    pub fn position(&self, name: &str) -> Result<usize, UnknownName> {
        self.columns
            .binary_search_by(|column| natural_order(column.name(), name))
            .map_err(|_| UnknownName::new("variable", name, self.columns.iter().map(Column::name)))
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, Column::row_count)
    }

    /// The variable of each column, if all are categorical.
    pub fn variables(&self) -> Result<Vec<Variable>, DataError> {
        let categories = self.columns.iter().map(Column::categories);
        categories.map(|found| found.map(|(variable, _)| variable.clone())).collect()
    }

    /// The codes of each column, if all are categorical.
    pub fn codes(&self) -> Result<Vec<&[u8]>, DataError> {
        let categories = self.columns.iter().map(Column::categories);
        categories.map(|found| found.map(|(_, codes)| codes)).collect()
    }

    /// Whether any column holds numbers.
    pub fn has_numbers(&self) -> bool {
        self.columns.iter().any(|column| matches!(column.values(), Values::Numeric(_)))
    }

    /// The table with each numeric column cut into at most `bins` groups of equal size.
    pub fn binned(&self, bins: usize) -> Result<Self, DataError> {
        let bin = |column: &Column| match column.values() {
            Values::Categorical(..) => Ok(column.clone()),
            Values::Numeric(values) => {
                let mut cuts = quantile_cuts(values, bins);
                if cuts.is_empty() {
                    // A binned variable needs a cut, even if the column is constant.
                    cuts.push(values.iter().copied().find(|value| !value.is_nan()).unwrap_or(0.0));
                }
                Column::binned(column.name(), values, cuts)
            }
        };
        Ok(Self { columns: self.columns.iter().map(bin).collect::<Result<_, _>>()? })
    }

    /// A copy of the given rows, in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self { columns: self.columns.iter().map(|column| column.select(rows)).collect() }
    }

    /// The rows ordered by their content, so that draws and sums do not depend on the file's order.
    pub fn sorted_rows(&self) -> Vec<usize> {
        let mut rows: Vec<_> = (0..self.row_count()).collect();
        // Each column sorts the spans of rows that the earlier ones left equal.
        let mut spans = Vec::from_iter((rows.len() > 1).then_some(0..rows.len()));
        for column in &self.columns {
            let mut still_equal = Vec::new();
            for span in spans {
                let keys = rows[span.clone()]
                    .iter()
                    .map(|&row| column.get(row).unwrap_or(f64::NEG_INFINITY));
                let keys = Vec::from_iter(keys);
                let order = rows_by_number(&keys);
                let mut start = span.start;
                for equal in order.chunk_by(|&a, &b| keys[a] == keys[b]) {
                    still_equal.extend((equal.len() > 1).then_some(start..start + equal.len()));
                    start += equal.len();
                }
                let sorted = Vec::from_iter(order.iter().map(|&place| rows[span.start + place]));
                rows[span].copy_from_slice(&sorted);
            }
            spans = still_equal;
        }
        rows
    }
}
