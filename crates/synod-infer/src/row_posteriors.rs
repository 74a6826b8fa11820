//! The posterior of one variable in every row of a table.

use std::collections::BTreeMap;

use rayon::prelude::*;
use synod_data::{Cancelled, Monitor, Table};

use crate::rows::evidence_in;
use crate::{Model, QueryError};

/// For each row of a categorical `table`, the distribution of `target` given the states in that row, or why
/// it has none. `nodes` has the model's node for each column.
///
/// Rows with the same evidence share one query, and the queries run in parallel.
pub fn posteriors_by_row(
    model: &Model,
    target: usize,
    table: &Table,
    nodes: &[usize],
    monitor: Monitor<'_>,
) -> Result<Vec<Result<Vec<f64>, QueryError>>, Cancelled> {
    let mut rows_by_evidence = BTreeMap::<_, Vec<usize>>::new();
    for row in 0..table.row_count() {
        rows_by_evidence.entry(evidence_in(table, nodes, row)).or_default().push(row);
    }

    let tick = monitor.ticker("predicting", rows_by_evidence.len());
    let answers = rows_by_evidence.par_iter().map(|(evidence, rows)| {
        tick()?;
        let posterior = model.joint(&[target], evidence).map(|answer| answer.value);
        Ok((rows, posterior))
    });
    let answers = answers.collect::<Result<Vec<_>, Cancelled>>()?;

    let mut posteriors = vec![Ok(Vec::new()); table.row_count()];
    for (rows, posterior) in answers {
        for &row in rows {
            posteriors[row] = posterior.clone();
        }
    }
    Ok(posteriors)
}
