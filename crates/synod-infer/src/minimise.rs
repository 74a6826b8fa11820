//! Limited-memory BFGS, for smooth convex functions.

use std::collections::VecDeque;

use synod_data::dot;

/// The number of recent steps from which the curvature is estimated.
const MEMORY: usize = 10;
const MOST_STEPS: usize = 1000;
/// The search ends when a step gains less than the tolerance, as a share of the value. The loose
/// one takes over after `STRICT_STEPS`, because a regression on many categories creeps towards the
/// strict one without changing a prediction.
const STRICT_TOLERANCE: f64 = 1e-11;
const LOOSE_TOLERANCE: f64 = 1e-9;
const STRICT_STEPS: usize = 300;
/// This one leaves a mean loss right to about four digits, in a third of the steps.
const ROUGH_TOLERANCE: f64 = 1e-6;
/// A predicted gain below this share of the value can be lost in rounding.
const ROUNDING: f64 = 1e-8;
/// A step must gain this share of what the slope predicts (the Armijo condition).
const SUFFICIENT_DECREASE: f64 = 1e-4;
const MOST_HALVINGS: i32 = 40;

/// How near to the minimum a search must come.
#[derive(Clone, Copy)]
pub(crate) enum Precision {
    Full,
    Rough,
}

/// Where a search ended.
pub(crate) struct Minimum {
    pub(crate) point: Vec<f64>,
    /// False if the steps ran out, or none descended although the gradient predicted a gain.
    pub(crate) converged: bool,
}

/// A point, with the function's value and gradient there.
struct Iterate {
    point: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
}

/// One step and the change of the gradient over it, usually called s and y.
struct CurvaturePair {
    step: Vec<f64>,
    gradient_change: Vec<f64>,
}

impl CurvaturePair {
    fn between(from: &Iterate, to: &Iterate) -> Self {
        let difference = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect();
        Self {
            step: difference(&to.point, &from.point),
            gradient_change: difference(&to.gradient, &from.gradient),
        }
    }

    fn curvature(&self) -> f64 {
        dot(&self.step, &self.gradient_change)
    }
}

/// The minimum of a function that returns its value and gradient, starting from zero.
pub(crate) fn minimise(
    size: usize,
    precision: Precision,
    function: impl Fn(&[f64]) -> (f64, Vec<f64>),
) -> Minimum {
    let evaluate = |point: Vec<f64>| {
        let (value, gradient) = function(&point);
        Iterate { point, value, gradient }
    };
    let mut current = evaluate(vec![0.0; size]);
    let mut history = VecDeque::new();
    for steps in 1..=MOST_STEPS {
        let direction = newton_direction(&current.gradient, &history);
        let slope = dot(&direction, &current.gradient);
        let Some(next) = line_search(&current, &direction, slope, evaluate) else {
            let converged = slope.abs() <= ROUNDING * current.value.abs().max(1.0);
            return Minimum { point: current.point, converged };
        };
        history.push_front(CurvaturePair::between(&current, &next));
        history.retain(|pair| pair.curvature() > 0.0);
        history.truncate(MEMORY);
        let gain = current.value - next.value;
        current = next;
        let tolerance = match precision {
            Precision::Rough => ROUGH_TOLERANCE,
            Precision::Full if steps < STRICT_STEPS => STRICT_TOLERANCE,
            Precision::Full => LOOSE_TOLERANCE,
        };
        if gain <= tolerance * current.value.abs() {
            return Minimum { point: current.point, converged: true };
        }
    }
    Minimum { point: current.point, converged: false }
}

/// Steps against `direction`, and halves the step until the value falls enough.
fn line_search(
    from: &Iterate,
    direction: &[f64],
    slope: f64,
    evaluate: impl Fn(Vec<f64>) -> Iterate,
) -> Option<Iterate> {
    for halvings in 0..MOST_HALVINGS {
        let length = 0.5_f64.powi(halvings);
        let mut point = from.point.clone();
        add_scaled(&mut point, -length, direction);
        let next = evaluate(point);
        if next.value < from.value - SUFFICIENT_DECREASE * length * slope {
            return Some(next);
        }
    }
    None
}

/// The two-loop recursion: the gradient times the inverse Hessian that the `history`, newest first,
/// implies.
fn newton_direction(gradient: &[f64], history: &VecDeque<CurvaturePair>) -> Vec<f64> {
    let mut direction = gradient.to_vec();
    let mut alphas = Vec::new();
    for pair in history {
        let alpha = dot(&pair.step, &direction) / pair.curvature();
        add_scaled(&mut direction, -alpha, &pair.gradient_change);
        alphas.push(alpha);
    }
    let scale = match history.front() {
        Some(newest) => newest.curvature() / dot(&newest.gradient_change, &newest.gradient_change),
        None => 1.0 / dot(gradient, gradient).sqrt().max(1.0),
    };
    for coordinate in &mut direction {
        *coordinate *= scale;
    }
    for (pair, alpha) in history.iter().zip(alphas).rev() {
        let beta = dot(&pair.gradient_change, &direction) / pair.curvature();
        add_scaled(&mut direction, alpha - beta, &pair.step);
    }
    direction
}

/// Adds `scale` times `terms` to the first of the `sums`.
#[inline]
pub(crate) fn add_scaled(sums: &mut [f64], scale: f64, terms: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += scale * term;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A bowl around (1, 1, …), whose curvatures run from 1 to `steepest`.
    fn search_bowl(steepest: f64) -> Minimum {
        const SIZE: usize = 200;
        minimise(SIZE, Precision::Full, |point| {
            let (mut value, mut gradient) = (1.0, Vec::new());
            for (place, x) in point.iter().enumerate() {
                let curvature = libm::pow(steepest, place as f64 / SIZE as f64);
                value += 0.5 * curvature * (x - 1.0) * (x - 1.0);
                gradient.push(curvature * (x - 1.0));
            }
            (value, gradient)
        })
    }

    #[test]
    fn it_converged_only_where_the_minimum_was_found() {
        for (steepest, is_found) in [(1.0, true), (100.0, true), (1e12, false)] {
            let Minimum { point, converged } = search_bowl(steepest);
            assert_eq!(point.iter().all(|x| (x - 1.0).abs() < 1e-3), is_found, "{steepest}");
            assert_eq!(converged, is_found, "{steepest}");
        }
    }

    #[test]
    fn a_start_at_the_minimum_converged_and_a_nan_did_not() {
        assert!(
            minimise(1, Precision::Full, |point| (point[0] * point[0], vec![2.0 * point[0]]))
                .converged
        );
        assert!(!minimise(1, Precision::Full, |_| (f64::NAN, vec![f64::NAN])).converged);
    }
}
