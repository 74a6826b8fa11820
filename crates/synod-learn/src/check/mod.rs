//! Testing the independences that a graph implies.

mod further_terms;
mod holm;
mod implied;
mod pair_test;
mod retest;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use synod_data::{Index, Monitor, Table, WorkerPool};
use synod_graph::Dag;

use self::holm::holm;
use self::implied::{Implied, parents_of_both};
use self::pair_test::PairTest;
use self::retest::retest;
use crate::diagnose::{convergence_note, normality_note, treatment_note};
use crate::prepare::{convert_for, in_canonical_order};
use crate::testing::check_alpha;
use crate::{LearnError, Note, Purpose, TestName};

/// How a graph is checked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The test. By default it is `additive` if any column has numbers. Otherwise it stays `None`,
    /// and both G² and χ² must reject.
    pub test: Option<TestName>,
    /// The chance of any false alarm among all tests; 0.05 by default.
    pub alpha: f64,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self { test: None, alpha: 0.05 }
    }
}

/// Two variables that the graph calls independent given others, and the data do not.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The one whose name sorts first.
    pub x: String,
    /// The other.
    pub y: String,
    /// The parents of both.
    pub given: Vec<String>,
    /// The p-value of this test alone.
    pub p: f64,
    /// The p-value after Holm's correction for the number of tests.
    pub adjusted_p: f64,
    /// The natural logarithm of `p`, which is finite even where that is 0.
    pub ln_p: f64,
}

/// What the data say about the independences of a graph.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphCheck {
    /// The options, with their defaults filled in.
    pub settings: CheckOptions,
    /// The independences that are rejected, the worst first.
    pub violations: Vec<Violation>,
    /// The number of independences that were tested, which the correction is for.
    pub tests: usize,
    /// The number of others, whose tests had no power: the rows left no degree of freedom.
    pub powerless: usize,
    /// The number of pairs without an edge that a latent variable may make dependent.
    pub confounded: usize,
    /// What the user should know.
    pub notes: Vec<Note>,
}

/// Tests each pair that `dag` does not join, given the parents of both (Shipley's basis set).
///
/// The nodes of `dag` are the columns of `table`. `latents` has the children of each unmeasured
/// variable.
pub fn check_graph(
    table: &Table,
    dag: &Dag,
    latents: &[Vec<usize>],
    options: &CheckOptions,
    monitor: Monitor<'_>,
) -> Result<GraphCheck, LearnError> {
    let columns = table.columns().len();
    if dag.node_count() != columns || latents.iter().flatten().any(|&child| child >= columns) {
        return Err(LearnError::KnowledgeOfAnotherTable);
    }
    check_alpha(options.alpha)?;
    let test = options.test.or(table.has_numbers().then_some(TestName::Additive));
    // The default for categories reads a table as any other test of counts does.
    let read_as = test.unwrap_or(TestName::G2Adf);

    let mut notes = Vec::new();
    let table = in_canonical_order(convert_for(Purpose::Test(read_as), table.clone(), &mut notes)?);
    notes.extend(normality_note(&table, None, test));
    notes.extend(treatment_note(&table, None, Some(read_as)));
    let index = Index::new(&table);
    notes.extend(convergence_note(&index, None, test));

    let Implied { pairs, confounded } = Implied::by(dag, latents);
    let mut ranked = test_pairs(PairTest::new(&index, test)?, dag, &pairs, monitor)?;
    if test == Some(TestName::Additive) {
        let suspects = rejected(&ranked, options.alpha).len();
        retest_pairs(&table, dag, &mut ranked[..suspects], monitor)?;
        sort_worst_first(&mut ranked);
    }

    let names = table.names();
    let mut violations = Vec::new();
    for (tested, adjusted_p) in ranked.iter().zip(rejected(&ranked, options.alpha)) {
        violations.push(violation(tested, adjusted_p, dag, &names));
    }
    notes.extend(bins_note(&table, &violations));
    Ok(GraphCheck {
        settings: CheckOptions { test, ..*options },
        violations,
        tests: ranked.len(),
        powerless: pairs.len() - ranked.len(),
        confounded,
        notes,
    })
}

/// A pair whose test had power.
struct TestedPair {
    pair: [usize; 2],
    ln_p: f64,
}

/// The worst first. A test that could not have rejected is left out, so that it does not weaken the
/// others.
fn test_pairs(
    mut test: PairTest<'_>,
    dag: &Dag,
    pairs: &[[usize; 2]],
    monitor: Monitor<'_>,
) -> Result<Vec<TestedPair>, LearnError> {
    let tick = monitor.ticker("testing", pairs.len());
    let outcomes =
        WorkerPool::new(&test, pairs.len()).map(&mut test, pairs.len(), |test, job| {
            let pair = pairs[job];
            let ln_p = test.ln_p(pair, &parents_of_both(dag, pair));
            tick().map(|()| ln_p.map(|ln_p| TestedPair { pair, ln_p }))
        })?;
    let mut tested: Vec<_> = outcomes.into_iter().flatten().collect();
    sort_worst_first(&mut tested);
    Ok(tested)
}

/// Gives each of the `suspects` the larger p-value of its two tests. The second is too slow for all
/// pairs, and could not make a suspect of any other.
fn retest_pairs(
    table: &Table,
    dag: &Dag,
    suspects: &mut [TestedPair],
    monitor: Monitor<'_>,
) -> Result<(), LearnError> {
    let tick = monitor.ticker("confirming", suspects.len());
    suspects.par_iter_mut().try_for_each(|TestedPair { pair, ln_p }| {
        if let Some(second) = retest(table, *pair, &parents_of_both(dag, *pair))? {
            *ln_p = ln_p.max(second);
        }
        Ok(tick()?)
    })
}

fn sort_worst_first(tested: &mut [TestedPair]) {
    tested.sort_by(|a, b| a.ln_p.total_cmp(&b.ln_p));
}

/// The adjusted p-values that are below `alpha`. They are those of the first of the `ranked`.
fn rejected(ranked: &[TestedPair], alpha: f64) -> Vec<f64> {
    let mut adjusted = holm(ranked.iter().map(|tested| tested.ln_p));
    adjusted.retain(|&adjusted_p| adjusted_p < alpha);
    adjusted
}

fn violation(tested: &TestedPair, adjusted_p: f64, dag: &Dag, names: &[&str]) -> Violation {
    let TestedPair { pair, ln_p } = *tested;
    let name = |node: usize| names[node].to_owned();
    let [x, y] = pair.map(name);
    let given = parents_of_both(dag, pair).into_iter().map(name).collect();
    Violation { x, y, given, p: libm::exp(ln_p), adjusted_p, ln_p }
}

/// Names the binned columns that some violation holds fixed, as the bins alone may be its cause.
fn bins_note(table: &Table, violations: &[Violation]) -> Option<Note> {
    let mut columns = Vec::new();
    for column in table.columns() {
        let name = column.name().to_owned();
        let is_binned = column.categories().is_ok_and(|(variable, _)| !variable.cuts().is_empty());
        if is_binned && violations.iter().any(|violation| violation.given.contains(&name)) {
            columns.push(name);
        }
    }
    (!columns.is_empty()).then_some(Note::GivenInBins(columns))
}
