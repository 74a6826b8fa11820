//! The table in a file of a statistical package.

use synod_files::{ReadError, Source};
use synod_package_files::StoredColumn;

use super::in_memory::HEADER_LINE;
use super::tidy::Header;
use super::{CodedColumn, Dialect, Sheet};

pub(super) fn parse(source: &Source, dialect: &Dialect) -> Result<Sheet, ReadError> {
    let table = synod_package_files::read(source, dialect.sheet.as_deref())?;
    let columns = table.columns.into_iter().map(coded);
    let header = match dialect.header_line {
        _ if dialect.is_list => Header::OfList(HEADER_LINE),
        Some(_) => Header::Given(HEADER_LINE),
        None => Header::Known(HEADER_LINE),
    };
    let mut sheet = Sheet::of_coded_under(header, source.name(), columns, dialect.decimal_comma)?;
    sheet.notes.splice(..0, table.notes);
    sheet.given = dialect.given();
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
