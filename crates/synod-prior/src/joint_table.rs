//! A joint distribution of features, restated as stages by the chain rule.

use std::collections::BTreeMap;

use crate::level::Level;
use crate::stage::{Case, Stage};

/// Ratios that differ by less than this share are taken as equal.
const RELATIVE_TOLERANCE: f64 = 1e-10;

pub(crate) struct JointTable {
    /// Each combination of the features. All list the features in the same order.
    pub(crate) cells: Vec<Vec<Level>>,
    pub(crate) probabilities: Vec<f64>,
}

impl JointTable {
    /// The stage of the `feature` at `place` in the cells, given those earlier ones that it depends on.
    pub(crate) fn stage(&self, place: usize, feature: usize, level_count: usize) -> Stage {
        let mut given: Vec<_> = (0..place).collect();
        let full_rows = self.rows(place, level_count, &given);
        for candidate in 0..place {
            let fewer: Vec<_> = given.iter().copied().filter(|&other| other != candidate).collect();
            let rows = self.rows(place, level_count, &fewer);
            let is_independent = full_rows
                .iter()
                .all(|(earlier, row)| is_proportional(row, &rows[&select(earlier, &fewer)]));
            if is_independent {
                given = fewer;
            }
        }
        let mut cases = Vec::new();
        for (when, row) in self.rows(place, level_count, &given) {
            cases.push(Case { when, odds: as_odds(feature, &row) });
        }
        Stage { features: vec![feature], cases }
    }

    /// For each combination of the features at the places `given`, its joint probability with each
    /// level of the feature at `place`.
    fn rows(
        &self,
        place: usize,
        level_count: usize,
        given: &[usize],
    ) -> BTreeMap<Vec<Level>, Vec<f64>> {
        let mut rows = BTreeMap::new();
        for (cell, probability) in self.cells.iter().zip(&self.probabilities) {
            let row = rows.entry(select(cell, given)).or_insert_with(|| vec![0.0; level_count]);
            let (_, level) = cell[place];
            row[usize::from(level)] += probability;
        }
        rows
    }
}

fn select(levels: &[Level], places: &[usize]) -> Vec<Level> {
    places.iter().map(|&place| levels[place]).collect()
}

/// The odds of each level of `feature` against its first possible level.
fn as_odds(feature: usize, probabilities: &[f64]) -> Vec<(Vec<Level>, f64)> {
    let Some(baseline) = probabilities.iter().find(|&&p| p > 0.0) else { return Vec::new() };
    let mut terms = Vec::new();
    for (level, probability) in (0..=u8::MAX).zip(probabilities) {
        let odds = probability / baseline;
        // Odds of 1 for the first level go without saying.
        if level > 0 || odds != 1.0 {
            terms.push((vec![(feature, level)], odds));
        }
    }
    terms
}

fn is_proportional(a: &[f64], b: &[f64]) -> bool {
    let a_total: f64 = a.iter().sum();
    let b_total: f64 = b.iter().sum();
    a.iter().zip(b).all(|(a, b)| {
        let (a, b) = (a * b_total, b * a_total);
        (a - b).abs() <= RELATIVE_TOLERANCE * a.max(b)
    })
}
