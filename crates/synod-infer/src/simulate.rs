//! Tables like a given one, drawn from a known graph.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use synod_data::{Column, GAP, Index, Table, Values};
use synod_graph::Dag;

use crate::estimate::{count_families, estimate};
use crate::sample::quantile;
use crate::{FitError, Model, Regressor, Smoothing};

/// Fits `dag` to `table` and draws a table with the same columns, rows and missing values.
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
            let counts = count_families(&variables, dag, &Index::new(table))?;
            let network = estimate(&variables, dag, counts, Smoothing::PerTable(1.0))?;
            (Model::from(network).sample(table.row_count(), rng).columns().to_vec(), true)
        }
        Err(_) => draw_by_regression(table, dag, rng),
    };
    let with_missing_values = |(drawn, real): (&Column, &Column)| {
        column_like(real, |row| real.get(row).and(drawn.get(row)))
    };
    let columns = drawn.iter().zip(table.columns()).map(with_missing_values).collect();
    Ok((Table::new(columns).expect("the shape is unchanged"), converged))
}

/// The drawn columns, and whether every regression converged.
fn draw_by_regression(table: &Table, dag: &Dag, rng: &mut impl Rng) -> (Vec<Column>, bool) {
    let real = table.columns();
    let rows = Vec::from_iter(0..table.row_count());
    // Each column is replaced after its parents are.
    let mut drawn = real.to_vec();
    let mut converged = true;
    for node in dag.topological_order() {
        let real_parents: Vec<_> = dag.parents(node).iter().map(|&parent| &real[parent]).collect();
        let drawn_parents: Vec<_> =
            dag.parents(node).iter().map(|&parent| &drawn[parent]).collect();
        let regressor = Regressor::fit(&real[node], &real_parents, &rows);
        converged &= regressor.converged();
        drawn[node] = if let Values::Numeric(_) = real[node].values() {
            let residual = |&row: &usize| {
                Some(real[node].get(row)? - regressor.predict(&real_parents, row)[0])
            };
            let residuals: Vec<_> = rows.iter().filter_map(residual).collect();
            column_like(&real[node], |row| {
                let mean = regressor.predict(&drawn_parents, row)[0];
                Some(mean + residuals.choose(rng)?)
            })
        } else {
            column_like(&real[node], |row| {
                let probabilities = regressor.predict(&drawn_parents, row);
                Some(quantile(&probabilities, rng.random()).into())
            })
        };
    }
    (drawn, converged)
}

/// A column of the same name and kind as `template`. `value_in` gives each row's number or code.
fn column_like(template: &Column, value_in: impl FnMut(usize) -> Option<f64>) -> Column {
    let values = (0..template.row_count()).map(value_in);
    let column = match template.values() {
        Values::Numeric(_) => {
            let numbers =
                values.map(|value| value.filter(|value| value.is_finite()).unwrap_or(f64::NAN));
            Column::numeric(template.name(), numbers.collect())
        }
        Values::Categorical(variable, _) => {
            let codes = values.map(|code| code.map_or(GAP, |code| code as u8)).collect();
            if template.is_ordinal() {
                Column::ordinal(variable.clone(), codes)
            } else {
                Column::categorical(variable.clone(), codes)
            }
        }
    };
    column.expect("the values are the column's")
}
