//! Files and frames as Python hands them over.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use synod::{CodedColumn, Dialect, Error, Sheet, Source, Study};

use crate::messages::raised;
use crate::opened::open;

/// What errors call a frame.
const FRAME_NAME: &str = "the frame";

/// A file's name and content, which can travel to another machine.
#[derive(FromPyObject)]
pub(crate) struct Content(String, PyBackedBytes);

impl Content {
    pub(crate) fn source(&self) -> Result<Source, Error> {
        let Self(name, bytes) = self;
        Ok(Source::new(name, &**bytes)?)
    }
}

/// The name and the content of a file, within the limits on its size.
#[pyfunction]
pub(crate) fn read(py: Python<'_>, path: PathBuf) -> PyResult<(String, Bound<'_, PyBytes>)> {
    let source = py.detach(|| open(&path)).map_err(raised)?;
    Ok((source.name().to_owned(), PyBytes::new(py, source.bytes())))
}

/// One column of a frame.
#[derive(FromPyObject)]
pub(crate) struct Column {
    name: String,
    texts: Vec<String>,
    /// For each row, the place of its text, in 32 bits.
    codes: PyBackedBytes,
    levels: Vec<String>,
    is_ordered: bool,
    holds_numbers: bool,
}

impl Column {
    fn coded(&self) -> CodedColumn {
        let (words, _) = self.codes.as_chunks();
        CodedColumn {
            name: self.name.clone(),
            description: None,
            texts: self.texts.clone(),
            codes: words.iter().map(|&word| u32::from_ne_bytes(word)).collect(),
            levels: self.levels.clone(),
            is_ordered: self.is_ordered,
            holds_numbers: self.holds_numbers,
        }
    }
}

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
                let columns = columns.iter().map(Column::coded);
                Sheet::of_coded(FRAME_NAME, columns, dialect.decimal_comma)?
            }
        };
        notes.extend_from_slice(sheet.notes());
        Ok(sheet)
    }
}

/// The study file, and the lists of arcs that add to it.
#[derive(FromPyObject)]
pub(crate) struct Knowledge {
    study: Option<Content>,
    require: Option<Content>,
    forbid: Option<Content>,
}

impl Knowledge {
    pub(crate) fn study(&self) -> Result<Study, Error> {
        let mut study = match &self.study {
            Some(content) => Study::parse(&content.source()?)?,
            None => Study::default(),
        };
        if let Some(edges) = &self.require {
            study = synod::require_arcs(study, &edges.source()?)?;
        }
        if let Some(edges) = &self.forbid {
            study = synod::forbid_arcs(study, &edges.source()?)?;
        }
        Ok(study)
    }
}

/// The study, and the keywords on how a table is read.
#[derive(FromPyObject)]
pub(crate) struct Reading {
    knowledge: Knowledge,
    ignore: Vec<String>,
    separator: Option<u8>,
    decimal_comma: Option<bool>,
    encoding: Option<String>,
    header_line: Option<usize>,
    sheet: Option<String>,
}

impl Reading {
    pub(crate) fn study(&self) -> Result<Study, Error> {
        Ok(self.knowledge.study()?.ignoring(&self.ignore))
    }

    pub(crate) fn dialect(&self) -> Dialect {
        let mut dialect = Dialect::default();
        dialect.separator = self.separator;
        dialect.decimal_comma = self.decimal_comma;
        dialect.header_line = self.header_line;
        dialect.encoding.clone_from(&self.encoding);
        dialect.sheet.clone_from(&self.sheet);
        dialect
    }
}

/// A table with all that goes with it, as every command on one table gets it.
#[derive(FromPyObject)]
pub(crate) struct TableInput {
    table: Table,
    reading: Reading,
    prior: Option<Content>,
}

/// A [`TableInput`] that was read.
pub(crate) struct Opened {
    pub(crate) sheet: Sheet,
    pub(crate) study: Study,
    pub(crate) prior: Option<Source>,
    /// What was skipped in reading the table.
    pub(crate) notes: Vec<String>,
}

impl TableInput {
    pub(crate) fn open(&self) -> Result<Opened, Error> {
        let mut notes = Vec::new();
        let sheet = self.table.sheet(&self.reading.dialect(), &mut notes)?;
        self.opened(sheet, notes)
    }

    /// As [`Self::open`], but a frame keeps its empty rows, so that a result lines up with it.
    pub(crate) fn open_row_for_row(&self) -> Result<Opened, Error> {
        let Table::Frame(columns) = &self.table else { return self.open() };
        let columns = columns.iter().map(Column::coded);
        let sheet = Sheet::of_all_coded_rows(FRAME_NAME, columns, self.reading.decimal_comma)?;
        let notes = sheet.notes().to_vec();
        self.opened(sheet, notes)
    }

    fn opened(&self, sheet: Sheet, notes: Vec<String>) -> Result<Opened, Error> {
        let study = self.reading.study()?;
        let prior = self.prior.as_ref().map(Content::source).transpose()?;
        Ok(Opened { sheet, study, prior, notes })
    }
}
