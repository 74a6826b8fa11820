//! The posterior weight of each family, remembered because chains keep returning to the same ones.

use std::sync::Arc;

use foldhash::HashMap;
use synod_data::table_cells;
use synod_graph::Constraints;
use synod_score::{Scorer, StructurePrior};

use crate::family::addable_parents;

/// Each memory starts again at this many entries, which bounds them all near 100 MB.
const MOST_FAMILIES: usize = 1 << 21;
const MOST_LISTS: usize = 1 << 18;
/// A family has at most so many prospects, and none that would lose more than that.
const MOST_PROSPECTS: usize = 24;
const LEAST_PROMISE: f64 = -4.0;
/// Odds are kept within this, in logarithms, so that no proposal is out of the question.
const MOST_LN_ODDS: f64 = 30.0;

/// A set of parents is known by the exclusive or of these. Two sets share one by a chance of 2⁻⁶⁴.
#[inline]
pub(super) fn parent_key(parent: usize) -> u64 {
    scrambled(2 * parent as u64)
}

#[inline]
fn child_key(child: usize) -> u64 {
    scrambled(2 * child as u64 + 1)
}

/// The output function of SplitMix64.
#[inline]
fn scrambled(number: u64) -> u64 {
    let bits = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A weight is a family's score plus the log prior of its arcs; −∞ if the constraints rule it out.
#[derive(Clone)]
pub(super) struct Weights<'s, 'a> {
    scorer: Scorer<'a>,
    prior: &'s dyn StructurePrior,
    pub(super) constraints: &'s Constraints,
    families: HashMap<u64, f64>,
    drop_odds: HashMap<u64, Arc<[f64]>>,
    prospects: HashMap<u64, Arc<[(usize, f64)]>>,
    toggled: Vec<usize>,
    counts_every_family: bool,
}

impl<'s, 'a> Weights<'s, 'a> {
    pub(super) fn new(
        scorer: Scorer<'a>,
        prior: &'s dyn StructurePrior,
        constraints: &'s Constraints,
    ) -> Self {
        let (families, drop_odds, prospects) = Default::default();
        let counts_every_family = scorer.counts_every_family();
        Self {
            counts_every_family,
            scorer,
            prior,
            constraints,
            families,
            drop_odds,
            prospects,
            toggled: Vec::new(),
        }
    }

    pub(super) fn counts_every_family(&self) -> bool {
        self.counts_every_family
    }

    /// `key` is that of `parents`, which ascend.
    #[inline]
    pub(super) fn of(&mut self, child: usize, parents: &[usize], key: u64) -> f64 {
        match self.families.get(&(key ^ child_key(child))) {
            Some(&known) => known,
            None => self.learn(child, parents, key),
        }
    }

    /// The same with `other` made or unmade a parent.
    #[inline]
    pub(super) fn of_toggled(
        &mut self,
        child: usize,
        parents: &[usize],
        key: u64,
        other: usize,
    ) -> f64 {
        let key = key ^ parent_key(other);
        if let Some(&known) = self.families.get(&(key ^ child_key(child))) {
            return known;
        }
        let mut toggled = std::mem::take(&mut self.toggled);
        toggled.clear();
        toggled.extend_from_slice(parents);
        match toggled.binary_search(&other) {
            Ok(place) => _ = toggled.remove(place),
            Err(place) => toggled.insert(place, other),
        }
        let weight = self.learn(child, &toggled, key);
        self.toggled = toggled;
        weight
    }

    #[cold]
    fn learn(&mut self, child: usize, parents: &[usize], key: u64) -> f64 {
        let weight = match self.is_allowed(child, parents) {
            true => self.unconstrained(child, parents),
            false => f64::NEG_INFINITY,
        };
        if self.families.len() == MOST_FAMILIES {
            self.families.clear();
        }
        self.families.insert(key ^ child_key(child), weight);
        weight
    }

    fn is_allowed(&self, child: usize, parents: &[usize]) -> bool {
        let required = self.constraints.required().parents(child);
        let states =
            parents.iter().chain([&child]).map(|&own| self.scorer.index().state_count(own));
        parents == required
            || parents.len() <= self.constraints.max_parents_of(child)
                && parents.iter().all(|&parent| self.constraints.allows(parent, child))
                && required.iter().all(|parent| parents.contains(parent))
                && (!self.scorer.uses_tables() || table_cells(states).is_ok())
    }

    fn ln_arcs(&self, child: usize, parents: &[usize]) -> f64 {
        parents.iter().map(|&parent| self.prior.ln_arc(parent, child)).sum()
    }

    fn unconstrained(&mut self, child: usize, parents: &[usize]) -> f64 {
        self.scorer.family_uncached(child, parents) + self.ln_arcs(child, parents)
    }

    /// The most promising further parents with what each would gain, best first.
    pub(super) fn prospects(
        &mut self,
        child: usize,
        parents: &[usize],
        key: u64,
    ) -> Arc<[(usize, f64)]> {
        if let Some(known) = self.prospects.get(&(key ^ child_key(child))) {
            return Arc::clone(known);
        }
        let extras = addable_parents(&self.scorer, self.constraints, child, parents);
        let score = self.of(child, parents, key) - self.ln_arcs(child, parents);
        let extended = self.scorer.extensions(child, parents, &extras);
        let gain = |(extra, extended): (usize, f64)| {
            (extra, extended - score + self.prior.ln_arc(extra, child))
        };
        let gains = extras.into_iter().zip(extended).map(gain);
        let mut promising: Vec<_> = gains.filter(|&(_, gain)| gain > LEAST_PROMISE).collect();
        promising.sort_by(|a, b| b.1.total_cmp(&a.1));
        let prospects: Arc<[_]> = promising.into_iter().take(MOST_PROSPECTS).collect();
        if self.prospects.len() == MOST_LISTS {
            self.prospects.clear();
        }
        self.prospects.insert(key ^ child_key(child), Arc::clone(&prospects));
        prospects
    }

    /// For each of `parents`, which may be more than are allowed, the odds of the family without it.
    pub(super) fn drop_odds(&mut self, child: usize, parents: &[usize]) -> Arc<[f64]> {
        let key = parents.iter().fold(0, |key, &parent| key ^ parent_key(parent));
        if let Some(known) = self.drop_odds.get(&(key ^ child_key(child))) {
            return Arc::clone(known);
        }
        let mut gains = self.scorer.drop_gains(child, parents);
        for (gain, &parent) in gains.iter_mut().flatten().zip(parents) {
            *gain -= self.prior.ln_arc(parent, child);
        }
        let gains = gains.unwrap_or_else(|| {
            let mut weigh = |parents: &[usize], key| match self.of(child, parents, key) {
                f64::NEG_INFINITY => self.unconstrained(child, parents),
                weight => weight,
            };
            let whole = weigh(parents, key);
            let without = |place: usize| {
                let fewer = [&parents[..place], &parents[place + 1..]].concat();
                weigh(&fewer, key ^ parent_key(parents[place])) - whole
            };
            (0..parents.len()).map(without).collect()
        });
        let odds = |(gain, &parent): (f64, &usize)| match self
            .constraints
            .required()
            .has_arc(parent, child)
        {
            true => 0.0,
            false => libm::exp(gain.clamp(-MOST_LN_ODDS, MOST_LN_ODDS)),
        };
        let odds: Arc<[f64]> = gains.into_iter().zip(parents).map(odds).collect();
        if self.drop_odds.len() == MOST_LISTS {
            self.drop_odds.clear();
        }
        self.drop_odds.insert(key ^ child_key(child), Arc::clone(&odds));
        odds
    }
}
