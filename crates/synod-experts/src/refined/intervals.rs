//! Bootstrap intervals on the model's probabilities.
//!
//! No network is learned from a resample. The percentile interval of the matching relative
//! frequency is shifted so that it lies around the model's probability.

use synod_infer::Model;

use super::frequencies::{Frequencies, Stratum};
use crate::marginals::Marginals;
use crate::{Intervals, PanelError, SkipLogic, profiles};

/// The probability left out at each end of an interval.
const TAIL: f64 = 0.025;

pub(super) fn intervals(
    model: &Model,
    target: Option<usize>,
    skip_logic: &SkipLogic,
    observed: &Frequencies,
    resamples: &[Frequencies],
) -> Result<Vec<Intervals>, PanelError> {
    let mut intervals = Vec::new();
    for (stratum, marginals) in model_marginals(model, target, skip_logic)? {
        let observed = observed.counts(stratum);
        let resampled: Vec<_> = resamples.iter().map(|resample| resample.counts(stratum)).collect();
        let mut ends = Vec::new();
        for node in 0..skip_logic.variables().len() {
            let of_state = |(state, &p): (usize, &f64)| {
                let resampled = resampled.iter().map(|counts| counts[node].as_slice());
                interval(p, state, &observed[node], resampled)
            };
            ends.push(marginals[node].iter().enumerate().map(of_state).collect());
        }
        intervals.push(Intervals { given: stratum.given, school: stratum.school, ends });
    }
    Ok(intervals)
}

/// The model's marginals in each stratum that it finds possible.
fn model_marginals(
    model: &Model,
    target: Option<usize>,
    skip_logic: &SkipLogic,
) -> Result<Vec<(Stratum, Marginals)>, PanelError> {
    let attributes = Vec::from_iter(0..skip_logic.variables().len());
    let selector = attributes.len();
    let whole_panel = model.marginals(&attributes, &[])?.value;
    let mut strata = vec![(Stratum { given: None, school: None }, whole_panel)];
    for school in 0..model.networks().len() {
        let marginals = model.marginals(&attributes, &[(selector, school as u8)])?.value;
        strata.push((Stratum { given: None, school: Some(school) }, marginals));
    }
    let Some(target) = target else { return Ok(strata) };
    for profile in profiles(model, target, skip_logic)? {
        let given = Some(profile.state);
        strata.push((Stratum { given, school: None }, profile.overall));
        for (school, marginals) in profile.by_school.into_iter().enumerate() {
            if let Some(marginals) = marginals {
                strata.push((Stratum { given, school: Some(school) }, marginals));
            }
        }
    }
    Ok(strata)
}

/// The interval around `p`, the model's probability of `state`, given the counts of all states.
fn interval<'a>(
    p: f64,
    state: usize,
    observed: &[f64],
    resampled: impl Iterator<Item = &'a [f64]>,
) -> [f64; 2] {
    // An empty stratum has no relative frequency.
    let share_in = |counts: &[f64]| {
        let share = counts[state] / counts.iter().sum::<f64>();
        share.is_finite().then_some(share)
    };
    let mut shares: Vec<_> = resampled.filter_map(share_in).collect();
    shares.sort_by(f64::total_cmp);
    // An answer that was never given is in no resample either, so it gets the exact binomial bound.
    let bound_if_unseen = 1.0 - libm::pow(TAIL, 1.0 / observed.iter().sum::<f64>());
    let [low, high] = match share_in(observed) {
        _ if p == 0.0 || p == 1.0 => [p, p],
        Some(0.0) => [0.0, bound_if_unseen],
        Some(1.0) => [1.0 - bound_if_unseen, 1.0],
        Some(observed_share) if !shares.is_empty() => {
            let in_tail = (TAIL * shares.len() as f64) as usize;
            let percentiles = [shares[in_tail], shares[shares.len() - 1 - in_tail]];
            percentiles.map(|percentile| p + percentile - observed_share)
        }
        _ => [0.0, 1.0],
    };
    [low.clamp(0.0, p), high.clamp(p, 1.0)]
}
