//! Files and frames as Python hands them over.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use synod::{Dialect, Error, Sheet, Source, Study};

use crate::run::raised;

/// A file's name and content, which can travel to another machine.
#[derive(FromPyObject)]
pub(crate) struct Content(String, PyBackedBytes);

impl Content {
    pub(crate) fn source(&self) -> Result<Source, Error> {
        Ok(Source::new(&self.0, &*self.1)?)
    }
}

/// The name and the content of a file, within the limits on its size.
#[pyfunction]
pub(crate) fn read(py: Python<'_>, path: PathBuf) -> PyResult<(String, Bound<'_, PyBytes>)> {
    let source = py.detach(|| Source::open(path)).map_err(raised)?;
    Ok((source.name().to_owned(), PyBytes::new(py, source.bytes())))
}

/// A column's name, its distinct texts, and for each row the place of its text in 32 bits.
type Column = (String, Vec<String>, PyBackedBytes);

#[derive(FromPyObject)]
pub(crate) enum Table {
    File(Content),
    Frame(Vec<Column>),
}

impl Table {
    /// Adds what was skipped in reading to `notes`.
    pub(crate) fn sheet(&self, dialect: &Dialect, notes: &mut Vec<String>) -> Result<Sheet, Error> {
        let sheet = match self {
            Self::File(content) => Sheet::parse(&content.source()?, dialect)?,
            Self::Frame(columns) => {
                let codes = |bytes: &[u8]| {
                    bytes.as_chunks().0.iter().map(|&code| u32::from_ne_bytes(code)).collect()
                };
                Sheet::of_columns(
                    "the frame",
                    columns
                        .iter()
                        .map(|(name, texts, bytes)| (name.as_str(), &texts[..], codes(bytes))),
                )?
            }
        };
        notes.extend_from_slice(sheet.notes());
        Ok(sheet)
    }
}

/// The study, and the keywords on how a table is read.
#[derive(FromPyObject)]
pub(crate) struct Reading {
    study: Option<Content>,
    ignore: Vec<String>,
    separator: Option<u8>,
    decimal_comma: Option<bool>,
    encoding: Option<String>,
    header_line: Option<NonZeroUsize>,
    sheet: Option<String>,
}

impl Reading {
    pub(crate) fn study(&self) -> Result<Study, Error> {
        let study =
            self.study.as_ref().map(|content| Ok::<_, Error>(Study::parse(&content.source()?)?));
        Ok(study.transpose()?.unwrap_or_default().ignoring(&self.ignore))
    }

    pub(crate) fn dialect(&self) -> Dialect {
        let mut dialect = Dialect::default();
        (dialect.separator, dialect.decimal_comma, dialect.header_line) =
            (self.separator, self.decimal_comma, self.header_line.map(NonZeroUsize::get));
        (dialect.encoding, dialect.sheet) = (self.encoding.clone(), self.sheet.clone());
        dialect
    }

    /// The sheet and the study, and the notes on reading them.
    pub(crate) fn open(&self, table: &Table) -> Result<(Sheet, Study, Vec<String>), Error> {
        let mut notes = Vec::new();
        Ok((table.sheet(&self.dialect(), &mut notes)?, self.study()?, notes))
    }
}
