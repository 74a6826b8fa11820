//! Which columns were categorical or durations, from the schema that Arrow stores. R's factors are marked only there.
//!
//! The schema is a FlatBuffer. A few of its fields are not worth building Arrow's crates for.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::frame::{Category, Frame};
use crate::budget::MAX_COLUMNS;
use crate::cursor::Cursor;

// The numbers of fields, in Arrow's `Message.fbs` and `Schema.fbs`.
const MESSAGE_HEADER: usize = 2;
const SCHEMA_FIELDS: usize = 1;
const FIELD_NAME: usize = 0;
const FIELD_TYPE_NUMBER: usize = 2;
const FIELD_TYPE: usize = 3;
const FIELD_DICTIONARY: usize = 4;
const DICTIONARY_IS_ORDERED: usize = 2;
const DURATION_UNIT: usize = 0;

const TYPE_DURATION: u8 = 18;
const TIME_UNITS: [&str; 4] = ["seconds", "milliseconds", "microseconds", "nanoseconds"];
const DEFAULT_TIME_UNIT: u16 = 1;

/// Fields can share one name, so that a long one would be copied many times.
const MAX_NAME_BYTES: usize = 4096;

pub(super) fn frame(note: &str) -> Option<Frame> {
    let bytes = BASE64_STANDARD.decode(note).ok()?;
    // A marker and the length come first.
    let message = Place { buffer: bytes.get(8..)?, position: 0 }.follow()?;
    let fields = message.field(MESSAGE_HEADER)?.follow()?.field(SCHEMA_FIELDS)?.follow()?;

    let mut frame = Frame::default();
    for number in 1..=fields.cursor()?.count().ok()?.min(MAX_COLUMNS) {
        let field = fields.moved(4 * number as i64)?.follow()?;
        let (dictionary, unit) = (field.field(FIELD_DICTIONARY), duration_unit(field));
        if dictionary.is_none() && unit.is_none() {
            continue;
        }
        let name = field.field(FIELD_NAME)?.follow()?.cursor()?.take_counted().ok()?;
        let name = str::from_utf8(name).ok().filter(|name| name.len() <= MAX_NAME_BYTES)?;
        frame.duration_units.extend(unit.map(|unit| (name.to_owned(), unit)));
        let Some(dictionary) = dictionary else { continue };
        let is_ordered = match dictionary.follow()?.field(DICTIONARY_IS_ORDERED) {
            Some(flag) => flag.cursor()?.byte().ok()? != 0,
            None => false,
        };
        frame.categories.insert(name.to_owned(), Category { is_ordered });
    }
    Some(frame)
}

fn duration_unit(field: Place<'_>) -> Option<&'static str> {
    if field.field(FIELD_TYPE_NUMBER)?.cursor()?.byte().ok()? != TYPE_DURATION {
        return None;
    }
    let unit = match field.field(FIELD_TYPE)?.follow()?.field(DURATION_UNIT) {
        Some(unit) => unit.cursor()?.u16().ok()?,
        None => DEFAULT_TIME_UNIT,
    };
    TIME_UNITS.get(usize::from(unit)).copied()
}

#[derive(Clone, Copy)]
struct Place<'a> {
    buffer: &'a [u8],
    position: usize,
}

impl<'a> Place<'a> {
    fn cursor(self) -> Option<Cursor<'a>> {
        Some(Cursor { rest: self.buffer.get(self.position..)?, is_big_endian: false })
    }

    fn moved(self, distance: i64) -> Option<Self> {
        Some(Self { position: usize::try_from(self.position as i64 + distance).ok()?, ..self })
    }

    /// Where the offset that is stored here leads.
    fn follow(self) -> Option<Self> {
        self.moved(self.cursor()?.i32().ok()?.into())
    }

    /// A field of the table that starts here, unless it has its default value.
    fn field(self, number: usize) -> Option<Self> {
        let index = self.moved(-i64::from(self.cursor()?.i32().ok()?))?;
        let index_size = usize::from(index.cursor()?.u16().ok()?);
        let entry = 4 + 2 * number;
        if entry >= index_size {
            return None;
        }
        match index.moved(entry as i64)?.cursor()?.u16().ok()? {
            0 => None,
            offset => self.moved(offset.into()),
        }
    }
}
