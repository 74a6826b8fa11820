//! Filling the gaps of a table: with the best guess, or with draws for multiple imputation.

use std::fmt;

use rand::RngExt;
use rayon::prelude::*;
use synod_data::{Cancelled, Monitor, Table, random_stream};
use synod_infer::{
    Effort, Finding, FitError, MixedNetwork, RowChain, Unconverged, most_probable_state,
};

use crate::Design;
use crate::augment::Augmented;
use crate::fit::Fitter;
use crate::glm::Accuracy;

/// A row's chain settles for so many sweeps, and its best guess is the mean of so many more.
const BURN_IN: usize = 20;
const SWEEPS: usize = 300;
/// An exact guess may take about the work of so many draws.
const EXACT_EFFORT: usize = 500;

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
        exact_guesses(network, row).or_else(|| sampled_guesses(network, row, seed))
    })
}

/// `None` unless a sum or one integral gives each gap of `row` cheaply.
fn exact_guesses(network: &MixedNetwork, row: &[f64]) -> Option<Vec<f64>> {
    let finding = |node: usize| match network.scale(node) {
        Some(_) => (node, Finding::Number(row[node])),
        None => (node, Finding::State(row[node] as u8)),
    };
    let (gaps, known): (Vec<_>, Vec<_>) = (0..row.len()).partition(|&node| row[node].is_nan());
    let evidence: Vec<_> = known.into_iter().map(finding).collect();
    let mut filled = row.to_vec();
    for node in gaps {
        let posterior =
            network.exact_posterior(&[node], &evidence, Effort::new(EXACT_EFFORT, 0)).ok()??;
        filled[node] = match posterior.number(node) {
            Some(number) => number.mean,
            None => most_probable_state(&posterior.table(&[node]).0) as f64,
        };
    }
    Some(filled)
}

fn sampled_guesses(network: &MixedNetwork, row: &[f64], seed: u64) -> Option<Vec<f64>> {
    // The random numbers follow the row's content and not its place, and differ between rows so that their
    // errors average out.
    let known = row.iter().filter(|value| !value.is_nan());
    let content =
        known.fold(0_u64, |hash, value| hash.rotate_left(7).wrapping_add(value.to_bits()));
    let mut rng = random_stream(seed ^ content, "best guesses", 0);
    let mut chain = RowChain::new(network, &as_scores(network, row), None, &mut rng)?;
    for _ in 0..BURN_IN {
        chain.sweep(&mut rng, |_, _| ());
    }
    let gaps: Vec<_> = (0..row.len()).filter(|&node| row[node].is_nan()).collect();
    let mut means = vec![0.0; row.len()];
    let mut probabilities = vec![Vec::new(); row.len()];
    for _ in 0..SWEEPS {
        chain.sweep(&mut rng, |node, shares| {
            probabilities[node].resize(shares.len(), 0.0);
            for (sum, share) in probabilities[node].iter_mut().zip(shares) {
                *sum += share;
            }
        });
        for &node in &gaps {
            if let Some(scale) = network.scale(node) {
                means[node] += scale.number(chain.values()[node]) / SWEEPS as f64;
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
    let sorted = table.select(&order);
    let mut fitter = Fitter::new(table, &sorted, design)?;
    let observed = fitter.rows_of(&sorted);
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
                let refitted = fitter.estimate(&rows.completed, Accuracy::Rough)?;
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
    let fillings = (0..copies)
        .into_par_iter()
        .with_max_len(1)
        .map(draw_copy)
        .collect::<Result<_, FitError>>()?;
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
