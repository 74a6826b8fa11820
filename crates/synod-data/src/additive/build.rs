//! From the rows of an [`Index`] to its [`Terms`].

use std::ops::Range;

use super::matrix::Matrix;
use super::missing::Incomplete;
use super::normal_scores::{normal_scores, scores_by_rank};
use super::overlap::Overlap;
use super::{Hints, Layout, Tail, Terms, block, level_scores};
use crate::{Counter, Index, dot};

/// Level scores are fitted so many times, as one that is known helps to find its neighbours'.
const FITTING_ROUNDS: usize = 3;

/// One variable's terms: for a number their values in each row, and for a category at each level.
struct Block {
    terms: Vec<Vec<f64>>,
    /// The rows at each level; empty for a number.
    counts: Vec<f64>,
    /// Whether the first term stands for the variable by itself.
    has_score: bool,
}

impl Block {
    fn is_numeric(&self) -> bool {
        self.counts.is_empty()
    }

    /// The tail of each term. So many rows have the variable.
    fn tails(&self, present: usize) -> impl Iterator<Item = Tail> {
        self.terms.iter().enumerate().map(move |(place, term)| {
            let squares: Vec<f64> = term.iter().map(|value| value * value).collect();
            let is_two_sided = self.is_numeric() && place > 0;
            let skewness = match self.is_numeric() {
                true if is_two_sided => (dot(&squares, &squares) / present as f64).sqrt(),
                true => dot(&squares, term) / present as f64,
                false => block::mean_product(&self.counts, &squares, term),
            };
            Tail { skewness, is_two_sided }
        })
    }
}

/// Twice the log likelihood that so many extra terms must gain in a pair, to be tried in its families.
/// Chance then gives a variable fewer than one such hint, and real curves that pay are seldom missed.
fn hint_bound(df: usize, variables: usize) -> f64 {
    1.8 * df as f64 + 2.0 * libm::log(variables as f64) - 0.6
}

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
        terms.hints = (0..variables * variables)
            .map(|cell| terms.find_hints(cell % variables, cell / variables))
            .collect();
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

    /// Makes a fitted score the main term of a category, if there is one that beats its stated order.
    fn fit_level_scores(&mut self, variable: usize, block: &mut Block) {
        if block.is_numeric() || block.terms.len() < 2 {
            return;
        }
        let Some(fitted) =
            level_scores::fit(variable, &self.layout, &self.correlations, &self.overlap)
        else {
            return;
        };
        let keeps_stated_order = block.has_score && self.fit_shares[variable].is_empty();
        let charge = (block.terms.len() - 1) as f64 * libm::log(self.rows());
        if keeps_stated_order && fitted.advantage < charge {
            return;
        }
        let score_of = |level: usize| {
            block.terms.iter().zip(&fitted.direction).map(|(term, along)| along * term[level]).sum()
        };
        let scores = (0..block.counts.len()).map(score_of).collect();
        let turned = block::of_category(&block.counts, Some(scores));
        if turned.len() != block.terms.len() {
            return;
        }
        let in_old_terms = |new: &Vec<f64>| {
            block.terms.iter().map(|old| block::mean_product(&block.counts, new, old)).collect()
        };
        let rotation: Vec<Vec<f64>> = turned.iter().map(in_old_terms).collect();
        let own = self.layout[variable].all();
        self.rotate(own.clone(), &rotation);
        self.layout[variable].main = own.start..own.start + 1;
        self.layout[variable].extra = own.start + 1..own.end;
        self.fit_shares[variable] = fitted.shares;
        (block.terms, block.has_score) = (turned, true);
    }

    /// Replaces the terms `own` by the combinations of them in the rows of `rotation`.
    fn rotate(&mut self, own: Range<usize>, rotation: &[Vec<f64>]) {
        let size = self.layout.last().map_or(0, |last| last.extra.end);
        let turn = |old: &[f64]| rotation.iter().map(|row| dot(row, old)).collect::<Vec<_>>();
        let half_turned: Vec<_> =
            (0..size).map(|term| turn(&self.correlations.row(term)[own.clone()])).collect();
        for (term, row) in half_turned.iter().enumerate() {
            for (new, &value) in own.clone().zip(row) {
                self.correlations.set_both(term, new, value);
            }
        }
        for (place, new) in own.clone().enumerate() {
            let column: Vec<f64> = half_turned[own.clone()].iter().map(|row| row[place]).collect();
            for (other, value) in own.clone().zip(turn(&column)) {
                self.correlations.set_both(other, new, value);
            }
        }
    }

    fn find_hints(&self, parent: usize, child: usize) -> Hints {
        let (from, to) = (&self.layout[parent], &self.layout[child]);
        if parent == child || from.extra.is_empty() && to.extra.is_empty() {
            return Hints::default();
        }
        let squares = |ours: &Range<usize>, theirs: &Range<usize>| {
            self.correlations.sum_of_squares(ours.clone(), theirs.clone())
        };
        let unexplained = (1.0 - squares(&from.main, &to.main)).max(1e-3);
        let is_hinted = |ours: &Range<usize>, theirs: &Range<usize>, unexplained: f64| {
            let statistic = self.pair_rows(parent, child) * squares(ours, theirs) / unexplained;
            statistic > hint_bound(ours.len() * theirs.len(), self.layout.len())
        };
        Hints {
            extra_to_main: is_hinted(&from.extra, &to.main, unexplained),
            main_to_extra: is_hinted(&from.main, &to.extra, unexplained),
            extra_to_extra: is_hinted(&from.extra, &to.extra, 1.0),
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

/// Drops the square and cube of each number that shows no curve with any variable, as most do not.
fn drop_idle_curves(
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
