//! Simulated tables with numbers.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use synod_data::{Column, Table, random_stream};
use synod_graph::Dag;

use crate::mixed::{categorical_column, random_sign};

/// Rows of a linear network with nearly Gaussian noise. About `categorical` of the variables are
/// cut at their mean into two states, and act on their children as such.
pub fn linear_table(dag: &Dag, rows: usize, categorical: f64, seed: u64) -> Table {
    let mut rng = random_stream(seed, "test numbers", 0);
    // Each node's values as its children see them.
    let mut signals = vec![Vec::new(); dag.node_count()];
    let mut columns = Vec::new();
    for node in dag.topological_order() {
        let mut values: Vec<f64> = (0..rows).map(|_| nearly_normal(&mut rng)).collect();
        for &parent in dag.parents(node) {
            let slope = rng.random_range(0.15..0.9) * random_sign(&mut rng);
            for (value, signal) in values.iter_mut().zip(&signals[parent]) {
                *value += slope * signal;
            }
        }
        let name = format!("x{node}");
        if rng.random_bool(categorical) {
            signals[node] = values.iter().map(|value| value.signum()).collect();
            let codes = values.iter().map(|&value| u8::from(value > 0.0)).collect();
            columns.push(categorical_column(name, &["low", "high"], codes));
        } else {
            let spread = (synod_data::dot(&values, &values) / rows as f64).sqrt();
            signals[node] = values.iter().map(|value| value / spread).collect();
            columns.push(Column::numeric(name, values).expect("the values are finite"));
        }
    }
    Table::new(columns).expect("the names differ")
}

/// The centred sum of twelve uniform numbers, which has variance 1.
fn nearly_normal(rng: &mut ChaCha8Rng) -> f64 {
    (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0
}
