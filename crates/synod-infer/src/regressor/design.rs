//! The sparse design matrix of a regression.
//!
//! Several categories are *bundled* into one, whose levels are the combinations that occur. A row then has
//! an entry for each bundle, and not for each category.

use crate::minimise::add_scaled;

/// A bundle grows while its levels, times its categories, are at most this share of the rows.
const MOST_LEVELS_PER_ROW: f64 = 0.25;

/// An entry of the matrix.
#[derive(Clone, Copy)]
pub(super) struct Feature {
    pub(super) index: usize,
    pub(super) value: f64,
}

pub(super) const INTERCEPT: Feature = Feature { index: 0, value: 1.0 };

/// What one predictor sets in the rows.
pub(super) enum Predictor {
    /// The index of its feature, and each row's value.
    Number(usize, Vec<f64>),
    /// The index of each row's indicator.
    Category(Vec<usize>),
}

/// A design whose features are the levels of bundles, and the numbers.
pub(super) struct Design {
    /// For each of its features, those of the plain design that it stands for.
    members: Vec<Vec<usize>>,
    /// The entries of one row after another.
    entries: Vec<Feature>,
    entries_per_row: usize,
}

#[derive(Clone)]
struct Bundle {
    /// For each level, the indicators that it sets.
    levels: Vec<Vec<usize>>,
    level_of_row: Vec<usize>,
}

impl Bundle {
    fn of_intercept(rows: usize) -> Self {
        Self { levels: vec![vec![INTERCEPT.index]], level_of_row: vec![0; rows] }
    }

    fn empty(rows: usize) -> Self {
        Self { levels: vec![Vec::new()], level_of_row: vec![0; rows] }
    }

    /// With a further category, which sets these `indicators`.
    fn with(&self, indicators: &[usize]) -> Self {
        let first = indicators.iter().copied().min().unwrap_or(0);
        let width = indicators.iter().map(|indicator| indicator + 1 - first).max().unwrap_or(0);
        let mut finer_levels = vec![None; self.levels.len() * width];
        let mut levels = Vec::new();
        let finer_level = |(&level, &indicator): (&usize, &usize)| {
            *finer_levels[level * width + indicator - first].get_or_insert_with(|| {
                levels.push([&self.levels[level][..], &[indicator]].concat());
                levels.len() - 1
            })
        };
        let level_of_row = self.level_of_row.iter().zip(indicators).map(finer_level).collect();
        Self { levels, level_of_row }
    }

    fn is_small(&self) -> bool {
        let size: usize = self.levels.iter().map(Vec::len).sum();
        size as f64 <= MOST_LEVELS_PER_ROW * self.level_of_row.len() as f64
    }
}

impl Design {
    pub(super) fn new(predictors: impl Iterator<Item = Predictor>, rows: usize) -> Self {
        let mut members = Vec::new();
        let mut columns: Vec<Vec<Feature>> = Vec::new();
        let mut full_bundles = Vec::new();
        let mut growing = Bundle::of_intercept(rows);
        for predictor in predictors {
            match predictor {
                Predictor::Number(feature, values) => {
                    let index = members.len();
                    columns
                        .push(values.into_iter().map(|value| Feature { index, value }).collect());
                    members.push(vec![feature]);
                }
                Predictor::Category(indicators) => {
                    let larger = growing.with(&indicators);
                    if larger.is_small() {
                        growing = larger;
                    } else {
                        full_bundles.push(growing);
                        growing = Bundle::empty(rows).with(&indicators);
                    }
                }
            }
        }
        for Bundle { levels, level_of_row } in full_bundles.into_iter().chain([growing]) {
            let indicator = |level| Feature { index: members.len() + level, value: 1.0 };
            columns.push(level_of_row.into_iter().map(indicator).collect());
            members.extend(levels);
        }
        let entries_in = |row| columns.iter().map(move |column: &Vec<Feature>| column[row]);
        let entries = (0..rows).flat_map(entries_in).collect();
        Self { members, entries, entries_per_row: columns.len() }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Feature]> {
        self.entries.chunks_exact(self.entries_per_row)
    }

    /// From the `weights` of the plain features to those of this design's. Each has so many `outputs`.
    pub(super) fn bundled(&self, weights: &[f64], outputs: usize) -> Vec<f64> {
        let mut bundled = vec![0.0; self.members.len() * outputs];
        for (sums, members) in bundled.chunks_exact_mut(outputs).zip(&self.members) {
            for member in members {
                add_scaled(sums, 1.0, &weights[member * outputs..]);
            }
        }
        bundled
    }

    /// Adds a gradient by the weights of this design's features to the one by those of the plain features.
    pub(super) fn add_unbundled(&self, bundled: &[f64], outputs: usize, gradient: &mut [f64]) {
        for (slopes, members) in bundled.chunks_exact(outputs).zip(&self.members) {
            for member in members {
                add_scaled(&mut gradient[member * outputs..], 1.0, slopes);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use synod_data::{dot, random_stream};

    use super::*;

    #[test]
    fn bundles_give_the_sums_and_the_gradient_of_the_plain_features() {
        const CATEGORIES: usize = 9;
        const NUMBER: usize = 1 + 3 * CATEGORIES;
        let mut rng = random_stream(1, "bundles", 0);
        for (rows, has_bundles) in [(0, false), (5, false), (2000, true)] {
            let mut plain = vec![[0.0; NUMBER + 1]; rows];
            let values = Vec::from_iter((0..rows).map(|_| rng.random::<f64>()));
            for (row, &value) in plain.iter_mut().zip(&values) {
                (row[INTERCEPT.index], row[NUMBER]) = (1.0, value);
            }
            let mut predictors = vec![Predictor::Number(NUMBER, values)];
            for first in (1..NUMBER).step_by(3) {
                let set = Vec::from_iter((0..rows).map(|_| rng.random_range(first..first + 3)));
                plain.iter_mut().zip(&set).for_each(|(row, &indicator)| row[indicator] = 1.0);
                predictors.push(Predictor::Category(set));
            }
            let design = Design::new(predictors.into_iter(), rows);
            assert!(!has_bundles || design.entries_per_row < CATEGORIES / 2 + 1);

            let weights = [(); NUMBER + 1].map(|()| rng.random::<f64>());
            let bundled = design.bundled(&weights, 1);
            let mut totals = vec![0.0; bundled.len()];
            for (entries, plain) in design.rows().zip(&plain) {
                let sum: f64 = entries.iter().map(|entry| bundled[entry.index] * entry.value).sum();
                assert!((sum - dot(plain, &weights)).abs() < 1e-12);
                entries.iter().for_each(|entry| totals[entry.index] += entry.value);
            }
            let mut gradient = [0.0; NUMBER + 1];
            design.add_unbundled(&totals, 1, &mut gradient);
            for (feature, slope) in gradient.into_iter().enumerate() {
                assert!((slope - plain.iter().map(|row| row[feature]).sum::<f64>()).abs() < 1e-9);
            }
        }
    }
}
