//! Stata's `dta` files, through the crate `dta`.

mod lengths;

use std::cell::Cell;
use std::io::{BufRead, Read};
use std::rc::Rc;

use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_reader::LongStringReader;
use dta::stata::dta::record_reader::RecordReader;
use dta::stata::dta::release::Release;
use dta::stata::dta::value::Value as StataValue;
use dta::stata::dta::value_label_reader::ValueLabelReader;
use dta::stata::dta::variable::Variable;
use dta::stata::missing_value::MissingValue;
use dta::stata::stata_double::StataDouble;
use dta::stata::stata_float::StataFloat;
use encoding_rs::{UTF_8, X_USER_DEFINED};
use foldhash::HashMap;

use crate::budget::Budget;
use crate::clock::{Clock, DAY, YEAR_1960};
use crate::column::{Labels, RawColumn};
use crate::fault::{Fault, Result, without_panic};
use crate::table::RawTable;
use crate::value::{Value, without_padding};

use lengths::{Lookahead, SharedReader};

/// The variable and the row under which a long text is stored, after all the rows.
type TextKey = (u32, u64);

pub(crate) fn read(bytes: &[u8]) -> Result<RawTable> {
    if bytes.starts_with(b"<stata_dta>") && !bytes.trim_ascii_end().ends_with(b"</stata_dta>") {
        return Err(Fault::CutOff);
    }
    without_panic(|| read_sections(bytes))
}

fn read_sections(bytes: &[u8]) -> Result<RawTable> {
    let rest = Cell::new(bytes);
    let reader = DtaReader::new().encoding(X_USER_DEFINED).from_reader(SharedReader(&rest));
    let reader = reader.read_header()?;
    let header = reader.header().clone();
    let mut budget = Budget::for_file(bytes.len());
    budget.check_shape(header.observation_count(), header.variable_count() as usize)?;
    let lookahead = Lookahead::new(&rest, &header);

    let mut reader = reader.read_schema()?;
    lookahead.check_characteristics()?;
    reader.skip_to_end()?;

    let mut reader = reader.into_record_reader()?;
    let variables = reader.schema().variables().to_vec();
    let mut columns: Vec<_> = variables.iter().map(empty_column).collect();
    let text_keys = read_rows(&mut reader, &mut columns, &mut budget)?;

    let mut reader = reader.into_long_string_reader()?;
    lookahead.check_long_texts()?;
    let long_texts = read_long_texts(&mut reader)?;
    for (column, keys) in columns.iter_mut().zip(text_keys) {
        for key in keys {
            column.push(long_text(&long_texts, key)?, &mut budget)?;
        }
    }

    let mut reader = reader.into_value_label_reader()?;
    lookahead.check_labels()?;
    let label_sets = read_label_sets(&mut reader)?;
    let mut unlabelled = Vec::new();
    for (column, variable) in columns.iter_mut().zip(&variables) {
        match label_sets.get(variable.value_label_name()) {
            Some(labels) => column.labels = Rc::clone(labels),
            None if variable.value_label_name().is_empty() => {}
            None => unlabelled.push(String::from_utf8_lossy(&column.name).into_owned()),
        }
    }
    // Stata allows this, but it is also how an older file looks when its end is cut off.
    let note = (!unlabelled.is_empty()).then(|| {
        let names = synod_words::listed(&unlabelled);
        format!("the file names value labels for {names} but does not hold them")
    });
    let encoding = (header.release() >= Release::V118).then_some(UTF_8);
    Ok(RawTable { columns, encoding, notes: Vec::from_iter(note), ..RawTable::default() })
}

fn empty_column(variable: &Variable) -> RawColumn {
    let mut column = RawColumn::named(stored_bytes(variable.name()));
    column.description = stored_bytes(variable.label());
    let format = variable.format().trim_start_matches(['%', '-']);
    column.clock = match format.as_bytes() {
        [b't', b'd', ..] | [b'd', ..] => Some(Clock::Calendar { unit: DAY, epoch: YEAR_1960 }),
        [b't', b'c' | b'C', ..] => Some(Clock::Calendar { unit: 0.001, epoch: YEAR_1960 }),
        _ => None,
    };
    column
}

/// Fills the columns, but for those of long texts, whose keys it returns.
fn read_rows(
    reader: &mut RecordReader<impl BufRead>,
    columns: &mut [RawColumn],
    budget: &mut Budget,
) -> Result<Vec<Vec<TextKey>>> {
    let mut text_keys = vec![Vec::new(); columns.len()];
    while let Some(record) = reader.read_record()? {
        for ((column, keys), stored) in columns.iter_mut().zip(&mut text_keys).zip(record.values())
        {
            let number = match *stored {
                StataValue::Byte(number) => number.into(),
                StataValue::Int(number) => number.into(),
                StataValue::Long(number) => number.into(),
                StataValue::Float(StataFloat::Missing(kind)) => StataDouble::Missing(kind),
                StataValue::Double(number) => number,
                StataValue::Float(StataFloat::Present(number)) => {
                    column.push(Value::single(number), budget)?;
                    continue;
                }
                StataValue::String(ref text) => {
                    column.push(Value::text(stored_bytes(text)), budget)?;
                    continue;
                }
                StataValue::LongStringRef(key) => {
                    keys.push((key.variable(), key.observation()));
                    continue;
                }
            };
            if matches!(number, StataDouble::Missing(kind) if kind != MissingValue::System) {
                column.declared_gaps += 1;
            }
            column.push(number.present().map_or(Value::Gap, Value::number), budget)?;
        }
    }
    Ok(text_keys)
}

fn read_long_texts(reader: &mut LongStringReader<impl Read>) -> Result<HashMap<TextKey, Value>> {
    let mut texts = HashMap::default();
    while let Some(text) = reader.read_long_string()? {
        texts.insert(
            (text.variable(), text.observation()),
            Value::text(without_padding(text.data())),
        );
    }
    Ok(texts)
}

fn long_text(texts: &HashMap<TextKey, Value>, key: TextKey) -> Result<Value> {
    match texts.get(&key) {
        Some(text) => Ok(text.clone()),
        None if key == (0, 0) => Ok(Value::Gap),
        None => Err(Fault::damaged("a long text is lost")),
    }
}

fn read_label_sets(reader: &mut ValueLabelReader<impl Read>) -> Result<HashMap<String, Labels>> {
    let mut sets = HashMap::default();
    while let Some(set) = reader.read_value_label_set()? {
        let entries = set.entries().iter();
        let labels =
            entries.map(|entry| (Value::integer(entry.value()), stored_bytes(entry.label())));
        sets.insert(set.name().to_owned(), Rc::new(labels.collect()));
    }
    Ok(sets)
}

/// Older files name no encoding, so decoding has to wait until all texts are known. Until then,
/// `X_USER_DEFINED` keeps each byte as the low byte of a character.
fn stored_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

impl From<DtaError> for Fault {
    fn from(error: DtaError) -> Self {
        match error {
            DtaError::Io { source, .. } if source.kind() == std::io::ErrorKind::UnexpectedEof => {
                Self::CutOff
            }
            other => Self::damaged(other),
        }
    }
}
