//! The columns of any table as numeric terms, for the additive score and test.
//!
//! Each variable becomes a block of terms, once. A regression among the blocks then needs only their
//! correlations, so its cost does not depend on the rows (Andrews, Ramsey and Cooper, 2019).
//!
//! | Variable | Main terms, always used | Extra terms, used where they pay |
//! |---|---|---|
//! | A number | The normal score of its rank | The square and cube of that |
//! | A category with an order, stated or fitted | One score for its levels | The other contrasts |
//! | Any other category | All contrasts of its levels | |

mod block;
mod build;
mod cholesky;
mod hints;
mod level_scores;
mod matrix;
mod missing;
mod normal_scores;
mod overlap;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use self::cholesky::Cholesky;
use self::matrix::Matrix;
use self::overlap::Overlap;

/// With a smaller product of two terms' skewnesses, their correlation is as good as normal.
const NOTABLE_SKEW: f64 = 2.0;
/// A variable that carries this correlation between two others limits them to its own rows.
const FULL_PATH: f64 = 0.25;

/// The correlations among the terms of all variables.
#[derive(Clone, Debug)]
pub struct Terms {
    layout: Vec<Layout>,
    correlations: Matrix,
    tails: Vec<Tail>,
    overlap: Overlap,
    /// For each parent and child, which extra terms may pay.
    hints: Vec<Hints>,
    /// For each variable with a fitted score for its levels, how much of that fit each other one gave.
    fit_shares: Vec<Vec<(usize, f64)>>,
    converged: bool,
}

/// Where one variable's terms are.
#[derive(Clone, Debug)]
struct Layout {
    main: Range<usize>,
    extra: Range<usize>,
}

impl Layout {
    fn all(&self) -> Range<usize> {
        self.main.start..self.extra.end
    }
}

/// How far a few rows can carry a term.
#[derive(Clone, Copy, Debug)]
struct Tail {
    skewness: f64,
    /// A number's square and cube reach far out at either end. Their `skewness` is the root of their kurtosis.
    is_two_sided: bool,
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
    /// Whether the main terms tell all.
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
    /// Allowing for skew: two rare states that meet by chance are far less surprising than they look.
    pub real: f64,
}

impl Terms {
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
        self.hints[child * self.layout.len() + parent]
    }

    /// The rows that inform the relation of two variables.
    #[inline]
    pub fn pair_rows(&self, a: usize, b: usize) -> f64 {
        self.overlap.pair_rows(a, b)
    }

    /// The rows that can tell whether the two are related directly, or through a variable with more gaps.
    pub fn direct_rows(&self, a: usize, b: usize) -> f64 {
        let (own, mut rows) = (self.pair_rows(a, b), self.pair_rows(a, b));
        let squared = |a, b| self.correlations.sum_of_squares(self.main(a), self.main(b));
        for &between in self.overlap.sparse_variables().iter().filter(|&&own| own != a && own != b)
        {
            let fewer = self.pair_rows(a, between).min(self.pair_rows(b, between)).max(1.0);
            if fewer < own {
                let involvement =
                    ((squared(a, between) * squared(b, between)).sqrt() / FULL_PATH).min(1.0);
                rows = rows.min(own / (1.0 + involvement * (own / fewer - 1.0)));
            }
        }
        rows
    }

    /// The most rows that any pair has.
    pub fn rows(&self) -> f64 {
        self.overlap.most_rows()
    }

    /// Whether any variable has gaps.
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
        let fitted = |own: usize, other: usize| {
            let share = self.fit_shares[own].iter().find(|&&(partner, _)| partner == other);
            share.map_or(0.0, |&(_, share)| share * self.extra(own).len() as f64)
        };
        fitted(a, b) + fitted(b, a)
    }

    /// False if expectation maximisation reached its limit before the correlations settled.
    pub fn converged(&self) -> bool {
        self.converged
    }

    /// The evidence in those pairs of a term from each range that are skewed enough to mislead.
    pub fn skewed_evidence(&self, ours: Range<usize>, theirs: Range<usize>) -> Evidence {
        let mut evidence = Evidence::default();
        for own in ours {
            for other in theirs.clone() {
                let (our_tail, their_tail) = (self.tails[own], self.tails[other]);
                let skew = our_tail.skewness * their_tail.skewness;
                let correlation = self.correlations(own)[other];
                // For rare states this is the observed overlap over the expected one, less 1.
                let surplus = match our_tail.is_two_sided || their_tail.is_two_sided {
                    true => (skew * correlation).abs(),
                    false => skew * correlation,
                };
                if skew.abs() < NOTABLE_SKEW || surplus <= 0.0 {
                    continue;
                }
                let unexplained = (1.0 - correlation * correlation).max(Cholesky::LEAST_VARIANCE);
                evidence.apparent -= 0.5 * libm::log(unexplained);
                // Bennett's bound, which is the likelihood ratio of a Poisson count.
                evidence.real += ((1.0 + surplus) * libm::log1p(surplus) - surplus) / (skew * skew);
            }
        }
        evidence
    }
}
