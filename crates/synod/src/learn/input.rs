//! The table to learn from, and the numbers behind its bins.

use synod_data::{Column, Table, Values};
use synod_io::{Sheet, Study, Unbinned};

use crate::prepare::{has_rounded_sums, with_bins};
use crate::{Error, LearnOptions};

/// What `learn` reads, and what a shard carries to `merge`.
#[derive(Clone)]
pub(super) struct Input {
    /// In an order that depends on its content wherever the order could matter.
    pub(super) table: Table,
    /// For cross-validation, the numbers behind each column in bins of equal size.
    pub(super) unbinned: Vec<Unbinned>,
    pub(super) notes: Vec<String>,
}

impl Input {
    pub(super) fn read(
        sheet: &Sheet,
        study: &Study,
        options: &LearnOptions,
    ) -> Result<Self, Error> {
        let input = Self::in_file_order(sheet, study, options)?;
        let only_counted = !has_rounded_sums(&input.table)
            && options.bootstrap.is_none()
            && options.target.is_none()
            && !options.needs_numbers();
        if only_counted { Ok(input) } else { input.sorted() }
    }

    pub(super) fn in_file_order(
        sheet: &Sheet,
        study: &Study,
        options: &LearnOptions,
    ) -> Result<Self, Error> {
        let reading = sheet.table_with(study, options.target.as_deref().as_slice(), &[])?;
        let mut unbinned = Vec::new();
        if options.target.is_some() {
            unbinned = reading.unbinned;
            if let Some(bins) = options.bins {
                let numeric = reading.table.columns().iter().filter(|column| is_numeric(column));
                unbinned.extend(numeric.map(|column| Unbinned { numbers: column.clone(), bins }));
            }
        }
        Ok(Self { table: with_bins(reading.table, options.bins)?, unbinned, notes: reading.notes })
    }

    /// Rows that are equal in their bins are sorted by their numbers.
    fn sorted(mut self) -> Result<Self, Error> {
        if !self.unbinned.is_empty() {
            let numbers = self.unbinned.iter().map(|column| column.numbers.clone()).collect();
            let by_numbers = Table::new(numbers)?.sorted_rows();
            self.reorder(&by_numbers)?;
        }
        self.reorder(&self.table.sorted_rows())?;
        Ok(self)
    }

    fn reorder(&mut self, rows: &[usize]) -> Result<(), Error> {
        self.table = self.table.select(rows);
        for column in &mut self.unbinned {
            column.numbers =
                Column::numeric(column.numbers.name(), numbers_in(&column.numbers, rows))?;
        }
        Ok(())
    }
}

/// All rows of `table`, with each of the `unbinned` columns cut at the quantiles of the `training` rows.
pub(super) fn rebinned(
    table: &Table,
    unbinned: &[Unbinned],
    training: &[usize],
) -> Result<Table, Error> {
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

pub(super) fn is_numeric(column: &Column) -> bool {
    matches!(column.values(), Values::Numeric(_))
}

fn numbers_in(column: &Column, rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| column.get(row).unwrap_or(f64::NAN)).collect()
}
