//! Screening pairs for the extra terms that are worth trying, so that most families need not try
//! any.

use std::ops::Range;

use super::block::Block;
use super::matrix::Matrix;
use super::terms::{Hints, Terms};

/// A curve is beyond chance if its statistic is this many times the bound for a hint.
const CLEAR_CURVE: f64 = 3.0;
/// A floor on the share of variance that the main terms leave, which keeps statistics finite.
const MIN_UNEXPLAINED: f64 = 1e-3;
/// Curves are multiplied with so many responses at a time. One that has shown itself needs no further ones.
const RESPONSES_AT_ONCE: usize = 96;

/// The likelihood-ratio statistic that `df` extra coefficients must reach in a pair, to be tried in
/// its families. Chance then gives a variable about one hint, and useful curves are seldom missed.
fn hint_bound(df: usize, variables: usize) -> f64 {
    1.8 * df as f64 + 2.0 * libm::log(variables as f64) - 2.2
}

impl Terms {
    pub(super) fn find_hints(&self, parent: usize, child: usize, are_numbers: bool) -> Hints {
        let from = &self.layout[parent];
        let to = &self.layout[child];
        if parent == child || (from.extra.is_empty() && to.extra.is_empty()) {
            return Hints::default();
        }
        let squares = |ours: &Range<usize>, theirs: &Range<usize>| {
            self.correlations.sum_of_squares(ours.clone(), theirs.clone())
        };
        let unexplained = (1.0 - squares(&from.main, &to.main)).max(MIN_UNEXPLAINED);
        // The statistic as a multiple of its bound.
        let strength = |ours: &Range<usize>, theirs: &Range<usize>, unexplained: f64| {
            let statistic = self.pair_rows(parent, child) * squares(ours, theirs) / unexplained;
            statistic / hint_bound(ours.len() * theirs.len(), self.layout.len())
        };
        let extra_to_main = strength(&from.extra, &to.main, unexplained);
        let main_to_extra = strength(&from.main, &to.extra, unexplained);
        // The squares of any two correlated numbers are correlated too, perhaps through a third
        // number whose own square was dropped. That would look like an edge.
        let are_straight = are_numbers && extra_to_main.max(main_to_extra) < CLEAR_CURVE;
        Hints {
            extra_to_main: extra_to_main > 1.0,
            main_to_extra: main_to_extra > 1.0,
            extra_to_extra: !are_straight && strength(&from.extra, &to.extra, 1.0) > 1.0,
        }
    }
}

/// A term that the curves of a number might explain.
struct Response<'a> {
    variable: usize,
    column: &'a [f64],
}

/// Drops the square and cube of each number that shows no curve with any variable, as most do not.
///
/// For each variable, `columns` has its terms by row, and `present` the number of rows that have
/// it.
pub(super) fn drop_unneeded_curves(
    columns: &mut [Vec<Vec<f64>>],
    blocks: &[Block],
    present: &[usize],
    rows: usize,
) {
    let mut responses = Vec::new();
    for (variable, terms) in columns.iter().enumerate() {
        let count = if blocks[variable].is_numeric() { 1 } else { terms.len() };
        responses.extend(terms.iter().take(count).map(|column| Response { variable, column }));
    }
    let mut straight_numbers: Vec<usize> = (0..blocks.len())
        .filter(|&variable| blocks[variable].is_numeric() && columns[variable].len() > 1)
        .collect();

    for responses in responses.chunks(RESPONSES_AT_ONCE) {
        let terms: Vec<&[f64]> = straight_numbers
            .iter()
            .flat_map(|&number| &columns[number])
            .map(Vec::as_slice)
            .collect();
        let response_columns: Vec<_> = responses.iter().map(|response| response.column).collect();
        let products = Matrix::of_products(&terms, &response_columns);
        let mut next_term = 0;
        straight_numbers.retain(|&number| {
            let main = next_term;
            next_term += columns[number].len();
            let curves = main + 1..next_term;
            let bound = hint_bound(curves.len(), blocks.len());
            let is_curved = |place: usize| {
                let other = responses[place].variable;
                // The rows that have both, if values are missing independently.
                let shared = present[number] as f64 * present[other] as f64 / rows as f64;
                let correlation = products[(main, place)] / shared;
                let unexplained = (1.0 - correlation.powi(2)).max(MIN_UNEXPLAINED);
                let squares = products.sum_of_squares(curves.clone(), place..place + 1);
                other != number && squares / shared / unexplained > bound
            };
            !(0..responses.len()).any(is_curved)
        });
    }
    for number in straight_numbers {
        columns[number].truncate(1);
    }
}
