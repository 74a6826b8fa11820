//! One network: variables and their conditional probability tables.

use std::collections::BTreeSet;

use synod_data::{DataError, GAP, Variable, table_cells};
use synod_graph::Dag;
use synod_words::name_with_state;

use crate::{ModelError, Unconverged};

/// Files round their probabilities, some to two places, so a row may miss 1 by this much.
const SUM_TOLERANCE: f64 = 0.0101;
/// A row this close to 1 is kept bit for bit, so that saving and loading changes nothing.
const ROUNDING: f64 = 1e-13;

/// The distribution of one variable for each configuration of its parents.
#[derive(Clone, Debug, PartialEq)]
pub struct Cpt {
    parents: Vec<usize>,
    probabilities: Vec<f64>,
}

impl Cpt {
    /// In `probabilities` the first parent varies slowest and the variable's own state fastest.
    pub fn new(parents: Vec<usize>, probabilities: Vec<f64>) -> Self {
        Self { parents, probabilities }
    }

    /// The parents, in the order of the table.
    pub fn parents(&self) -> &[usize] {
        &self.parents
    }

    /// The rows, one after another.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    fn smallest_positive(&self) -> f64 {
        self.probabilities.iter().copied().filter(|&p| p > 0.0).fold(1.0, f64::min)
    }
}

/// A Bayesian network over categorical variables.
#[derive(Clone, Debug)]
pub struct Network {
    variables: Vec<Variable>,
    tables: Vec<Cpt>,
    dag: Dag,
    /// Each table's smallest positive entry, from which inference predicts underflow.
    pub(crate) smallest_positive: Vec<f64>,
    /// Whether each table rules anything out.
    pub(crate) has_zeros: Vec<bool>,
    pub(crate) unconverged: Vec<Unconverged>,
}

/// Ignores how the fit went, so that a network equals its saved copy.
impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        self.variables == other.variables && self.tables == other.tables
    }
}

impl Network {
    /// Checks one table for each variable, and rescales rows that miss 1 through rounding.
    pub fn new(variables: Vec<Variable>, mut tables: Vec<Cpt>) -> Result<Self, ModelError> {
        if variables.len() != tables.len() {
            return Err(ModelError::TableCount {
                variables: variables.len(),
                tables: tables.len(),
            });
        }
        let names: Vec<_> = variables.iter().map(Variable::name).collect();
        let mut seen = BTreeSet::new();
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(DataError::DuplicateName(name.to_string()).into());
        }
        for (node, table) in tables.iter_mut().enumerate() {
            check_table(&variables, node, table)?;
        }
        let arcs = tables
            .iter()
            .enumerate()
            .flat_map(|(node, table)| table.parents.iter().map(move |&parent| (parent, node)));
        let dag = Dag::from_arcs(variables.len(), arcs)
            .map_err(|cycle| ModelError::Cycle(cycle.describe(&names)))?;
        let smallest_positive = tables.iter().map(Cpt::smallest_positive).collect();
        let has_zeros = tables.iter().map(|table| table.probabilities.contains(&0.0)).collect();
        Ok(Self { variables, tables, dag, smallest_positive, has_zeros, unconverged: Vec::new() })
    }

    /// The variables; a node is a position in this list.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The table of each variable.
    pub fn tables(&self) -> &[Cpt] {
        &self.tables
    }

    /// The structure.
    pub fn dag(&self) -> &Dag {
        &self.dag
    }

    /// The iterations that stopped at their limit when [`fit`](crate::fit) made this network.
    /// No file keeps them.
    pub fn unconverged(&self) -> &[Unconverged] {
        &self.unconverged
    }

    /// This network with further iterations to report.
    #[doc(hidden)]
    #[must_use]
    pub fn with_unconverged(mut self, more: impl IntoIterator<Item = Unconverged>) -> Self {
        self.unconverged.extend(more);
        self
    }

    /// The number of free parameters.
    pub fn parameter_count(&self) -> usize {
        let free = |(variable, table): (&Variable, &Cpt)| {
            table.probabilities.len() / variable.state_count() * (variable.state_count() - 1)
        };
        self.variables.iter().zip(&self.tables).map(free).sum()
    }

    /// The log probability of each row, given a column of codes for each variable.
    ///
    /// # Panics
    /// On a missing value, or a code that is no state.
    pub fn ln_probabilities(&self, columns: &[&[u8]]) -> Vec<f64> {
        assert!(columns.iter().all(|codes| !codes.contains(&GAP)), "the rows must be complete");
        let mut sums = vec![0.0; columns.first().map_or(0, |codes| codes.len())];
        for (node, table) in self.tables.iter().enumerate() {
            let logs: Vec<_> = table.probabilities.iter().map(|&p| libm::log(p)).collect();
            for (row, sum) in sums.iter_mut().enumerate() {
                *sum += logs[self.cell(node, |member| columns[member][row])];
            }
        }
        sums
    }

    /// The cell of the table of `node` for these states of its family.
    #[inline]
    pub(crate) fn cell(&self, node: usize, state_of: impl Fn(usize) -> u8 + Copy) -> usize {
        self.row_start(node, state_of) + usize::from(state_of(node))
    }

    /// Where the distribution of `node` starts in its table, for these states of its parents.
    #[inline]
    pub(crate) fn row_start(&self, node: usize, state_of: impl Fn(usize) -> u8) -> usize {
        let step = |row, &parent: &usize| {
            row * self.variables[parent].state_count() + usize::from(state_of(parent))
        };
        self.tables[node].parents.iter().fold(0, step) * self.variables[node].state_count()
    }

    /// The parents and then the node: the axes of its table.
    pub(crate) fn family(&self, node: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.tables[node].parents.iter().copied().chain([node])
    }
}

pub(crate) fn check_table(
    variables: &[Variable],
    node: usize,
    table: &mut Cpt,
) -> Result<(), ModelError> {
    let variable = || variables[node].name().to_owned();
    let mut seen = BTreeSet::new();
    if table.parents.iter().any(|&parent| parent >= variables.len() || !seen.insert(parent)) {
        return Err(ModelError::BadParent(variable()));
    }
    let family = table.parents.iter().copied().chain([node]);
    let expected = family_cells(variables, node, family)?;
    if table.probabilities.len() != expected {
        return Err(ModelError::TableSize {
            variable: variable(),
            found: table.probabilities.len(),
            expected,
        });
    }
    let rows = table.probabilities.chunks_exact_mut(variables[node].state_count());
    for (number, row) in rows.enumerate() {
        if !rescale_if_distribution(row) {
            let condition = describe_row(variables, &table.parents, number);
            return Err(ModelError::NotADistribution {
                variable: variable(),
                condition,
                row: row.to_vec(),
            });
        }
    }
    Ok(())
}

/// The cells of the table of `node` over its `family`, unless they are too many.
pub(crate) fn family_cells(
    variables: &[Variable],
    node: usize,
    family: impl Iterator<Item = usize>,
) -> Result<usize, ModelError> {
    table_cells(family.map(|member| variables[member].state_count()))
        .map_err(|cause| ModelError::Family { variable: variables[node].name().to_owned(), cause })
}

/// Makes `row` sum to 1 if it is a distribution but for rounding, and says whether it is.
pub(crate) fn rescale_if_distribution(row: &mut [f64]) -> bool {
    let sum: f64 = row.iter().sum();
    let valid = (sum - 1.0).abs() <= SUM_TOLERANCE && row.iter().all(|&p| p >= 0.0);
    if valid && (sum - 1.0).abs() > ROUNDING {
        for p in row {
            *p /= sum;
        }
    }
    valid
}

/// The parents' states in one row of a table, as ` given a=x, b=y`.
fn describe_row(variables: &[Variable], parents: &[usize], mut row: usize) -> String {
    let mut parts = Vec::new();
    for parent in parents.iter().rev().map(|&parent| &variables[parent]) {
        let state = &parent.states()[row % parent.state_count()];
        parts.insert(0, name_with_state(parent.name(), "=", state));
        row /= parent.state_count();
    }
    if parts.is_empty() { String::new() } else { format!(" given {}", parts.join(", ")) }
}
