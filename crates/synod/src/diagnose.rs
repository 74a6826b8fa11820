//! Warnings about a table that is legal but will mislead a learner.

use synod_constraint::{Independence, TableTest};
use synod_data::{Column, Counter, Index, NonNormality, Table, Values};
use synod_io::Study;

use crate::output::{counted, joined, listed};
use crate::prepare::in_canonical_order;
use crate::{Choice, Error, ScoreName, TestName};

/// A numeric column is a copy if others leave less than this share of its variance.
const UNEXPLAINED: f64 = 1e-4;
/// The search for copies reads at most about this many cells; a larger table is thinned.
const MOST_WORK: usize = 200_000_000;
/// Sums of several columns are sought among at most this many numeric columns.
const MOST_REGRESSED: usize = 100;
/// The chance of any false alarm among the pairs of roots.
const ROOT_ALARMS: f64 = 0.001;

pub(crate) fn diagnose(table: &Table) -> Vec<String> {
    let (rows, columns) = (table.row_count(), table.columns().len());
    let mut notes = Vec::new();
    if columns > rows {
        notes.push(format!("there are more columns ({columns}) than rows ({rows}); only the strongest edges can be found, and some may be chance; the default method is the most careful"));
    }
    notes.extend(suspects(table).iter().flat_map(copies));
    notes
}

/// Names the numbers of `table` that are plainly not normal, if the `score` or the `test` assumes that they are.
pub(crate) fn gaussian_note(
    table: &Table,
    score: Option<ScoreName>,
    test: Option<TestName>,
) -> Option<String> {
    let score =
        score.filter(|score| matches!(score, ScoreName::Bic | ScoreName::Aic | ScoreName::Bge));
    let test = test.filter(|test| matches!(test, TestName::FisherZ | TestName::Cg));
    let (subject, remedy) = match (score.map(Choice::name), test.map(Choice::name)) {
        (None, None) => return None,
        (Some(score), None) => (format!("the {score} score assumes"), "score"),
        (None, Some(test)) => (format!("the {test} test assumes"), "test"),
        (Some(score), Some(test)) => {
            (format!("the {score} score and the {test} test assume"), "score and test")
        }
    };
    let departure = |column: &Column| match column.values() {
        Values::Numeric(values) => NonNormality::of(values),
        Values::Categorical(..) => None,
    };
    let departures: Vec<_> = table.columns().iter().map(departure).collect();
    let mut findings = Vec::new();
    for (kind, words) in [
        (NonNormality::Skew, "heavy skew"),
        (NonNormality::Outliers, "outliers or heavy tails"),
        (NonNormality::Ties, "a heap of ties at one value"),
    ] {
        let found =
            table.names().into_iter().zip(&departures).filter(|(_, own)| **own == Some(kind));
        let names: Vec<_> = found.map(|(name, _)| name).collect();
        if !names.is_empty() {
            findings.push(format!("{words} in {}", listed(names)));
        }
    }
    (!findings.is_empty()).then(|| {
        format!(
            "{subject} normal numbers, and can be misled by {}; consider the `additive` {remedy}, which these do not mislead",
            findings.join("; by ")
        )
    })
}

/// Names the `roots` of `study` that clearly depend on each other, as no graph can then be right.
pub(crate) fn dependent_roots_note(table: &Table, study: &Study) -> Result<Option<String>, Error> {
    const MOST_LISTED: usize = 5;
    let roots = study.roots(table);
    if roots.len() < 2 {
        return Ok(None);
    }
    let table = Table::new(roots.iter().map(|&root| table.columns()[root].clone()).collect())?;
    let name = TestName::usual_for(&table);
    let table = in_canonical_order(name.adapt(table, &mut Vec::new())?);
    let (index, names) = (Index::new(&table), table.names());
    let mut test = TableTest::new(&index, name.test())?;

    // Bonferroni's correction.
    let pairs = roots.len() * (roots.len() - 1) / 2;
    let ln_level = libm::log(ROOT_ALARMS / pairs as f64);
    let mut dependent = Vec::new();
    for a in 0..roots.len() {
        for b in a + 1..roots.len() {
            let ln_p = test.test(a, b, &[]).ln_p();
            if ln_p < ln_level {
                dependent.push((ln_p, format!("`{}` with `{}`", names[a], names[b])));
            }
        }
    }
    if dependent.is_empty() {
        return Ok(None);
    }
    dependent.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let more = dependent.len().saturating_sub(MOST_LISTED);
    let mut strongest: Vec<_> =
        dependent.into_iter().take(MOST_LISTED).map(|(_, pair)| pair).collect();
    strongest.extend((more > 0).then(|| counted(more, "further pair")));
    Ok(Some(format!(
        "two `roots` can never be joined, yet these are clearly dependent: {}; to allow edges among them, \
         drop `roots` and list them in the first of `tiers`, with the other columns in a later one",
        joined(strongest)
    )))
}

/// The columns that may be copies. Complete categories can be so only if their counts match another's.
fn suspects(table: &Table) -> Option<Table> {
    let counts = |column: &Column| {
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
