//! Least squares on a matrix of sums of products, by sweeping.

use std::borrow::Cow;

use synod_data::{gram_matrix, weighted_gram_matrix};

/// A term with less than this share of its sum of squares left is determined by those before it.
const REDUNDANT: f64 = 1e-9;

/// The sums of products of some centred terms, less what the swept terms explain.
#[derive(Clone)]
pub(super) struct Products {
    entries: Vec<Vec<f64>>,
    /// For each term, the sum of squares that is only rounding.
    negligible: Vec<f64>,
}

impl Products {
    /// `terms` has each term's value in each case.
    pub(super) fn new(terms: &[Cow<'_, [f64]>], weights: &[f64]) -> Self {
        let constant = terms.len();
        let ones = vec![1.0; weights.len()];
        let columns = Vec::from_iter(terms.iter().map(Cow::as_ref).chain([&ones[..]]));
        let entries = if weights == ones {
            gram_matrix(&columns)
        } else {
            weighted_gram_matrix(&columns, weights)
        };
        let negligible = (0..=constant).map(|term| REDUNDANT * entries[term][term]).collect();
        let mut products = Self { entries, negligible };
        // Regressing on the constant centres the terms.
        products.sweep([constant]);
        products
    }

    /// The sum of products of two terms that are not swept. If only `a` is, its slope in the regression of `b`.
    pub(super) fn get(&self, a: usize, b: usize) -> f64 {
        self.entries[a][b]
    }

    /// The sum of squares that is left of `term`. It is never quite 0, so that ratios stay finite.
    pub(super) fn left_of(&self, term: usize) -> f64 {
        self.entries[term][term].max(self.negligible[term])
    }

    /// Whether anything is left of `term`.
    pub(super) fn varies(&self, term: usize) -> bool {
        self.entries[term][term] > self.negligible[term]
    }

    /// Regresses all other terms on `terms`. Returns those of them that were not redundant.
    pub(super) fn sweep(&mut self, terms: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut swept = Vec::new();
        for term in terms {
            if self.varies(term) {
                self.eliminate(term);
                swept.push(term);
            }
        }
        swept
    }

    fn eliminate(&mut self, term: usize) {
        let pivot = self.entries[term][term];
        let slopes: Vec<_> = self.entries[term].iter().map(|entry| entry / pivot).collect();
        for row in &mut self.entries {
            let shared = row[term];
            for (entry, slope) in row.iter_mut().zip(&slopes) {
                *entry -= shared * slope;
            }
        }
        self.entries[term] = slopes;
    }
}
