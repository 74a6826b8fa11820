//! Regressions among terms, one term at a time.

use std::ops::Range;

use super::Terms;

/// The Cholesky factor of the correlations of a list of terms, which grows and shrinks at its end.
#[derive(Clone, Debug, Default)]
pub struct Cholesky {
    listed: Vec<usize>,
    /// The lower triangle by rows. The diagonal holds reciprocals, and 0 for a term that adds nothing.
    factor: Vec<f64>,
}

fn triangle(side: usize) -> usize {
    side * (side + 1) / 2
}

impl Cholesky {
    /// A term with no more of its variance left is fully explained.
    pub const LEAST_VARIANCE: f64 = 1e-7;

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
        let (correlations, start) = (terms.correlations(term), self.factor.len());
        self.factor.extend(self.listed.iter().map(|&other| correlations[other]));
        let (mut done, own) = self.factor.split_at_mut(start);
        let mut left = 1.0;
        for column in 0..own.len() {
            let other;
            (other, done) = done.split_at_mut(column + 1);
            let shared: f64 = own[..column].iter().zip(&*other).map(|(a, b)| a * b).sum();
            own[column] = (own[column] - shared) * other[column];
            left -= own[column] * own[column];
        }
        self.factor.push(if left > Self::LEAST_VARIANCE { 1.0 / left.sqrt() } else { 0.0 });
        self.listed.push(term);
        left.max(Self::LEAST_VARIANCE)
    }

    /// Appends all of `range`.
    #[inline]
    pub fn extend(&mut self, terms: &Terms, range: Range<usize>) {
        for term in range {
            self.push(terms, term);
        }
    }

    /// The log determinant of what the list leaves of the correlations within `response`.
    #[inline]
    pub fn ln_unexplained(&mut self, terms: &Terms, response: Range<usize>) -> f64 {
        let count = self.term_count();
        let determinant: f64 = response.map(|term| self.push(terms, term)).product();
        self.truncate(count);
        libm::log(determinant.max(f64::MIN_POSITIVE))
    }

    /// What would be left of the last term without each of the others, unless some are redundant.
    pub fn unexplained_without_each(&self, left: &mut Vec<f64>) -> Option<()> {
        let count = self.term_count();
        let row = |place: usize| &self.factor[triangle(place)..=triangle(place) + place];
        (0..count).all(|place| row(place)[place] > 0.0).then_some(())?;
        let own = row(count - 1)[count - 1].powi(-2);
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
            left.push(own * (1.0 + inverse[count - 1].powi(2) / variance));
        }
        Some(())
    }

    /// What would be left of the last term with each term of the table listed before it.
    pub fn unexplained_with_each(&self, terms: &Terms, left: &mut Vec<f64>) {
        let (count, width) = (self.term_count(), terms.tails.len());
        // Row by row, each term's coordinate along one more of the listed ones.
        let mut coordinates = Vec::with_capacity(count * width);
        let mut unexplained = vec![1.0; width];
        left.clear();
        for (place, &term) in self.listed.iter().enumerate() {
            let row = &self.factor[triangle(place)..=triangle(place) + place];
            coordinates.extend_from_slice(terms.correlations(term));
            let (earlier, own) = coordinates.split_at_mut(place * width);
            for (weight, earlier) in row.iter().zip(earlier.chunks_exact(width)) {
                own.iter_mut().zip(earlier).for_each(|(own, earlier)| *own -= weight * earlier);
            }
            if place + 1 < count {
                for (own, unexplained) in own.iter_mut().zip(&mut unexplained) {
                    *own *= row[place];
                    *unexplained -= *own * *own;
                }
                continue;
            }
            let before = own[term];
            left.extend(own.iter().zip(&unexplained).map(|(covariance, &variance)| {
                let is_new = variance > Self::LEAST_VARIANCE;
                let explained = if is_new { covariance * covariance / variance } else { 0.0 };
                (before - explained).max(Self::LEAST_VARIANCE)
            }));
        }
    }
}
