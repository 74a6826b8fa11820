//! The table to learn from, and the numbers behind its bins.

use synod_data::{Column, Table, Unbinned};

use crate::prepare::{has_rounded_sums, is_numeric, with_bins};
use crate::purpose::Needs;
use crate::{LearnError, LearnerOptions, Purpose};

/// A table with the bins that the options ask for. A shard of a bootstrap carries one.
#[derive(Clone, Debug)]
pub struct PreparedTable {
    /// Its rows are in an order that depends on their content, wherever the order could change a result.
    pub table: Table,
    /// The numbers behind each column in bins of equal size, so that a fold can cut its own bins.
    pub unbinned: Vec<Unbinned>,
}

impl PreparedTable {
    /// `unbinned` has the numbers behind those columns of `table` that are already in bins of equal size.
    pub fn new(
        table: Table,
        unbinned: Vec<Unbinned>,
        options: &LearnerOptions,
    ) -> Result<Self, LearnError> {
        let mut prepared = Self::in_given_order(table, unbinned, options)?;
        let draws_rows = options.bootstrap.is_some() || options.target.is_some();
        let reads_states_as_numbers =
            [options.scoring.score.map(Purpose::Score), options.testing.test.map(Purpose::Test)]
                .into_iter()
                .flatten()
                .any(|purpose| purpose.needs() == Needs::Numbers);
        if draws_rows || reads_states_as_numbers || has_rounded_sums(&prepared.table) {
            prepared.sort_rows()?;
        }
        Ok(prepared)
    }

    pub(crate) fn in_given_order(
        table: Table,
        mut unbinned: Vec<Unbinned>,
        options: &LearnerOptions,
    ) -> Result<Self, LearnError> {
        if options.target.is_none() {
            unbinned.clear();
        } else if let Some(bins) = options.bins {
            unbinned.extend(numeric_columns(&table, bins));
        }
        Ok(Self { table: with_bins(table, options.bins)?, unbinned })
    }

    /// Rows that are equal in their bins are sorted by their numbers.
    fn sort_rows(&mut self) -> Result<(), LearnError> {
        if !self.unbinned.is_empty() {
            let numbers = self.unbinned.iter().map(|column| column.numbers.clone()).collect();
            self.reorder(&Table::new(numbers)?.sorted_rows())?;
        }
        self.reorder(&self.table.sorted_rows())
    }

    fn reorder(&mut self, rows: &[usize]) -> Result<(), LearnError> {
        self.table = self.table.select(rows);
        for Unbinned { numbers, .. } in &mut self.unbinned {
            *numbers = Column::numeric(numbers.name(), numbers_in(numbers, rows))?;
        }
        Ok(())
    }
}

/// The numeric columns of `table`, each to be cut into so many `bins`.
fn numeric_columns(table: &Table, bins: usize) -> Vec<Unbinned> {
    let numeric = table.columns().iter().filter(|column| is_numeric(column));
    numeric.map(|column| Unbinned { numbers: column.clone(), bins }).collect()
}

/// All rows of `table`, with each of the `unbinned` columns cut at the quantiles of the `training` rows.
pub(crate) fn rebinned(
    table: &Table,
    unbinned: &[Unbinned],
    training: &[usize],
) -> Result<Table, LearnError> {
    let mut columns = table.columns().to_vec();
    let all_rows = Vec::from_iter(0..table.row_count());
    for Unbinned { numbers, bins } in unbinned {
        let known = Column::numeric(numbers.name(), numbers_in(numbers, training))?;
        let variables = Table::new(vec![known])?.binned(*bins)?.variables()?;
        let cuts = variables[0].cuts().to_vec();
        columns[table.position(numbers.name())?] =
            Column::binned(numbers.name(), &numbers_in(numbers, &all_rows), cuts)?;
    }
    Ok(Table::new(columns)?)
}

fn numbers_in(column: &Column, rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| column.get(row).unwrap_or(f64::NAN)).collect()
}
