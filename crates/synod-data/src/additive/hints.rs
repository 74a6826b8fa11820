//! Screening pairs for the extra terms that may pay, so that most families need not try any.

use std::ops::Range;

use super::block::Block;
use super::matrix::Matrix;
use super::{Hints, Terms};

/// A curve is beyond chance if its statistic is so many times the bound for a hint.
const CLEAR_CURVE: f64 = 3.0;

/// Twice the log likelihood that so many extra terms must gain in a pair, to be tried in its families.
/// Chance then gives a variable about one such hint, and real curves that pay are seldom missed.
fn hint_bound(df: usize, variables: usize) -> f64 {
    1.8 * df as f64 + 2.0 * libm::log(variables as f64) - 2.2
}

impl Terms {
    pub(super) fn find_hints(&self, parent: usize, child: usize, are_numbers: bool) -> Hints {
        let (from, to) = (&self.layout[parent], &self.layout[child]);
        if parent == child || from.extra.is_empty() && to.extra.is_empty() {
            return Hints::default();
        }
        let squares = |ours: &Range<usize>, theirs: &Range<usize>| {
            self.correlations.sum_of_squares(ours.clone(), theirs.clone())
        };
        let unexplained = (1.0 - squares(&from.main, &to.main)).max(1e-3);
        // How many times over the statistic passes its bound.
        let strength = |ours: &Range<usize>, theirs: &Range<usize>, unexplained: f64| {
            let statistic = self.pair_rows(parent, child) * squares(ours, theirs) / unexplained;
            statistic / hint_bound(ours.len() * theirs.len(), self.layout.len())
        };
        let extra_to_main = strength(&from.extra, &to.main, unexplained);
        let main_to_extra = strength(&from.main, &to.extra, unexplained);
        // The squares of any two correlated numbers are correlated too, perhaps through a third number whose
        // own square was dropped. That would look like an edge.
        let are_straight = are_numbers && extra_to_main.max(main_to_extra) < CLEAR_CURVE;
        Hints {
            extra_to_main: extra_to_main > 1.0,
            main_to_extra: main_to_extra > 1.0,
            extra_to_extra: !are_straight && strength(&from.extra, &to.extra, 1.0) > 1.0,
        }
    }
}

/// Drops the square and cube of each number that shows no curve with any variable, as most do not.
pub(super) fn drop_idle_curves(
    columns: &mut [Vec<Vec<f64>>],
    blocks: &[Block],
    gaps: &[Vec<usize>],
    rows: usize,
) {
    const NUMBERS_AT_ONCE: usize = 48;
    let mut responses = Vec::new();
    for (variable, own) in columns.iter().enumerate() {
        let explained = if blocks[variable].is_numeric() { own.len().min(1) } else { own.len() };
        responses.extend(own[..explained].iter().map(|column| (variable, column.as_slice())));
    }
    let response_columns: Vec<&[f64]> = responses.iter().map(|&(_, column)| column).collect();
    let present = |variable: usize| (rows - gaps[variable].len()) as f64;
    let numbers: Vec<usize> = (0..blocks.len())
        .filter(|&variable| blocks[variable].is_numeric() && columns[variable].len() > 1)
        .collect();

    let mut idle = Vec::new();
    for batch in numbers.chunks(NUMBERS_AT_ONCE) {
        let terms: Vec<&[f64]> =
            batch.iter().flat_map(|&number| &columns[number]).map(Vec::as_slice).collect();
        let (products, mut first) = (Matrix::of_products(&terms, &response_columns), 0);
        for &number in batch {
            let curves = first + 1..first + columns[number].len();
            let bound = hint_bound(curves.len(), blocks.len());
            let is_curved = |(place, &(other, _)): (usize, &(usize, &[f64]))| {
                let shared = present(number) * present(other) / rows as f64;
                let unexplained = (1.0 - (products[(first, place)] / shared).powi(2)).max(1e-3);
                let squares = products.sum_of_squares(curves.clone(), place..place + 1);
                other != number && squares / shared / unexplained > bound
            };
            if !responses.iter().enumerate().any(is_curved) {
                idle.push(number);
            }
            first = curves.end;
        }
    }
    idle.into_iter().for_each(|number| columns[number].truncate(1));
}
