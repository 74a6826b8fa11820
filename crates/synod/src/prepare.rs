//! Giving a table the column types that a score or a test needs.

use synod_data::{Column, MAX_STATES, Table, Values};

use crate::Error;
use crate::output::{counted, listed};

/// How many bins a numeric column gets where categories are needed and none were asked for.
pub(crate) const USUAL_BINS: usize = 3;

/// The columns that a method can work on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Needs {
    Anything,
    Categories,
    Numbers,
}

/// `table` as `user`, such as "the k2 score", needs it. Every change gets a note.
pub(crate) fn adapt(
    table: Table,
    needs: Needs,
    user: &str,
    notes: &mut Vec<String>,
) -> Result<Table, Error> {
    match needs {
        Needs::Categories if table.has_numbers() => {
            let names = listed(
                table
                    .columns()
                    .iter()
                    .filter(|column| column.categories().is_err())
                    .map(Column::name),
            );
            notes.push(format!("{user} needs categories, so {names} got {USUAL_BINS} bins of equal size; a study file can give others"));
            Ok(table.binned(USUAL_BINS)?)
        }
        Needs::Numbers => {
            let converted: Vec<_> = table
                .columns()
                .iter()
                .filter(|column| column.categories().is_ok())
                .map(Column::name)
                .collect();
            if !converted.is_empty() {
                notes.push(format!(
                    "{user} needs numbers, so the states of {} were read as numbers",
                    listed(converted)
                ));
            }
            Ok(Table::new(
                table
                    .columns()
                    .iter()
                    .map(|column| as_numbers(column, user))
                    .collect::<Result<_, _>>()?,
            )?)
        }
        _ => Ok(table),
    }
}

/// `table` with `bins` for each numeric column if the user asked for them.
pub(crate) fn with_bins(table: Table, bins: Option<usize>) -> Result<Table, Error> {
    match bins {
        None => Ok(table),
        Some(bins @ 2..=MAX_STATES) => Ok(table.binned(bins)?),
        Some(bins) => {
            Err(Error::request(format!("--bins is {bins}; give a number from 2 to {MAX_STATES}")))
        }
    }
}

fn as_numbers(column: &Column, user: &str) -> Result<Column, Error> {
    let Values::Categorical(variable, codes) = column.values() else { return Ok(column.clone()) };
    let spelt: Option<Vec<f64>> = variable
        .states()
        .iter()
        .map(|state| state.parse().ok().filter(|number: &f64| number.is_finite()))
        .collect();
    let numbers = spelt.or_else(|| (variable.state_count() <= 2).then(|| vec![0.0, 1.0])).ok_or_else(|| {
        let states = counted(variable.state_count(), "state");
        Error::request(format!("{user} needs numbers, and `{}` has {states} that are not; leave it out with --ignore, or use the cg test or the bic score", column.name()))
    })?;
    Ok(Column::numeric(
        column.name(),
        codes
            .iter()
            .map(|&code| numbers.get(usize::from(code)).copied().unwrap_or(f64::NAN))
            .collect(),
    )?)
}

/// The same rows in an order that depends on their content alone. Sums of numbers round by their order.
pub(crate) fn in_canonical_order(table: Table) -> Table {
    if table.has_numbers() { table.select(&table.sorted_rows()) } else { table }
}
