//! One test of conditional independence.

use serde::{Deserialize, Serialize};
use synod_constraint::{Independence, TableTest};
use synod_data::{Counter, Index, Table};

use crate::diagnose::{convergence_note, normality_note};
use crate::prepare::{convert_for, in_canonical_order};
use crate::{LearnError, Note, Purpose, TestName};

/// The question of a test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestOptions {
    /// One variable.
    pub x: String,
    /// The other.
    pub y: String,
    /// The variables held fixed.
    #[serde(default)]
    pub given: Vec<String>,
    /// The test. By default it follows from the types of these columns.
    pub test: Option<TestName>,
}

impl TestOptions {
    /// Asks whether `x` and `y` are independent.
    pub fn new(x: impl Into<String>, y: impl Into<String>) -> Self {
        Self { x: x.into(), y: y.into(), given: Vec::new(), test: None }
    }

    /// `x`, `y` and then the given variables. Naming one twice is an error.
    #[doc(hidden)]
    pub fn variables(&self) -> Result<Vec<&str>, LearnError> {
        let mut names = Vec::new();
        for name in [&self.x, &self.y].into_iter().chain(&self.given) {
            if names.contains(&name.as_str()) {
                return Err(LearnError::NamedTwice(name.clone()));
            }
            names.push(name.as_str());
        }
        Ok(names)
    }
}

/// The outcome of a test.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tested {
    /// The test that was used.
    pub test: TestName,
    /// The statistic. Fisher's z has the sign of the partial correlation.
    pub statistic: f64,
    /// The degrees of freedom; for Fisher's z, the rows less the given variables less three.
    pub df: f64,
    /// The natural logarithm of the p-value.
    pub ln_p: f64,
    /// The rows that are complete on the variables.
    pub rows: usize,
    /// What the user should know.
    pub notes: Vec<Note>,
}

/// Tests whether two columns of `table` are independent given others. Further columns play no part.
pub fn test_independence(table: &Table, options: &TestOptions) -> Result<Tested, LearnError> {
    let names = options.variables()?;
    let columns = positions(table, &names)?.into_iter().map(|node| table.columns()[node].clone());
    let table = Table::new(columns.collect())?;

    let mut notes = Vec::new();
    let test = options.test.unwrap_or_else(|| TestName::usual_for(&table));
    let table = in_canonical_order(convert_for(Purpose::Test(test), table, &mut notes)?);
    notes.extend(normality_note(&table, None, Some(test)));
    let index = Index::new(&table);
    notes.extend(convergence_note(&index, None, Some(test)));

    let nodes = positions(&table, &names)?;
    let (x, y, given) = (nodes[0], nodes[1], &nodes[2..]);
    let outcome = TableTest::new(&index, test.test())?.test(x, y, given);
    let mut counter = Counter::new(&index);
    let rows = counter.tally(&nodes[1..], x).cells().flatten().sum::<u32>() as usize;

    let mut statistic = outcome.statistic;
    let mut df = outcome.df;
    if df == 0.0 {
        notes.push(Note::NoDegreesOfFreedom);
    } else if test == TestName::FisherZ {
        // Learners rank by z², on one degree of freedom. Users expect z itself, as other programs print it.
        let moments = counter.moments(&[], &[given, &[x, y]].concat());
        let rises = moments.regress(given.len() + 1, given.len() + 1).rises();
        statistic = if rises { statistic.sqrt() } else { -statistic.sqrt() };
        df = rows.saturating_sub(given.len() + 3) as f64;
    }
    Ok(Tested { test, statistic, df, ln_p: outcome.ln_p(), rows, notes })
}

fn positions(table: &Table, names: &[&str]) -> Result<Vec<usize>, LearnError> {
    names.iter().map(|name| Ok(table.position(name)?)).collect()
}
