//! From a sheet to a typed table.

use synod_data::{Table, Variable};

use crate::typing::{Typing, Unbinned};
use crate::{ReadError, Sheet, Study};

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
        let mut wanted: Vec<_> =
            self.headers().enumerate().filter(|(_, name)| !study.ignores(name)).collect();
        wanted.sort_by(|a, b| synod_data::natural_order(a.1, b.1));
        let (mut columns, mut notes, mut unbinned) = (Vec::new(), Vec::new(), Vec::new());
        for (column, name) in wanted {
            let mut typing = Typing::new(self, column, study);
            columns.extend(match schema.iter().find(|variable| variable.name() == name) {
                Some(variable) => Some(typing.conform_to_model(variable)?),
                None => typing.interpret(needed.contains(&name))?,
            });
            notes.append(&mut typing.notes);
            unbinned.extend(typing.unbinned);
        }
        let table = Table::new(columns).map_err(|cause| self.error(None, cause))?;
        if let Some(name) = needed.iter().find(|name| table.position(name).is_err()) {
            return Err(self.error(
                None,
                format!("column `{name}` is needed, but it is ignored or has no values"),
            ));
        }
        if table.columns().is_empty() {
            return Err(self.error(
                None,
                ["no column is left to analyse".to_owned()]
                    .into_iter()
                    .chain(notes)
                    .collect::<Vec<_>>()
                    .join("; "),
            ));
        }
        Ok(Reading { table: study.apply_skip_logic(table, self)?, notes, unbinned })
    }

    /// The columns that are named as one of `variables`, in that variable's states or bins.
    /// `None` if there is no such column.
    pub fn evidence(
        &self,
        study: &Study,
        variables: &[Variable],
    ) -> Result<Option<Table>, ReadError> {
        let others: Vec<_> = self
            .headers()
            .filter(|&header| {
                study.ignores(header) || variables.iter().all(|variable| variable.name() != header)
            })
            .collect();
        if others.len() == self.columns.len() {
            return Ok(None);
        }
        Ok(Some(self.table_with(&study.within(self).ignoring(others), &[], variables)?.table))
    }

    /// Each row's label in a column that says who or what the row is about, and notes on merged
    /// labels. A gap is an error.
    pub fn identifiers(
        &self,
        header: &str,
        study: &Study,
        merge_case: bool,
    ) -> Result<(Vec<String>, Vec<String>), ReadError> {
        let mut typing = Typing::new(self, self.position(header)?, study);
        let missing = |row| {
            self.error(
                Some(row),
                format!("column `{header}` has a gap, as a merged cell leaves; fill it in, remove the row or, if `NA` is a name, set `missing = []` in a study file"),
            )
        };
        let labels = typing
            .identifiers(merge_case)
            .into_iter()
            .enumerate()
            .map(|(row, label)| label.ok_or_else(|| missing(row)));
        Ok((labels.collect::<Result<_, _>>()?, typing.notes))
    }
}
