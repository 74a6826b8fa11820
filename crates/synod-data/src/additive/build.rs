//! From the rows of an [`Index`] to its [`Terms`].

use super::block::{self, Block};
use super::hints::drop_idle_curves;
use super::matrix::Matrix;
use super::missing::Incomplete;
use super::normal_scores::{normal_scores, scores_by_rank};
use super::overlap::Overlap;
use super::{Layout, Terms};
use crate::{Counter, Index};

/// Level scores are fitted so many times, as one that is known helps to find its neighbours'.
const FITTING_ROUNDS: usize = 3;

impl Terms {
    pub(crate) fn new(index: &Index) -> Self {
        let (rows, variables) = (index.row_count(), index.variable_count());
        let mut blocks = blocks_of(index);
        let gaps: Vec<Vec<usize>> = (0..variables).map(|variable| index.gaps(variable)).collect();
        let is_counted = gaps.iter().all(Vec::is_empty) && !blocks.iter().any(Block::is_numeric);

        let (covariances, overlap, converged);
        if is_counted {
            (covariances, converged) = (counted_covariances(index, &blocks), true);
            overlap = Overlap::complete(rows, variables);
        } else {
            let mut columns: Vec<_> = (0..variables)
                .map(|variable| by_row(index, variable, &mut blocks[variable]))
                .collect();
            drop_idle_curves(&mut columns, &blocks, &gaps, rows);
            for (block, own) in blocks.iter_mut().zip(&columns).filter(|own| own.0.is_numeric()) {
                block.terms.clone_from(own);
            }
            let layout = lay_out(&blocks);
            let columns: Vec<Vec<f64>> = columns.into_iter().flatten().collect();
            let main: Vec<_> = layout.iter().map(|own| own.main.clone()).collect();
            overlap = Overlap::new(rows, &gaps, &main, &columns);
            (covariances, converged) =
                Incomplete { rows, gaps: &gaps, layout: &layout }.covariances(columns);
        }

        let mut terms = Self {
            layout: lay_out(&blocks),
            correlations: covariances,
            tails: Vec::new(),
            overlap,
            hints: Vec::new(),
            fit_shares: vec![Vec::new(); variables],
            converged,
        };
        terms.standardise();
        for _ in 0..FITTING_ROUNDS {
            for variable in (0..variables).filter(|&variable| !index.is_ordinal(variable)) {
                terms.fit_level_scores(variable, &mut blocks[variable]);
            }
        }
        terms.standardise();
        for (block, gaps) in blocks.iter().zip(&gaps) {
            terms.tails.extend(block.tails(rows - gaps.len()));
        }
        let hints_of = |cell: usize| {
            let (parent, child) = (cell % variables, cell / variables);
            terms.find_hints(parent, child, index.is_numeric(parent) && index.is_numeric(child))
        };
        terms.hints = (0..variables * variables).map(hints_of).collect();
        terms
    }

    /// Turns covariances into correlations.
    fn standardise(&mut self) {
        let size = self.layout.last().map_or(0, |last| last.extra.end);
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

fn blocks_of(index: &Index) -> Vec<Block> {
    let has_numbers = (0..index.variable_count()).any(|variable| index.is_numeric(variable));
    let complete = scores_by_rank(if has_numbers { index.row_count() } else { 0 });
    let mut counter = Counter::new(index);
    let block_of = |variable: usize| {
        if let Some(values) = index.standardised(variable) {
            let terms = block::of_number(&normal_scores(values, &complete));
            return Block { terms, counts: Vec::new(), has_score: true };
        }
        let counts = counter.contingency_table(&[variable]).expect("one variable fits a table");
        let counts: Vec<f64> = counts.into_iter().map(f64::from).collect();
        let scores =
            index.state_ranks(variable).map(|ranks| block::scores_in_order(&counts, ranks));
        Block { has_score: scores.is_some(), terms: block::of_category(&counts, scores), counts }
    };
    (0..index.variable_count()).map(block_of).collect()
}

fn lay_out(blocks: &[Block]) -> Vec<Layout> {
    let mut next = 0;
    let place = |block: &Block| {
        let start = next;
        next += block.terms.len();
        let border = if block.has_score { next.min(start + 1) } else { next };
        Layout { main: start..border, extra: border..next }
    };
    blocks.iter().map(place).collect()
}

/// The value of each term in each row; 0 at a gap. A number's terms move out of its block.
fn by_row(index: &Index, variable: usize, block: &mut Block) -> Vec<Vec<f64>> {
    if block.is_numeric() {
        return std::mem::take(&mut block.terms);
    }
    let column = |term: &Vec<f64>| {
        index
            .codes(variable)
            .map(|code| term.get(usize::from(code)).map_or(0.0, |&own| own))
            .collect()
    };
    block.terms.iter().map(column).collect()
}

/// The covariances of complete categories, from the table of each pair. Counting is faster than
/// multiplying, and does not round by the order of the rows.
fn counted_covariances(index: &Index, blocks: &[Block]) -> Matrix {
    let layout = lay_out(blocks);
    let size = layout.last().map_or(0, |last| last.extra.end);
    let (mut covariances, mut counter) = (Matrix::zero(size, size), Counter::new(index));
    let mut sums = Vec::new();
    for (a, ours) in blocks.iter().enumerate() {
        layout[a].all().for_each(|term| covariances[(term, term)] = 1.0);
        counter.foresee(&[a], a);
        for (b, theirs) in blocks[..a].iter().enumerate() {
            let tally = counter.tally(&[a], b);
            for (other, their_term) in layout[b].all().zip(&theirs.terms) {
                let sum_in = |counts: &[u32]| {
                    counts
                        .iter()
                        .zip(their_term)
                        .map(|(&count, value)| f64::from(count) * value)
                        .sum()
                };
                sums.clear();
                sums.extend(tally.states().zip(tally.cells().map(sum_in)));
                for (own, our_term) in layout[a].all().zip(&ours.terms) {
                    let products =
                        sums.iter().map(|&(level, sum): &(usize, f64)| our_term[level] * sum);
                    covariances.set_both(
                        own,
                        other,
                        products.sum::<f64>() / index.row_count() as f64,
                    );
                }
            }
        }
    }
    covariances
}
