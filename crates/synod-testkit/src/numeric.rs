//! Simulated tables with numbers.

use rand::RngExt;
use synod_data::{Column, Table, Variable, random_stream};
use synod_graph::Dag;

/// Rows of a linear network with nearly Gaussian noise. About `categorical` of the variables are cut at
/// their mean into two states, and act on their children as such.
pub fn linear_table(dag: &Dag, rows: usize, categorical: f64, seed: u64) -> Table {
    let mut rng = random_stream(seed, "test numbers", 0);
    let (mut values, mut columns) = (vec![Vec::new(); dag.node_count()], Vec::new());
    for node in dag.topological_order() {
        let mut own: Vec<f64> =
            (0..rows).map(|_| (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0).collect();
        for &parent in dag.parents(node) {
            let slope = rng.random_range(0.15..0.9) * if rng.random() { 1.0 } else { -1.0 };
            own.iter_mut().zip(&values[parent]).for_each(|(own, parent)| *own += slope * parent);
        }
        let (name, spread) =
            (format!("x{node}"), (synod_data::dot(&own, &own) / rows as f64).sqrt());
        let is_cut = rng.random_bool(categorical);
        values[node] =
            own.iter().map(|value| if is_cut { value.signum() } else { value / spread }).collect();
        columns.push(match is_cut {
            true => Variable::new(name, ["low", "high"]).and_then(|variable| {
                Column::categorical(
                    variable,
                    own.iter().map(|&value| u8::from(value > 0.0)).collect(),
                )
            }),
            false => Column::numeric(name, own),
        });
    }
    columns
        .into_iter()
        .collect::<Result<_, _>>()
        .and_then(Table::new)
        .expect("the values are finite")
}
