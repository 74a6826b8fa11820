//! The intraclass correlation: the share of the variance of a rating that lies between the items.
//!
//! It is the one-way form, ICC(1), since each item may have other raters. A rater's constant bias
//! therefore counts as disagreement.

use super::Coefficient;
use super::tallies::{Tallies, Tally};

/// With the jackknife's interval over the items, which does not assume normal ratings.
pub(super) fn intraclass_correlation(tallies: &Tallies, positions: &[f64]) -> Option<Coefficient> {
    let mut sums = Sums::default();
    for item in &tallies.items {
        sums = sums.adding(item, positions, 1.0);
    }
    let value = sums.correlation()?;

    let without = |item| sums.adding(item, positions, -1.0).correlation();
    let Some(without_each) = tallies.items.iter().map(without).collect::<Option<Vec<_>>>() else {
        return Some(Coefficient { value, interval: None });
    };
    let mean = without_each.iter().sum::<f64>() / sums.items;
    let squares: f64 = without_each.iter().map(|estimate| (estimate - mean).powi(2)).sum();
    let error = (squares * (sums.items - 1.0) / sums.items).sqrt();
    Some(Coefficient::new(value, error, tallies.items.len()))
}

/// What a one-way analysis of variance needs, summed over the items.
#[derive(Clone, Copy, Default)]
struct Sums {
    items: f64,
    answers: f64,
    /// The square of an item's number of answers.
    squared_sizes: f64,
    total: f64,
    /// The square of an item's mean, once for each answer.
    squared_means: f64,
    /// The squares of the answers about their item's mean.
    squares_within: f64,
}

impl Sums {
    /// With an `item` added so many `times`; -1 takes it out.
    fn adding(self, item: &Tally, positions: &[f64], times: f64) -> Self {
        let mean = item.mean(positions);
        Self {
            items: self.items + times,
            answers: self.answers + times * item.answers,
            squared_sizes: self.squared_sizes + times * item.answers * item.answers,
            total: self.total + times * item.answers * mean,
            squared_means: self.squared_means + times * item.answers * mean * mean,
            squares_within: self.squares_within + times * item.squares(positions),
        }
    }

    /// `None` without two items, two answers on one of them, and some variance.
    fn correlation(&self) -> Option<f64> {
        if self.items < 2.0 || self.answers == self.items {
            return None;
        }
        let squares_between = self.squared_means - self.total * self.total / self.answers;
        let between = squares_between / (self.items - 1.0);
        let within = self.squares_within / (self.answers - self.items);
        // With unequal numbers of raters, this takes the place of their number.
        let usual_size = (self.answers - self.squared_sizes / self.answers) / (self.items - 1.0);
        let variance = between + (usual_size - 1.0) * within;
        (variance > f64::EPSILON).then(|| (between - within) / variance)
    }
}
