//! `sas7bdat` files, through the crate of that name.

use std::ops::ControlFlow;

use sas7bdat::{CellValue, ColumnMeta, Dataset};

use super::formats::clock_of;
use crate::budget::Budget;
use crate::column::RawColumn;
use crate::fault::{Fault, Result, without_panic};
use crate::table::RawTable;
use crate::value::Value;

pub(crate) fn read_data_set(bytes: &[u8]) -> Result<RawTable> {
    without_panic(|| read_rows(bytes))
}

fn read_rows(bytes: &[u8]) -> Result<RawTable> {
    let data_set = Dataset::from_bytes(bytes.to_vec()).map_err(Fault::damaged)?;
    let metadata = data_set.metadata();
    if metadata.page_count.saturating_mul(metadata.page_size.into()) > bytes.len() as u64 {
        return Err(Fault::CutOff);
    }
    let mut budget = Budget::for_file(bytes.len());
    budget.check_shape(metadata.row_count, data_set.columns().len())?;

    let mut columns: Vec<_> = data_set.columns().iter().map(empty_column).collect();
    let mut outcome = Ok(());
    let scan = data_set.visit_rows(|row| {
        let mut cells = columns.iter_mut().zip(row.iter());
        outcome = cells.try_for_each(|(column, cell)| column.push(value_of(cell), &mut budget));
        Ok(if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    scan.map_err(Fault::damaged)?;
    outcome?;
    let least_rows = metadata.row_count.saturating_sub(metadata.deleted_row_count);
    if (columns[0].codes.len() as u64) < least_rows {
        return Err(Fault::CutOff);
    }
    Ok(RawTable { columns, ..RawTable::default() })
}

fn empty_column(variable: &ColumnMeta) -> RawColumn {
    let mut column = RawColumn::named(variable.name());
    column.description = variable.label.clone().unwrap_or_default().into();
    column.clock = variable.format.as_deref().and_then(clock_of);
    column
}

/// Dates go back to their counts, so that both kinds of SAS file show them alike.
fn value_of(cell: &CellValue) -> Value {
    match *cell {
        CellValue::Null => Value::Gap,
        CellValue::Int32(number) => Value::integer(number),
        CellValue::Int64(number) => Value::integer(number),
        CellValue::Float64(number) => Value::number(number),
        CellValue::Str(text) => Value::padded_text(text.as_bytes()),
        CellValue::Bytes(bytes) => Value::padded_text(bytes),
        CellValue::Date(date) => Value::integer(date.days_since_sas_epoch),
        CellValue::DateTime(moment) => Value::integer(moment.seconds_since_sas_epoch),
        CellValue::Time(time) => Value::integer(time.seconds_since_midnight),
    }
}
