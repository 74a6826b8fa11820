//! The records that describe the variables.

use std::rc::Rc;

use encoding_rs::Encoding;
use foldhash::HashMap;

use super::extensions::Extensions;
use crate::budget::{MAX_COLUMNS, check_columns};
use crate::clock::{Clock, DAY};
use crate::column::{Missing, RawColumn};
use crate::cursor::Cursor;
use crate::fault::{Fault, Result};
use crate::value::{Value, without_padding};

/// A row is a run of slots of this size. A number takes one, and a text as many as it needs.
pub(super) const SLOT: usize = 8;
/// A long text is several variables until their parts are joined, so the limit is checked loosely.
const MAX_PARTS: usize = 10 * MAX_COLUMNS;
/// SPSS counts seconds from 14 October 1582.
const EPOCH: f64 = -141_428.0 * DAY;

pub(super) struct Dictionary {
    pub(super) variables: Vec<Variable>,
    pub(super) row_bytes: usize,
    pub(super) encoding: Option<&'static Encoding>,
}

pub(super) struct Variable {
    pub(super) column: RawColumn,
    /// Where in a row it starts.
    pub(super) offset: usize,
    /// The bytes of a text, or zero for a number.
    pub(super) width: usize,
}

impl Dictionary {
    pub(super) fn read(cursor: &mut Cursor) -> Result<Self> {
        let mut dictionary = Self { variables: Vec::new(), row_bytes: 0, encoding: None };
        let mut extensions = Extensions::default();
        loop {
            match cursor.i32()? {
                2 => dictionary.read_variable(cursor)?,
                3 => dictionary.read_labels(cursor)?,
                6 => {
                    let lines_of_comment = cursor.count()?;
                    cursor.take_items(lines_of_comment, 80)?;
                }
                7 => extensions.read(cursor)?,
                999 => break,
                _ => return Err(Fault::damaged("a record is of no known kind")),
            }
        }
        let _filler = cursor.i32()?;
        extensions.apply(&mut dictionary)?;
        Ok(dictionary)
    }

    fn read_variable(&mut self, cursor: &mut Cursor) -> Result<()> {
        let width = cursor.i32()?;
        let has_label = cursor.i32()? != 0;
        let missing_count = cursor.i32()?;
        let print_format = cursor.i32()?;
        let _write_format = cursor.i32()?;
        let mut column = RawColumn::named(without_padding(cursor.take(8)?));
        if has_label {
            let label = cursor.take_counted()?;
            cursor.take(label.len().next_multiple_of(4) - label.len())?;
            column.description = without_padding(label).to_vec();
        }
        column.missing = read_missing(cursor, missing_count, width == 0)?;
        column.clock = clock_of(print_format).filter(|_| width == 0);

        let offset = self.row_bytes;
        self.row_bytes += SLOT;
        match width {
            // One more slot of the text before it.
            -1 => {}
            0..=255 => self.variables.push(Variable { column, offset, width: width as usize }),
            _ => return Err(Fault::damaged("a variable has an impossible width")),
        }
        if self.variables.len() > MAX_PARTS {
            check_columns(self.variables.len())?;
        }
        Ok(())
    }

    /// Reads a set of value labels, and the record after it that lists their variables.
    fn read_labels(&mut self, cursor: &mut Cursor) -> Result<()> {
        let mut of_numbers = HashMap::default();
        let mut of_texts = HashMap::default();
        for _ in 0..cursor.count()? {
            let slot = cursor.take(SLOT)?;
            let length = usize::from(cursor.byte()?);
            let padded = cursor.take((length + 1).next_multiple_of(SLOT) - 1)?;
            let label = without_padding(&padded[..length]);
            of_numbers.insert(number(cursor.over(slot).f64()?), label.to_vec());
            of_texts.insert(Value::padded_text(slot), label.to_vec());
        }
        let (of_numbers, of_texts) = (Rc::new(of_numbers), Rc::new(of_texts));

        let no_variable = || Fault::damaged("value labels belong to no variable");
        if cursor.i32()? != 4 {
            return Err(no_variable());
        }
        for _ in 0..cursor.count()? {
            let slot = cursor.count()?.checked_sub(1).ok_or_else(no_variable)?;
            let found = self.variables.binary_search_by_key(&slot, |v| v.offset / SLOT);
            let variable = &mut self.variables[found.map_err(|_| no_variable())?];
            let labels = if variable.width == 0 { &of_numbers } else { &of_texts };
            variable.column.labels = Rc::clone(labels);
        }
        Ok(())
    }
}

/// The lowest number there is stands for a system-missing value.
pub(super) fn number(number: f64) -> Value {
    if number == f64::MIN { Value::Gap } else { Value::number(number) }
}

/// A negative `count` means that the first two values are the ends of a range.
fn read_missing(cursor: &mut Cursor, count: i32, is_number: bool) -> Result<Missing> {
    let mut missing = Missing::default();
    let single_values = match count {
        0..=3 => count,
        -3 | -2 => {
            missing.range = Some(cursor.f64()?..=cursor.f64()?);
            -count - 2
        }
        _ => return Err(Fault::damaged("a variable declares too many missing values")),
    };
    for _ in 0..single_values {
        let value =
            if is_number { number(cursor.f64()?) } else { Value::padded_text(cursor.take(SLOT)?) };
        missing.values.insert(value);
    }
    Ok(missing)
}

fn clock_of(print_format: i32) -> Option<Clock> {
    match (print_format >> 16) & 0xff {
        // DATE, DATETIME, ADATE, JDATE, MOYR, QYR, WKYR, EDATE, SDATE and YMDHMS.
        20 | 22..=24 | 28..=30 | 38 | 39 | 41 => Some(Clock::Calendar { unit: 1.0, epoch: EPOCH }),
        // TIME.
        21 => Some(Clock::TimeOfDay { unit: 1.0 }),
        _ => None,
    }
}
