//! Filling the gaps of a table: with the best guess, or with draws for multiple imputation.

use std::fmt;

use rand::RngExt;
use rayon::prelude::*;
use synod_data::{Cancelled, Monitor, Table, random_stream};
use synod_infer::{FitError, MixedNetwork, RowChain, Unconverged, most_probable_state};

use crate::Design;
use crate::augment::Augmented;
use crate::fit::Fitter;

/// A row's chain settles for so many sweeps, and its best guess is the mean of so many more.
const BURN_IN: usize = 20;
const SWEEPS: usize = 200;

/// For each row, a value for each variable: a number in the user's units, or the code of a state.
pub type Filling = Vec<Vec<f64>>;

/// Why gaps could not be filled from a given network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImputeError {
    /// Nothing was found that the network allows beside the values of this row.
    ImpossibleRow(usize),
    /// The monitor stopped the work.
    Cancelled,
}

impl fmt::Display for ImputeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ImpossibleRow(row) => write!(f, "row {} is impossible in the model", row + 1),
            Self::Cancelled => Cancelled.fmt(f),
        }
    }
}

impl std::error::Error for ImputeError {}

/// The `rows`, with each NaN replaced by its number's posterior mean or its category's most probable state.
pub fn impute(
    network: &MixedNetwork,
    rows: &Filling,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Filling, ImputeError> {
    for_each_row(rows, monitor, |_, row| {
        // Every row gets the same random numbers, so that its place in the table does not matter.
        let mut rng = random_stream(seed, "best guesses", 0);
        let mut chain = RowChain::new(network, &as_scores(network, row), None, &mut rng)?;
        let (burn_in, sweeps) = if chain.is_single_category() { (0, 1) } else { (BURN_IN, SWEEPS) };
        for _ in 0..burn_in {
            chain.sweep(&mut rng, |_, _| ());
        }
        let gaps: Vec<_> = (0..row.len()).filter(|&node| row[node].is_nan()).collect();
        let mut means = vec![0.0; row.len()];
        let mut probabilities = vec![Vec::new(); row.len()];
        for _ in 0..sweeps {
            chain.sweep(&mut rng, |node, shares| {
                probabilities[node].resize(shares.len(), 0.0);
                for (sum, share) in probabilities[node].iter_mut().zip(shares) {
                    *sum += share;
                }
            });
            for &node in &gaps {
                if let Some(scale) = network.scale(node) {
                    means[node] += scale.number(chain.values()[node]) / sweeps as f64;
                }
            }
        }
        let mut filled = row.to_vec();
        for node in gaps {
            filled[node] = match network.scale(node) {
                Some(_) => means[node],
                None => most_probable_state(&probabilities[node]) as f64,
            };
        }
        Some(filled)
    })
}

/// So many copies of the `rows`, with each NaN drawn from `network`. They leave out the doubt about the network.
pub fn impute_copies_from(
    network: &MixedNetwork,
    rows: &Filling,
    copies: usize,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Vec<Filling>, ImputeError> {
    // Equal rows must get different draws, so a row's random numbers follow its rank among all.
    let mut order = Vec::from_iter(0..rows.len());
    let bits = |row: usize| {
        rows[row].iter().map(|value| if value.is_nan() { 0 } else { !value.to_bits() })
    };
    order.sort_by(|&a, &b| bits(a).cmp(bits(b)));
    let mut ranks = vec![0; rows.len()];
    for (rank, row) in order.into_iter().enumerate() {
        ranks[row] = rank;
    }
    let copy = |copy: usize| {
        for_each_row(rows, monitor, |index, row| {
            let mut rng = random_stream(seed, "copies", copy * rows.len() + ranks[index]);
            let mut chain = RowChain::new(network, &as_scores(network, row), None, &mut rng)?;
            for _ in 0..BURN_IN {
                chain.sweep(&mut rng, |_, _| ());
            }
            Some(with_draws(network, row, chain.values()))
        })
    };
    (0..copies).map(copy).collect()
}

/// So many copies of the rows of `table`, with each missing value drawn from a network that is fitted to it.
///
/// Each copy fits the network anew to a Bayesian bootstrap of the rows. The copies thus also differ by the doubt
/// about its parameters, as Rubin's rules require.
pub fn impute_copies(
    table: &Table,
    design: Design<'_>,
    copies: usize,
    monitor: Monitor<'_>,
) -> Result<(Vec<Filling>, Vec<Unconverged>), FitError> {
    let order = table.sorted_rows();
    let mut fitter = Fitter::new(table, design)?;
    let observed = fitter.rows_of(&table.select(&order));
    let mut augmented = Augmented::new(&observed, design.seed);
    let network = fitter.fit(&mut augmented, monitor)?;

    let tick = monitor.ticker("imputing", copies);
    let draw_copy = |copy: usize| {
        let mut fitter = fitter.clone();
        let mut rows = augmented.branch(copy);
        let mut rng = random_stream(design.seed, "Bayesian bootstrap", copy);
        for weight in &mut rows.completed.weights {
            *weight = -libm::log(1.0 - rng.random::<f64>());
        }
        if !rows.is_complete() {
            for _ in 0..fitter.rounds() + 1 {
                let refitted = fitter.estimate(&rows.completed)?;
                rows.redraw(&refitted);
            }
        }
        let mut filling = vec![Vec::new(); order.len()];
        for (place, &row) in order.iter().enumerate() {
            let given: Vec<_> =
                table.columns().iter().map(|column| column.get(row).unwrap_or(f64::NAN)).collect();
            filling[row] = with_draws(&network, &given, &rows.completed.row(place));
        }
        tick()?;
        Ok(filling)
    };
    let fillings = (0..copies).into_par_iter().map(draw_copy).collect::<Result<_, FitError>>()?;
    Ok((fillings, fitter.unconverged(&network, &observed)))
}

/// Applies `fill` to the index and the values of each row that has a gap, in parallel.
fn for_each_row(
    rows: &Filling,
    monitor: Monitor<'_>,
    fill: impl Fn(usize, &[f64]) -> Option<Vec<f64>> + Sync,
) -> Result<Filling, ImputeError> {
    let tick = monitor.ticker("imputing", rows.len());
    let filled = rows.par_iter().enumerate().map(|(index, row)| {
        tick().map_err(|_| ImputeError::Cancelled)?;
        if row.iter().any(|value| value.is_nan()) {
            fill(index, row).ok_or(ImputeError::ImpossibleRow(index))
        } else {
            Ok(row.clone())
        }
    });
    // All are collected first, so that the failure is the first row's and not the first thread's.
    filled.collect::<Vec<_>>().into_iter().collect()
}

fn as_scores(network: &MixedNetwork, row: &[f64]) -> Vec<f64> {
    let score = |(node, &value): (usize, &f64)| match network.scale(node) {
        Some(scale) if !value.is_nan() => scale.score(value),
        _ => value,
    };
    row.iter().enumerate().map(score).collect()
}

/// `row`, with each NaN replaced by its value among the `drawn` scores and codes.
fn with_draws(network: &MixedNetwork, row: &[f64], drawn: &[f64]) -> Vec<f64> {
    let value = |(node, &given): (usize, &f64)| match network.scale(node) {
        _ if !given.is_nan() => given,
        Some(scale) => scale.number(drawn[node]),
        None => drawn[node],
    };
    row.iter().enumerate().map(value).collect()
}
