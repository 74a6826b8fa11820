//! How good predictions are.

use serde::Serialize;
use synod_infer::most_probable_state;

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
    /// For two categories, the area under the ROC curve, over pairs of rows in the same fold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auc: Option<f64>,
    /// For numbers, the root of the mean squared error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rmse: Option<f64>,
    /// For numbers, the share of the variance that is explained.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r2: Option<f64>,
}

/// What was predicted for one held-out row.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Guess {
    /// The true number, or the code of the true state.
    pub(super) truth: f64,
    /// The predicted number, or the probability of each state.
    pub(super) predicted: Vec<f64>,
}

impl Quality {
    pub(super) fn of_numbers(folds: &[&[Guess]]) -> Self {
        let centre = mean(folds, |guess| guess.truth);
        let variance = mean(folds, |guess| (guess.truth - centre).powi(2));
        let error = mean(folds, |guess| (guess.truth - guess.predicted[0]).powi(2));
        Self { rmse: Some(error.sqrt()), r2: Some(1.0 - error / variance), ..Self::default() }
    }

    pub(super) fn of_categories(folds: &[&[Guess]]) -> Self {
        let is_right =
            |guess: &Guess| most_probable_state(&guess.predicted) == guess.truth as usize;
        let loss = |guess: &Guess| -libm::log(guess.predicted[guess.truth as usize].max(1e-15));
        Self {
            accuracy: Some(mean(folds, |guess| f64::from(is_right(guess)))),
            log_loss: Some(mean(folds, loss)),
            auc: area_under_curve(folds),
            ..Self::default()
        }
    }
}

fn mean(folds: &[&[Guess]], value: impl Fn(&Guess) -> f64) -> f64 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for guess in folds.iter().copied().flatten() {
        sum += value(guess);
        count += 1.0;
    }
    sum / count
}

/// Of the pairs of rows in one fold with different states of two, the share that is ranked rightly. A tie
/// counts half.
fn area_under_curve(folds: &[&[Guess]]) -> Option<f64> {
    let mut half_wins = 0;
    let mut pairs = 0;
    for fold in folds {
        let scores_in = |state: f64| {
            let rows =
                fold.iter().filter(move |row| row.predicted.len() == 2 && row.truth == state);
            rows.map(|row| row.predicted[1])
        };
        let mut negatives: Vec<_> = scores_in(0.0).collect();
        negatives.sort_by(f64::total_cmp);
        for positive in scores_in(1.0) {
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
    }
}
