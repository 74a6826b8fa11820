//! The columns that the regressions need, with their gaps filled by multiple imputation.

use std::collections::BTreeSet;

use synod_data::{Column, Monitor, Table};
use synod_graph::{Constraints, Dag};
use synod_learn::LearnError;
use synod_mixed::{Design, impute_copies};

use super::basis::Bases;
use super::graphs::Graphs;
use super::question::Question;
use super::selection::{Candidate, select};
use super::{EffectError, EffectNote};

/// There is about one copy for each percent of the rows that has a gap, within these bounds.
const COPIES: std::ops::RangeInclusive<usize> = 5..=20;
/// The hurdle of a column's score statistic on the outcome's gaps: about p < 0.005.
const TELLS_OF_GAPS: f64 = 6.0;

/// The values of each column in the same rows. Only the outcome may have NaN. A column that is not needed is empty.
pub(super) type Columns = Vec<Vec<f64>>;

pub(super) struct Completed {
    /// Just one if there were no gaps.
    pub(super) copies: Vec<Columns>,
}

impl Completed {
    pub(super) fn new(
        table: &Table,
        question: &Question,
        graphs: &Graphs,
        bases: &Bases,
        notes: &mut Vec<EffectNote>,
        monitor: Monitor<'_>,
    ) -> Result<Self, EffectError> {
        let Some(typical) = &graphs.typical else { return Ok(Self { copies: Vec::new() }) };
        let mut needed: BTreeSet<_> = graphs.sets.iter().flatten().copied().collect();
        needed.extend([question.exposure, question.outcome]);
        let columns = table.columns();
        let has_gap = |&row: &usize| needed.iter().any(|&node| columns[node].get(row).is_none());
        let incomplete = (0..table.row_count()).filter(has_gap).count();
        if incomplete == 0 {
            let all_rows = Vec::from_iter(0..table.row_count());
            return Ok(Self { copies: vec![values_in(table, &needed, &all_rows)] });
        }

        let dag = with_analysed_arcs(typical, &graphs.sets[0], question);
        let mut modelled = needed.clone();
        for &node in needed.iter().filter(|&&node| columns[node].gap_count() > 0) {
            modelled.extend(dag.markov_blanket(node));
        }
        let modelled = Vec::from_iter(modelled);
        let count = (100 * incomplete / table.row_count()).clamp(*COPIES.start(), *COPIES.end());

        let part = Table::new(modelled.iter().map(|&node| columns[node].clone()).collect());
        let place_of = |node: usize| modelled.binary_search(&node).ok();
        let arcs = dag.arcs().filter_map(|(from, to)| place_of(from).zip(place_of(to)));
        let dag = Dag::from_arcs(modelled.len(), arcs).expect("a part of a DAG has no cycle");
        let unconstrained = Constraints::none(modelled.len());
        let mut design = Design::new(&dag);
        design.weak_arcs_within = Some(&unconstrained);
        design.seed = question.seed;
        let (fillings, unconverged) =
            impute_copies(&part.map_err(LearnError::from)?, design, count, monitor)
                .map_err(LearnError::from)?;

        let by_column = |rows: Vec<Vec<f64>>| {
            let column = |node: usize| match place_of(node) {
                Some(place) => rows.iter().map(|row| row[place]).collect(),
                None => Vec::new(),
            };
            (0..columns.len()).map(column).collect()
        };
        let mut completed = Self { copies: fillings.into_iter().map(by_column).collect() };

        let outcome = &columns[question.outcome];
        let predictors = [&graphs.sets[0][..], &[question.exposure]].concat();
        if outcome.gap_count() > 0
            && completed.explain_gaps(&predictors, question.outcome, outcome, bases)
        {
            completed.blank_again(question.outcome, outcome);
            notes.push(EffectNote::OutcomePredicted(outcome.gap_count()));
            if needed.iter().all(|&node| node == question.outcome || columns[node].gap_count() == 0)
            {
                completed.copies.truncate(1);
                return Ok(completed);
            }
        }
        notes.push(EffectNote::Imputed { rows: incomplete, copies: count });
        notes.extend(unconverged.into_iter().map(EffectNote::OnImputation));
        Ok(completed)
    }

    /// Whether, given the `predictors`, no other column tells where the outcome is missing. The regression can
    /// then do without imputed outcomes, which would lack its interactions.
    fn explain_gaps(
        &self,
        predictors: &[usize],
        outcome: usize,
        column: &Column,
        bases: &Bases,
    ) -> bool {
        let data = &self.copies[0];
        let is_missing =
            (0..column.row_count()).map(|row| f64::from(column.get(row).is_none())).collect();
        let terms_of = |node: usize| -> Vec<_> {
            let basis = bases.of(node);
            basis.main.iter().map(|shape| basis.column(shape, &data[node])).collect()
        };
        let mut plain = vec![vec![1.0; column.row_count()]];
        plain.extend(predictors.iter().flat_map(|&node| terms_of(node)));
        let is_other = |&node: &usize| {
            node != outcome && !predictors.contains(&node) && !data[node].is_empty()
        };
        let candidate = |node| Candidate { columns: terms_of(node), hurdle: TELLS_OF_GAPS };
        let others = (0..data.len()).filter(is_other).map(candidate).collect();
        select(plain, is_missing, others, false, usize::MAX).is_empty()
    }

    /// Makes `node` NaN again wherever its `column` has a gap.
    fn blank_again(&mut self, node: usize, column: &Column) {
        for copy in &mut self.copies {
            copy[node] =
                (0..column.row_count()).map(|row| column.get(row).unwrap_or(f64::NAN)).collect();
        }
    }
}

/// The `needed` columns in the given `rows`, which must have them.
pub(super) fn values_in(table: &Table, needed: &BTreeSet<usize>, rows: &[usize]) -> Columns {
    let mut values = vec![Vec::new(); table.columns().len()];
    for &node in needed {
        values[node] = rows.iter().filter_map(|&row| table.columns()[node].get(row)).collect();
    }
    values
}

/// Imputed values weaken any relation that their model lacks, so it gets all that the regression looks at.
fn with_analysed_arcs(dag: &Dag, set: &[usize], question: &Question) -> Dag {
    let &Question { exposure, outcome, .. } = question;
    let mut dag = dag.clone();
    let of_set = set.iter().flat_map(|&node| [(node, exposure), (node, outcome)]);
    for (from, to) in [(exposure, outcome)].into_iter().chain(of_set) {
        if !dag.adjacent(from, to) && dag.add_arc(from, to).is_err() {
            dag.add_arc(to, from).expect("a cycle cannot close both ways");
        }
    }
    dag
}
