//! Choosing the reader for a source by its content.

use synod_files::{ReadError, Source};
use synod_words::Setting;

#[cfg(feature = "workbook")]
use super::workbook::worksheets;
use super::{Dialect, Sheet, delimited};

/// How a ZIP archive starts, which `.xlsx` is, and an OLE file, which is `.xls` or has a password.
const WORKBOOK_MAGICS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

impl Sheet {
    /// Reads delimited text or a workbook, with one header row.
    pub fn parse(source: &Source, dialect: &Dialect) -> Result<Self, ReadError> {
        if !is_workbook(source) {
            return parse_text(source, dialect);
        }
        let worksheets = worksheets(source, dialect.sheet.as_deref())?;
        let ((name, csv), others) = worksheets.split_first().expect("an empty workbook is refused");
        let mut sheet = parse_worksheet(csv, dialect)?;
        if !others.is_empty() {
            let unread: Vec<_> = others.iter().map(|(name, _)| format!("`{name}`")).collect();
            sheet.notes.push(format!(
                "the sheet `{name}` was read, and not {}; {} names another",
                unread.join(" or "),
                Setting::Sheet
            ));
        }
        Ok(sheet)
    }

    /// Every table in `source`, each with its name: in a workbook, that of its sheet.
    pub fn parse_all(source: &Source, dialect: &Dialect) -> Result<Vec<(String, Self)>, ReadError> {
        if !is_workbook(source) {
            return Ok(vec![(source.name().to_owned(), parse_text(source, dialect)?)]);
        }
        let worksheets = worksheets(source, dialect.sheet.as_deref())?;
        let is_only_one = worksheets.len() == 1;
        let mut sheets = Vec::new();
        for (name, csv) in worksheets {
            if is_only_one || !is_prose(&csv) {
                sheets.push((name, parse_worksheet(&csv, dialect)?));
            }
        }
        Ok(sheets)
    }
}

fn is_workbook(source: &Source) -> bool {
    WORKBOOK_MAGICS.iter().any(|magic| source.bytes().starts_with(magic))
}

#[cfg(not(feature = "workbook"))]
fn worksheets(source: &Source, _: Option<&str>) -> Result<Vec<(String, Source)>, ReadError> {
    let message = "this is a workbook, which this build of Synod cannot read; turn on the cargo \
                   feature `workbook`, or save the table as CSV";
    Err(source.error(None, message))
}

/// A worksheet on which no two filled cells stand side by side holds notes and not a table.
fn is_prose(csv: &Source) -> bool {
    !csv.bytes().windows(3).any(|bytes| bytes == b"\",\"")
}

fn parse_text(source: &Source, dialect: &Dialect) -> Result<Sheet, ReadError> {
    if dialect.sheet.is_some() {
        let message = format!("this is text and has no sheets; drop {}", Setting::Sheet);
        return Err(source.error(None, message));
    }
    delimited::parse(source, dialect)
}

/// The CSV of a worksheet is made here, so the user's separator and encoding do not apply to it.
fn parse_worksheet(csv: &Source, dialect: &Dialect) -> Result<Sheet, ReadError> {
    delimited::parse(csv, &Dialect { separator: Some(b','), encoding: None, ..dialect.clone() })
}
