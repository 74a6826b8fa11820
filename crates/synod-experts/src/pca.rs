//! A map of the experts: principal components of their distributions.

use nalgebra::DMatrix;
use rand::RngExt;
use rayon::prelude::*;
use synod_data::{dot, random_stream};

/// Directions searched beyond those asked for, which speeds up convergence.
const SPARE_DIRECTIONS: usize = 7;
/// Long distributions get fewer rounds. Only components of nearly equal variance need many.
const WORK: usize = 200_000;
const FEWEST_ROUNDS: usize = 12;
const MOST_ROUNDS: usize = 500;
/// The rounds end when no share of the variance moves by more than the first of these or, once they
/// have done their work, the second, which no figure can show.
const SETTLED: f64 = 1e-14;
const NEARLY_SETTLED: f64 = 1e-5;
/// Less variance than this is rounding.
const NOTHING: f64 = 1e-20;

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
    let total: f64 = rows.iter().map(|row| dot(row, row)).sum();
    if total < NOTHING {
        return Vec::new();
    }
    let mut rng = random_stream(0, "principal components", 0);
    let mut scores: Vec<Vec<f64>> = (0..count + SPARE_DIRECTIONS)
        .map(|_| rows.iter().map(|_| rng.random()).collect())
        .collect();
    let mut components = Vec::<Component>::new();
    let usual_rounds = (WORK / rows[0].len()).clamp(FEWEST_ROUNDS, MOST_ROUNDS);
    for round in 1..=MOST_ROUNDS {
        let basis = orthonormal(
            scores.par_iter().map(|scores| combine(&rows, scores)).collect::<Vec<_>>().into_iter(),
        );
        scores = basis
            .par_iter()
            .map(|direction| rows.iter().map(|row| dot(row, direction)).collect())
            .collect();
        let previous = std::mem::replace(&mut components, rotate(&basis, &scores, total));
        scores = components.iter().map(|component| component.scores.clone()).collect();
        let tolerance = if round < usual_rounds { SETTLED } else { NEARLY_SETTLED };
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
    let rows: Vec<_> = points.iter().map(|point| point.as_ref().to_vec()).collect();
    let mean = combine(&rows, &vec![1.0 / rows.len() as f64; rows.len()]);
    rows.into_iter().map(|row| row.iter().zip(&mean).map(|(p, mean)| p - mean).collect()).collect()
}

/// The principal components within the span of `basis`, in order.
fn rotate(basis: &[Vec<f64>], scores: &[Vec<f64>], total: f64) -> Vec<Component> {
    let eigen =
        DMatrix::from_fn(basis.len(), basis.len(), |a, b| dot(&scores[a], &scores[b]) / total)
            .symmetric_eigen();
    let component = |(&variance, mix): (&f64, &[f64])| {
        let mut component = Component {
            variance,
            scores: combine(scores, mix),
            loadings: combine(basis, mix),
            converged: false,
        };
        let largest = component
            .loadings
            .iter()
            .fold(0.0_f64, |held, &next| if next.abs() > held.abs() + 1e-9 { next } else { held });
        component
            .scores
            .iter_mut()
            .chain(&mut component.loadings)
            .for_each(|value| *value *= largest.signum());
        component
    };
    let mut components: Vec<_> = eigen
        .eigenvalues
        .iter()
        .zip(eigen.eigenvectors.as_slice().chunks(basis.len()))
        .map(component)
        .collect();
    components.retain(|component| component.variance > 1e-12);
    components.sort_by(|a, b| b.variance.total_cmp(&a.variance));
    components
}

/// Gram-Schmidt, done twice for accuracy; drops the vectors that add no direction.
fn orthonormal(vectors: impl Iterator<Item = Vec<f64>>) -> Vec<Vec<f64>> {
    let mut basis = Vec::<Vec<f64>>::new();
    for mut vector in vectors {
        let before = dot(&vector, &vector);
        for known in basis.iter().chain(&basis) {
            let overlap = dot(&vector, known);
            vector.iter_mut().zip(known).for_each(|(value, known)| *value -= overlap * known);
        }
        let after = dot(&vector, &vector);
        if after > NOTHING * before {
            basis.push(vector.into_iter().map(|value| value / after.sqrt()).collect());
        }
    }
    basis
}

fn combine(vectors: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; vectors.first().map_or(0, Vec::len)];
    for (vector, weight) in vectors.iter().zip(weights) {
        sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
    }
    sum
}
