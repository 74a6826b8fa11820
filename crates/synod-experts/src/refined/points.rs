//! Weighted points in Euclidean space, and measures of how well a partition fits them.

use synod_data::dot;

use crate::partition::members_of;
use crate::vectors::{linear_combination, squared_norm};

/// The rounds of power iteration. The number is fixed, with no test of convergence, so that the
/// ratings and their permutations are measured by the same statistic.
const POWER_ROUNDS: usize = 16;

/// One point for each expert.
pub(super) struct WeightedPoints {
    pub(super) points: Vec<Vec<f64>>,
    pub(super) weights: Vec<f64>,
}

/// The weighted mean of a group, kept up to date as points join and leave.
pub(super) struct Centroid {
    mean: Vec<f64>,
    mean_squared_norm: f64,
    weight: f64,
    /// The number of points.
    pub(super) size: usize,
}

/// A group for a point, and what the point adds to the scatter as a member of it.
#[derive(Clone, Copy)]
pub(super) struct Assignment {
    pub(super) label: usize,
    pub(super) cost: f64,
}

impl Centroid {
    fn empty(dimensions: usize) -> Self {
        Self { mean: vec![0.0; dimensions], mean_squared_norm: 0.0, weight: 0.0, size: 0 }
    }

    /// Adds a point or, with a negative weight, removes it.
    pub(super) fn add(&mut self, point: &[f64], weight: f64) {
        self.weight += weight;
        self.size = self.size.wrapping_add_signed(weight.signum() as isize);
        let share = weight / self.weight;
        for (mean, value) in self.mean.iter_mut().zip(point) {
            *mean += share * (value - *mean);
        }
        self.mean_squared_norm = squared_norm(&self.mean);
    }

    /// The caller passes the point's squared norm, which it can reuse for every centroid.
    fn squared_distance(&self, point: &[f64], point_squared_norm: f64) -> f64 {
        (point_squared_norm + self.mean_squared_norm - 2.0 * dot(point, &self.mean)).max(0.0)
    }

    /// How much the scatter rises when a point joins or, with a negative weight, falls when a
    /// member leaves. It allows for the shift of the mean.
    pub(super) fn cost(&self, point: &[f64], point_squared_norm: f64, weight: f64) -> f64 {
        self.squared_distance(point, point_squared_norm) * weight.abs() * self.weight
            / (self.weight + weight)
    }
}

impl WeightedPoints {
    pub(super) fn len(&self) -> usize {
        self.points.len()
    }

    /// Each point with its weight.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&[f64], f64)> {
        self.points.iter().map(Vec::as_slice).zip(self.weights.iter().copied())
    }

    pub(super) fn centroids(&self, labels: &[usize]) -> Vec<Centroid> {
        let mut centroids = Vec::new();
        for members in members_of(labels) {
            let mut centroid = Centroid::empty(self.points[0].len());
            for member in members {
                centroid.add(&self.points[member], self.weights[member]);
            }
            centroids.push(centroid);
        }
        centroids
    }

    /// Each point minus its centroid, times the square root of its weight.
    pub(super) fn residuals(&self, labels: &[usize]) -> Vec<Vec<f64>> {
        let centroids = self.centroids(labels);
        let mut residuals = Vec::with_capacity(self.len());
        for ((point, weight), &label) in self.iter().zip(labels) {
            let scale = weight.sqrt();
            let coordinates = point.iter().zip(&centroids[label].mean);
            residuals.push(coordinates.map(|(value, mean)| scale * (value - mean)).collect());
        }
        residuals
    }

    /// The weighted within-group sum of squares.
    pub(super) fn scatter(&self, labels: &[usize]) -> f64 {
        let centroids = self.centroids(labels);
        let terms = self.iter().zip(labels).map(|((point, weight), &label)| {
            weight * centroids[label].squared_distance(point, squared_norm(point))
        });
        terms.sum()
    }

    /// The part of the scatter along the first principal component of the residuals.
    pub(super) fn leading_scatter(&self, labels: &[usize]) -> f64 {
        let residuals = self.residuals(labels);
        // The start is irregular, as equal scores would cancel between two schools of one size.
        let irregular = |number: i32| (0.618 * f64::from(number)).fract() - 0.4;
        let mut scores: Vec<_> = (1..)
            .zip(&residuals)
            .map(|(number, residual)| squared_norm(residual) * irregular(number))
            .collect();
        for _ in 0..POWER_ROUNDS {
            let direction = linear_combination(&residuals, &scores);
            let length = squared_norm(&direction).sqrt().max(f64::MIN_POSITIVE);
            scores = residuals.iter().map(|residual| dot(residual, &direction) / length).collect();
        }
        squared_norm(&scores)
    }

    /// For each point, its cheapest group among those with another member and at least `min_size`
    /// in all. Where there is no such group, the point stays at no cost.
    pub(super) fn nearest_groups(&self, labels: &[usize], min_size: usize) -> Vec<Assignment> {
        let centroids = self.centroids(labels);
        let mut nearest = Vec::with_capacity(self.len());
        for ((point, weight), &current) in self.iter().zip(labels) {
            let point_squared_norm = squared_norm(point);
            let eligible = centroids.iter().enumerate().filter(|&(label, centroid)| {
                centroid.size >= min_size && (label != current || centroid.size > 1)
            });
            let assignments = eligible.map(|(label, centroid)| {
                let signed_weight = if label == current { -weight } else { weight };
                Assignment { label, cost: centroid.cost(point, point_squared_norm, signed_weight) }
            });
            let cheapest = assignments.min_by(|a, b| a.cost.total_cmp(&b.cost));
            nearest.push(cheapest.unwrap_or(Assignment { label: current, cost: 0.0 }));
        }
        nearest
    }
}
