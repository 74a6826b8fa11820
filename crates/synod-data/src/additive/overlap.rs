//! How many rows variables have in common.

use std::ops::Range;

use super::matrix::Matrix;

/// So many of the variables with the most gaps are listed as sparse, if they lack this share of the rows.
const MOST_SPARSE: usize = 32;
const SPARSE_SHARE: f64 = 0.15;

#[derive(Clone, Debug)]
pub(super) struct Overlap {
    rows: usize,
    /// For each variable, a bit for each row that has it; empty if all do.
    present: Vec<Vec<u64>>,
    /// `None` without gaps.
    pairs: Option<Matrix>,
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

    /// `gaps` lists the rows that each variable lacks, and `blocks` its `columns`, which are 0 there.
    ///
    /// Rows inform a pair only as far as both vary in them. A question that was put to smokers alone says
    /// nothing of smoking, however many answered it.
    pub(super) fn new(
        rows: usize,
        gaps: &[Vec<usize>],
        blocks: &[Range<usize>],
        columns: &[Vec<f64>],
    ) -> Self {
        let mut overlap = Self::complete(rows, gaps.len());
        if gaps.iter().all(Vec::is_empty) {
            return overlap;
        }
        for (present, gaps) in overlap.present.iter_mut().zip(gaps).filter(|own| !own.1.is_empty())
        {
            *present = vec![0; rows.div_ceil(64)];
            (0..rows).for_each(|row| present[row / 64] |= 1 << (row % 64));
            gaps.iter().for_each(|row| present[row / 64] ^= 1 << (row % 64));
        }
        // The mean sum of squares of `own`'s terms about their mean, in the rows that have `other` too.
        let spread = |own: usize, other: usize, shared: f64| {
            let of_term = |column: &Vec<f64>| {
                let (mut sum, mut squares) = (0.0, (rows - gaps[own].len()) as f64);
                for &row in &gaps[other] {
                    sum -= column[row];
                    squares -= column[row] * column[row];
                }
                squares - sum * sum / shared.max(1.0)
            };
            let terms = &columns[blocks[own].clone()];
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
            .filter(|&own| gaps[own].len() as f64 > SPARSE_SHARE * rows as f64)
            .collect();
        sparse.sort_by_key(|&own| std::cmp::Reverse(gaps[own].len()));
        sparse.truncate(MOST_SPARSE);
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
        const WORDS: usize = 32;
        let sets = variables.map(|variable| &self.present[variable]).filter(|set| !set.is_empty());
        let Some(first) = sets.clone().next() else { return self.rows as f64 };
        let mut count = 0;
        for start in (0..first.len()).step_by(WORDS) {
            let shared = &mut [u64::MAX; WORDS][..WORDS.min(first.len() - start)];
            for set in sets.clone() {
                shared.iter_mut().zip(&set[start..]).for_each(|(word, own)| *word &= own);
            }
            count += shared.iter().map(|word| word.count_ones()).sum::<u32>();
        }
        f64::from(count)
    }
}
