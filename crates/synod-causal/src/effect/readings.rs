//! The directions that the graphs disagree on, and the effect under each reading.

use super::graphs::Verdict;
use super::mixture::Estimate;
use super::regression::Contrasts;
use super::{Estimates, Unsettled, UnsettledReading};

/// A reading with less than this share lies outside the 95% interval.
const LEAST_SHARE: f64 = 0.025;

/// First whether the outcome comes before the exposure. Then the other variable whose side matters most.
pub(super) fn unsettled(estimates: &Estimates<'_>) -> Vec<Unsettled> {
    let nodes =
        (0..estimates.table.columns().len()).filter(|&node| node != estimates.question.exposure);
    let of_others = nodes.filter_map(|node| confounder_or_mediator(estimates, node));
    let weightiest = of_others.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, doubt)| doubt);
    outcome_or_exposure_first(estimates).into_iter().chain(weightiest).collect()
}

/// It is raised even if all learned graphs have the outcome first, as they can be sure of a wrong arrow.
fn outcome_or_exposure_first(estimates: &Estimates<'_>) -> Option<Unsettled> {
    let Estimates { table, question, graphs, .. } = estimates;
    if graphs.outcome_first < LEAST_SHARE || graphs.sets.is_empty() {
        return None;
    }
    let forward =
        estimates.mixture(|verdict| verdict.weight_if_exposure_first, Contrasts::difference);
    Some(Unsettled {
        variable: table.names()[question.outcome].to_owned(),
        before: UnsettledReading {
            share: graphs.outcome_first,
            difference: Estimate::ZERO.interval(),
        },
        after: UnsettledReading {
            share: 1.0 - graphs.outcome_first,
            difference: question.bounded(forward.interval()),
        },
    })
}

/// Whether `node` is a cause or a consequence of the exposure, if that moves the estimate by more than its
/// error. Also gives the variance that this adds.
fn confounder_or_mediator(estimates: &Estimates<'_>, node: usize) -> Option<(f64, Unsettled)> {
    let side = |is_on_it: &dyn Fn(&Verdict) -> bool| {
        let weight =
            |verdict: &Verdict| f64::from(is_on_it(verdict)) * verdict.weight_if_exposure_first;
        let share: f64 = estimates.graphs.verdicts.iter().map(weight).sum();
        (share >= 2.0 * LEAST_SHARE)
            .then(|| (share, estimates.mixture(weight, Contrasts::difference)))
    };
    let before = side(&|verdict| verdict.is_cause[node])?;
    let after = side(&|verdict| verdict.is_consequence[node])?;
    let gap = (before.1.mean() - after.1.mean()).abs();
    if gap <= before.1.typical_error().max(after.1.typical_error()) {
        return None;
    }
    let added_variance = before.0 * after.0 * gap * gap;
    let [before, after] = [before, after].map(|(share, mixture)| UnsettledReading {
        share,
        difference: estimates.question.bounded(mixture.interval()),
    });
    Some((
        added_variance,
        Unsettled { variable: estimates.table.names()[node].to_owned(), before, after },
    ))
}
