//! Verdicts from tests, with their cache, and the search for a separating set.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use crate::{Independence, Outcome};

/// The cache starts again at this many tests, which bounds it near 70 MB.
const MOST_CACHED: usize = 1 << 20;
/// A key has sixteen bits for each variable of a test.
const MOST_KEYED: usize = 8;
const MOST_BRACKETED_DF: usize = 1024;
const MOST_PLAIN: usize = 3000;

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

#[derive(Clone, Debug)]
pub(super) struct Judge<T> {
    test: T,
    pub(super) ln_alpha: f64,
    pub(super) max_conditioning: usize,
    pub(super) met_bound: bool,
    /// Tests with nothing given, at `x (x − 1) / 2 + y` for `y < x`.
    plain: Vec<Option<Outcome>>,
    /// Other tests by their first variable, which keeps the tables that are in use small.
    cache: Vec<HashMap<u128, Outcome>>,
    cached: usize,
    /// For each df, the statistics nearest to the critical value so far. Few tests then need a p-value.
    brackets: Vec<(f64, f64)>,
}

impl<T: Independence> Judge<T> {
    pub(super) fn new(test: T, Strictness { alpha, max_conditioning }: Strictness) -> Self {
        let brackets = vec![(0.0, f64::INFINITY); MOST_BRACKETED_DF];
        Self {
            test,
            ln_alpha: libm::log(alpha),
            max_conditioning,
            met_bound: false,
            plain: Vec::new(),
            cache: Vec::new(),
            cached: 0,
            brackets,
        }
    }

    pub(super) fn outcome(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
        let (low, high) = (x.min(y), x.max(y));
        if given.is_empty() && high < MOST_PLAIN {
            self.plain.resize(self.plain.len().max(high * (high + 1) / 2), None);
            return *self.plain[high * (high - 1) / 2 + low]
                .get_or_insert_with(|| self.test.test(x, y, given));
        }
        let Some(key) = key(x, y, given) else { return self.test.test(x, y, given) };
        if self.cached == MOST_CACHED {
            (self.cache, self.cached) = Default::default();
        }
        self.cache.resize_with(self.cache.len().max(x + 1), HashMap::default);
        *self.cache[x].entry(key).or_insert_with(|| {
            self.cached += 1;
            self.test.test(x, y, given)
        })
    }

    /// As [`Judge::dependence`], for a test that is unlikely to be asked again.
    pub(super) fn dependence_once(&mut self, x: usize, y: usize, given: &[usize]) -> Option<f64> {
        let outcome = self.test.test(x, y, given);
        self.rejects(outcome).then(|| outcome.ln_p())
    }

    fn rejects(&mut self, outcome: Outcome) -> bool {
        let whole = outcome.df as usize;
        let Some((below, above)) =
            self.brackets.get_mut(whole).filter(|_| whole as f64 == outcome.df)
        else {
            return outcome.ln_p() < self.ln_alpha;
        };
        if *below < outcome.statistic && outcome.statistic < *above {
            *(if outcome.ln_p() < self.ln_alpha { &mut *above } else { below }) = outcome.statistic;
        }
        outcome.statistic >= *above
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
        let mut best: Option<(f64, usize, Outcome)> = None;
        for candidate in candidates {
            let outcome = self.outcome(x, candidate, given);
            // A smaller statistic on as many degrees of freedom needs no p-value to lose.
            if best.is_none_or(|(.., held)| {
                outcome.statistic >= held.statistic || outcome.df < held.df
            }) && self.rejects(outcome)
            {
                let ln_p = outcome.ln_p();
                best = best
                    .filter(|held| (held.0, held.1) < (ln_p, candidate))
                    .or(Some((ln_p, candidate, outcome)));
            }
        }
        best.map(|(_, candidate, _)| candidate)
    }

    /// Whether the test could be made and shows no dependence.
    pub(super) fn separates(&mut self, x: usize, y: usize, given: &[usize]) -> bool {
        let outcome = self.outcome(x, y, given);
        outcome.df > 0.0 && !self.rejects(outcome)
    }

    /// Whether a subset of `pool` that is not empty separates the two.
    pub(super) fn separable(&mut self, x: usize, y: usize, pool: &[usize]) -> bool {
        let sizes = 1..=self.max_conditioning;
        let found = any_subset(pool, sizes, &[], |given| self.separates(x, y, given));
        self.met_bound |= !found && pool.len() > self.max_conditioning;
        found
    }
}

fn key(x: usize, y: usize, given: &[usize]) -> Option<u128> {
    let mut members = [0; MOST_KEYED];
    let members = members.get_mut(..given.len() + 2)?;
    for (member, &variable) in members.iter_mut().zip([x.min(y), x.max(y)].iter().chain(given)) {
        *member = u16::try_from(variable + 1).ok()?;
    }
    members[2..].sort_unstable();
    Some(members.iter().fold(0, |key, &member| key << 16 | u128::from(member)))
}

/// Offers `fixed` joined with each subset of `pool` of the given sizes, smallest first, until one is accepted.
pub(super) fn any_subset(
    pool: &[usize],
    sizes: RangeInclusive<usize>,
    fixed: &[usize],
    mut accept: impl FnMut(&[usize]) -> bool,
) -> bool {
    fn extend(
        pool: &[usize],
        more: usize,
        chosen: &mut Vec<usize>,
        accept: &mut impl FnMut(&[usize]) -> bool,
    ) -> bool {
        if more == 0 {
            return accept(chosen);
        }
        (0..=pool.len() - more).any(|place| {
            chosen.push(pool[place]);
            let found = extend(&pool[place + 1..], more - 1, chosen, accept);
            chosen.pop();
            found
        })
    }
    let mut chosen = fixed.to_vec();
    (*sizes.start()..=pool.len().min(*sizes.end()))
        .any(|size| extend(pool, size, &mut chosen, &mut accept))
}
