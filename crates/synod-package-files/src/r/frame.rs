//! The columns of a data frame, with the attributes that base R, haven and foreign give them.

use std::rc::Rc;

use super::object::{Data, Object};
use crate::budget::Budget;
use crate::clock::{Clock, DAY};
use crate::column::{Labels, Missing, RawColumn};
use crate::fault::{Fault, Result};
use crate::table::RawTable;
use crate::value::Value;

pub(super) fn read(frame: &Object, budget: &mut Budget) -> Result<RawTable> {
    let names = frame.texts_of("names");
    let vectors = match &frame.data {
        Data::List(vectors) if vectors.len() == names.len() => vectors,
        _ => return Err(Fault::damaged("its columns lack names")),
    };
    let rows = count_rows(frame).ok_or_else(|| Fault::damaged("it does not count its rows"))?;
    budget.check_shape(rows as u64, vectors.len())?;
    // foreign keeps variable labels on the frame, under one name for SPSS and another for Stata.
    let descriptions = [frame.texts_of("variable.labels"), frame.texts_of("var.labels")];
    let descriptions = descriptions.into_iter().find(|texts| texts.len() == names.len());

    let mut table = RawTable::default();
    for (position, (name, vector)) in names.iter().zip(vectors).enumerate() {
        match vector.vector_length() {
            Some(length) if length == rows => {}
            Some(_) if vector.attribute("dim").is_none() => {
                return Err(Fault::damaged("its columns differ in length"));
            }
            _ => {
                table.left_out.push(String::from_utf8_lossy(name).into_owned());
                continue;
            }
        }
        let mut column = RawColumn::named(&**name);
        let description =
            vector.texts_of("label").first().or(descriptions.map(|all| &all[position]));
        column.description = description.map(|text| text.to_vec()).unwrap_or_default();
        if vector.inherits("factor") {
            fill_from_factor(&mut column, vector, budget)?;
        } else {
            fill_from_vector(&mut column, vector, budget)?;
        }
        table.columns.push(column);
    }
    if has_named_rows(frame) {
        let note = "the names of the rows were left out; to use them, make them a column in R";
        table.notes.push(note.to_owned());
    }
    Ok(table)
}

fn count_rows(frame: &Object) -> Option<usize> {
    let names = frame.attribute("row.names")?;
    // Rows that are only numbered are stored as `NA` and their count.
    if let Data::Integers(&[first, count]) = names.data
        && i32::from_be_bytes(first) == i32::MIN
    {
        return Some(i32::from_be_bytes(count).unsigned_abs() as usize);
    }
    names.vector_length()
}

fn has_named_rows(frame: &Object) -> bool {
    frame.texts_of("row.names").iter().any(|name| !name.iter().all(u8::is_ascii_digit))
}

fn fill_from_factor(column: &mut RawColumn, factor: &Object, budget: &mut Budget) -> Result<()> {
    let levels = factor.texts_of("levels");
    column.set_levels(levels.iter().map(|level| level.to_vec()));
    column.is_ordered = factor.inherits("ordered");
    for code in factor.values() {
        let value = match code.as_number().map(|code| (code as usize).wrapping_sub(1)) {
            Some(position) if position >= levels.len() => {
                return Err(Fault::damaged("a factor has a value that is none of its levels"));
            }
            Some(position) if !levels[position].trim_ascii().is_empty() => {
                Value::integer(position as u64)
            }
            _ => Value::Gap,
        };
        column.push(value, budget)?;
    }
    Ok(())
}

fn fill_from_vector(column: &mut RawColumn, vector: &Object, budget: &mut Budget) -> Result<()> {
    column.labels = labels_of(vector);
    column.missing = missing_of(vector);
    column.clock = clock_of(vector);
    vector.values().try_for_each(|value| column.push(value, budget))
}

/// Value labels are the names of a vector of values.
fn labels_of(vector: &Object) -> Labels {
    let Some(values) = vector.attribute("labels").or(vector.attribute("value.labels")) else {
        return Labels::default();
    };
    let labels = values.texts_of("names").iter().map(|label| label.to_vec());
    Rc::new(values.values().zip(labels).collect())
}

fn missing_of(vector: &Object) -> Missing {
    /// A stored sequence can be of any length, but a list of codes is short.
    const MAX_VALUES: usize = 1000;
    let values_of = |name| vector.attribute(name).into_iter().flat_map(Object::values);
    let mut ends = values_of("na_range").map_while(|end| end.as_number());
    Missing {
        values: values_of("na_values").take(MAX_VALUES).collect(),
        range: ends.next().zip(ends.next()).map(|(low, high)| low..=high),
    }
}

fn clock_of(vector: &Object) -> Option<Clock> {
    if vector.inherits("Date") {
        Some(Clock::since_1970(DAY))
    } else if vector.inherits("POSIXct") {
        Some(Clock::since_1970(1.0))
    } else {
        vector.inherits("hms").then_some(Clock::TimeOfDay { unit: 1.0 })
    }
}
