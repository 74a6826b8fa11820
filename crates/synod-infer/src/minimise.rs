//! Limited-memory BFGS, for smooth convex functions.

use std::collections::VecDeque;

use synod_data::dot;

const MEMORY: usize = 10;
const MOST_STEPS: usize = 300;
/// The search ends when a step gains less than this share of the value.
const SETTLED: f64 = 1e-11;

fn add_scaled(sum: &mut [f64], scale: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += scale * other);
}

/// The minimum of a function that returns its value and gradient, starting from zero.
pub(crate) fn minimise(size: usize, function: impl Fn(&[f64]) -> (f64, Vec<f64>)) -> Vec<f64> {
    let mut point = vec![0.0; size];
    let (mut value, mut gradient) = function(&point);
    let mut history = VecDeque::new();
    for _ in 0..MOST_STEPS {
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
        let Some((next, next_value, next_gradient)) = (0..40).find_map(descends) else { break };
        let difference =
            |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>();
        history.push_front((difference(&next, &point), difference(&next_gradient, &gradient)));
        history.retain(|(step, change)| dot(step, change) > 0.0);
        history.truncate(MEMORY);
        let gain = value - next_value;
        (point, value, gradient) = (next, next_value, next_gradient);
        if gain <= SETTLED * value.abs() {
            break;
        }
    }
    point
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
