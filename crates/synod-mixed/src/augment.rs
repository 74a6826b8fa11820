//! Data augmentation: standing in for missing values by draws from a network, round after round.

use rand::RngExt;
use rayon::prelude::*;
use synod_data::random_stream;
use synod_infer::{MixedNetwork, RowChain};

use crate::rows::Rows;

/// Between two fits, each row's missing values are drawn so often. One sweep would leave them near the last.
const SWEEPS: usize = 3;

/// Rows with missing values, and the draws that stand in for them at present.
#[derive(Clone)]
pub(crate) struct Augmented<'r> {
    observed: &'r Rows,
    pub(crate) completed: Rows,
    incomplete: Vec<usize>,
    seed: u64,
    /// How many times the draws were renewed.
    round: usize,
}

impl<'r> Augmented<'r> {
    /// Starts with a random observed value of its own column in each gap.
    pub(crate) fn new(observed: &'r Rows, seed: u64) -> Self {
        let mut completed = observed.clone();
        for (node, column) in completed.columns.iter_mut().enumerate() {
            let known: Vec<_> = column.iter().copied().filter(|value| !value.is_nan()).collect();
            let mut rng = random_stream(seed, "first guesses", node);
            for gap in column.iter_mut().filter(|value| value.is_nan()) {
                *gap = known[rng.random_range(0..known.len())];
            }
        }
        Self { observed, completed, incomplete: observed.incomplete(), seed, round: 0 }
    }

    /// One in `stride` of the completed rows in which `child` was observed, with only its column and those of
    /// its `parents`.
    pub(crate) fn where_observed(&self, child: usize, parents: &[usize], stride: usize) -> Rows {
        let is_observed = |&row: &usize| !self.observed.columns[child][row].is_nan();
        let kept: Vec<_> = (0..self.observed.count()).filter(is_observed).step_by(stride).collect();
        let mut columns = vec![Vec::new(); self.completed.columns.len()];
        for &node in parents.iter().chain([&child]) {
            columns[node] = kept.iter().map(|&row| self.completed.columns[node][row]).collect();
        }
        Rows { columns, weights: vec![1.0; kept.len()] }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.incomplete.is_empty()
    }

    /// The same rows, with random numbers of their own from here on.
    pub(crate) fn branch(&self, number: usize) -> Self {
        Self { seed: random_stream(self.seed, "branches", number).random(), ..self.clone() }
    }

    /// Draws each missing value anew, given the rest of its row.
    pub(crate) fn redraw(&mut self, network: &MixedNetwork) {
        self.redraw_some(network, 1);
    }

    /// The same in one row of each `stride`.
    pub(crate) fn redraw_some(&mut self, network: &MixedNetwork, stride: usize) {
        let chosen: Vec<_> =
            self.incomplete.iter().copied().filter(|row| row % stride == 0).collect();
        let first_stream = self.round * self.observed.count();
        let redrawn = |&row: &usize| {
            let mut rng = random_stream(self.seed, "missing values", first_stream + row);
            let present = self.completed.row(row);
            let chain = RowChain::new(network, &self.observed.row(row), Some(&present), &mut rng);
            let mut chain = chain.expect("it has a start");
            chain.advance(SWEEPS, &mut rng);
            chain.values().to_vec()
        };
        let rows: Vec<_> = chosen.par_iter().map(redrawn).collect();
        for (&row, values) in chosen.iter().zip(rows) {
            self.completed.set_row(row, &values);
        }
        self.round += 1;
    }

    /// The rows with so many `copies` of each incomplete one, each drawn anew and sharing its weight. A fit to
    /// these has less of the noise of any one draw.
    pub(crate) fn stacked(&mut self, network: &MixedNetwork, copies: usize) -> Rows {
        self.redraw(network);
        let mut stacked = self.completed.clone();
        for &row in &self.incomplete {
            stacked.weights[row] /= copies as f64;
        }
        for _ in 1..copies {
            self.redraw(network);
            for &row in &self.incomplete {
                stacked.push(&self.completed.row(row), stacked.weights[row]);
            }
        }
        stacked
    }
}
