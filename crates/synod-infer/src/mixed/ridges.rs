//! The directions in which hidden numbers can only move together.
//!
//! Numbers that nearly fix each other have a posterior like a thin ridge, along which a chain that changes one at
//! a time hardly moves. The ridges are read off the straight parts of the normal regressions.

use super::local::Local;
use super::node::{Link, Node};

/// A number is tied to others if they leave it less than this share of its variance.
const TIED: f64 = 0.3;
/// The work grows with the cube of the hidden numbers.
const MOST_NUMBERS: usize = 200;

/// Each node with its part in one move, of about one standard deviation.
pub(super) type Direction = Vec<(usize, f64)>;

impl Local<'_> {
    /// For each number that is tied, the direction in which the others follow it.
    pub(super) fn ridges(&self) -> Vec<Direction> {
        let nodes = self.hidden.iter().map(|factor| factor.node);
        let numbers: Vec<_> = nodes.filter(|&node| self.network.scale(node).is_some()).collect();
        if !(2..=MOST_NUMBERS).contains(&numbers.len()) {
            return Vec::new();
        }
        let precision = self.precision(&numbers);
        let mut ridges = Vec::new();
        for (place, covariances) in inverse(precision.clone()).into_iter().enumerate() {
            let variance = covariances[place];
            if variance.is_finite() && 1.0 / precision[place][place] < TIED * variance {
                let parts = covariances.iter().map(|covariance| covariance / variance.sqrt());
                ridges.push(numbers.iter().copied().zip(parts).collect());
            }
        }
        ridges
    }

    /// The precision matrix of the hidden `numbers`, if all regressions were straight.
    fn precision(&self, numbers: &[usize]) -> Vec<Vec<f64>> {
        let place_of = |node: usize| numbers.iter().position(|&number| number == node);
        let mut precision = vec![vec![0.0; numbers.len()]; numbers.len()];
        for factor in self.hidden.iter().chain(&self.observed) {
            let Node::Regression(regression) = &self.network.nodes()[factor.node] else { continue };
            let Link::Normal(deviation) = regression.link else { continue };
            // How each number changes this factor's residual.
            let mut slopes = Vec::from_iter(place_of(factor.node).map(|own| (own, 1.0)));
            for &place in self.hidden_places(factor) {
                if let Some(parent) = place_of(self.network.parents(factor.node)[place]) {
                    let effect_at = |score: f64| {
                        let mut predictor = [0.0];
                        self.network.add_parent(factor.node, place, score, &mut predictor);
                        predictor[0]
                    };
                    slopes.push((parent, 0.5 * (effect_at(-1.0) - effect_at(1.0))));
                }
            }
            for &(a, of_a) in &slopes {
                for &(b, of_b) in &slopes {
                    precision[a][b] += of_a * of_b / (deviation * deviation);
                }
            }
        }
        precision
    }
}

/// Of a positive definite matrix, by Gauss and Jordan's elimination in place.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivot_row[pivot], 1.0);
        for entry in &mut pivot_row {
            *entry /= divisor;
        }
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            for (entry, above) in row.iter_mut().zip(&pivot_row) {
                *entry -= factor * above;
            }
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}
