//! Tables like a given one, drawn from a known graph.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use synod_data::{Column, GAP, Index, Table, Values};
use synod_graph::Dag;

use crate::fit::fit_counts;
use crate::sample::quantile;
use crate::{FitError, Model, Regressor, Smoothing};

/// Fits `dag` to `table` and draws a table with the same columns, rows and gaps.
///
/// A categorical table is fitted by counting. With numbers, each variable is regressed on its
/// parents, and a number gets a residual of the real rows as its noise.
pub fn simulate_like(table: &Table, dag: &Dag, rng: &mut impl Rng) -> Result<Table, FitError> {
    simulate_like_checked(table, dag, rng).map(|(simulated, _)| simulated)
}

/// As [`simulate_like`], and whether every regression converged.
pub fn simulate_like_checked(
    table: &Table,
    dag: &Dag,
    rng: &mut impl Rng,
) -> Result<(Table, bool), FitError> {
    let (drawn, converged) = match table.variables() {
        Ok(variables) => {
            let network =
                fit_counts(&variables, dag, &Index::new(table), Smoothing::PerTable(1.0))?;
            (Model::from(network).sample(table.row_count(), rng).columns().to_vec(), true)
        }
        Err(_) => by_regression(table, dag, rng),
    };
    let blank =
        |(drawn, real): (&Column, &Column)| like(real, |row| real.get(row).and(drawn.get(row)));
    let columns = drawn.iter().zip(table.columns()).map(blank).collect();
    Ok((Table::new(columns).expect("the shape is unchanged"), converged))
}

fn by_regression(table: &Table, dag: &Dag, rng: &mut impl Rng) -> (Vec<Column>, bool) {
    let (real, rows) = (table.columns(), Vec::from_iter(0..table.row_count()));
    let (mut drawn, mut converged) = (real.to_vec(), true);
    for node in dag.topological_order() {
        let [real_parents, drawn_parents] = [real, &drawn].map(|columns| {
            dag.parents(node).iter().map(|&parent| &columns[parent]).collect::<Vec<_>>()
        });
        let regressor = Regressor::fit(&real[node], &real_parents, &rows);
        converged &= regressor.converged();
        drawn[node] = if let Values::Numeric(_) = real[node].values() {
            let residual = |&row: &usize| {
                Some(real[node].get(row)? - regressor.predict(&real_parents, row)[0])
            };
            let residuals: Vec<_> = rows.iter().filter_map(residual).collect();
            like(&real[node], |row| {
                Some(regressor.predict(&drawn_parents, row)[0] + residuals.choose(rng)?)
            })
        } else {
            like(&real[node], |row| {
                Some(quantile(&regressor.predict(&drawn_parents, row), rng.random()).into())
            })
        };
    }
    (drawn, converged)
}

/// A column of the same kind as `model`, with each row's number or code.
fn like(model: &Column, value: impl FnMut(usize) -> Option<f64>) -> Column {
    let values = (0..model.row_count()).map(value);
    match model.values() {
        Values::Numeric(_) => Column::numeric(
            model.name(),
            values
                .map(|value| value.filter(|value| value.is_finite()).unwrap_or(f64::NAN))
                .collect(),
        ),
        Values::Categorical(variable, _) => {
            let codes = values.map(|code| code.map_or(GAP, |code| code as u8)).collect();
            if model.is_ordinal() {
                Column::ordinal(variable.clone(), codes)
            } else {
                Column::categorical(variable.clone(), codes)
            }
        }
    }
    .expect("the values are the column's")
}
