//! The experts who belong to no school.

use rayon::prelude::*;

use super::choice::{NEGLIGIBLE_SCATTER, PermutedPoints};
use super::points::WeightedPoints;
use crate::partition::{members_of, renumbered_by_size};

/// An outlier has this many times the median expert's squared distance from the nearest group.
const OUTLIER_FACTOR: f64 = 5.0;
/// It also lies this many standard deviations out, as in few dimensions that factor is commonplace.
const OUTLIER_Z: f64 = 3.0;
/// A normal distribution's standard deviation, over its median absolute deviation.
const SD_PER_MAD: f64 = 1.4826;
/// No expert may be as far out in any of this many permutations.
const PERMUTATIONS: usize = 20;

/// The experts far from every group and, with `includes_lone`, those alone in their group.
pub(super) fn outliers(
    points: &WeightedPoints,
    groups: &[usize],
    includes_lone: bool,
    permuted: Option<PermutedPoints<'_>>,
) -> Vec<usize> {
    let experts = points.len();
    let members = members_of(groups);
    let is_lone = |expert: usize| experts > 1 && members[groups[expert]].len() == 1;
    let costs = costs_of(points, groups);
    let mut threshold = fence(&costs);
    if let Some(permuted) = permuted
        && costs.iter().any(|&cost| cost > threshold)
    {
        // Permuting leaves a lone expert as they were, so they tell nothing about chance.
        let largest_cost = |number| {
            let by_chance = costs_of(&permuted(groups, number), groups);
            let in_company = (0..experts).filter(|&expert| !is_lone(expert));
            in_company.map(|expert| by_chance[expert]).fold(0.0, f64::max)
        };
        let largest: Vec<f64> = (0..PERMUTATIONS).into_par_iter().map(largest_cost).collect();
        threshold = largest.into_iter().fold(threshold, f64::max);
    }
    (0..experts)
        .filter(|&expert| costs[expert] > threshold || (includes_lone && is_lone(expert)))
        .collect()
}

/// What each expert adds to the scatter of their nearest group.
fn costs_of(points: &WeightedPoints, groups: &[usize]) -> Vec<f64> {
    points.nearest_groups(groups, 1).iter().map(|nearest| nearest.cost).collect()
}

/// The cost beyond which an expert stands out from the others.
fn fence(costs: &[f64]) -> f64 {
    // The cube root of a sum of squares is nearly normal (Wilson and Hilferty).
    let roots: Vec<_> = costs.iter().map(|&cost| libm::cbrt(cost)).collect();
    let centre = median(roots.clone());
    let spread = SD_PER_MAD * median(roots.iter().map(|root| (root - centre).abs()).collect());
    (OUTLIER_FACTOR * centre.powi(3)).max((centre + OUTLIER_Z * spread).powi(3))
        + NEGLIGIBLE_SCATTER
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The share of the scatter among the experts other than `outliers` that lies between the `schools`.
pub(super) fn explained_without(
    points: &WeightedPoints,
    schools: &[usize],
    outliers: &[usize],
) -> f64 {
    let kept: Vec<_> = (0..points.len()).filter(|expert| !outliers.contains(expert)).collect();
    let rest = WeightedPoints {
        points: kept.iter().map(|&expert| points.points[expert].clone()).collect(),
        weights: kept.iter().map(|&expert| points.weights[expert]).collect(),
    };
    let labels: Vec<_> = kept.iter().map(|&expert| schools[expert]).collect();
    let total = rest.scatter(&vec![0; kept.len()]);
    if total < NEGLIGIBLE_SCATTER {
        return 0.0;
    }
    // Renumbering closes the gap that a school of outliers leaves.
    (1.0 - rest.scatter(&renumbered_by_size(&labels)) / total).max(0.0)
}
