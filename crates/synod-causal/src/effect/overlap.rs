//! Positivity: whether each row could have had either value of the exposure.

use synod_infer::logistic;
use synod_mixed::{Family, Glm};

use super::EffectNote;
use super::basis::{Bases, centred, mean};
use super::completed::Columns;
use super::question::Question;
use super::selection::add_multiple;

/// A row could hardly have had a state whose chance is below this, and below a tenth of its overall share.
const LEAST_CHANCE: f64 = 0.02;
/// Nor a number whose normal score is so many deviations from what its covariates predict.
const MOST_DEVIATIONS: f64 = 3.3;
/// A smaller share of such rows hardly moves the average.
const TOLERATED_SHARE: f64 = 0.03;

/// Warns if the variables of `set` all but rule out one of the two values in many rows.
pub(super) fn note(
    question: &Question,
    bases: &Bases,
    set: &[usize],
    data: &Columns,
) -> Option<EffectNote> {
    let mut terms = Vec::new();
    for &node in set {
        let basis = bases.of(node);
        terms.extend(basis.main.iter().map(|shape| centred(basis.column(shape, &data[node])).0));
    }
    let exposures = &data[question.exposure];
    let regress = |family: Family, response: Vec<f64>| {
        let glm = Glm::new(family, terms.clone(), response, vec![1.0; exposures.len()]);
        let fit = glm.fit(&vec![25.0; terms.len()], None);
        let mut predictors = vec![fit.parameters[0]; exposures.len()];
        for (column, &slope) in terms.iter().zip(&fit.parameters[1..]) {
            add_multiple(&mut predictors, slope, column);
        }
        (predictors, fit.deviation)
    };
    let is_out_of_reach = |dose: f64| -> Vec<bool> {
        if let Some(scale) = &bases.of(question.exposure).scale {
            let scores = exposures.iter().map(|&own| scale.score(own)).collect();
            let (predictors, deviation) = regress(Family::Normal, scores);
            let is_far = |predictor: f64| {
                (scale.score(dose) - predictor).abs() > MOST_DEVIATIONS * deviation
            };
            return predictors.into_iter().map(is_far).collect();
        }
        let has_it: Vec<_> = exposures.iter().map(|&own| f64::from(own == dose)).collect();
        let least = LEAST_CHANCE.min(0.1 * mean(&has_it));
        regress(Family::Multinomial(2), has_it)
            .0
            .into_iter()
            .map(|odds| logistic(odds) < least)
            .collect()
    };
    let either = is_out_of_reach(question.from).into_iter().zip(is_out_of_reach(question.to()));
    let share =
        either.filter(|&(first, second)| first || second).count() as f64 / exposures.len() as f64;
    (share >= TOLERATED_SHARE).then_some(EffectNote::PoorOverlap(share))
}
