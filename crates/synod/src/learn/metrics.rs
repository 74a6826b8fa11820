//! How good predictions are.

use serde::Serialize;

use crate::predict::most_probable;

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

/// The true number or state of a row, and its predicted number or probabilities.
pub(super) type Guess = (f64, Vec<f64>);

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

impl Quality {
    /// The one measure to quote, with its name. Higher is better.
    pub(super) fn headline(&self) -> Option<(&'static str, f64)> {
        [("AUC", self.auc), ("accuracy", self.accuracy), ("R²", self.r2)]
            .into_iter()
            .find_map(|(name, value)| Some((name, value?)))
    }

    pub(super) fn of_numbers(folds: &[&[Guess]]) -> Self {
        let guesses = || folds.iter().copied().flatten();
        let centre = mean(guesses().map(|guess| guess.0));
        let variance = mean(guesses().map(|guess| (guess.0 - centre).powi(2)));
        let error = mean(guesses().map(|(truth, predicted)| (truth - predicted[0]).powi(2)));
        Self { rmse: Some(error.sqrt()), r2: Some(1.0 - error / variance), ..Self::default() }
    }

    pub(super) fn of_categories(folds: &[&[Guess]]) -> Self {
        let guesses = || folds.iter().copied().flatten();
        let (wins, pairs) = folds
            .iter()
            .map(|fold| ranked_pairs(fold))
            .fold((0.0, 0.0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        Self {
            accuracy: Some(mean(
                guesses().map(|(truth, p)| f64::from(most_probable(p) == *truth as usize)),
            )),
            log_loss: Some(mean(
                guesses().map(|(truth, p)| -libm::log(p[*truth as usize].max(1e-15))),
            )),
            auc: (pairs > 0.0).then(|| wins / pairs),
            ..Self::default()
        }
    }
}

/// Of the pairs with one row in each of two states, those ranked rightly (a tie is half), and all.
fn ranked_pairs(guesses: &[Guess]) -> (f64, f64) {
    let scores = |state: f64| {
        guesses.iter().filter(move |(truth, p)| p.len() == 2 && *truth == state).map(|(_, p)| p[1])
    };
    let mut negatives: Vec<_> = scores(0.0).collect();
    negatives.sort_by(f64::total_cmp);
    let twice_beaten = |score: f64| {
        negatives.partition_point(|&other| other < score - 1e-12)
            + negatives.partition_point(|&other| other <= score + 1e-12)
    };
    (
        0.5 * scores(1.0).map(twice_beaten).sum::<usize>() as f64,
        (scores(1.0).count() * negatives.len()) as f64,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_case_has_its_values_by_counting() {
        let guesses = [(0.0, 0.2), (0.0, 0.6), (1.0, 0.6), (1.0, 0.9)]
            .map(|(truth, p)| (truth, vec![1.0 - p, p]));
        let quality = Quality::of_categories(&[&guesses]);
        assert_eq!((quality.accuracy, quality.auc), (Some(0.75), Some(3.5 / 4.0)));
        assert_eq!(Quality::of_numbers(&[&[(0.0, vec![1.0]), (4.0, vec![3.0])]]).r2, Some(0.75));
    }
}
