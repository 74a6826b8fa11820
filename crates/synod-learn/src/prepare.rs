//! Giving a table the column types and the order of rows that a score or a test needs.

use synod_data::{Column, MAX_STATES, Table, USUAL_BINS, Values};
use synod_words::Setting;

use crate::purpose::Needs;
use crate::{LearnError, Note, Purpose};

/// `table` with the column types that `purpose` needs. Every conversion gets a note.
pub(crate) fn convert_for(
    purpose: Purpose,
    table: Table,
    notes: &mut Vec<Note>,
) -> Result<Table, LearnError> {
    match purpose.needs() {
        Needs::Categories if table.has_numbers() => {
            notes.push(Note::Binned { purpose, columns: names_where(&table, is_numeric) });
            Ok(table.binned(USUAL_BINS)?)
        }
        Needs::Numbers => {
            let nominal = names_where(&table, |column| !is_numeric(column) && !column.is_ordinal());
            if !nominal.is_empty() {
                notes.push(Note::ReadAsNumbers { purpose, columns: nominal });
            }
            let ordinal = names_where(&table, |column| !is_numeric(column) && column.is_ordinal());
            if !ordinal.is_empty() {
                notes.push(Note::ReadAsRanks { purpose, columns: ordinal });
            }
            let columns = table.columns().iter().map(|column| as_numbers(column, purpose));
            Ok(Table::new(columns.collect::<Result<_, _>>()?)?)
        }
        _ => Ok(table),
    }
}

/// `table` with `bins` for each numeric column, if the user asked for them.
pub(crate) fn with_bins(table: Table, bins: Option<usize>) -> Result<Table, LearnError> {
    check_bins(bins)?;
    match bins {
        Some(bins) => Ok(table.binned(bins)?),
        None => Ok(table),
    }
}

pub(crate) fn check_bins(bins: Option<usize>) -> Result<(), LearnError> {
    let Some(bins) = bins.filter(|bins| !(2..=MAX_STATES).contains(bins)) else { return Ok(()) };
    Err(LearnError::out_of_range(Setting::Bins, bins, format!("a number from 2 to {MAX_STATES}")))
}

/// The same rows, in an order that depends on their content alone wherever the order could change a result.
pub fn in_canonical_order(table: Table) -> Table {
    if has_rounded_sums(&table) { table.select(&table.sorted_rows()) } else { table }
}

/// Whether scores and tests add up the table's numbers, or estimates of its missing values. Unlike counts,
/// such sums round by the order of the rows.
pub(crate) fn has_rounded_sums(table: &Table) -> bool {
    table.has_numbers() || table.columns().iter().any(|column| column.gap_count() > 0)
}

pub(crate) fn is_numeric(column: &Column) -> bool {
    matches!(column.values(), Values::Numeric(_))
}

pub(crate) fn names_where(table: &Table, holds: impl Fn(&Column) -> bool) -> Vec<String> {
    let chosen = table.columns().iter().filter(|column| holds(column));
    chosen.map(|column| column.name().to_owned()).collect()
}

fn as_numbers(column: &Column, purpose: Purpose) -> Result<Column, LearnError> {
    let Values::Categorical(variable, codes) = column.values() else { return Ok(column.clone()) };
    let states = variable.state_count();
    let ranks = || (0..states).map(|rank| rank as f64).collect();
    let number_in = |label: &String| label.parse().ok().filter(|number: &f64| number.is_finite());
    let labels_as_numbers: Option<Vec<f64>> = variable.states().iter().map(number_in).collect();

    let number_of_state = match labels_as_numbers {
        _ if column.is_ordinal() => ranks(),
        Some(numbers) => numbers,
        // Two labels are in order either way round. More are only sorted by their spelling.
        None if states <= 2 => ranks(),
        None => {
            let column = column.name().to_owned();
            return Err(LearnError::NotNumbers { purpose, column, states });
        }
    };
    let number = |&code: &u8| number_of_state.get(usize::from(code)).copied().unwrap_or(f64::NAN);
    Ok(Column::numeric(column.name(), codes.iter().map(number).collect())?)
}
