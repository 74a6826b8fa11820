//! Arithmetic on vectors, beside `synod_data::dot`.

use synod_data::dot;

pub(crate) fn squared_norm(vector: &[f64]) -> f64 {
    dot(vector, vector)
}

/// The sum of the `vectors`, each times its weight.
pub(crate) fn linear_combination(vectors: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; vectors.first().map_or(0, Vec::len)];
    for (vector, weight) in vectors.iter().zip(weights) {
        for (sum, value) in sums.iter_mut().zip(vector) {
            *sum += weight * value;
        }
    }
    sums
}
