//! Choosing the reader for a source by its content.

use synod_files::{ReadError, Source};
use synod_words::Setting;

use super::delimited::{self, Delimited};
#[cfg(feature = "workbook")]
use super::workbook::worksheets;
use super::{Dialect, Sheet};

/// How a ZIP archive starts, which `.xlsx` is, and an OLE file, which is `.xls` or has a password.
const WORKBOOK_MAGICS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

/// One sheet of a workbook, as the CSV that it would be saved as.
pub(super) struct Worksheet {
    pub(super) name: String,
    pub(super) csv: Source,
    /// For each column, whether it has cells that are stored as numbers and written with a point.
    pub(super) holds_numbers: Vec<bool>,
    pub(super) notes: Vec<String>,
}

impl Sheet {
    /// Reads delimited text, a workbook, or a statistical package's file.
    pub fn parse(source: &Source, dialect: &Dialect) -> Result<Self, ReadError> {
        if !is_workbook(source) {
            return parse_single(source, dialect);
        }
        let worksheets = worksheets(source, dialect)?;
        let (first, others) = worksheets.split_first().expect("an empty workbook is refused");
        let mut sheet = first.parse(dialect)?;
        if !others.is_empty() {
            let unread: Vec<_> = others.iter().map(|other| format!("`{}`", other.name)).collect();
            sheet.notes.push(format!(
                "the sheet `{}` was read, and not {}; {} names another",
                first.name,
                unread.join(" or "),
                Setting::Sheet
            ));
        }
        Ok(sheet)
    }

    /// Every table in `source`, each with its name: in a workbook, that of its sheet.
    pub fn parse_all(source: &Source, dialect: &Dialect) -> Result<Vec<(String, Self)>, ReadError> {
        if !is_workbook(source) {
            return Ok(vec![(source.name().to_owned(), parse_single(source, dialect)?)]);
        }
        let worksheets = worksheets(source, dialect)?;
        let is_only_one = worksheets.len() == 1;
        let mut sheets = Vec::new();
        for worksheet in worksheets {
            if is_only_one || !is_prose(&worksheet.csv) {
                sheets.push((worksheet.name.clone(), worksheet.parse(dialect)?));
            }
        }
        Ok(sheets)
    }
}

fn is_workbook(source: &Source) -> bool {
    WORKBOOK_MAGICS.iter().any(|magic| source.bytes().starts_with(magic))
}

#[cfg(not(feature = "workbook"))]
fn worksheets(source: &Source, _: &Dialect) -> Result<Vec<Worksheet>, ReadError> {
    let message = "this is a workbook, which this build of Synod cannot read; turn on the cargo \
                   feature `workbook`, or save the table as CSV";
    Err(source.error(None, message))
}

/// A worksheet on which no two filled cells stand side by side holds notes and not a table.
fn is_prose(csv: &Source) -> bool {
    !csv.bytes().windows(3).any(|bytes| bytes == b"\",\"")
}

/// Any file but a workbook gives a single table.
fn parse_single(source: &Source, dialect: &Dialect) -> Result<Sheet, ReadError> {
    #[cfg(feature = "packages")]
    if synod_package_files::is_package_file(source) {
        return super::package::parse(source, dialect);
    }
    if dialect.sheet.is_some() {
        let message = format!("this is text and has no sheets; drop {}", Setting::Sheet);
        return Err(source.error(None, message));
    }
    delimited::parse(source, dialect)
}

impl Worksheet {
    /// The CSV is made here, so the user's separator and encoding do not apply to it.
    fn parse(&self, dialect: &Dialect) -> Result<Sheet, ReadError> {
        delimited::refuse_long_lines(&self.csv)?;
        let delimited = Delimited {
            text: &self.csv.text_in(encoding_rs::UTF_8)?,
            separator: b',',
            was_aligned: false,
            holds_numbers: &self.holds_numbers,
            format: format!("the sheet `{}` of a workbook", self.name),
        };
        let mut sheet = delimited.sheet(self.csv.name(), dialect)?;
        sheet.notes.extend_from_slice(&self.notes);
        Ok(sheet)
    }
}
