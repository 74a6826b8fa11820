//! Columns that others fix: recoded copies, and linear functions of other columns.

use rayon::prelude::*;
use synod_data::{Column, Counter, GAP, Index, Table, byte_counts};

use crate::Note;

/// A numeric column is collinear if others leave less than this share of its variance.
const UNEXPLAINED: f64 = 1e-4;
/// The search reads at most about this many cells; a larger table is thinned.
const MOST_WORK: usize = 200_000_000;
/// A thinned table keeps at least so many rows.
const FEWEST_THINNED_ROWS: usize = 200;
/// Linear functions of several columns are sought among at most this many numeric columns.
const MOST_REGRESSED: usize = 100;
/// On fewer rows, two categorical columns can match by chance.
const FEWEST_ROWS_OF_A_COPY: u32 = 20;
const ROWS_GLANCED_AT: usize = 16;
const MOST_NOTES: usize = 10;

pub(super) fn collinearity_notes(table: &Table) -> Vec<Note> {
    let Some(candidates) = candidates(table) else { return Vec::new() };
    let mut notes = find_collinear(&candidates);
    if notes.len() > MOST_NOTES {
        let more = notes.split_off(MOST_NOTES).len();
        notes.push(Note::MoreCollinear(more));
    }
    notes
}

/// The columns that may be collinear. A complete categorical one can only be a copy of another with the
/// same counts, which rules most of them out cheaply.
fn candidates(table: &Table) -> Option<Table> {
    let counts: Vec<_> = table.columns().par_iter().map(sorted_counts).collect();
    let columns_and_counts = || table.columns().iter().zip(&counts);
    let categories_have_gaps = columns_and_counts()
        .any(|(column, counts)| counts.is_none() && column.categories().is_ok());
    let occur_twice = |these| counts.iter().filter(|&other| other == these).nth(1).is_some();

    let mut columns = Vec::new();
    for (column, counts) in columns_and_counts() {
        if categories_have_gaps || counts.is_none() || occur_twice(counts) {
            columns.push(column.clone());
        }
    }
    Table::new(columns).ok().filter(|table| !table.columns().is_empty())
}

/// How often each state occurs, ascending. `None` for a column of numbers, or with missing values.
fn sorted_counts(column: &Column) -> Option<Vec<usize>> {
    let (_, codes) = column.categories().ok()?;
    let counts = byte_counts(codes);
    let mut occurring: Vec<_> = counts.into_iter().filter(|&count| count > 0).collect();
    occurring.sort_unstable();
    (counts[usize::from(GAP)] == 0).then_some(occurring)
}

fn find_collinear(table: &Table) -> Vec<Note> {
    let names = table.names();
    let name = |node: usize| names[node].to_owned();
    let index = thinned_index(table);
    let mut counter = Counter::new(&index);

    let mut notes = Vec::new();
    let mut distinct = Vec::<usize>::new();
    // Numeric columns of which none is a linear function of the earlier ones.
    let mut basis = Vec::new();
    for node in 0..names.len() {
        if let Some(&original) = distinct.iter().find(|&&other| is_copy(&mut counter, node, other))
        {
            notes.push(Note::Copy { original: name(original), copy: name(node) });
            continue;
        }
        distinct.push(node);
        if !index.is_numeric(node) || basis.len() >= MOST_REGRESSED {
            continue;
        }
        if explains(&mut counter, &basis, node) {
            let others = needed_predictors(&mut counter, &basis, node).into_iter().map(name);
            notes.push(Note::Collinear { column: name(node), others: others.collect() });
        } else {
            basis.push(node);
        }
    }
    notes
}

/// An index of as many rows as a comparison of all pairs of columns can afford.
fn thinned_index(table: &Table) -> Index {
    let columns = table.columns().len();
    let affordable = (MOST_WORK / (columns * columns)).max(FEWEST_THINNED_ROWS);
    if table.row_count() <= affordable {
        return Index::new(table);
    }
    let stride = table.row_count() / affordable;
    let rows: Vec<_> = table.sorted_rows().into_iter().step_by(stride).collect();
    Index::of_rows(table, &rows)
}

/// Those of the `predictors` without which the rest no longer explain `response`.
fn needed_predictors(
    counter: &mut Counter<'_>,
    predictors: &[usize],
    response: usize,
) -> Vec<usize> {
    let mut needed = predictors.to_vec();
    for &predictor in predictors {
        let rest: Vec<_> = needed.iter().copied().filter(|&other| other != predictor).collect();
        if explains(counter, &rest, response) {
            needed = rest;
        }
    }
    needed
}

fn is_copy(counter: &mut Counter<'_>, node: usize, other: usize) -> bool {
    let index = counter.index();
    match (index.is_numeric(node), index.is_numeric(other)) {
        (true, true) => {
            may_be_linear_copies(index, node, other) && explains(counter, &[other], node)
        }
        (false, false) => states_match_one_to_one(counter, node, other),
        _ => false,
    }
}

/// A quick way to rule most pairs out: once standardised, copies are all but equal or opposite in their first rows.
fn may_be_linear_copies(index: &Index, node: usize, other: usize) -> bool {
    let [Some(ours), Some(theirs)] = [node, other].map(|variable| index.standardised(variable))
    else {
        return false;
    };
    let pairs = || ours.iter().zip(theirs).take(ROWS_GLANCED_AT);
    let distance = |sign: f64| pairs().map(|(a, b)| (a - sign * b).powi(2)).sum::<f64>();
    let most = 2.0 * UNEXPLAINED * ours.len() as f64;
    let has_gaps = index.presence(node).or(index.presence(other)).is_some();
    has_gaps || distance(1.0).min(distance(-1.0)) <= most
}

fn states_match_one_to_one(counter: &mut Counter<'_>, node: usize, other: usize) -> bool {
    let tally = counter.tally(&[node], other);
    if tally.cells().any(|counts| nonzero(counts.iter().copied()) > 1) {
        return false;
    }
    let pairs_seen = nonzero(tally.cells().flatten().copied());
    let rows: u32 = tally.cells().flatten().sum();
    let other_states_seen = nonzero(tally.strata().flat_map(|stratum| stratum.state_totals()));
    pairs_seen > 1 && rows >= FEWEST_ROWS_OF_A_COPY && other_states_seen == pairs_seen
}

fn nonzero(counts: impl Iterator<Item = u32>) -> usize {
    counts.filter(|&count| count > 0).count()
}

/// Whether a linear regression on `predictors` leaves next to nothing of `response`, with rows to spare.
fn explains(counter: &mut Counter<'_>, predictors: &[usize], response: usize) -> bool {
    let moments = counter.moments(&[], &[predictors, &[response]].concat());
    let alone = moments.regress(predictors.len(), 0);
    let fitted = moments.regress(predictors.len(), predictors.len());
    fitted.free_rows() >= 5.0 && fitted.ln_squares() - alone.ln_squares() < libm::log(UNEXPLAINED)
}
