//! `synod test`: one test of conditional independence.

use std::fmt;

use serde::Serialize;
use synod_constraint::{Independence, TableTest};
use synod_data::{Counter, Index};
use synod_io::{Sheet, Study};

use crate::diagnose::gaussian_note;
use crate::gaps::convergence_note;
use crate::output::{counted, listed};
use crate::prepare::in_canonical_order;
use crate::{Choice, Error, TestName};

/// The question of a test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TestOptions {
    /// One variable.
    pub x: String,
    /// The other.
    pub y: String,
    /// The variables held fixed.
    pub given: Vec<String>,
    /// The test. By default it follows from the types of these columns.
    pub test: Option<TestName>,
}

impl TestOptions {
    /// Asks whether `x` and `y` are independent.
    pub fn new(x: impl Into<String>, y: impl Into<String>) -> Self {
        Self { x: x.into(), y: y.into(), given: Vec::new(), test: None }
    }
}

/// The outcome of a test.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The statistic. Fisher's z has the sign of the partial correlation.
    pub statistic: f64,
    /// The degrees of freedom; for Fisher's z, the rows less the given variables less three.
    pub df: f64,
    /// The p-value.
    pub p: f64,
    /// Its natural logarithm, which is finite even where `p` is 0.
    pub ln_p: f64,
    /// The rows that are complete on the variables.
    pub rows: usize,
    /// The question, with the test filled in.
    pub settings: TestOptions,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Tests whether two columns of `sheet` are independent given others.
pub fn test(sheet: &Sheet, study: &Study, options: &TestOptions) -> Result<TestResult, Error> {
    let names: Vec<_> =
        [&options.x, &options.y].into_iter().chain(&options.given).map(String::as_str).collect();
    if let Some(place) = (1..names.len()).find(|&place| names[..place].contains(&names[place])) {
        return Err(Error::request(format!(
            "`{}` is named twice; name each variable once",
            names[place]
        )));
    }
    let others = sheet.headers().filter(|header| !names.contains(header));
    let reading = sheet.table_with(&study.clone().ignoring(others), &names, &[])?;
    let mut notes = reading.notes;
    let name = options.test.unwrap_or_else(|| TestName::usual_for(&reading.table));
    let table = in_canonical_order(name.adapt(reading.table, &mut notes)?);
    notes.extend(gaussian_note(&table, None, Some(name)));
    let nodes = names.iter().map(|name| table.position(name)).collect::<Result<Vec<_>, _>>()?;
    let (x, y, given) = (nodes[0], nodes[1], &nodes[2..]);

    let index = Index::new(&table);
    notes.extend(convergence_note(&index, None, Some(name)));
    let outcome = TableTest::new(&index, name.test())?.test(x, y, given);
    let mut counter = Counter::new(&index);
    let rows = counter.tally(&nodes[1..], x).cells().flatten().sum::<u32>() as usize;
    let (mut statistic, mut df) = (outcome.statistic, outcome.df);
    if df == 0.0 {
        notes.push(
            "no degrees of freedom are left, so these rows say nothing about the question"
                .to_owned(),
        );
    } else if name == TestName::FisherZ {
        let slope = counter
            .moments(&[], &[given, &[x, y]].concat())
            .regress(given.len() + 1, given.len() + 1)
            .rises();
        (statistic, df) = (
            if slope { statistic.sqrt() } else { -statistic.sqrt() },
            rows.saturating_sub(given.len() + 3) as f64,
        );
    }
    let ln_p = outcome.ln_p();
    Ok(TestResult {
        statistic,
        df,
        p: libm::exp(ln_p),
        ln_p,
        rows,
        settings: TestOptions { test: Some(name), ..options.clone() },
        notes,
    })
}

impl fmt::Display for TestResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TestOptions { x, y, given, test } = &self.settings;
        write!(f, "The {} test of `{x}` against `{y}`", test.unwrap_or_default().name())?;
        if !given.is_empty() {
            write!(f, " given {}", listed(given.iter().map(String::as_str)))?;
        }
        writeln!(f, ", on {}:", counted(self.rows, "row"))?;
        let p = if self.p > 0.0 {
            crate::output::probability(self.p)
        } else {
            format!("exp({:.1})", self.ln_p)
        };
        writeln!(f, "statistic {:.4}, df {}, p {p}", self.statistic, self.df)
    }
}
