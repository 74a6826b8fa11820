//! Warnings about a table that is legal but will mislead a learner.

use synod_data::{Counter, Index, Table, Values};

use crate::output::{counted, listed};

/// A numeric column is a copy if others leave less than this share of its variance.
const UNEXPLAINED: f64 = 1e-4;
/// The search for copies reads at most about this many cells; a larger table is thinned.
const MOST_WORK: usize = 200_000_000;
/// Sums of several columns are sought among at most this many numeric columns.
const MOST_REGRESSED: usize = 100;
const HEAVY_SKEW: f64 = 3.0;

pub(crate) fn diagnose(table: &Table) -> Vec<String> {
    let (rows, columns) = (table.row_count(), table.columns().len());
    let mut notes = Vec::new();
    if columns > rows {
        notes.push(format!("there are more columns ({columns}) than rows ({rows}); only the strongest edges can be found, and `gtt`, `hc` and `tabu` add many by chance"));
    }
    notes.extend(skew_note(table).into_iter().chain(suspects(table).iter().flat_map(copies)));
    notes
}

pub(crate) fn skew_note(table: &Table) -> Option<String> {
    let is_skewed = |column: &&synod_data::Column| matches!(column.values(), Values::Numeric(values) if skewness(values).abs() > HEAVY_SKEW);
    let skewed: Vec<_> =
        table.columns().iter().filter(is_skewed).map(|column| column.name()).collect();
    (!skewed.is_empty()).then(|| {
        format!("a few extreme values dominate {}; consider logarithms, or bins", listed(skewed))
    })
}

fn skewness(values: &[f64]) -> f64 {
    let present = || values.iter().filter(|value| !value.is_nan());
    let count = present().count() as f64;
    let mean = present().sum::<f64>() / count;
    let moment = |power| present().map(|value| (value - mean).powi(power)).sum::<f64>() / count;
    moment(3) / moment(2).sqrt().powi(3)
}

/// The columns that may be copies. Complete categories can be so only if their counts match another's.
fn suspects(table: &Table) -> Option<Table> {
    let counts = |column: &synod_data::Column| {
        let mut counts = [0_usize; 256];
        column.categories().ok()?.1.iter().for_each(|&code| counts[usize::from(code)] += 1);
        let mut present: Vec<_> = counts.into_iter().filter(|&count| count > 0).collect();
        present.sort_unstable();
        (counts[usize::from(synod_data::GAP)] == 0).then_some(present)
    };
    let all: Vec<_> = table.columns().iter().map(counts).collect();
    let has_gaps = table
        .columns()
        .iter()
        .zip(&all)
        .any(|(column, own)| own.is_none() && column.categories().is_ok());
    let is_suspect = |own: &Option<Vec<usize>>| {
        has_gaps || own.is_none() || all.iter().filter(|&other| other == own).nth(1).is_some()
    };
    let columns: Vec<_> = table
        .columns()
        .iter()
        .zip(&all)
        .filter(|(_, own)| is_suspect(own))
        .map(|(column, _)| column.clone())
        .collect();
    Table::new(columns).ok().filter(|table| !table.columns().is_empty())
}

fn copies(table: &Table) -> Vec<String> {
    const CONSEQUENCE: &str =
        "which of them gets an edge is then arbitrary, so consider --ignore for one";
    let (names, nodes) = (table.names(), table.columns().len());
    let enough = (MOST_WORK / (nodes * nodes)).max(200);
    let index = match table.row_count() > enough {
        true => Index::of_rows(
            table,
            &table
                .sorted_rows()
                .into_iter()
                .step_by(table.row_count() / enough)
                .collect::<Vec<_>>(),
        ),
        false => Index::new(table),
    };
    let mut counter = Counter::new(&index);
    let (mut notes, mut distinct, mut basis) = (Vec::new(), Vec::<usize>::new(), Vec::new());
    for node in 0..nodes {
        if let Some(&original) = distinct.iter().find(|&&other| is_copy(&mut counter, node, other))
        {
            notes.push(format!(
                "`{}` and `{}` are collinear: each fixes the other; {CONSEQUENCE}",
                names[original], names[node]
            ));
            continue;
        }
        distinct.push(node);
        if index.is_numeric(node) && basis.len() < MOST_REGRESSED {
            if explains(&mut counter, &basis, node) {
                let mut terms = basis.clone();
                for &term in &basis {
                    let rest: Vec<_> =
                        terms.iter().copied().filter(|&other| other != term).collect();
                    if explains(&mut counter, &rest, node) {
                        terms = rest;
                    }
                }
                notes.push(format!(
                    "`{}` is collinear with {}; {CONSEQUENCE}",
                    names[node],
                    listed(terms.iter().map(|&term| names[term]))
                ));
            } else {
                basis.push(node);
            }
        }
    }
    const MOST_NOTES: usize = 10;
    let more = notes.len().saturating_sub(MOST_NOTES);
    notes.truncate(MOST_NOTES);
    notes.extend(
        (more > 0).then(|| format!("the same holds for {}", counted(more, "further column"))),
    );
    notes
}

fn is_copy(counter: &mut Counter<'_>, node: usize, other: usize) -> bool {
    const FEWEST_ROWS: u32 = 20;
    let index = counter.index();
    if index.is_numeric(node) || index.is_numeric(other) {
        return index.is_numeric(node)
            && index.is_numeric(other)
            && explains(counter, &[other], node);
    }
    let tally = counter.tally(&[node], other);
    let filled = |counts: &mut dyn Iterator<Item = u32>| counts.filter(|&count| count > 0).count();
    if tally.cells().any(|counts| filled(&mut counts.iter().copied()) > 1) {
        return false;
    }
    let cells = filled(&mut tally.cells().flatten().copied());
    cells > 1
        && tally.cells().flatten().sum::<u32>() >= FEWEST_ROWS
        && filled(&mut tally.strata().flat_map(|stratum| stratum.state_totals())) == cells
}

fn explains(counter: &mut Counter<'_>, predictors: &[usize], response: usize) -> bool {
    let moments = counter.moments(&[], &[predictors, &[response]].concat());
    let (alone, fitted) =
        (moments.regress(predictors.len(), 0), moments.regress(predictors.len(), predictors.len()));
    fitted.free_rows() >= 5.0 && fitted.ln_squares() - alone.ln_squares() < libm::log(UNEXPLAINED)
}
