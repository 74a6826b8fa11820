//! K-means on weighted points by Hartigan's method, in time linear in their number.

use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use synod_data::dot;

use super::points::{Assignment, WeightedPoints};
use crate::partition::{Labels, members_of};
use crate::vectors::squared_norm;

/// Each start gets a few sweeps, and the best of them goes on until no point moves.
const TRIAL_SWEEPS: usize = 4;
const FINAL_SWEEPS: usize = 200;
/// With more points than this, local optima are alike, so fewer starts are made.
const MANY_POINTS: usize = 200;

/// The result of K-means. No group is empty.
pub(super) struct Clustering {
    pub(super) labels: Labels,
    /// False if points were still moving in the last sweep.
    pub(super) converged: bool,
}

/// The best clustering from `warm_start`, which may have too few groups, and from up to
/// `random_starts` k-means++ starts.
pub(super) fn k_means(
    points: &WeightedPoints,
    groups: usize,
    random_starts: usize,
    warm_start: &[usize],
    rng: &mut impl Rng,
) -> Clustering {
    let random_starts = if groups > 1 {
        (random_starts * MANY_POINTS).div_ceil(points.len()).min(random_starts)
    } else {
        0
    };
    let warm_start = with_added_groups(points, warm_start, groups);
    let mut best = move_points(points, warm_start, TRIAL_SWEEPS).labels;
    let mut least_scatter = points.scatter(&best);
    for _ in 0..random_starts {
        let start = k_means_plus_plus(points, groups, rng);
        let labels = move_points(points, start, TRIAL_SWEEPS).labels;
        let scatter = points.scatter(&labels);
        // A tie within rounding goes to the earlier start.
        if scatter < least_scatter * (1.0 - 1e-9) {
            best = labels;
            least_scatter = scatter;
        }
    }
    move_points(points, best, FINAL_SWEEPS)
}

/// Makes the point furthest from its centroid a new group, until there are enough `groups`.
fn with_added_groups(points: &WeightedPoints, labels: &[usize], groups: usize) -> Labels {
    let mut labels = labels.to_vec();
    for new_label in members_of(&labels).len()..groups {
        let members = members_of(&labels);
        let residuals = points.residuals(&labels);
        let furthest = (0..labels.len())
            .filter(|&point| members[labels[point]].len() > 1)
            .max_by(|&a, &b| squared_norm(&residuals[a]).total_cmp(&squared_norm(&residuals[b])))
            .expect("there are at least as many points as groups");
        labels[furthest] = new_label;
    }
    labels
}

/// Draws a seed point for each group, and gives every point to its nearest seed.
fn k_means_plus_plus(points: &WeightedPoints, groups: usize, rng: &mut impl Rng) -> Labels {
    let mut labels = vec![0; points.len()];
    // The squared distance to the nearest seed. It starts finite, so that it can weigh a draw.
    let mut distances = vec![1e100; points.len()];
    for label in 0..groups {
        let chances =
            distances.iter().zip(&points.weights).map(|(distance, weight)| distance * weight);
        let seed_index = rng.sample(WeightedIndex::new(chances).expect("a point is left"));
        let seed = &points.points[seed_index];
        let seed_squared_norm = squared_norm(seed);
        for (index, point) in points.points.iter().enumerate() {
            // A duplicate of a seed keeps a tiny distance, so that it can still be drawn.
            let distance = if index == seed_index {
                0.0
            } else {
                (squared_norm(point) + seed_squared_norm - 2.0 * dot(point, seed)).max(1e-30)
            };
            if distance < distances[index] {
                labels[index] = label;
                distances[index] = distance;
            }
        }
    }
    labels
}

/// Sweeps over the points, and moves each to the group where the scatter falls most.
fn move_points(points: &WeightedPoints, mut labels: Labels, most_sweeps: usize) -> Clustering {
    let mut centroids = points.centroids(&labels);
    for _ in 0..most_sweeps {
        let mut moved = false;
        for ((point, weight), current) in points.iter().zip(&mut labels) {
            if centroids[*current].size == 1 {
                continue;
            }
            let point_squared_norm = squared_norm(point);
            // A move must gain more than rounding, or a point could go back and forth.
            let cost_of_staying =
                centroids[*current].cost(point, point_squared_norm, -weight) - 1e-12;
            let mut best = Assignment { label: *current, cost: cost_of_staying };
            for (label, centroid) in centroids.iter().enumerate() {
                if label == *current {
                    continue;
                }
                let cost = centroid.cost(point, point_squared_norm, weight);
                if cost < best.cost {
                    best = Assignment { label, cost };
                }
            }
            if best.label != *current {
                centroids[*current].add(point, -weight);
                centroids[best.label].add(point, weight);
                *current = best.label;
                moved = true;
            }
        }
        if !moved {
            return Clustering { labels, converged: true };
        }
    }
    Clustering { labels, converged: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descent_that_is_cut_short_says_so() {
        let points = (0..20).rev().map(|place| vec![f64::from(place)]).collect();
        let points = WeightedPoints { points, weights: vec![1.0; 20] };
        let start: Labels = (0..20).map(|point| usize::from(point == 19)).collect();
        assert!(!move_points(&points, start.clone(), 1).converged);
        let Clustering { labels, converged } = move_points(&points, start, FINAL_SWEEPS);
        assert!(converged);
        assert_eq!(labels, [[0; 10], [1; 10]].concat());
    }
}
