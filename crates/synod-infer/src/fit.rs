//! Estimating the tables of a network from rows.

use std::collections::BTreeMap;

use synod_data::{Counter, GAP, Index, Monitor, Table, Variable};
use synod_graph::Dag;

use crate::guide::imaginary_rows;
use crate::junction::{Situation, Tree};
use crate::{Cpt, FitError, ModelError, Network, Unconverged};

/// EM ends when no expected count moves by more than this, or after this many rounds.
const SETTLED: f64 = 1e-4;
const MOST_ROUNDS: usize = 500;

/// Imaginary rows added to the counts. With none, a configuration never seen gets a uniform row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Smoothing {
    /// This many in every cell; 1 is Laplace's rule.
    PerCell(f64),
    /// This many in each table, spread evenly, as in the BDeu score.
    PerTable(f64),
    /// One in each table. In [`fit`], a table with few rows for each cell is also drawn towards a
    /// regression on its parents, which predicts configurations that were seldom seen.
    Guided,
}

/// Fits `dag` to a categorical table, with one node for each column.
///
/// Gaps are filled in by expectation maximisation, which assumes that they are missing at random.
/// [`Network::unconverged`] lists any iteration that stopped at its limit.
pub fn fit(
    table: &Table,
    dag: &Dag,
    smoothing: Smoothing,
    monitor: Monitor<'_>,
) -> Result<Network, FitError> {
    let variables = table.variables().map_err(ModelError::from)?;
    let mut seen = count_families(&variables, dag, &Index::new(table))?;
    let mut unconverged = Vec::new();
    for (node, counts) in seen.iter_mut().enumerate().filter(|_| smoothing == Smoothing::Guided) {
        let Some(imaginary) = imaginary_rows(table, node, dag.parents(node), counts) else {
            continue;
        };
        counts.iter_mut().zip(imaginary.counts).for_each(|(count, imaginary)| *count += imaginary);
        if !imaginary.converged {
            unconverged.push(variables[node].name().to_owned());
        }
    }
    let patterns = incomplete_rows(&table.codes().map_err(ModelError::from)?, table.row_count());
    let mut network = if patterns.is_empty() {
        estimate(&variables, dag, seen, smoothing)?
    } else {
        expectation_maximisation(&variables, dag, &seen, patterns, smoothing, monitor)?
    };
    if !unconverged.is_empty() {
        network.unconverged.push(Unconverged::Regression(unconverged));
    }
    Ok(network)
}

/// `seen` has the counts of the complete families, and `patterns` the rows with gaps.
fn expectation_maximisation(
    variables: &[Variable],
    dag: &Dag,
    seen: &[Vec<f64>],
    patterns: BTreeMap<Vec<usize>, Rows>,
    smoothing: Smoothing,
    monitor: Monitor<'_>,
) -> Result<Network, FitError> {
    // A zero in the start could never be left, so the start is always smoothed.
    let mut network = estimate(variables, dag, seen.to_vec(), Smoothing::PerTable(1.0))?;
    let state_counts: Vec<_> = variables.iter().map(Variable::state_count).collect();
    let groups = patterns.into_values().map(|rows| Group::new(&network, &state_counts, rows));
    let groups = groups.collect::<Result<Vec<_>, _>>()?;
    let (mut previous, mut moving) = (seen.to_vec(), Vec::new());
    for round in 0..MOST_ROUNDS {
        monitor.report("filling in gaps", round, None)?;
        let mut expected = seen.to_vec();
        for group in &groups {
            group.add_expected_counts(&network, &state_counts, &mut expected);
        }
        network = estimate(variables, dag, expected.clone(), smoothing)?;
        let is_settled = |node: usize| {
            expected[node].iter().zip(&previous[node]).all(|(a, b)| (a - b).abs() < SETTLED)
        };
        moving = (0..variables.len()).filter(|&node| !is_settled(node)).collect();
        if moving.is_empty() {
            return Ok(network);
        }
        previous = expected;
    }
    let names = moving.into_iter().map(|node| variables[node].name().to_owned()).collect();
    network.unconverged.push(Unconverged::ExpectationMaximisation(names));
    Ok(network)
}

/// Fits `dag` to indexed rows by counting alone: each family uses the rows where it is complete.
pub(crate) fn fit_counts(
    variables: &[Variable],
    dag: &Dag,
    index: &Index,
    smoothing: Smoothing,
) -> Result<Network, FitError> {
    estimate(variables, dag, count_families(variables, dag, index)?, smoothing)
}

fn count_families(
    variables: &[Variable],
    dag: &Dag,
    index: &Index,
) -> Result<Vec<Vec<f64>>, ModelError> {
    assert_eq!(dag.node_count(), variables.len(), "the graph is for another table");
    let mut counter = Counter::new(index);
    let count = |(node, variable): (usize, &Variable)| match counter
        .contingency_table(&[dag.parents(node), &[node]].concat())
    {
        Ok(counts) => Ok(counts.into_iter().map(f64::from).collect()),
        Err(cause) => Err(ModelError::Family { variable: variable.name().to_owned(), cause }),
    };
    variables.iter().enumerate().map(count).collect()
}

fn estimate(
    variables: &[Variable],
    dag: &Dag,
    counts: Vec<Vec<f64>>,
    smoothing: Smoothing,
) -> Result<Network, FitError> {
    let rows = match smoothing {
        Smoothing::PerCell(rows) | Smoothing::PerTable(rows) => rows,
        Smoothing::Guided => 1.0,
    };
    if !(0.0..=1e6).contains(&rows) {
        return Err(FitError::Smoothing(rows));
    }
    let tables = counts.into_iter().enumerate().map(|(node, mut cells)| {
        let per_cell = if matches!(smoothing, Smoothing::PerCell(_)) {
            rows
        } else {
            rows / cells.len() as f64
        };
        for row in cells.chunks_exact_mut(variables[node].state_count()) {
            let (states, total) =
                (row.len() as f64, row.iter().map(|count| count + per_cell).sum::<f64>());
            row.iter_mut().for_each(|cell| {
                *cell = if total > 0.0 { (*cell + per_cell) / total } else { 1.0 / states }
            });
        }
        Cpt::new(dag.parents(node).to_vec(), cells)
    });
    Ok(Network::new(variables.to_vec(), tables.collect())?)
}

/// Distinct rows with their numbers of copies. Sorted, so that sums ignore the order of the file.
type Rows = BTreeMap<Vec<Option<u8>>, f64>;

/// The rows with a gap, by the columns in which they have one.
fn incomplete_rows(columns: &[&[u8]], rows: usize) -> BTreeMap<Vec<usize>, Rows> {
    let with_gaps: Vec<_> =
        (0..columns.len()).filter(|&column| columns[column].contains(&GAP)).collect();
    let mut patterns = BTreeMap::<_, Rows>::new();
    for row in 0..rows {
        let gaps: Vec<_> =
            with_gaps.iter().copied().filter(|&column| columns[column][row] == GAP).collect();
        if !gaps.is_empty() {
            let states =
                columns.iter().map(|codes| Some(codes[row]).filter(|&code| code != GAP)).collect();
            *patterns.entry(gaps).or_default().entry(states).or_default() += 1.0;
        }
    }
    patterns
}

/// Rows with gaps in the same columns, which therefore share a junction tree.
struct Group {
    rows: Rows,
    /// For each node, whether its family has a gap; then those families.
    touched: Vec<bool>,
    families: Vec<Vec<usize>>,
    tree: Tree,
}

impl Group {
    fn new(network: &Network, state_counts: &[usize], rows: Rows) -> Result<Self, FitError> {
        let observed = rows.keys().next().expect("a pattern comes from a row");
        let nodes = 0..state_counts.len();
        let touched: Vec<_> = nodes
            .clone()
            .map(|node| network.family(node).any(|member| observed[member].is_none()))
            .collect();
        let families: Vec<_> = nodes
            .filter(|&node| touched[node])
            .map(|node| network.family(node).collect())
            .collect();
        let tree = Tree::new(Situation { network, state_counts, observed }, &families, &[])
            .map_err(FitError::Gaps)?;
        Ok(Self { rows, touched, families, tree })
    }

    fn add_expected_counts(
        &self,
        network: &Network,
        state_counts: &[usize],
        counts: &mut [Vec<f64>],
    ) {
        let mut tables: Vec<_> = counts
            .iter_mut()
            .zip(&self.touched)
            .filter_map(|(table, &touched)| touched.then_some(table))
            .collect();
        for (observed, &copies) in &self.rows {
            if let Some(collected) =
                self.tree.collect(Situation { network, state_counts, observed })
            {
                collected.add_posteriors(&self.families, copies, &mut tables);
            }
        }
    }
}
