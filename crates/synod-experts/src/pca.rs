//! A map of the experts: principal components of their distributions.

use nalgebra::DMatrix;
use rand::RngExt;
use rayon::prelude::*;
use synod_data::{dot, random_stream};

use crate::vectors::{linear_combination, squared_norm};

/// Directions searched beyond those asked for, which speeds up convergence.
const SPARE_DIRECTIONS: usize = 7;
/// The iteration ends when no share of the variance changes by more than the tolerance. The loose
/// one, which no figure can show, takes over once the rounds with the strict one are used up.
const STRICT_TOLERANCE: f64 = 1e-14;
const LOOSE_TOLERANCE: f64 = 1e-5;
/// The strict rounds times the number of outcomes, so that long distributions get fewer. Only
/// components of nearly equal variance need many.
const STRICT_BUDGET: usize = 200_000;
const FEWEST_STRICT_ROUNDS: usize = 12;
const MOST_ROUNDS: usize = 500;
/// Less variance than this is rounding.
const NEGLIGIBLE_VARIANCE: f64 = 1e-20;

/// One direction in which the experts differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Component {
    /// Its share of all variance, from 0 to 1.
    pub variance: f64,
    /// Each expert's position along it.
    pub scores: Vec<f64>,
    /// Each outcome's weight in it: a unit vector whose largest entry is positive.
    pub loadings: Vec<f64>,
    /// False if it was still changing when the iteration reached its limit.
    pub converged: bool,
}

/// Up to `count` leading components; fewer if the points differ in fewer ways.
///
/// Subspace iteration keeps the cost linear in both the experts and the outcomes.
pub fn principal_components(points: &[impl AsRef<[f64]>], count: usize) -> Vec<Component> {
    let rows = centred(points);
    let total_variance: f64 = rows.iter().map(|row| squared_norm(row)).sum();
    if total_variance < NEGLIGIBLE_VARIANCE {
        return Vec::new();
    }
    let mut rng = random_stream(0, "principal components", 0);
    let mut scores: Vec<Vec<f64>> = (0..count + SPARE_DIRECTIONS)
        .map(|_| rows.iter().map(|_| rng.random()).collect())
        .collect();
    let mut components = Vec::<Component>::new();
    let strict_rounds = (STRICT_BUDGET / rows[0].len()).clamp(FEWEST_STRICT_ROUNDS, MOST_ROUNDS);
    for round in 1..=MOST_ROUNDS {
        let directions =
            scores.par_iter().map(|scores| linear_combination(&rows, scores)).collect();
        let basis = orthonormal_basis(directions);
        let projections: Vec<Vec<f64>> = basis
            .par_iter()
            .map(|direction| rows.iter().map(|row| dot(row, direction)).collect())
            .collect();
        let previous = components;
        components = components_within(&basis, &projections, total_variance);
        scores = components.iter().map(|component| component.scores.clone()).collect();
        let tolerance = if round < strict_rounds { STRICT_TOLERANCE } else { LOOSE_TOLERANCE };
        for (component, before) in components.iter_mut().zip(&previous) {
            component.converged = (component.variance - before.variance).abs() < tolerance;
        }
        if components.iter().take(count).all(|component| component.converged) {
            break;
        }
    }
    components.truncate(count);
    components
}

fn centred(points: &[impl AsRef<[f64]>]) -> Vec<Vec<f64>> {
    let mut rows: Vec<_> = points.iter().map(|point| point.as_ref().to_vec()).collect();
    let means = linear_combination(&rows, &vec![1.0 / rows.len() as f64; rows.len()]);
    for row in &mut rows {
        *row = row.iter().zip(&means).map(|(value, mean)| value - mean).collect();
    }
    rows
}

/// The principal components within the span of `basis`, largest first (the Rayleigh-Ritz step).
/// `projections` has the position of every point along each vector of the basis.
fn components_within(
    basis: &[Vec<f64>],
    projections: &[Vec<f64>],
    total_variance: f64,
) -> Vec<Component> {
    let size = basis.len();
    let covariance = |a: usize, b: usize| dot(&projections[a], &projections[b]) / total_variance;
    let eigen = DMatrix::from_fn(size, size, covariance).symmetric_eigen();
    let eigenvectors = eigen.eigenvectors.as_slice().chunks(size);
    let mut components = Vec::new();
    for (&variance, eigenvector) in eigen.eigenvalues.iter().zip(eigenvectors) {
        let mut scores = linear_combination(projections, eigenvector);
        let mut loadings = linear_combination(basis, eigenvector);
        let sign = sign_of_largest(&loadings);
        for value in scores.iter_mut().chain(&mut loadings) {
            *value *= sign;
        }
        components.push(Component { variance, scores, loadings, converged: false });
    }
    components.retain(|component| component.variance > 1e-12);
    components.sort_by(|a, b| b.variance.total_cmp(&a.variance));
    components
}

/// The sign of the value of largest magnitude. A near tie goes to the first, so that rounding
/// cannot flip a component.
fn sign_of_largest(values: &[f64]) -> f64 {
    let mut largest = 0.0_f64;
    for &value in values {
        if value.abs() > largest.abs() + 1e-9 {
            largest = value;
        }
    }
    largest.signum()
}

/// Gram-Schmidt, done twice for accuracy; drops the vectors that add no direction.
fn orthonormal_basis(vectors: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let mut basis = Vec::<Vec<f64>>::new();
    for mut vector in vectors {
        let before = squared_norm(&vector);
        for direction in basis.iter().chain(&basis) {
            let projection = dot(&vector, direction);
            for (value, along) in vector.iter_mut().zip(direction) {
                *value -= projection * along;
            }
        }
        let after = squared_norm(&vector);
        if after > NEGLIGIBLE_VARIANCE * before {
            basis.push(vector.into_iter().map(|value| value / after.sqrt()).collect());
        }
    }
    basis
}
