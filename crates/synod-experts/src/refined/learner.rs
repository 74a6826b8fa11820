//! Learning networks that have the skip logic of their form built in.

use synod_data::{Column, Counter, GAP, Index, Monitor, Table, Variable};
use synod_graph::{Constraints, Dag};
use synod_infer::{Cpt, Network};
use synod_score::{Score, Scorer};
use synod_search::Search;

use crate::gap_patterns::without_biased_arcs;
use crate::{PanelError, SkipLogic};

const SCORE: Score = Score::Bdeu { ess: 4.0 };
/// Without a limit from the user, this keeps a wide form within reach of exact inference.
const DEFAULT_MAX_PARENTS: usize = 4;

/// Learns and fits networks on subsets of the rows of one table.
pub(super) struct NetworkLearner<'a> {
    table: &'a Table,
    skip_logic: &'a SkipLogic,
    /// The user's constraints, with each gate required as a parent of what it opens.
    constraints: Constraints,
    /// Each variable that has a rule, with the table on which its families are scored. There its
    /// "not applicable" is a missing value.
    scoring_tables: Vec<(usize, Table)>,
    /// For each variable, the distribution of the whole panel's answers.
    panel_marginals: Vec<Vec<f64>>,
}

impl<'a> NetworkLearner<'a> {
    pub(super) fn new(
        table: &'a Table,
        skip_logic: &'a SkipLogic,
        constraints: &Constraints,
    ) -> Result<Self, PanelError> {
        let mut scoring_tables = Vec::new();
        let mut panel_marginals = Vec::new();
        for node in 0..table.columns().len() {
            panel_marginals.push(panel_marginal(table, skip_logic, node)?);
            if let Some(scoring_table) = scoring_table(table, skip_logic, node)? {
                scoring_tables.push((node, scoring_table));
            }
        }
        let constraints = without_biased_arcs(constraints, table, skip_logic)?.with_uncounted(
            &table.names(),
            &skip_logic.gate_arcs(),
            DEFAULT_MAX_PARENTS,
        )?;
        Ok(Self { table, skip_logic, constraints, scoring_tables, panel_marginals })
    }

    pub(super) fn learn(&self, rows: &[usize], search: Search) -> Result<Network, PanelError> {
        let index = Index::of_rows(self.table, rows);
        let scoring_indexes: Vec<_> = self
            .scoring_tables
            .iter()
            .map(|(node, table)| (*node, Index::of_rows(table, rows)))
            .collect();
        let mut scorer = Scorer::new(&index, SCORE).expect("BDeu suits any categorical table");
        for (node, scoring_index) in &scoring_indexes {
            scorer = scorer.with_own_rows(*node, scoring_index);
        }
        let found = search.run(&mut scorer, &self.constraints, Monitor::default())?;
        self.fit(&index, &found.dag)
    }

    fn fit(&self, index: &Index, dag: &Dag) -> Result<Network, PanelError> {
        let variables = self.skip_logic.variables();
        let mut counter = Counter::new(index);
        let mut tables = Vec::new();
        for node in 0..variables.len() {
            tables.push(self.fit_table(&mut counter, node, dag.parents(node))?);
        }
        Ok(Network::new(variables.to_vec(), tables)?)
    }

    /// Where a gate is closed, "not applicable" is certain. Elsewhere a row gets pseudocounts that
    /// sum to 1 and follow the marginal of these ratings, itself smoothed towards the panel's.
    fn fit_table(
        &self,
        counter: &mut Counter<'_>,
        node: usize,
        parents: &[usize],
    ) -> Result<Cpt, PanelError> {
        let variables = self.skip_logic.variables();
        let states = variables[node].state_count();
        let marginal_counts = self.answer_counts(node, &counter.contingency_table(&[node])?);
        let marginal = posterior_mean(&marginal_counts, &self.panel_marginals[node]);
        let family_counts = counter.contingency_table(&[parents, &[node]].concat())?;
        let mut probabilities = Vec::new();
        for (configuration, counts) in family_counts.chunks_exact(states).enumerate() {
            let state_of = |gate| parent_state(variables, parents, configuration, gate);
            match self.skip_logic.rule(node) {
                Some(rule) if states == 1 || rule.applies(state_of) == Some(false) => {
                    let certain = usize::from(rule.not_applicable);
                    probabilities.extend((0..states).map(|state| f64::from(state == certain)));
                }
                _ => {
                    let counts = self.answer_counts(node, counts);
                    probabilities.extend(posterior_mean(&counts, &marginal));
                }
            }
        }
        Ok(Cpt::new(parents.to_vec(), probabilities))
    }

    /// The counts of the states of `node`, with 0 for "not applicable".
    fn answer_counts(&self, node: usize, counts: &[u32]) -> Vec<f64> {
        let if_answer = |(state, &count): (u8, &u32)| {
            if self.skip_logic.is_answer(node, state) { f64::from(count) } else { 0.0 }
        };
        (0..=u8::MAX).zip(counts).map(if_answer).collect()
    }
}

/// The distribution of the answers to `node` in all rows, with a pseudocount of ½ for each answer.
fn panel_marginal(
    table: &Table,
    skip_logic: &SkipLogic,
    node: usize,
) -> Result<Vec<f64>, PanelError> {
    let (variable, codes) = table.columns()[node].categories()?;
    let mut counts = vec![0.0; variable.state_count()];
    for state in skip_logic.answers(node) {
        counts[usize::from(state)] = 0.5;
    }
    for &code in codes {
        if skip_logic.is_answer(node, code) {
            counts[usize::from(code)] += 1.0;
        }
    }
    Ok(posterior_mean(&counts, &vec![0.0; counts.len()]))
}

/// A copy of `table` in which `node` has only its answers as states, and is missing where it does
/// not apply. `None` if it has no rule, or no answers.
fn scoring_table(
    table: &Table,
    skip_logic: &SkipLogic,
    node: usize,
) -> Result<Option<Table>, PanelError> {
    let Some(rule) = skip_logic.rule(node) else { return Ok(None) };
    let (variable, codes) = table.columns()[node].categories()?;
    let answers: Vec<_> =
        skip_logic.answers(node).map(|state| &variable.states()[usize::from(state)]).collect();
    if answers.is_empty() {
        return Ok(None);
    }
    // The states after "not applicable" move down by one.
    let recode = |&code: &u8| {
        if skip_logic.is_answer(node, code) {
            code - u8::from(code > rule.not_applicable)
        } else {
            GAP
        }
    };
    let variable = Variable::new(variable.name(), answers)?;
    let mut columns = table.columns().to_vec();
    columns[node] = Column::categorical(variable, codes.iter().map(recode).collect())?;
    Ok(Some(Table::new(columns)?))
}

/// The state of `parent` in one `configuration` of the ascending `parents`, the last varying
/// fastest.
fn parent_state(
    variables: &[Variable],
    parents: &[usize],
    configuration: usize,
    parent: usize,
) -> u8 {
    let later_parents = parents.iter().filter(|&&other| other > parent);
    let stride: usize = later_parents.map(|&other| variables[other].state_count()).product();
    (configuration / stride % variables[parent].state_count()) as u8
}

/// The mean of the Dirichlet posterior; all zeros if there are neither counts nor pseudocounts.
fn posterior_mean(counts: &[f64], pseudocounts: &[f64]) -> Vec<f64> {
    let total = counts.iter().chain(pseudocounts).sum::<f64>().max(f64::MIN_POSITIVE);
    counts
        .iter()
        .zip(pseudocounts)
        .map(|(count, pseudocount)| (count + pseudocount) / total)
        .collect()
}
