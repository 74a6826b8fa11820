//! From the blocks of all variables to their [`Terms`].

use super::block::Block;
use super::hints::drop_unneeded_curves;
use super::layout::Layout;
use super::matrix::Matrix;
use super::missing::IncompleteData;
use super::overlap::Overlap;
use super::terms::Terms;

/// Level scores are fitted this many times, as each one that is found helps to find its
/// neighbours'.
const FITTING_ROUNDS: usize = 3;

impl Terms {
    /// For categories without missing values, whose `covariances` have been counted.
    pub(crate) fn of_covariances(blocks: Vec<Block>, covariances: Matrix, rows: usize) -> Self {
        let present = vec![rows; blocks.len()];
        let overlap = Overlap::complete(rows, blocks.len());
        Self::finish(blocks, covariances, overlap, &present)
    }

    /// For any variables. For each, `columns` has the value of each term in each row, and `gaps`
    /// the rows in which it is missing, where those values are 0. The blocks of numbers get their
    /// terms from `columns`.
    pub(crate) fn of_columns(
        mut blocks: Vec<Block>,
        mut columns: Vec<Vec<Vec<f64>>>,
        gaps: &[Vec<usize>],
        rows: usize,
    ) -> Self {
        let present: Vec<usize> = gaps.iter().map(|gaps| rows - gaps.len()).collect();
        drop_unneeded_curves(&mut columns, &blocks, &present, rows);
        for (block, terms) in blocks.iter_mut().zip(&columns) {
            if block.is_numeric() {
                block.terms.clone_from(terms);
            }
        }
        let layout = Layout::of_blocks(&blocks);
        let columns: Vec<Vec<f64>> = columns.into_iter().flatten().collect();
        let overlap = Overlap::new(rows, gaps, &layout, &columns);
        let estimate = IncompleteData { rows, gaps, layout: &layout }.covariances(columns);
        let terms = Self::finish(blocks, estimate.covariances, overlap, &present);
        Self { converged: estimate.converged, ..terms }
    }

    /// Fits level scores, and finds tails and hints. `present` has the rows of each variable.
    fn finish(
        mut blocks: Vec<Block>,
        covariances: Matrix,
        overlap: Overlap,
        present: &[usize],
    ) -> Self {
        let mut terms = Self {
            layout: Layout::of_blocks(&blocks),
            correlations: covariances,
            tails: Vec::new(),
            overlap,
            hints: Vec::with_capacity(blocks.len() * blocks.len()),
            fit_shares: vec![Vec::new(); blocks.len()],
            converged: true,
        };
        terms.standardise();
        for _ in 0..FITTING_ROUNDS {
            for (variable, block) in blocks.iter_mut().enumerate() {
                terms.fit_level_scores(variable, block);
            }
        }
        terms.standardise();
        for (block, &present) in blocks.iter().zip(present) {
            terms.tails.extend(block.tails(present));
        }
        for child in 0..blocks.len() {
            for parent in 0..blocks.len() {
                let are_numbers = blocks[parent].is_numeric() && blocks[child].is_numeric();
                let hints = terms.find_hints(parent, child, are_numbers);
                terms.hints.push(hints.to_bits());
            }
        }
        terms
    }

    /// Turns covariances into correlations.
    fn standardise(&mut self) {
        let size = self.term_count();
        let scales: Vec<f64> =
            (0..size).map(|term| 1.0 / self.correlations[(term, term)].sqrt()).collect();
        for a in 0..size {
            for b in 0..size {
                self.correlations[(a, b)] *= scales[a] * scales[b];
            }
            self.correlations[(a, a)] = 1.0;
        }
    }
}
