//! A test of independence at a fixed level, with a cache of its outcomes.

use foldhash::HashMap;

use super::ranking::Ranked;
use super::subsets::any_subset;
use crate::independence::{Independence, Outcome};

/// The cache of conditional tests is emptied at this size, which bounds it near 70 MB.
const MAX_CACHED: usize = 1 << 20;
/// A cache key has sixteen bits for each variable, so tests of more variables are not cached.
const MAX_KEY_VARIABLES: usize = 8;
/// Critical values are bracketed for degrees of freedom below this.
const MAX_BRACKETED_DF: usize = 1024;
/// Marginal tests among the first so many variables are cached in a triangular array.
const MAX_MARGINAL_VARIABLES: usize = 3000;

/// When a test counts as dependence, and how far to look for independence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strictness {
    /// The level of every test; 0.05 by default.
    pub alpha: f64,
    /// The largest subset tried as a separating set; no bound by default. The time is exponential in it.
    pub max_conditioning: usize,
}

impl Default for Strictness {
    fn default() -> Self {
        Self { alpha: 0.05, max_conditioning: usize::MAX }
    }
}

/// What a test says at the level α.
pub(super) enum Verdict {
    Dependent(Outcome),
    Separated,
    Undecided,
}

/// Whether tests are likely enough to be asked again for their outcomes to be kept.
#[derive(Clone, Copy)]
pub(super) enum Caching {
    Keep,
    Skip,
}

/// The nearest statistics seen so far on either side of a critical value. Only a statistic between
/// them needs its p-value computed.
#[derive(Clone, Copy, Debug)]
struct Bracket {
    highest_accepted: f64,
    lowest_rejected: f64,
}

#[derive(Clone, Debug)]
pub(super) struct CachedTest<T> {
    test: T,
    pub(super) ln_alpha: f64,
    pub(super) max_conditioning: usize,
    /// Whether `max_conditioning` has cut short a search for a separating set.
    pub(super) met_bound: bool,
    /// Tests with nothing given, at `x (x − 1) / 2 + y` for `y < x`.
    marginal: Vec<Option<Outcome>>,
    /// Other tests, in one map for each first variable, which keeps the map in use small.
    conditional: Vec<HashMap<u128, Outcome>>,
    conditional_count: usize,
    /// Indexed by the degrees of freedom.
    brackets: Vec<Bracket>,
    /// A buffer for the outcomes of a run of tests.
    run: Vec<Option<Outcome>>,
}

impl<T: Independence> CachedTest<T> {
    pub(super) fn new(test: T, Strictness { alpha, max_conditioning }: Strictness) -> Self {
        let widest = Bracket { highest_accepted: 0.0, lowest_rejected: f64::INFINITY };
        Self {
            test,
            ln_alpha: libm::log(alpha),
            max_conditioning,
            met_bound: false,
            marginal: Vec::new(),
            conditional: Vec::new(),
            conditional_count: 0,
            brackets: vec![widest; MAX_BRACKETED_DF],
            run: Vec::new(),
        }
    }

    pub(super) fn outcome(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
        if self.test.is_quick(x, y) {
            return self.test.test(x, y, given);
        }
        let (low, high) = (x.min(y), x.max(y));
        if given.is_empty() && high < MAX_MARGINAL_VARIABLES {
            let needed = high * (high + 1) / 2;
            if self.marginal.len() < needed {
                self.marginal.resize(needed, None);
            }
            let slot = &mut self.marginal[high * (high - 1) / 2 + low];
            return *slot.get_or_insert_with(|| self.test.test(x, y, given));
        }
        let Some(key) = cache_key(x, y, given) else { return self.test.test(x, y, given) };
        if self.conditional_count == MAX_CACHED {
            self.conditional = Vec::new();
            self.conditional_count = 0;
        }
        if self.conditional.len() <= x {
            self.conditional.resize_with(x + 1, HashMap::default);
        }
        *self.conditional[x].entry(key).or_insert_with(|| {
            self.conditional_count += 1;
            self.test.test(x, y, given)
        })
    }

    /// Tests `x` against each of `others`, and visits them in order.
    #[inline]
    pub(super) fn for_each_verdict(
        &mut self,
        x: usize,
        others: &[usize],
        given: &[usize],
        caching: Caching,
        mut visit: impl FnMut(usize, Verdict),
    ) {
        let mut run = std::mem::take(&mut self.run);
        run.clear();
        run.resize(others.len(), None);
        self.test.test_run(x, others, given, &mut run);
        for (&other, known) in others.iter().zip(&run) {
            let outcome = known.unwrap_or_else(|| match caching {
                Caching::Keep => self.outcome(x, other, given),
                Caching::Skip => self.test.test(x, other, given),
            });
            let verdict = if self.rejects(outcome) {
                Verdict::Dependent(outcome)
            } else if outcome.df > 0.0 {
                Verdict::Separated
            } else {
                Verdict::Undecided
            };
            visit(other, verdict);
        }
        self.run = run;
    }

    /// Adds to `ranked` each of `others` that depends on `x`. Returns how many tests could be made.
    pub(super) fn collect_dependent(
        &mut self,
        x: usize,
        others: &[usize],
        given: &[usize],
        caching: Caching,
        ranked: &mut Vec<Ranked<usize>>,
    ) -> usize {
        let mut decided = others.len();
        self.for_each_verdict(x, others, given, caching, |item, verdict| match verdict {
            Verdict::Dependent(outcome) => ranked.push(Ranked { ln_p: outcome.ln_p(), item }),
            Verdict::Separated => {}
            Verdict::Undecided => decided -= 1,
        });
        decided
    }

    /// Whether the outcome rejects independence.
    #[inline]
    fn rejects(&mut self, outcome: Outcome) -> bool {
        let Outcome { statistic, df } = outcome;
        let whole_df = df as usize;
        let bracket = match self.brackets.get_mut(whole_df) {
            Some(bracket) if whole_df as f64 == df => bracket,
            _ => return outcome.ln_p() < self.ln_alpha,
        };
        if bracket.highest_accepted < statistic && statistic < bracket.lowest_rejected {
            if outcome.ln_p() < self.ln_alpha {
                bracket.lowest_rejected = statistic;
            } else {
                bracket.highest_accepted = statistic;
            }
        }
        statistic >= bracket.lowest_rejected
    }

    /// ln p, if the test shows dependence.
    pub(super) fn dependence(&mut self, x: usize, y: usize, given: &[usize]) -> Option<f64> {
        let outcome = self.outcome(x, y, given);
        self.rejects(outcome).then(|| outcome.ln_p())
    }

    /// The candidate with the lowest p among those that depend on `x`; the first by number in a tie.
    pub(super) fn strongest(
        &mut self,
        x: usize,
        candidates: impl Iterator<Item = usize>,
        given: &[usize],
    ) -> Option<usize> {
        #[derive(Clone, Copy)]
        struct Best {
            variable: usize,
            outcome: Outcome,
            ln_p: f64,
        }
        let mut best: Option<Best> = None;
        for variable in candidates {
            let outcome = self.outcome(x, variable, given);
            // A smaller statistic on as many degrees of freedom needs no p-value to lose.
            let can_win = best.is_none_or(|best| {
                outcome.statistic >= best.outcome.statistic || outcome.df < best.outcome.df
            });
            if !can_win || !self.rejects(outcome) {
                continue;
            }
            let ln_p = outcome.ln_p();
            let loses = best.is_some_and(|best| (best.ln_p, best.variable) < (ln_p, variable));
            if !loses {
                best = Some(Best { variable, outcome, ln_p });
            }
        }
        best.map(|best| best.variable)
    }

    /// Whether the test could be made and shows no dependence.
    pub(super) fn separates(&mut self, x: usize, y: usize, given: &[usize]) -> bool {
        let outcome = self.outcome(x, y, given);
        outcome.df > 0.0 && !self.rejects(outcome)
    }

    /// Whether a non-empty subset of `pool` separates the two.
    pub(super) fn separable(&mut self, x: usize, y: usize, pool: &[usize]) -> bool {
        let sizes = 1..=self.max_conditioning;
        let found = any_subset(pool, sizes, &[], |given| self.separates(x, y, given));
        self.met_bound |= !found && pool.len() > self.max_conditioning;
        found
    }
}

/// Packs a test into one number, whatever the order of the pair and of `given`, if it fits.
fn cache_key(x: usize, y: usize, given: &[usize]) -> Option<u128> {
    let mut fields = [0; MAX_KEY_VARIABLES];
    let fields = fields.get_mut(..given.len() + 2)?;
    let pair = [x.min(y), x.max(y)];
    for (field, &variable) in fields.iter_mut().zip(pair.iter().chain(given)) {
        // Counting from 1 tells variable 0 from an unused field.
        *field = u16::try_from(variable + 1).ok()?;
    }
    fields[2..].sort_unstable();
    Some(fields.iter().fold(0, |key, &field| key << 16 | u128::from(field)))
}
