//! Partial correlations of single terms, for runs of tests that share what is given.

use synod_data::{Cholesky, Terms};

/// The Cholesky factor of the given terms, which is kept from one question to the next.
///
/// It reads only the rows of the given terms, which stay in the CPU's cache while a search goes
/// through thousands of candidates.
#[derive(Clone, Debug, Default)]
pub(super) struct PartialCorrelations {
    given: Vec<usize>,
    /// The lower triangle by rows. The diagonal holds
    /// reciprocals, and 0 for a term that adds nothing.
    factor: Vec<f64>,
    first: Projection,
    second: Projection,
    /// Buffers for a run. For each given term, the coordinate of each of the others.
    coordinates: Vec<f64>,
    variances: Vec<f64>,
    covariances: Vec<f64>,
}

/// One term's regression on the given terms.
#[derive(Clone, Debug, Default)]
struct Projection {
    term: usize,
    /// Along the part of each given term that is new. It may cover only the first of them.
    coordinates: Vec<f64>,
}

impl Projection {
    /// Becomes the projection of `term`, and returns the share of its variance that is left.
    #[inline]
    fn update(&mut self, terms: &Terms, term: usize, given: &[usize], factor: &[f64]) -> f64 {
        if self.term != term {
            self.term = term;
            self.coordinates.clear();
        }
        for place in self.coordinates.len()..given.len() {
            let row = &factor[triangle(place)..][..=place];
            let shared = dot(&self.coordinates, row);
            self.coordinates.push((terms.correlations(given[place])[term] - shared) * row[place]);
        }
        1.0 - dot(&self.coordinates, &self.coordinates)
    }
}

impl PartialCorrelations {
    /// Changes the given terms. The work for those that begin the list as before is kept.
    #[inline]
    pub(super) fn set_given(&mut self, terms: &Terms, given: &[usize]) {
        let kept = self.given.iter().zip(given).take_while(|(old, new)| old == new).count();
        self.given.truncate(kept);
        self.factor.truncate(triangle(kept));
        self.first.coordinates.truncate(kept);
        self.second.coordinates.truncate(kept);
        for &term in &given[kept..] {
            let left = self.second.update(terms, term, &self.given, &self.factor);
            self.factor.extend_from_slice(&self.second.coordinates);
            self.factor.push(if left > Cholesky::LEAST_VARIANCE { 1.0 / left.sqrt() } else { 0.0 });
            self.given.push(term);
        }
    }

    /// The square of the partial correlation, or `None` if the given terms explain either fully.
    #[inline]
    pub(super) fn squared(&mut self, terms: &Terms, x: usize, y: usize) -> Option<f64> {
        let x_left = self.first.update(terms, x, &self.given, &self.factor);
        let y_left = self.second.update(terms, y, &self.given, &self.factor);
        let shared = dot(&self.first.coordinates, &self.second.coordinates);
        squared_correlation(terms.correlations(x)[y] - shared, x_left, y_left)
    }

    /// The same of `x` with each of `others`, of which there must be some. Taking one given term at
    /// a time lets the CPU fetch many cells of its row at once.
    pub(super) fn squared_with_each(
        &mut self,
        terms: &Terms,
        x: usize,
        others: &[usize],
    ) -> impl Iterator<Item = Option<f64>> {
        let x_left = self.first.update(terms, x, &self.given, &self.factor);
        let correlations_of = |term: usize| {
            let row = terms.correlations(term);
            others.iter().map(move |&other| row[other])
        };
        self.coordinates.clear();
        self.variances.clear();
        self.variances.resize(others.len(), 1.0);
        self.covariances.clear();
        self.covariances.extend(correlations_of(x));
        for (place, &term) in self.given.iter().enumerate() {
            let row = &self.factor[triangle(place)..][..=place];
            self.coordinates.extend(correlations_of(term));
            let (earlier, current) = self.coordinates.split_at_mut(place * others.len());
            for (weight, earlier) in row.iter().zip(earlier.chunks_exact(others.len())) {
                for (coordinate, earlier) in current.iter_mut().zip(earlier) {
                    *coordinate -= weight * earlier;
                }
            }
            let (scale, of_x) = (row[place], self.first.coordinates[place]);
            let moments = self.variances.iter_mut().zip(&mut self.covariances);
            for (coordinate, (variance, covariance)) in current.iter_mut().zip(moments) {
                *coordinate *= scale;
                *variance -= *coordinate * *coordinate;
                *covariance -= *coordinate * of_x;
            }
        }
        let moments = self.covariances.iter().zip(&self.variances);
        moments.map(move |(&covariance, &left)| squared_correlation(covariance, x_left, left))
    }
}

#[inline]
fn squared_correlation(covariance: f64, x_variance: f64, y_variance: f64) -> Option<f64> {
    let both_vary = x_variance.min(y_variance) > Cholesky::LEAST_VARIANCE;
    both_vary.then(|| covariance * covariance / (x_variance * y_variance))
}

/// The cells in so many rows of a triangle.
fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

/// Over the length of the shorter.
#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
