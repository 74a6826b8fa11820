//! From the rows of an [`Index`] to its [`Terms`]. This joins the counting engine to the additive
//! terms.

use rayon::prelude::*;

use crate::additive::{Block, Layout, Matrix, Terms, scores_by_rank};
use crate::count::{Counter, Index};

/// Fewer numbers are not worth handing to another thread.
const MIN_CELLS_PER_JOB: usize = 1 << 14;

impl Index {
    /// The terms of the additive score and test, made when first needed.
    #[doc(hidden)]
    pub fn terms(&self) -> &Terms {
        // Not `get_or_init`: making the terms uses threads, which must never wait on this cell. Two
        // callers may therefore both make them.
        if self.cached_terms.get().is_none() {
            _ = self.cached_terms.set(make_terms(self));
        }
        self.cached_terms.get().expect("it was just set")
    }
}

fn make_terms(index: &Index) -> Terms {
    let mut blocks = make_blocks(index);
    let gaps: Vec<_> = (0..index.variable_count()).map(|variable| index.gaps(variable)).collect();
    if gaps.iter().all(Vec::is_empty) && !blocks.iter().any(Block::is_numeric) {
        let covariances = counted_covariances(index, &blocks);
        return Terms::of_covariances(blocks, covariances, index.row_count());
    }
    let numbered = blocks.par_iter_mut().enumerate();
    let columns = numbered
        .with_min_len(MIN_CELLS_PER_JOB / index.row_count().max(1) + 1)
        .map(|(variable, block)| terms_by_row(index, variable, block))
        .collect();
    Terms::of_columns(blocks, columns, &gaps, index.row_count())
}

fn make_blocks(index: &Index) -> Vec<Block> {
    let has_numbers = (0..index.variable_count()).any(|variable| index.is_numeric(variable));
    // All numbers without missing values share these scores.
    let complete = scores_by_rank(if has_numbers { index.row_count() } else { 0 });
    let block_of = |counter: &mut Counter<'_>, variable: usize| {
        if let Some(values) = index.standardised(variable) {
            return Block::of_number(values, &complete);
        }
        let counts = counter.contingency_table(&[variable]).expect("one variable fits a table");
        let counts = counts.into_iter().map(f64::from).collect();
        Block::of_category(counts, index.state_ranks(variable), index.is_ordinal(variable))
    };
    let variables = (0..index.variable_count()).into_par_iter();
    let per_job = MIN_CELLS_PER_JOB / complete.len().max(1) + 1;
    variables.with_min_len(per_job).map_init(|| Counter::new(index), block_of).collect()
}

/// The value of each term in each row; 0 where it is missing. A number's terms move out of its
/// block.
fn terms_by_row(index: &Index, variable: usize, block: &mut Block) -> Vec<Vec<f64>> {
    if block.is_numeric() {
        return std::mem::take(&mut block.terms);
    }
    let codes = index.codes(variable);
    let column = |by_level: &Vec<f64>| {
        let mut by_code = [0.0; 256];
        by_code[..by_level.len()].copy_from_slice(by_level);
        codes.iter().map(|&code| by_code[usize::from(code)]).collect()
    };
    block.terms.iter().map(column).collect()
}

/// The covariances of complete categories, from the contingency table of each pair. Counting is
/// faster than multiplying, and its rounding does not depend on the order of the rows.
fn counted_covariances(index: &Index, blocks: &[Block]) -> Matrix {
    let layout = Layout::of_blocks(blocks);
    let size = blocks.iter().map(|block| block.terms.len()).sum();
    let rows = index.row_count() as f64;
    let mut covariances = Matrix::zero(size, size);
    let mut counter = Counter::new(index);
    // Each level of `a` that occurs, with the sum of one term of `b` over its rows.
    let mut level_sums: Vec<(usize, f64)> = Vec::new();
    for a in 0..blocks.len() {
        for term in layout[a].all() {
            covariances[(term, term)] = 1.0;
        }
        counter.foresee(&[a], a);
        for b in 0..a {
            let tally = counter.tally(&[a], b);
            for (b_term, b_values) in layout[b].all().zip(&blocks[b].terms) {
                let sums = tally.cells().map(|counts| sum_over_rows(counts, b_values));
                level_sums.clear();
                level_sums.extend(tally.states().zip(sums));
                for (a_term, a_values) in layout[a].all().zip(&blocks[a].terms) {
                    let products = level_sums.iter().map(|&(level, sum)| a_values[level] * sum);
                    covariances.set_both(a_term, b_term, products.sum::<f64>() / rows);
                }
            }
        }
    }
    covariances
}

/// The sum of a term that has `values` at its levels, over rows that have those levels `counts`
/// times.
fn sum_over_rows(counts: &[u32], values: &[f64]) -> f64 {
    counts.iter().zip(values).map(|(&count, value)| f64::from(count) * value).sum()
}
