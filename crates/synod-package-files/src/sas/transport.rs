//! Transport files of versions 5 and 8, through the crate `sas_xport`.

use encoding_rs::X_USER_DEFINED;
use sas_xport::sas::xport::{XportDataset, XportReader, XportValue, XportVariable};

use super::formats::clock_of;
use crate::budget::Budget;
use crate::choose::choose;
use crate::column::RawColumn;
use crate::decoder::stored_bytes;
use crate::fault::{Fault, Result, without_panic};
use crate::table::RawTable;
use crate::value::Value;

/// The file is a run of records of this size, the last padded with spaces.
const RECORD_BYTES: usize = 80;

pub(crate) fn read_transport(bytes: &[u8], object: Option<&str>) -> Result<RawTable> {
    if bytes.starts_with(b"**COMPRESSED**") {
        let message = "PROC CPORT wrote it, and only SAS reads that; save it with the XPORT engine";
        return Err(Fault::Refused(message.to_owned()));
    }
    if !bytes.len().is_multiple_of(RECORD_BYTES) {
        return Err(Fault::CutOff);
    }
    without_panic(|| read_members(bytes, object))
}

fn read_members(bytes: &[u8], object: Option<&str>) -> Result<RawTable> {
    let reader = XportReader::options().encoding(X_USER_DEFINED).from_reader(bytes);
    let mut next = reader.and_then(XportReader::next_dataset).map_err(Fault::damaged)?;
    let mut budget = Budget::for_file(bytes.len());
    let (mut names, mut members) = (Vec::new(), Vec::new());
    while let Some(mut member) = next {
        names.push(member.schema().dataset_name().to_owned());
        members.push(read_member(&mut member, &mut budget)?);
        next = member.next_dataset().map_err(Fault::damaged)?;
    }
    if members.is_empty() {
        return Err(Fault::CutOff);
    }
    let (position, note) = choose(&names, object)?;
    let columns = members.swap_remove(position);
    Ok(RawTable { columns, notes: Vec::from_iter(note), ..RawTable::default() })
}

fn read_member(member: &mut XportDataset<&[u8]>, budget: &mut Budget) -> Result<Vec<RawColumn>> {
    let variables = member.schema().variables();
    budget.check_shape(0, variables.len())?;
    let mut columns: Vec<_> = variables.iter().map(empty_column).collect();
    while let Some(record) = member.next_record().map_err(Fault::damaged)? {
        for (column, stored) in columns.iter_mut().zip(record.iter()) {
            let value = match stored {
                XportValue::Number(number) => Value::number(*number),
                XportValue::Character(text) => Value::padded_text(&stored_bytes(text)),
            };
            column.push(value, budget)?;
        }
    }
    Ok(columns)
}

fn empty_column(variable: &XportVariable) -> RawColumn {
    let mut column = RawColumn::named(stored_bytes(variable.full_name()));
    column.description = stored_bytes(variable.full_label());
    column.clock = clock_of(variable.full_format());
    column
}
