//! The variables that beliefs are about.

use synod_analysis::Error;
use synod_data::{Column, Table, natural_order};
use synod_io::{BeliefFile, Sheet, Study};
use synod_words::Setting;

/// The variables that beliefs are about, and the constraints on them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scope<'a> {
    /// Its columns are the variables. Without a table, the belief files must list them.
    pub table: Option<&'a Sheet>,
    /// The study.
    pub study: &'a Study,
}

impl<'a> Scope<'a> {
    /// The columns of `table`, if there is one, under `study`.
    pub fn new(table: Option<&'a Sheet>, study: &'a Study) -> Self {
        Self { table, study }
    }

    /// A table with a column for each variable, and perhaps no rows.
    pub(crate) fn columns(self, files: &[BeliefFile]) -> Result<Table, Error> {
        if let Some(sheet) = self.table {
            return Ok(sheet.table(self.study)?.table);
        }
        let mut names: Vec<_> = files.iter().filter_map(BeliefFile::variables).flatten().collect();
        names.sort_by(|a, b| natural_order(a, b));
        names.dedup();
        if names.is_empty() {
            return Err(Error::request(format!(
                "the variables are not known; list them as `variables` in the belief file, or give {}",
                Setting::Table
            )));
        }
        self.study.check_structure(&names)?;
        table_without_rows(&names)
    }
}

/// A table with only the `names` of its columns, which is all that a study's constraints need.
pub(crate) fn table_without_rows(names: &[&str]) -> Result<Table, Error> {
    let mut columns = Vec::new();
    for &name in names {
        columns.push(Column::numeric(name, Vec::new())?);
    }
    Ok(Table::new(columns)?)
}
