//! What the additive score and test ask of the terms.

use std::ops::Range;

use super::block::Tail;
use super::layout::Layout;
use super::matrix::Matrix;
use super::overlap::Overlap;

/// A term with no more of its variance left is fully explained.
pub(super) const MIN_VARIANCE: f64 = 1e-7;
/// If the product of two terms' skewnesses is below this, their correlation is as good as normal.
const NOTABLE_SKEW: f64 = 2.0;
/// If a path through a third variable accounts for this much of a pair's correlation, only the rows
/// that have the third can tell the path from a direct relation.
const STRONG_PATH: f64 = 0.25;

/// The correlations among the terms of all variables.
#[derive(Clone, Debug)]
pub struct Terms {
    /// For each variable.
    pub(super) layout: Vec<Layout>,
    pub(super) correlations: Matrix,
    /// For each term.
    pub(super) tails: Vec<Tail>,
    pub(super) overlap: Overlap,
    /// For each child and then each parent, which extra terms are worth trying. A byte for each pair keeps a
    /// wide table's in the CPU's cache.
    pub(super) hints: Vec<u8>,
    /// For each variable with a fitted score for its levels, the variables that it was fitted to.
    pub(super) fit_shares: Vec<Vec<FitShare>>,
    pub(super) converged: bool,
}

/// How much of the fit of a category's level score is owed to one other variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct FitShare {
    pub(super) partner: usize,
    pub(super) share: f64,
}

/// Which terms of a parent and a child look related when no third variable is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    /// The parent's extra terms and the child's main ones.
    pub extra_to_main: bool,
    /// The parent's main terms and the child's extra ones.
    pub main_to_extra: bool,
    /// The extra terms of both.
    pub extra_to_extra: bool,
}

impl Hints {
    pub(super) fn to_bits(self) -> u8 {
        u8::from(self.extra_to_main)
            | u8::from(self.main_to_extra) << 1
            | u8::from(self.extra_to_extra) << 2
    }

    #[inline]
    fn from_bits(bits: u8) -> Self {
        Self {
            extra_to_main: bits & 1 != 0,
            main_to_extra: bits & 2 != 0,
            extra_to_extra: bits & 4 != 0,
        }
    }

    /// Whether no extra term is worth trying.
    #[inline]
    pub fn are_none(self) -> bool {
        self == Self::default()
    }
}

/// What the correlations of two sets of terms say against independence, in nats for each row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    /// As a normal model sees it.
    pub apparent: f64,
    /// Allowing for skew: two rare states that meet by chance are far less surprising than they
    /// look.
    pub real: f64,
}

impl Terms {
    /// The number of terms of all variables.
    #[inline]
    pub(super) fn term_count(&self) -> usize {
        self.layout.last().map_or(0, |last| last.extra.end)
    }

    /// The number of variables.
    pub fn variable_count(&self) -> usize {
        self.layout.len()
    }

    /// The terms that stand for `variable` in every regression. A constant column has none.
    #[inline]
    pub fn main(&self, variable: usize) -> Range<usize> {
        self.layout[variable].main.clone()
    }

    /// The terms that follow the main ones.
    #[inline]
    pub fn extra(&self, variable: usize) -> Range<usize> {
        self.layout[variable].extra.clone()
    }

    /// The correlation of `term` with every term.
    #[inline]
    pub fn correlations(&self, term: usize) -> &[f64] {
        self.correlations.row(term)
    }

    /// Which extra terms are worth trying between the two.
    #[inline]
    pub fn hints(&self, parent: usize, child: usize) -> Hints {
        Hints::from_bits(self.hints[child * self.layout.len() + parent])
    }

    /// The effective number of rows that inform the relation of two variables.
    #[inline]
    pub fn pair_rows(&self, a: usize, b: usize) -> f64 {
        self.overlap.pair_rows(a, b)
    }

    /// The effective number of rows that can tell whether the two are related directly, or through
    /// a variable with more missing values.
    pub fn direct_rows(&self, a: usize, b: usize) -> f64 {
        let pair_rows = self.pair_rows(a, b);
        let squared = |a, b| self.correlations.sum_of_squares(self.main(a), self.main(b));
        let mut rows = pair_rows;
        for &between in self.overlap.sparse_variables() {
            if between == a || between == b {
                continue;
            }
            let path_rows = self.pair_rows(a, between).min(self.pair_rows(b, between)).max(1.0);
            if path_rows < pair_rows {
                let path_correlation = (squared(a, between) * squared(b, between)).sqrt();
                let involvement = (path_correlation / STRONG_PATH).min(1.0);
                // A weighted harmonic mean of the two numbers of rows.
                rows = rows.min(pair_rows / (1.0 + involvement * (pair_rows / path_rows - 1.0)));
            }
        }
        rows
    }

    /// The most rows that any pair has.
    pub fn rows(&self) -> f64 {
        self.overlap.most_rows()
    }

    /// Whether any variable has missing values.
    #[inline]
    pub fn has_gaps(&self) -> bool {
        self.overlap.has_gaps()
    }

    /// The rows in which all of `variables` are present.
    pub fn complete_rows(&self, variables: impl Iterator<Item = usize> + Clone) -> f64 {
        self.overlap.complete_rows(variables)
    }

    /// How many free parameters of the two variables' level scores were fitted to this very pair.
    pub fn fitted_parameters(&self, a: usize, b: usize) -> f64 {
        let fitted = |variable: usize, partner: usize| {
            let fit = self.fit_shares[variable].iter().find(|fit| fit.partner == partner);
            fit.map_or(0.0, |fit| fit.share * self.extra(variable).len() as f64)
        };
        fitted(a, b) + fitted(b, a)
    }

    /// False if expectation maximisation reached its limit before the correlations settled.
    pub fn converged(&self) -> bool {
        self.converged
    }

    /// Whether `variable` has one main term, which was fitted to no other and is too little skewed to mislead
    /// beside another such.
    pub fn is_plain(&self, variable: usize) -> bool {
        let main = self.main(variable);
        main.len() == 1
            && self.fit_shares[variable].is_empty()
            && self.tails[main.start].skewness.powi(2) < NOTABLE_SKEW
    }

    /// The evidence in those pairs of a term from each range that are skewed enough to mislead.
    pub fn skewed_evidence(&self, ours: Range<usize>, theirs: Range<usize>) -> Evidence {
        let mut evidence = Evidence::default();
        for our_term in ours {
            for their_term in theirs.clone() {
                let our_tail = self.tails[our_term];
                let their_tail = self.tails[their_term];
                let skew = our_tail.skewness * their_tail.skewness;
                let correlation = self.correlations(our_term)[their_term];
                // For rare states this is the observed overlap over the expected one, less 1.
                let mut surplus = skew * correlation;
                if our_tail.is_two_sided || their_tail.is_two_sided {
                    surplus = surplus.abs();
                }
                if skew.abs() < NOTABLE_SKEW || surplus <= 0.0 {
                    continue;
                }
                let unexplained = (1.0 - correlation * correlation).max(MIN_VARIANCE);
                evidence.apparent -= 0.5 * libm::log(unexplained);
                // Bennett's bound, which is the likelihood ratio of a Poisson count.
                evidence.real += ((1.0 + surplus) * libm::log1p(surplus) - surplus) / (skew * skew);
            }
        }
        evidence
    }
}
