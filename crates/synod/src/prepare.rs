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
            let categorical = table.columns().iter().filter(|column| column.categories().is_ok());
            let (ordinal, others): (Vec<_>, Vec<_>) =
                categorical.partition(|column| column.is_ordinal());
            for (columns, reading) in [(others, "numbers"), (ordinal, "their ranks")] {
                if !columns.is_empty() {
                    notes.push(format!(
                        "{user} needs numbers, so the states of {} were read as {reading}",
                        listed(columns.into_iter().map(Column::name))
                    ));
                }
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
    let ranks = || (0..variable.state_count()).map(|rank| rank as f64).collect();
    let numbers = match spelt {
        _ if column.is_ordinal() => ranks(),
        Some(numbers) => numbers,
        // Two labels are in order either way round. More are only sorted by their spelling.
        None if variable.state_count() <= 2 => ranks(),
        None => {
            return Err(Error::request(format!(
                "{user} needs numbers, and `{}` has {} that are not; if they have an order, give it `type = \"ordinal\"` and \
                 its `states` in a study file, or else leave it out with --ignore, or use the additive test or score",
                column.name(),
                counted(variable.state_count(), "state")
            )));
        }
    };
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
    if has_rounded_sums(&table) { table.select(&table.sorted_rows()) } else { table }
}

/// Whether scores and tests add up numbers of the table, or estimates of its gaps, and not counts alone.
pub(crate) fn has_rounded_sums(table: &Table) -> bool {
    table.has_numbers() || table.columns().iter().any(|column| column.gap_count() > 0)
}
