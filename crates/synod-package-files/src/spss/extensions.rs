//! The records that later versions added: encodings, long names, long texts, levels of measurement.

use std::rc::Rc;

use foldhash::HashMap;

use super::dictionary::{Dictionary, Variable};
use crate::cursor::Cursor;
use crate::decoder::{code_page, encoding_named};
use crate::fault::{Fault, Result};
use crate::value::{Value, without_padding};

const MACHINE: i32 = 3;
const DISPLAY: i32 = 11;
const LONG_NAMES: i32 = 13;
const LONG_TEXTS: i32 = 14;
const ENCODING: i32 = 20;
const LABELS_OF_TEXTS: i32 = 21;
const MISSING_TEXTS: i32 = 22;

const ORDINAL: i32 = 2;
/// A long text has one part for each this many bytes of its width.
const WIDTH_PER_PART: usize = 252;

/// The content of each kind of record. They come in any order, but build on each other.
#[derive(Default)]
pub(super) struct Extensions<'a> {
    records: HashMap<i32, Cursor<'a>>,
}

impl<'a> Extensions<'a> {
    pub(super) fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let kind = cursor.i32()?;
        let (size, count) = (cursor.count()?, cursor.count()?);
        let content = cursor.take_items(count, size)?;
        self.records.insert(kind, cursor.over(content));
        Ok(())
    }

    pub(super) fn apply(&self, dictionary: &mut Dictionary) -> Result<()> {
        let named = self.record(ENCODING).and_then(|record| encoding_named(record.rest));
        dictionary.encoding = named.or_else(|| {
            let mut record = self.record(MACHINE)?;
            let _version_and_machine = record.take(28).ok()?;
            code_page(record.i32().ok()?)
        });

        let variables = &mut dictionary.variables;
        if let Some(record) = self.record(DISPLAY) {
            mark_ordinal(record, variables)?;
        }
        *variables = join_long_texts(std::mem::take(variables), &self.pairs(LONG_TEXTS))?;
        let long_names = self.pairs(LONG_NAMES);
        for variable in variables.iter_mut() {
            if let Some(name) = long_names.get(&variable.column.name.to_ascii_uppercase()) {
                variable.column.name = name.to_vec();
            }
        }

        let mut by_name = ByName::default();
        for variable in variables {
            by_name.insert(variable.column.name.to_ascii_uppercase(), variable);
        }
        if let Some(record) = self.record(LABELS_OF_TEXTS) {
            read_labels_of_texts(record, &mut by_name)?;
        }
        if let Some(record) = self.record(MISSING_TEXTS) {
            read_missing_texts(record, &mut by_name)?;
        }
        Ok(())
    }

    fn record(&self, kind: i32) -> Option<Cursor<'a>> {
        self.records.get(&kind).copied()
    }

    /// The entries `NAME=value` of a record, by the name in capitals.
    fn pairs(&self, kind: i32) -> HashMap<Vec<u8>, &'a [u8]> {
        let content = self.record(kind).map_or(&[][..], |record| record.rest);
        let mut pairs = HashMap::default();
        for entry in content.split(|&byte| byte == b'\t') {
            if let Some(sign) = entry.iter().position(|&byte| byte == b'=') {
                let name = without_padding(&entry[..sign]).to_ascii_uppercase();
                pairs.insert(name, without_padding(&entry[sign + 1..]));
            }
        }
        pairs
    }
}

type ByName<'a> = HashMap<Vec<u8>, &'a mut Variable>;

/// Each variable has two or three numbers, of which the first is its level of measurement.
fn mark_ordinal(record: Cursor, variables: &mut [Variable]) -> Result<()> {
    let fits = |&size: &usize| size * variables.len() == record.rest.len();
    let Some(size) = [8, 12].into_iter().find(fits) else {
        return Ok(());
    };
    for (variable, entry) in variables.iter_mut().zip(record.rest.chunks(size)) {
        variable.column.is_ordered = record.over(entry).i32()? == ORDINAL;
    }
    Ok(())
}

/// A text of over 255 bytes is stored as several variables, of which only the first is kept.
fn join_long_texts(
    parts: Vec<Variable>,
    widths: &HashMap<Vec<u8>, &[u8]>,
) -> Result<Vec<Variable>> {
    let mut variables = Vec::new();
    let mut parts = parts.into_iter();
    while let Some(mut variable) = parts.next() {
        if let Some(digits) = widths.get(&variable.column.name.to_ascii_uppercase()) {
            let width = String::from_utf8_lossy(digits).trim().parse::<u16>();
            variable.width = width.map_err(|_| Fault::damaged("a long text has no width"))?.into();
            for _ in 1..variable.width.div_ceil(WIDTH_PER_PART) {
                parts.next().ok_or_else(|| Fault::damaged("a long text lacks a part"))?;
            }
        }
        variables.push(variable);
    }
    Ok(variables)
}

fn read_labels_of_texts(mut record: Cursor, variables: &mut ByName) -> Result<()> {
    while !record.rest.is_empty() {
        let name = record.take_counted()?.to_ascii_uppercase();
        let _width = record.i32()?;
        let mut labels = HashMap::default();
        for _ in 0..record.count()? {
            let value = Value::padded_text(record.take_counted()?);
            labels.insert(value, without_padding(record.take_counted()?).to_vec());
        }
        if let Some(variable) = variables.get_mut(&name) {
            variable.column.labels = Rc::new(labels);
        }
    }
    Ok(())
}

fn read_missing_texts(mut record: Cursor, variables: &mut ByName) -> Result<()> {
    while !record.rest.is_empty() {
        let name = record.take_counted()?.to_ascii_uppercase();
        let count = record.byte()?;
        let length_field = record.take(4)?;
        let length = record.over(length_field).count()?;
        for _ in 0..count {
            // Older writers repeat the length before each value.
            record.skip_tag(length_field);
            let value = Value::padded_text(record.take(length)?);
            if let Some(variable) = variables.get_mut(&name) {
                variable.column.missing.values.insert(value);
            }
        }
    }
    Ok(())
}
