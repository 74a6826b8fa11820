//! The experts' distributions over one list of outcomes, however wide the form is.

use rayon::prelude::*;
use synod_data::{Table, random_stream};
use synod_infer::{Model, Network};

use crate::{Distribution, PanelError, SkipLogic};

/// A form with up to so many combinations is listed in full, and a wider one gets so many draws.
const USUAL_SAMPLES: usize = 20_000;

pub(super) struct Joints {
    pub(super) outcomes: Table,
    pub(super) joints: Vec<Distribution>,
    pub(super) sampling_error: Option<f64>,
}

/// A wide form, or any if `samples` is given, is represented by one sample from the equal mixture q of
/// the experts. An expert's weight on each draw is p/q.
pub(super) fn joints(
    networks: &[Network],
    skip_logic: &SkipLogic,
    samples: Option<usize>,
    seed: u64,
) -> Result<Joints, PanelError> {
    let listed = match samples {
        Some(samples @ (..1000 | 1_000_001..)) => return Err(PanelError::SampleCount(samples)),
        Some(_) => None,
        None => match skip_logic.admissible(USUAL_SAMPLES) {
            Err(PanelError::TooManyCombinations { .. }) => None,
            listed => Some(listed?),
        },
    };
    let is_sampled = listed.is_none();
    let outcomes = listed
        .map_or_else(|| draw(networks, skip_logic, samples.unwrap_or(USUAL_SAMPLES), seed), Ok)?;
    let codes = outcomes.codes()?;
    let mut ln_weights: Vec<_> =
        networks.par_iter().map(|network| network.ln_probabilities(&codes)).collect();
    let mut sampling_error = None;
    if is_sampled {
        let ln_mixture = ln_sums(&ln_weights);
        ln_weights.iter_mut().for_each(|own| {
            own.iter_mut().zip(&ln_mixture).for_each(|(own, mixture)| *own -= mixture)
        });
        sampling_error = Some(error_by_halves(&ln_weights));
    }
    Ok(Joints {
        joints: ln_weights.into_par_iter().map(Distribution::from_ln_weights).collect(),
        outcomes,
        sampling_error,
    })
}

/// The same even number of draws from each network.
pub(super) fn draw(
    networks: &[Network],
    skip_logic: &SkipLogic,
    draws: usize,
    seed: u64,
) -> Result<Table, PanelError> {
    let mut columns = vec![Vec::new(); skip_logic.variables().len()];
    for (expert, network) in networks.iter().enumerate() {
        let drawn = Model::from(network.clone()).sample(
            2 * draws.div_ceil(2 * networks.len()),
            &mut random_stream(seed, "shared sample", expert),
        );
        columns.iter_mut().zip(drawn.codes()?).for_each(|(column, codes)| column.extend(codes));
    }
    skip_logic.table_of(columns)
}

fn ln_sums(rows: &[Vec<f64>]) -> Vec<f64> {
    let mut largest = rows[0].clone();
    rows.iter().for_each(|row| {
        largest.iter_mut().zip(row).for_each(|(largest, own)| *largest = largest.max(*own))
    });
    let mut sums = vec![0.0; largest.len()];
    rows.iter().for_each(|row| {
        sums.iter_mut()
            .zip(row)
            .zip(&largest)
            .for_each(|((sum, own), largest)| *sum += libm::exp(own - largest))
    });
    sums.into_iter().zip(largest).map(|(sum, largest)| libm::log(sum) + largest).collect()
}

/// Half the typical difference between the divergences from the odd draws and from the even ones.
fn error_by_halves(ln_weights: &[Vec<f64>]) -> f64 {
    const MOST_PAIRS: usize = 50;
    let half = |expert: usize, first: usize| {
        Distribution::from_ln_weights(
            ln_weights[expert % ln_weights.len()][first..].iter().copied().step_by(2).collect(),
        )
    };
    let difference = |expert| {
        half(expert, 0).divergence(&half(expert + 1, 0))
            - half(expert, 1).divergence(&half(expert + 1, 1))
    };
    let differences: Vec<f64> =
        (0..ln_weights.len().min(MOST_PAIRS)).into_par_iter().map(difference).collect();
    0.5 * (synod_data::dot(&differences, &differences) / differences.len() as f64).sqrt()
}
