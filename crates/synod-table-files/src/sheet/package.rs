//! The table in a file of a statistical package.

use synod_files::{ReadError, Source};
use synod_package_files::StoredColumn;

use super::{CodedColumn, Dialect, Sheet};

pub(super) fn parse(source: &Source, dialect: &Dialect) -> Result<Sheet, ReadError> {
    let table = synod_package_files::read(source, dialect.sheet.as_deref())?;
    let columns = table.columns.into_iter().map(coded);
    let mut sheet = Sheet::of_coded(source.name(), columns, dialect.decimal_comma)?;
    sheet.notes.splice(..0, table.notes);
    Ok(sheet)
}

fn coded(column: StoredColumn) -> CodedColumn {
    CodedColumn {
        name: column.name,
        description: column.description,
        texts: column.texts,
        codes: column.codes,
        levels: column.levels,
        is_ordered: column.is_ordered,
        holds_numbers: column.holds_numbers,
    }
}
