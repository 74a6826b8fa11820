//! Whether predictions mean what they say.

use synod_mixed::{Family, Glm};

use super::quality::{Guess, judged_states, mean};
use crate::relations::UNBOUNDED_VARIANCE;

/// The expected calibration error groups probabilities into so many ranges of equal width.
const RANGES: usize = 10;
/// Probabilities are kept this far from 0 and 1, so that their log odds are finite.
const LEAST_PROBABILITY: f64 = 1e-9;
/// The prior variance of a standardised slope. It only keeps the fit finite.
const PRIOR_VARIANCE: f64 = 100.0;

/// The slope of the true numbers on the predicted ones.
pub(super) fn slope_of_numbers(folds: &[&[Guess]]) -> Option<f64> {
    if !tells_rows_apart(folds, 0) {
        return None;
    }
    let centre = mean(folds, |guess| guess.predicted[0]);
    let true_centre = mean(folds, |guess| guess.truth);
    let covariance =
        mean(folds, |guess| (guess.predicted[0] - centre) * (guess.truth - true_centre));
    let variance = mean(folds, |guess| (guess.predicted[0] - centre).powi(2));
    Some(covariance / variance).filter(|slope| slope.is_finite())
}

/// The slope of a logistic regression of the truth on the predicted log odds. With more than two states, the
/// mean of each one's slope against the rest, weighted by its precision.
pub(super) fn slope_of_categories(folds: &[&[Guess]]) -> Option<f64> {
    let mut weighted_sum = 0.0;
    let mut precision = 0.0;
    for (slope, variance) in judged_states(folds).filter_map(|state| slope_of_state(folds, state)) {
        weighted_sum += slope / variance;
        precision += 1.0 / variance;
    }
    (precision > 0.0).then(|| weighted_sum / precision)
}

/// The mean distance between a state's predicted probability and its frequency among the rows with about that
/// probability, averaged over the states.
pub(super) fn expected_error(folds: &[&[Guess]]) -> f64 {
    let guesses = || folds.iter().copied().flatten();
    let mut distance = 0.0;
    for state in judged_states(folds) {
        let mut excess = [0.0; RANGES];
        for guess in guesses() {
            let probability = guess.probability_of(state);
            let range = ((probability * RANGES as f64) as usize).min(RANGES - 1);
            excess[range] += probability - f64::from(guess.is_in(state));
        }
        distance += excess.into_iter().map(f64::abs).sum::<f64>();
    }
    distance / (guesses().count() * judged_states(folds).len()) as f64
}

/// The slope and its variance, unless the predictions are constant or separate the state from the rest.
fn slope_of_state(folds: &[&[Guess]], state: usize) -> Option<(f64, f64)> {
    let guesses = || folds.iter().copied().flatten();
    if !tells_rows_apart(folds, state) || !guesses().any(|guess| guess.is_in(state)) {
        return None;
    }
    let log_odds = |guess: &Guess| {
        let p = guess.probability_of(state).clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
        libm::log(p / (1.0 - p))
    };
    let centre = mean(folds, log_odds);
    let deviation = mean(folds, |guess| (log_odds(guess) - centre).powi(2)).sqrt();
    if deviation == 0.0 {
        return None;
    }
    let term = guesses().map(|guess| (log_odds(guess) - centre) / deviation).collect();
    let truths: Vec<_> = guesses().map(|guess| f64::from(guess.is_in(state))).collect();
    let weights = vec![1.0; truths.len()];
    let family = Family::Multinomial(2);
    let fit = Glm::new(family, vec![term], truths, weights).fit(&[PRIOR_VARIANCE], None);
    let slope = family.slope_index(0, 0);
    let variance = fit.covariance.get(slope, slope);
    (variance <= UNBOUNDED_VARIANCE)
        .then(|| (fit.parameters[slope] / deviation, variance / (deviation * deviation)))
}

/// Whether some fold predicts different things for different rows. Constant predictions still differ a little
/// between folds, and a slope on that would be an artefact.
fn tells_rows_apart(folds: &[&[Guess]], output: usize) -> bool {
    let differ = |pair: &[Guess]| {
        let [a, b] =
            [&pair[0], &pair[1]].map(|guess| guess.predicted.get(output).copied().unwrap_or(0.0));
        (a - b).abs() > 1e-9 * a.abs().max(b.abs())
    };
    folds.iter().any(|fold| fold.windows(2).any(differ))
}
