//! Regressions among terms, one term at a time.

use std::ops::Range;

use super::terms::{MIN_VARIANCE, Terms};
use crate::linear_algebra::{triangle, triangle_row};

/// The Cholesky factor of the correlations of a list of terms, which grows and shrinks at its end.
#[derive(Clone, Debug, Default)]
pub struct Cholesky {
    listed: Vec<usize>,
    /// The lower triangle by rows. The diagonal holds reciprocals, and 0 for a term that adds
    /// nothing.
    factor: Vec<f64>,
}

impl Cholesky {
    /// A term with no more of its variance left is fully explained.
    pub const LEAST_VARIANCE: f64 = MIN_VARIANCE;

    /// The number of terms.
    #[inline]
    pub fn term_count(&self) -> usize {
        self.listed.len()
    }

    /// Keeps the first `count` terms.
    #[inline]
    pub fn truncate(&mut self, count: usize) {
        self.listed.truncate(count);
        self.factor.truncate(triangle(count));
    }

    /// Appends `term`, and returns the share of its variance that the earlier ones leave.
    #[inline]
    pub fn push(&mut self, terms: &Terms, term: usize) -> f64 {
        let correlations = terms.correlations(term);
        let start = self.factor.len();
        self.factor.extend(self.listed.iter().map(|&other| correlations[other]));
        let (mut done, new_row) = self.factor.split_at_mut(start);
        let mut residual = 1.0;
        // Forward substitution turns the correlations into the new row.
        for column in 0..new_row.len() {
            let (earlier_row, later_rows) = done.split_at_mut(column + 1);
            done = later_rows;
            let shared: f64 = new_row[..column].iter().zip(&*earlier_row).map(|(a, b)| a * b).sum();
            new_row[column] = (new_row[column] - shared) * earlier_row[column];
            residual -= new_row[column] * new_row[column];
        }
        self.factor.push(if residual > Self::LEAST_VARIANCE { 1.0 / residual.sqrt() } else { 0.0 });
        self.listed.push(term);
        residual.max(Self::LEAST_VARIANCE)
    }

    /// Lists just the terms in `ranges`. The work for those that begin the list as before is kept.
    #[inline]
    pub fn set(&mut self, terms: &Terms, ranges: impl Iterator<Item = Range<usize>>) {
        let mut count = 0;
        for range in ranges {
            for term in range {
                if self.listed.get(count) != Some(&term) {
                    self.truncate(count);
                    self.push(terms, term);
                }
                count += 1;
            }
        }
        self.truncate(count);
    }

    /// Appends all of `range`.
    #[inline]
    pub fn extend(&mut self, terms: &Terms, range: Range<usize>) {
        for term in range {
            self.push(terms, term);
        }
    }

    /// The log determinant of the residual covariance of `response`, given the listed terms.
    #[inline]
    pub fn ln_unexplained(&mut self, terms: &Terms, response: Range<usize>) -> f64 {
        let count = self.term_count();
        let determinant: f64 = response.map(|term| self.push(terms, term)).product();
        self.truncate(count);
        libm::log(determinant.max(f64::MIN_POSITIVE))
    }

    /// Fills `left` with the last term's residual variance when each of the others is left out in
    /// turn. Returns `None` if some term is redundant.
    pub fn unexplained_without_each(&self, left: &mut Vec<f64>) -> Option<()> {
        let count = self.term_count();
        let row = |place: usize| triangle_row(&self.factor, place);
        let has_full_rank = (0..count).all(|place| row(place)[place] > 0.0);
        if !has_full_rank {
            return None;
        }
        let residual = row(count - 1)[count - 1].powi(-2);
        // Column `first` of the inverse factor gives that term's slope and the slope's variance.
        let mut inverse = vec![0.0; count];
        left.clear();
        for first in 0..count - 1 {
            inverse[first] = row(first)[first];
            for place in first + 1..count {
                let earlier = row(place)[first..place].iter().zip(&inverse[first..place]);
                inverse[place] = -earlier.map(|(a, b)| a * b).sum::<f64>() * row(place)[place];
            }
            let variance: f64 = inverse[first..count - 1].iter().map(|cell| cell * cell).sum();
            left.push(residual * (1.0 + inverse[count - 1].powi(2) / variance));
        }
        Some(())
    }

    /// Fills `left` with the last term's residual variance when each term of the table in turn is
    /// added to its predictors.
    pub fn unexplained_with_each(&self, terms: &Terms, left: &mut Vec<f64>) {
        let count = self.term_count();
        let width = terms.term_count();
        // Row `k` has every term's coordinate along the part of listed term `k` that is new.
        let mut coordinates = Vec::with_capacity(count * width);
        let mut unexplained = vec![1.0; width];
        left.clear();
        for (place, &term) in self.listed.iter().enumerate() {
            let row = triangle_row(&self.factor, place);
            coordinates.extend_from_slice(terms.correlations(term));
            let (earlier, current) = coordinates.split_at_mut(place * width);
            for (weight, earlier) in row.iter().zip(earlier.chunks_exact(width)) {
                for (coordinate, earlier) in current.iter_mut().zip(earlier) {
                    *coordinate -= weight * earlier;
                }
            }
            if place + 1 < count {
                for (coordinate, unexplained) in current.iter_mut().zip(&mut unexplained) {
                    *coordinate *= row[place];
                    *unexplained -= *coordinate * *coordinate;
                }
                continue;
            }
            // The last row is not scaled, so it holds each term's partial covariance with the
            // response.
            let before = current[term];
            left.extend(current.iter().zip(&unexplained).map(|(covariance, &variance)| {
                let is_new = variance > Self::LEAST_VARIANCE;
                let explained = if is_new { covariance * covariance / variance } else { 0.0 };
                (before - explained).max(Self::LEAST_VARIANCE)
            }));
        }
    }
}
