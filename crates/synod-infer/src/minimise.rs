//! Limited-memory BFGS, for smooth convex functions.

use std::collections::VecDeque;

use synod_data::dot;

const MEMORY: usize = 10;
const USUAL_STEPS: usize = 300;
const MOST_STEPS: usize = 1000;
/// The search ends when a step gains less than the first of these shares of the value or, past the usual
/// steps, the second. Large tables of categories creep towards the first without changing a prediction.
const SETTLED: f64 = 1e-11;
const NEARLY_SETTLED: f64 = 1e-9;
/// A promised gain below this share of the value can be lost in rounding.
const ROUNDING: f64 = 1e-8;

fn add_scaled(sum: &mut [f64], scale: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += scale * other);
}

/// Where a search ended.
pub(crate) struct Minimum {
    pub(crate) point: Vec<f64>,
    /// False if the steps ran out, or none descended although the gradient promised it.
    pub(crate) converged: bool,
}

/// The minimum of a function that returns its value and gradient, starting from zero.
pub(crate) fn minimise(size: usize, function: impl Fn(&[f64]) -> (f64, Vec<f64>)) -> Minimum {
    let mut point = vec![0.0; size];
    let (mut value, mut gradient) = function(&point);
    let mut history = VecDeque::new();
    for steps in 1..=MOST_STEPS {
        let direction = newton_direction(&gradient, &history);
        let slope = dot(&direction, &gradient);
        let descends = |halvings| {
            let (length, mut next) = (0.5_f64.powi(halvings), point.clone());
            add_scaled(&mut next, -length, &direction);
            let (next_value, next_gradient) = function(&next);
            (next_value < value - 1e-4 * length * slope).then_some((
                next,
                next_value,
                next_gradient,
            ))
        };
        let Some((next, next_value, next_gradient)) = (0..40).find_map(descends) else {
            return Minimum { point, converged: slope.abs() <= ROUNDING * value.abs().max(1.0) };
        };
        let difference =
            |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>();
        history.push_front((difference(&next, &point), difference(&next_gradient, &gradient)));
        history.retain(|(step, change)| dot(step, change) > 0.0);
        history.truncate(MEMORY);
        let gain = value - next_value;
        (point, value, gradient) = (next, next_value, next_gradient);
        let tolerance = if steps < USUAL_STEPS { SETTLED } else { NEARLY_SETTLED };
        if gain <= tolerance * value.abs() {
            return Minimum { point, converged: true };
        }
    }
    Minimum { point, converged: false }
}

/// The gradient times the inverse curvature that the recent steps, newest first, imply.
fn newton_direction(gradient: &[f64], history: &VecDeque<(Vec<f64>, Vec<f64>)>) -> Vec<f64> {
    let (mut direction, mut shares) = (gradient.to_vec(), Vec::new());
    for (step, change) in history {
        let share = dot(step, &direction) / dot(step, change);
        add_scaled(&mut direction, -share, change);
        shares.push(share);
    }
    let scale =
        history.front().map_or(1.0 / dot(gradient, gradient).sqrt().max(1.0), |(step, change)| {
            dot(step, change) / dot(change, change)
        });
    direction.iter_mut().for_each(|part| *part *= scale);
    for ((step, change), share) in history.iter().zip(shares).rev() {
        let correction = share - dot(change, &direction) / dot(step, change);
        add_scaled(&mut direction, correction, step);
    }
    direction
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A bowl around (1, 1, …), whose curvatures run from 1 to `steepest`.
    fn search_bowl(steepest: f64) -> Minimum {
        const SIZE: usize = 200;
        minimise(SIZE, |point| {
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
        assert!(minimise(1, |point| (point[0] * point[0], vec![2.0 * point[0]])).converged);
        assert!(!minimise(1, |_| (f64::NAN, vec![f64::NAN])).converged);
    }
}
