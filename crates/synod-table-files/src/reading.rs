//! From a sheet to a typed table.

use rayon::prelude::*;
use synod_data::{Column, Table, Unbinned, Variable, natural_order};
use synod_files::ReadError;

use crate::sheet::Sheet;
use crate::study::Study;
use crate::typing::{ColumnTyper, Decision, note_on_gap_words};

/// Fewer cells are not worth handing to another thread.
const MIN_CELLS_PER_JOB: usize = 1 << 14;

/// What became of one column.
struct Typed {
    /// `None` if it was left out.
    column: Option<Column>,
    decision: Decision,
    notes: Vec<String>,
    unbinned: Option<Unbinned>,
}

/// A typed table, and what the user should know of how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The table.
    pub table: Table,
    /// Columns left out, labels merged and the like, in the order of the columns' names.
    pub notes: Vec<String>,
    /// The numbers behind the columns to which the study gives `bins`.
    #[doc(hidden)]
    pub unbinned: Vec<Unbinned>,
    /// One for each column that is not ignored, in the order of their names.
    decisions: Vec<Decision>,
}

impl Reading {
    /// What was decided about the column `name`, unless the study ignores it.
    #[doc(hidden)]
    pub fn decision(&self, name: &str) -> Option<&Decision> {
        let found = self.decisions.binary_search_by(|known| natural_order(&known.column, name));
        found.ok().map(|place| &self.decisions[place])
    }
}

impl Sheet {
    /// Types every column that `study` does not ignore. Identifiers and empty columns are left out.
    pub fn table(&self, study: &Study) -> Result<Reading, ReadError> {
        self.table_with(study, &[], &[])
    }

    /// As [`Sheet::table`], but the `needed` columns must be there and are never left out, and a
    /// column named in `schema` takes that variable's states or bins.
    pub fn table_with(
        &self,
        study: &Study,
        needed: &[&str],
        schema: &[Variable],
    ) -> Result<Reading, ReadError> {
        study.check_columns(self)?;
        for &name in needed {
            self.position(name)?;
        }
        // Sorted, so that the notes and the first error do not depend on the order of the columns.
        let mut wanted: Vec<_> =
            self.headers().enumerate().filter(|(_, name)| !study.ignores(name)).collect();
        wanted.sort_by(|(_, a), (_, b)| natural_order(a, b));

        let type_column = |(position, name): (usize, &str)| {
            let mut typer;
            let column;
            if let Some(variable) = schema.iter().find(|variable| variable.name() == name) {
                typer = ColumnTyper::for_model(self, position, study, variable);
                column = Some(typer.column_for_model(variable)?);
            } else {
                typer = ColumnTyper::new(self, position, study);
                column = typer.typed_column(needed.contains(&name))?;
            }
            let decision = typer.decision();
            Ok(Typed { column, decision, notes: typer.notes, unbinned: typer.unbinned })
        };
        let per_job = MIN_CELLS_PER_JOB / self.row_count().max(1) + 1;
        let all_typed: Vec<Result<_, ReadError>> =
            wanted.into_par_iter().with_min_len(per_job).map(type_column).collect();

        let mut columns = Vec::new();
        let mut notes = Vec::new();
        let mut unbinned = Vec::new();
        let mut decisions = Vec::new();
        for typed in all_typed {
            let typed = typed?;
            columns.extend(typed.column);
            decisions.push(typed.decision);
            notes.extend(typed.notes);
            unbinned.extend(typed.unbinned);
        }
        notes.extend(note_on_gap_words(&decisions));

        let table = Table::new(columns).map_err(|cause| self.error(None, cause))?;
        if let Some(name) = needed.iter().find(|name| table.position(name).is_err()) {
            let message = format!("column `{name}` is needed, but it is ignored or has no values");
            return Err(self.error(None, message));
        }
        if table.columns().is_empty() {
            // The notes say why each column was left out.
            notes.insert(0, "no column is left to analyse".to_owned());
            return Err(self.error(None, notes.join("; ")));
        }
        Ok(Reading { table: study.apply_skip_logic(table, self)?, notes, unbinned, decisions })
    }

    /// The columns that are named as one of `variables`, in that variable's states or bins.
    /// `None` if there is no such column.
    pub fn evidence(
        &self,
        study: &Study,
        variables: &[Variable],
    ) -> Result<Option<Table>, ReadError> {
        let is_evidence = |header: &str| {
            !study.ignores(header) && variables.iter().any(|variable| variable.name() == header)
        };
        let others: Vec<_> = self.headers().filter(|header| !is_evidence(header)).collect();
        if others.len() == self.columns.len() {
            return Ok(None);
        }
        let study = study.for_columns_of(self).ignoring(others);
        Ok(Some(self.table_with(&study, &[], variables)?.table))
    }

    /// Each row's label in a column that says who or what the row is about, and notes on merged
    /// labels. A missing value is an error.
    pub fn identifiers(
        &self,
        header: &str,
        study: &Study,
        merge_case: bool,
    ) -> Result<(Vec<String>, Vec<String>), ReadError> {
        let mut typer = ColumnTyper::literal(self, self.position(header)?, study);
        let mut identifiers = Vec::with_capacity(self.row_count());
        for (row, identifier) in typer.identifiers(merge_case).into_iter().enumerate() {
            let Some(identifier) = identifier else {
                let message = format!(
                    "column `{header}` has a gap; fill it in, remove the \
                     row or, if `NA` is a name, set `missing = []` in a study file"
                );
                return Err(self.error(Some(row), message));
            };
            identifiers.push(identifier);
        }
        Ok((identifiers, typer.notes))
    }
}
