//! How many rows variables have in common.

use super::layout::Layout;
use super::matrix::Matrix;

/// A variable is sparse if it is missing in more than this share of the rows.
const SPARSE_SHARE: f64 = 0.15;
/// Only this many of the sparsest variables are listed.
const MAX_SPARSE: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Overlap {
    rows: usize,
    /// For each variable, a bit for each row that has it; empty if all do.
    present: Vec<Vec<u64>>,
    /// The effective rows of each pair of variables; `None` if no value is missing.
    pairs: Option<Matrix>,
    /// The effective rows of the pair that has the most.
    most_rows: f64,
    sparse: Vec<usize>,
}

impl Overlap {
    pub(super) fn complete(rows: usize, variables: usize) -> Self {
        Self {
            rows,
            present: vec![Vec::new(); variables],
            pairs: None,
            most_rows: rows as f64,
            sparse: Vec::new(),
        }
    }

    /// `gaps` lists the rows that each variable lacks, and `layout` locates its terms among
    /// `columns`, which are 0 in those rows.
    ///
    /// Rows inform a pair only as far as both vary in them. A question that was put to smokers
    /// alone says nothing of smoking, however many answered it.
    pub(super) fn new(
        rows: usize,
        gaps: &[Vec<usize>],
        layout: &[Layout],
        columns: &[Vec<f64>],
    ) -> Self {
        let mut overlap = Self::complete(rows, gaps.len());
        if gaps.iter().all(Vec::is_empty) {
            return overlap;
        }
        for (present, gaps) in overlap.present.iter_mut().zip(gaps) {
            if !gaps.is_empty() {
                *present = presence_bits(rows, gaps);
            }
        }
        // The sum of squares of a variable's main terms about their means, in the `shared` rows
        // that have `other` too, averaged over the terms. Each term sums to 0 and has variance 1
        // over its rows.
        let spread = |variable: usize, other: usize, shared: f64| {
            let of_term = |column: &Vec<f64>| {
                let mut sum = 0.0;
                let mut squares = (rows - gaps[variable].len()) as f64;
                for &row in &gaps[other] {
                    sum -= column[row];
                    squares -= column[row] * column[row];
                }
                squares - sum * sum / shared.max(1.0)
            };
            let terms = &columns[layout[variable].main.clone()];
            terms.iter().map(of_term).sum::<f64>() / terms.len().max(1) as f64
        };
        let mut pairs = Matrix::zero(gaps.len(), gaps.len());
        overlap.most_rows = 0.0;
        for a in 0..gaps.len() {
            for b in 0..a {
                let shared = overlap.complete_rows([a, b].into_iter());
                let informative = shared.min(spread(a, b, shared)).min(spread(b, a, shared));
                pairs.set_both(a, b, informative.max(0.0));
                overlap.most_rows = overlap.most_rows.max(informative);
            }
        }
        let mut sparse: Vec<usize> = (0..gaps.len())
            .filter(|&variable| gaps[variable].len() as f64 > SPARSE_SHARE * rows as f64)
            .collect();
        sparse.sort_by_key(|&variable| std::cmp::Reverse(gaps[variable].len()));
        sparse.truncate(MAX_SPARSE);
        Self { pairs: Some(pairs), sparse, ..overlap }
    }

    pub(super) fn sparse_variables(&self) -> &[usize] {
        &self.sparse
    }

    #[inline]
    pub(super) fn has_gaps(&self) -> bool {
        self.pairs.is_some()
    }

    pub(super) fn most_rows(&self) -> f64 {
        self.most_rows
    }

    #[inline]
    pub(super) fn pair_rows(&self, a: usize, b: usize) -> f64 {
        self.pairs.as_ref().map_or(self.most_rows, |pairs| pairs[(a, b)])
    }

    pub(super) fn complete_rows(&self, variables: impl Iterator<Item = usize> + Clone) -> f64 {
        // The sets are intersected a stretch at a time, in a buffer on the stack.
        const WORDS: usize = 32;
        let sets = variables.map(|variable| &self.present[variable]).filter(|set| !set.is_empty());
        let Some(first) = sets.clone().next() else { return self.rows as f64 };
        let mut count = 0;
        for start in (0..first.len()).step_by(WORDS) {
            let shared = &mut [u64::MAX; WORDS][..WORDS.min(first.len() - start)];
            for set in sets.clone() {
                for (word, present) in shared.iter_mut().zip(&set[start..]) {
                    *word &= present;
                }
            }
            count += shared.iter().map(|word| word.count_ones()).sum::<u32>();
        }
        f64::from(count)
    }
}

/// A bit for each row that is not among `gaps`.
fn presence_bits(rows: usize, gaps: &[usize]) -> Vec<u64> {
    let mut bits = vec![0; rows.div_ceil(64)];
    for row in 0..rows {
        bits[row / 64] |= 1 << (row % 64);
    }
    for row in gaps {
        bits[row / 64] ^= 1 << (row % 64);
    }
    bits
}
