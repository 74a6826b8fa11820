//! Drawing rows from a model.

use rand::{Rng, RngExt};
use synod_data::{Column, Table};

use crate::Model;

impl Model {
    /// Draws independent rows; a multinet's include its selector.
    pub fn sample(&self, rows: usize, rng: &mut impl Rng) -> Table {
        let mut columns = vec![vec![0; rows]; self.variables().len()];
        let mut rows_of = vec![Vec::new(); self.networks().len()];
        for row in 0..rows {
            let component = self.selector().map_or(0, |selector| {
                columns[selector][row] = draw(self.weights(), rng);
                columns[selector][row]
            });
            rows_of[usize::from(component)].push(row);
        }
        for (network, rows) in self.networks().iter().zip(rows_of) {
            for node in network.dag().topological_order() {
                let (table, states) = (
                    network.tables()[node].probabilities(),
                    network.variables()[node].state_count(),
                );
                for &row in &rows {
                    let start = network.row_start(node, |parent| columns[parent][row]);
                    columns[node][row] = draw(&table[start..][..states], rng);
                }
            }
        }
        let columns = self
            .variables()
            .iter()
            .zip(columns)
            .map(|(variable, codes)| Column::categorical(variable.clone(), codes));
        columns
            .collect::<Result<_, _>>()
            .and_then(Table::new)
            .expect("a model has distinct names and draws only its states")
    }
}

/// Never returns a state of probability zero, even where the row sums to just under 1.
fn draw(probabilities: &[f64], rng: &mut impl Rng) -> u8 {
    let mut rest: f64 = rng.random();
    let mut chosen = 0;
    for (state, &p) in probabilities.iter().enumerate().filter(|&(_, &p)| p > 0.0) {
        chosen = state;
        rest -= p;
        if rest < 0.0 {
            break;
        }
    }
    chosen as u8
}
