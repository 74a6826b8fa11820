//! Drawing rows from a model.

use rand::{Rng, RngExt};
use synod_data::{Column, Table};

use crate::{Model, Network};

impl Model {
    /// Draws independent rows by forward sampling; a multinet's include its selector.
    pub fn sample(&self, rows: usize, rng: &mut impl Rng) -> Table {
        let mut columns = vec![vec![0; rows]; self.variables().len()];
        let mut rows_by_network = vec![Vec::new(); self.networks().len()];
        match self.selector() {
            Some(selector) => {
                for (row, component) in columns[selector].iter_mut().enumerate() {
                    *component = quantile(self.weights(), rng.random());
                    rows_by_network[usize::from(*component)].push(row);
                }
            }
            None => rows_by_network[0].extend(0..rows),
        }
        for (network, rows) in self.networks().iter().zip(rows_by_network) {
            for node in network.dag().topological_order() {
                for &row in &rows {
                    columns[node][row] =
                        network.quantile(node, |parent| columns[parent][row], rng.random());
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

impl Network {
    /// The state of `node`, given its parents' states, at which the running sum of its
    /// probabilities passes `chance`. A uniform `chance` in [0, 1) makes this a draw.
    pub fn quantile(&self, node: usize, state_of: impl Fn(usize) -> u8, chance: f64) -> u8 {
        let row = &self.tables()[node].probabilities()[self.row_start(node, state_of)..];
        quantile(&row[..self.variables()[node].state_count()], chance)
    }
}

/// The state at which the running sum of the `probabilities` passes `chance`. It is never a state
/// of probability zero, even where they sum to just under 1.
pub(crate) fn quantile(probabilities: &[f64], chance: f64) -> u8 {
    let mut rest = chance;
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
