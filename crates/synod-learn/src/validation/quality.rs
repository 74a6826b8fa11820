//! How good predictions are.

use std::ops::Range;

use serde::Serialize;
use synod_infer::most_probable_state;

use super::calibration;

/// The quality of one way to predict, over the held-out rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quality {
    /// For categories, the share of rows whose most probable state is right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
    /// For categories, the mean of −ln p of the true state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_loss: Option<f64>,
    /// For categories, the area under the ROC curve, over pairs of rows in the same fold. With more than two
    /// states, the mean of each against the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auc: Option<f64>,
    /// For numbers, the root of the mean squared error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rmse: Option<f64>,
    /// For numbers, the share of the variance that is explained.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r2: Option<f64>,
    /// The slope of the truth on the prediction; for categories, in a logistic regression on its log odds. It
    /// is ideally 1, and less if predictions are too extreme. Constant or flawless predictions of states have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration_slope: Option<f64>,
    /// For categories, the mean distance between a predicted probability and the frequency among rows with
    /// about that probability.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration_error: Option<f64>,
}

/// What was predicted for one held-out row.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Guess {
    /// The true number, or the code of the true state.
    pub(super) truth: f64,
    /// The predicted number, or the probability of each state.
    pub(super) predicted: Vec<f64>,
}

impl Guess {
    /// Ties can leave a fold with fewer bins than the others, and then the last have no probability.
    pub(super) fn probability_of(&self, state: usize) -> f64 {
        self.predicted.get(state).copied().unwrap_or(0.0)
    }

    pub(super) fn is_in(&self, state: usize) -> bool {
        self.truth as usize == state
    }
}

impl Quality {
    /// The log loss or the RMSE.
    pub(super) fn loss(&self) -> Option<f64> {
        self.log_loss.or(self.rmse)
    }

    pub(super) fn of_numbers(folds: &[&[Guess]]) -> Self {
        let centre = mean(folds, |guess| guess.truth);
        let variance = mean(folds, |guess| (guess.truth - centre).powi(2));
        let error = mean(folds, |guess| (guess.truth - guess.predicted[0]).powi(2));
        Self {
            rmse: Some(error.sqrt()),
            r2: Some(1.0 - error / variance),
            calibration_slope: calibration::slope_of_numbers(folds),
            ..Self::default()
        }
    }

    pub(super) fn of_categories(folds: &[&[Guess]]) -> Self {
        let is_right =
            |guess: &Guess| most_probable_state(&guess.predicted) == guess.truth as usize;
        let loss = |guess: &Guess| -libm::log(guess.predicted[guess.truth as usize].max(1e-15));
        Self {
            accuracy: Some(mean(folds, |guess| f64::from(is_right(guess)))),
            log_loss: Some(mean(folds, loss)),
            auc: mean_area_under_curve(folds),
            calibration_slope: calibration::slope_of_categories(folds),
            calibration_error: Some(calibration::expected_error(folds)),
            ..Self::default()
        }
    }
}

pub(super) fn mean(folds: &[&[Guess]], value: impl Fn(&Guess) -> f64) -> f64 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for guess in folds.iter().copied().flatten() {
        sum += value(guess);
        count += 1.0;
    }
    sum / count
}

/// The states to judge one against the rest. Of two, the first only mirrors the second.
pub(super) fn judged_states(folds: &[&[Guess]]) -> Range<usize> {
    let guesses = folds.iter().copied().flatten();
    let states = guesses.map(|guess| guess.predicted.len()).max().unwrap_or(0);
    usize::from(states == 2)..states
}

fn mean_area_under_curve(folds: &[&[Guess]]) -> Option<f64> {
    let areas: Vec<_> =
        judged_states(folds).filter_map(|state| area_under_curve(folds, state)).collect();
    (!areas.is_empty()).then(|| areas.iter().sum::<f64>() / areas.len() as f64)
}

/// Of the pairs of rows in one fold of which one is in `state`, the share that is ranked rightly. A tie
/// counts half.
fn area_under_curve(folds: &[&[Guess]], state: usize) -> Option<f64> {
    let mut half_wins = 0;
    let mut pairs = 0;
    for fold in folds {
        let scores_where = |is_in_state: bool| {
            let rows = fold.iter().filter(move |row| row.is_in(state) == is_in_state);
            rows.map(|row| row.probability_of(state))
        };
        let mut negatives: Vec<_> = scores_where(false).collect();
        negatives.sort_by(f64::total_cmp);
        for positive in scores_where(true) {
            let beaten = negatives.partition_point(|&negative| negative < positive - 1e-12);
            let beaten_or_tied =
                negatives.partition_point(|&negative| negative <= positive + 1e-12);
            half_wins += beaten + beaten_or_tied;
            pairs += negatives.len();
        }
    }
    (pairs > 0).then(|| 0.5 * half_wins as f64 / pairs as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_case_has_its_values_by_counting() {
        let guesses = [(0.0, 0.2), (0.0, 0.6), (1.0, 0.6), (1.0, 0.9)]
            .map(|(truth, p)| Guess { truth, predicted: vec![1.0 - p, p] });
        let quality = Quality::of_categories(&[&guesses]);
        assert_eq!((quality.accuracy, quality.auc), (Some(0.75), Some(3.5 / 4.0)));

        let guesses = [(0.0, 1.0), (4.0, 3.0)]
            .map(|(truth, number)| Guess { truth, predicted: vec![number] });
        assert_eq!(Quality::of_numbers(&[&guesses]).r2, Some(0.75));
        assert_eq!(Quality::of_numbers(&[&guesses]).calibration_slope, Some(2.0));
    }

    /// A thousand rows for each pair of a predicted probability and a true frequency.
    fn groups(pairs: &[(f64, f64)]) -> Vec<Guess> {
        let group = |&(p, frequency): &(f64, f64)| {
            let truth = move |row| f64::from(f64::from(row) < 1000.0 * frequency);
            (0..1000).map(move |row| Guess { truth: truth(row), predicted: vec![1.0 - p, p] })
        };
        pairs.iter().flat_map(group).collect()
    }

    #[test]
    fn twice_the_true_log_odds_have_a_slope_of_a_half() {
        let quality = Quality::of_categories(&[&groups(&[(0.1, 0.25), (0.9, 0.75)])]);
        assert!((quality.calibration_slope.unwrap() - 0.5).abs() < 1e-3);
        assert!((quality.calibration_error.unwrap() - 0.15).abs() < 1e-9);
    }

    #[test]
    fn constant_or_flawless_predictions_have_no_slope() {
        let constant = [groups(&[(0.49, 0.51)]), groups(&[(0.51, 0.49)])];
        assert_eq!(Quality::of_categories(&[&constant[0], &constant[1]]).calibration_slope, None);
        let flawless = groups(&[(0.1, 0.0), (0.9, 1.0)]);
        assert_eq!(Quality::of_categories(&[&flawless]).calibration_slope, None);
    }

    #[test]
    fn three_states_get_the_mean_area_of_each_against_the_rest() {
        let guesses = [(0.0, [0.8, 0.1, 0.1]), (1.0, [0.2, 0.4, 0.4]), (2.0, [0.2, 0.4, 0.4])]
            .map(|(truth, predicted)| Guess { truth, predicted: predicted.into() });
        assert_eq!(Quality::of_categories(&[&guesses]).auc, Some((1.0 + 0.75 + 0.75) / 3.0));
    }
}
