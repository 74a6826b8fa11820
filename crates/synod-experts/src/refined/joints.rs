//! The experts' joint distributions over one list of outcomes.
//!
//! A narrow form has all its admissible outcomes listed. A wide one uses importance sampling: the
//! outcomes are drawn from the equal mixture q of the experts, and an expert p weighs each by p/q.

use rayon::prelude::*;
use synod_data::{Table, random_stream};
use synod_infer::{Model, Network};

use crate::vectors::squared_norm;
use crate::{Distribution, PanelError, SkipLogic};

/// A form with up to this many outcomes is listed in full, and a wider one gets this many draws.
const DEFAULT_SAMPLES: usize = 20_000;
/// The sampling error is estimated from at most this many pairs of experts.
const MOST_ERROR_PAIRS: usize = 50;

/// These become the fields of the same names in [`Consensus`](crate::Consensus).
pub(super) struct Joints {
    pub(super) outcomes: Table,
    pub(super) joints: Vec<Distribution>,
    pub(super) sampling_error: Option<f64>,
}

/// With `samples` given, even a narrow form is sampled.
pub(super) fn joints(
    networks: &[Network],
    skip_logic: &SkipLogic,
    samples: Option<usize>,
    seed: u64,
) -> Result<Joints, PanelError> {
    let listed = match samples {
        Some(samples @ (..1000 | 1_000_001..)) => return Err(PanelError::SampleCount(samples)),
        Some(_) => None,
        None => match skip_logic.admissible(DEFAULT_SAMPLES) {
            Err(PanelError::TooManyCombinations { .. }) => None,
            listed => Some(listed?),
        },
    };
    let is_sampled = listed.is_none();
    let outcomes = match listed {
        Some(outcomes) => outcomes,
        None => sample_mixture(networks, skip_logic, samples.unwrap_or(DEFAULT_SAMPLES), seed)?,
    };
    let codes = outcomes.codes()?;
    let mut ln_weights: Vec<_> =
        networks.par_iter().map(|network| network.ln_probabilities(&codes)).collect();
    let mut sampling_error = None;
    if is_sampled {
        divide_by_mixture(&mut ln_weights);
        sampling_error = Some(split_half_error(&ln_weights));
    }
    let joints = ln_weights.into_par_iter().map(Distribution::from_ln_weights).collect();
    Ok(Joints { outcomes, joints, sampling_error })
}

/// At least `draws` rows. Each network gives the same even number, so that they can be halved.
pub(super) fn sample_mixture(
    networks: &[Network],
    skip_logic: &SkipLogic,
    draws: usize,
    seed: u64,
) -> Result<Table, PanelError> {
    let mut columns = vec![Vec::new(); skip_logic.variables().len()];
    for (expert, network) in networks.iter().enumerate() {
        let rows = 2 * draws.div_ceil(2 * networks.len());
        let mut rng = random_stream(seed, "shared sample", expert);
        let drawn = Model::from(network.clone()).sample(rows, &mut rng);
        for (column, codes) in columns.iter_mut().zip(drawn.codes()?) {
            column.extend(codes);
        }
    }
    skip_logic.table_of(columns)
}

/// Turns each expert's log probabilities into log importance weights, up to a constant.
fn divide_by_mixture(ln_probabilities: &mut [Vec<f64>]) {
    let ln_mixture = ln_sum_exp_by_column(ln_probabilities);
    for expert in ln_probabilities {
        for (ln_p, ln_q) in expert.iter_mut().zip(&ln_mixture) {
            *ln_p -= ln_q;
        }
    }
}

/// The log-sum-exp of each column. It goes row by row, to read memory in order.
fn ln_sum_exp_by_column(rows: &[Vec<f64>]) -> Vec<f64> {
    let mut maxima = rows[0].clone();
    for row in rows {
        for (maximum, &value) in maxima.iter_mut().zip(row) {
            *maximum = maximum.max(value);
        }
    }
    let mut sums = vec![0.0; maxima.len()];
    for row in rows {
        for ((sum, value), maximum) in sums.iter_mut().zip(row).zip(&maxima) {
            *sum += libm::exp(value - maximum);
        }
    }
    sums.into_iter().zip(maxima).map(|(sum, maximum)| libm::log(sum) + maximum).collect()
}

/// The standard error of a divergence: half the root mean square difference between its estimates
/// from the even draws and from the odd draws. Each expert is paired with the next.
fn split_half_error(ln_weights: &[Vec<f64>]) -> f64 {
    let experts = ln_weights.len();
    let half = |expert: usize, parity: usize| {
        let every_other = ln_weights[expert][parity..].iter().copied().step_by(2);
        Distribution::from_ln_weights(every_other.collect())
    };
    let divergence_from_next = |expert: usize, parity: usize| {
        half(expert, parity).divergence(&half((expert + 1) % experts, parity))
    };
    let differences: Vec<f64> = (0..experts.min(MOST_ERROR_PAIRS))
        .into_par_iter()
        .map(|expert| divergence_from_next(expert, 0) - divergence_from_next(expert, 1))
        .collect();
    0.5 * (squared_norm(&differences) / differences.len() as f64).sqrt()
}
