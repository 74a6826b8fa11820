//! The columns that the regressions need, with their gaps filled by multiple imputation.

use std::collections::BTreeSet;

use synod_data::{Monitor, Table};
use synod_graph::{Constraints, Dag};
use synod_learn::LearnError;
use synod_mixed::{Design, impute_copies};

use super::graphs::Graphs;
use super::question::Question;
use super::{EffectError, EffectNote};

/// There is about one copy for each percent of the rows that has a gap, within these bounds.
const COPIES: std::ops::RangeInclusive<usize> = 5..=20;

/// The values of each column in the same rows, with none missing. A column that is not needed is empty.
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
        notes.push(EffectNote::Imputed { rows: incomplete, copies: count });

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
        notes.extend(unconverged.into_iter().map(EffectNote::OnImputation));

        let by_column = |rows: Vec<Vec<f64>>| {
            let column = |node: usize| match place_of(node).filter(|_| needed.contains(&node)) {
                Some(place) => rows.iter().map(|row| row[place]).collect(),
                None => Vec::new(),
            };
            (0..columns.len()).map(column).collect()
        };
        Ok(Self { copies: fillings.into_iter().map(by_column).collect() })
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
