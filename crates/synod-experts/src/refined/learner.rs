//! Networks that have the skip logic of their form built in.

use synod_data::{Column, Counter, GAP, Index, Monitor, Table, Variable};
use synod_graph::{Constraints, Dag};
use synod_infer::{Cpt, Network};
use synod_score::{Score, Scorer};
use synod_search::Search;

use crate::{PanelError, SkipLogic};

const SCORE: Score = Score::Bdeu { ess: 4.0 };
/// Without a limit from the user, this keeps a wide form within reach of exact inference.
const USUAL_PARENTS: usize = 4;

/// Learns and fits networks on subsets of the rows of one table.
pub(super) struct Form<'a> {
    table: &'a Table,
    skip_logic: &'a SkipLogic,
    constraints: Constraints,
    /// For each variable with a rule, the table in which it has only its answers as states.
    answers: Vec<(usize, Table)>,
    /// For each variable, how often the whole panel gives each answer.
    usual: Vec<Vec<f64>>,
}

impl<'a> Form<'a> {
    pub(super) fn new(
        table: &'a Table,
        skip_logic: &'a SkipLogic,
        constraints: &Constraints,
    ) -> Result<Self, PanelError> {
        let (mut gates, mut answers, mut usual) = (Vec::new(), Vec::new(), Vec::new());
        for (node, column) in table.columns().iter().enumerate() {
            let (variable, codes) = column.categories()?;
            let is_answer = |state: usize| skip_logic.is_answer(node, state as u8);
            let mut counts: Vec<_> = (0..variable.state_count())
                .map(|state| 0.5 * f64::from(is_answer(state)))
                .collect();
            codes
                .iter()
                .map(|&code| usize::from(code))
                .filter(|&code| is_answer(code))
                .for_each(|code| counts[code] += 1.0);
            usual.push(smoothed(&counts, &vec![0.0; counts.len()]));
            let Some(rule) = skip_logic.rule(node) else { continue };
            gates.extend(rule.gates.iter().map(|&(gate, _)| (gate, node)));
            let states: Vec<_> = (0..variable.state_count())
                .filter(|&state| is_answer(state))
                .map(|state| &variable.states()[state])
                .collect();
            if !states.is_empty() {
                let recoded = codes.iter().map(|&code| {
                    if is_answer(code.into()) {
                        code - u8::from(code > rule.not_applicable)
                    } else {
                        GAP
                    }
                });
                let mut columns = table.columns().to_vec();
                columns[node] = Column::categorical(
                    Variable::new(variable.name(), states)?,
                    recoded.collect(),
                )?;
                answers.push((node, Table::new(columns)?));
            }
        }
        Ok(Self {
            table,
            skip_logic,
            constraints: constraints.with_uncounted(&table.names(), &gates, USUAL_PARENTS)?,
            answers,
            usual,
        })
    }

    pub(super) fn learn(&self, rows: &[usize], search: Search) -> Result<Network, PanelError> {
        let index = Index::of_rows(self.table, rows);
        let own: Vec<_> =
            self.answers.iter().map(|(node, table)| (*node, Index::of_rows(table, rows))).collect();
        let scorer = Scorer::new(&index, SCORE).expect("BDeu suits any categorical table");
        let mut scorer =
            own.iter().fold(scorer, |scorer, (node, index)| scorer.with_own_rows(*node, index));
        self.fit(&index, &search.run(&mut scorer, &self.constraints, Monitor::default())?.dag)
    }

    /// Each row of a table gets one imaginary rating, spread as these ratings answer that question overall.
    fn fit(&self, index: &Index, dag: &Dag) -> Result<Network, PanelError> {
        let (variables, mut counter, mut tables) =
            (self.skip_logic.variables(), Counter::new(index), Vec::new());
        for (node, variable) in variables.iter().enumerate() {
            let parents = dag.parents(node);
            let answers = |counts: &[u32]| {
                (0..=u8::MAX)
                    .zip(counts)
                    .map(|(state, &count)| {
                        f64::from(count) * f64::from(self.skip_logic.is_answer(node, state))
                    })
                    .collect::<Vec<_>>()
            };
            let overall =
                smoothed(&answers(&counter.contingency_table(&[node])?), &self.usual[node]);
            let mut probabilities = Vec::new();
            for (number, counts) in counter
                .contingency_table(&[parents, &[node]].concat())?
                .chunks_exact(variable.state_count())
                .enumerate()
            {
                let state_of = |gate: usize| {
                    let later: usize = parents
                        .iter()
                        .filter(|&&parent| parent > gate)
                        .map(|&parent| variables[parent].state_count())
                        .product();
                    (number / later % variables[gate].state_count()) as u8
                };
                match self
                    .skip_logic
                    .rule(node)
                    .filter(|rule| counts.len() == 1 || rule.applies(state_of) == Some(false))
                {
                    Some(rule) => probabilities.extend(
                        (0..counts.len())
                            .map(|state| f64::from(state == usize::from(rule.not_applicable))),
                    ),
                    None => probabilities.extend(smoothed(&answers(counts), &overall)),
                }
            }
            tables.push(Cpt::new(parents.to_vec(), probabilities));
        }
        Ok(Network::new(variables.to_vec(), tables)?)
    }
}

fn smoothed(counts: &[f64], imaginary: &[f64]) -> Vec<f64> {
    let total = counts.iter().chain(imaginary).sum::<f64>().max(f64::MIN_POSITIVE);
    counts.iter().zip(imaginary).map(|(count, imaginary)| (count + imaginary) / total).collect()
}
