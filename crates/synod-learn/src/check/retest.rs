//! A second additive test, which holds the given variables fixed more closely.
//!
//! The usual terms only come near a curve. What they leave of it is shared by two children of the
//! same parents, and with enough rows that looks like an edge between them.

use synod_data::{Column, Index, Table};

use super::further_terms::further_terms;
use super::pair_test::PairTest;
use crate::{LearnError, TestName};

/// The ln p of `pair` with further terms for the `given` columns, on the rows that have them all.
/// `None` if nothing is given, or the rows are too few for the terms.
pub(super) fn retest(
    table: &Table,
    pair: [usize; 2],
    given: &[usize],
) -> Result<Option<f64>, LearnError> {
    if given.is_empty() {
        return Ok(None);
    }
    let complete = complete_cases(table, &[&pair, given].concat())?;
    let names = pair.map(|node| table.columns()[node].name());
    let (ends, held): (Vec<_>, Vec<_>) =
        complete.columns().iter().partition(|column| names.contains(&column.name()));

    let mut columns = complete.columns().to_vec();
    for (number, term) in further_terms([ends[0], ends[1]], &held).into_iter().enumerate() {
        // The name must be that of no column.
        columns.push(Column::numeric(format!("further term {number} of {names:?}"), term)?);
    }
    if columns.len() >= complete.row_count() {
        return Ok(None);
    }

    let extended = Table::new(columns)?;
    let pair = [extended.position(names[0])?, extended.position(names[1])?];
    let others: Vec<_> =
        (0..extended.columns().len()).filter(|node| !pair.contains(node)).collect();
    let index = Index::new(&extended);
    Ok(PairTest::new(&index, Some(TestName::Additive))?.ln_p(pair, &others))
}

/// In an order that the file does not decide, as sums round by it even if all columns are categories.
fn complete_cases(table: &Table, nodes: &[usize]) -> Result<Table, LearnError> {
    let part = Table::new(nodes.iter().map(|&node| table.columns()[node].clone()).collect())?;
    let mut rows = part.sorted_rows();
    rows.retain(|&row| part.columns().iter().all(|column| column.get(row).is_some()));
    Ok(part.select(&rows))
}
