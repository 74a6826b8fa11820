//! Reading a sheet as evidence for a model, and writing values back among its cells.

use synod_data::{Table, Variable};
use synod_files::ReadError;

use crate::sheet::Sheet;
use crate::study::Study;
use crate::typing::{ColumnTyper, NumberStyle, note_on_gap_words};

/// The columns of a sheet that are variables of a model.
#[derive(Clone, Debug)]
pub struct Observations {
    /// In the model's states and bins. A label that the model does not know is missing.
    pub states: Table,
    /// For each of those columns, the number in each row if the model has bins for it, with NaN where a cell
    /// is no number. Otherwise empty.
    pub numbers: Vec<Vec<f64>>,
    /// The labels that the model does not know.
    pub notes: Vec<String>,
}

/// Where a column is empty, and how it writes its numbers.
#[derive(Clone, Debug)]
pub struct Gaps {
    /// The rows without a value, ascending.
    pub rows: Vec<usize>,
    /// The style of its numbers.
    pub style: NumberStyle,
}

impl Sheet {
    /// As [`Sheet::evidence`], but it also keeps the numbers, and takes an unknown label for a missing value.
    #[doc(hidden)]
    pub fn observations(
        &self,
        study: &Study,
        variables: &[Variable],
    ) -> Result<Option<Observations>, ReadError> {
        let is_read = |variable: &&Variable| {
            self.has_column(variable.name()) && !study.ignores(variable.name())
        };
        let mut variables: Vec<_> = variables.iter().filter(is_read).collect();
        variables.sort_by(|a, b| synod_data::natural_order(a.name(), b.name()));
        if variables.is_empty() {
            return Ok(None);
        }
        let study = study.for_columns_of(self);
        let (mut columns, mut numbers, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let mut decisions = Vec::new();
        for variable in variables {
            let position = self.position(variable.name())?;
            let mut typer = ColumnTyper::for_model(self, position, &study, variable);
            notes.append(&mut typer.notes);
            decisions.push(typer.decision());
            notes.extend(typer.drop_unknown_labels(variable));
            columns.push(typer.column_for_model(variable)?);
            numbers.push(if variable.cuts().is_empty() {
                Vec::new()
            } else {
                typer.numbers_among_labels()
            });
        }
        notes.extend(note_on_gap_words(&decisions));
        let table = Table::new(columns).map_err(|cause| self.error(None, cause))?;
        Ok(Some(Observations { states: study.apply_skip_logic(table, self)?, numbers, notes }))
    }

    /// The empty cells under `header`, and those that the study calls missing.
    #[doc(hidden)]
    pub fn gaps(&self, study: &Study, header: &str) -> Result<Gaps, ReadError> {
        let typer = ColumnTyper::new(self, self.position(header)?, study);
        Ok(Gaps { rows: typer.missing_rows(), style: typer.number_style() })
    }
}
