//! The posterior weight of each family, cached because chains keep returning to the same ones.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use synod_data::{WorkerPool, table_cells};
use synod_graph::Constraints;
use synod_score::{Scorer, StructurePrior};

use super::shared::SharedWeights;
use crate::family::addable_parents;

/// Each cache is emptied at this many entries, which bounds them all near 100 MB.
const MOST_FAMILIES: usize = 1 << 21;
const MOST_LISTS: usize = 1 << 18;
const MOST_CANDIDATE_PARENTS: usize = 24;
/// A candidate parent must change the log weight of the family by more than this.
const LEAST_CANDIDATE_GAIN: f64 = -4.0;
/// Log odds are clamped to this, so that every proposal stays possible.
const MOST_LN_ODDS: f64 = 30.0;

/// Zobrist hashing: the key of a set of parents is the exclusive or of its members' keys. Two sets
/// collide with probability 2⁻⁶⁴.
#[inline]
pub(super) fn parent_key(parent: usize) -> u64 {
    scrambled(2 * parent as u64)
}

/// The key of a family in the caches.
#[inline]
fn family_key(child: usize, parents_key: u64) -> u64 {
    parents_key ^ scrambled(2 * child as u64 + 1)
}

/// The output function of SplitMix64.
#[inline]
fn scrambled(number: u64) -> u64 {
    let bits = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Adds `node` to an ascending list, or removes it if it is there. True if it was added.
#[inline]
pub(super) fn toggle_sorted(list: &mut Vec<usize>, node: usize) -> bool {
    // The lists are so short that one pass without branches beats a search and a block move.
    if list.iter().fold(false, |is_listed, &member| is_listed | (member == node)) {
        let last = list.len() - 1;
        for place in 0..last {
            list[place] = list[place + usize::from(list[place] >= node)];
        }
        list.truncate(last);
        return false;
    }
    let mut carried = node;
    for member in list.iter_mut() {
        (*member, carried) = ((*member).min(carried), (*member).max(carried));
    }
    list.push(carried);
    true
}

/// Empties a full cache first, which is cheaper than tracking what was used last.
fn insert_bounded<T>(cache: &mut HashMap<u64, T>, most_entries: usize, key: u64, value: T) {
    if cache.len() == most_entries {
        cache.clear();
    }
    cache.insert(key, value);
}

/// A node that a family could take as a further parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct CandidateParent {
    pub(super) parent: usize,
    /// What adding it would change in the log weight of the family.
    pub(super) gain: f64,
}

type CandidateLists = HashMap<u64, Arc<[CandidateParent]>>;

/// A weight is a family's score plus the log prior of its arcs; −∞ if the constraints rule it out.
#[derive(Clone)]
pub(super) struct Weights<'s, 'a> {
    scorer: Scorer<'a>,
    prior: &'s dyn StructurePrior,
    pub(super) constraints: &'s Constraints,
    families: HashMap<u64, f64>,
    /// What the copies on other threads have computed, if there are any.
    shared: Option<Arc<SharedWeights>>,
    /// Where each family's odds start in `drop_odds`.
    drop_odds_starts: HashMap<u64, usize>,
    drop_odds: Vec<f64>,
    /// These take long to find, so the copies that other threads get share them.
    candidate_lists: Arc<Mutex<CandidateLists>>,
    /// A buffer for `of_toggled`.
    toggled: Vec<usize>,
    counts_every_family: bool,
}

impl<'s, 'a> Weights<'s, 'a> {
    pub(super) fn new(
        scorer: Scorer<'a>,
        prior: &'s dyn StructurePrior,
        constraints: &'s Constraints,
    ) -> Self {
        Self {
            counts_every_family: scorer.counts_every_family(),
            scorer,
            prior,
            constraints,
            families: HashMap::default(),
            shared: None,
            drop_odds_starts: HashMap::default(),
            drop_odds: Vec::new(),
            candidate_lists: Arc::default(),
            toggled: Vec::new(),
        }
    }

    /// Copies for the other threads of so many `chains`, which share what they compute.
    pub(super) fn for_threads(&mut self, chains: usize) -> WorkerPool<Self> {
        let mut pool = WorkerPool::new(self, chains);
        if !pool.helpers().is_empty() {
            self.shared = Some(Arc::new(SharedWeights::new(self.scorer.index().variable_count())));
        }
        for helper in pool.helpers_mut() {
            helper.shared.clone_from(&self.shared);
        }
        pool
    }

    pub(super) fn counts_every_family(&self) -> bool {
        self.counts_every_family
    }

    /// The log weight of a family. `key` is that of `parents`, which ascend.
    #[inline]
    pub(super) fn of(&mut self, child: usize, parents: &[usize], key: u64) -> f64 {
        match self.families.get(&family_key(child, key)) {
            Some(&known) => known,
            None => self.compute_and_cache(child, parents, key),
        }
    }

    /// The same with each of `others` added to the parents, or removed if it is one.
    #[inline]
    pub(super) fn of_toggled(
        &mut self,
        child: usize,
        parents: &[usize],
        key: u64,
        others: &[usize],
    ) -> f64 {
        let key = others.iter().fold(key, |key, &other| key ^ parent_key(other));
        if let Some(&known) = self.families.get(&family_key(child, key)) {
            return known;
        }
        let mut toggled = std::mem::take(&mut self.toggled);
        toggled.clear();
        toggled.extend_from_slice(parents);
        for &other in others {
            toggle_sorted(&mut toggled, other);
        }
        let weight = self.compute_and_cache(child, &toggled, key);
        self.toggled = toggled;
        weight
    }

    #[cold]
    fn compute_and_cache(&mut self, child: usize, parents: &[usize], key: u64) -> f64 {
        // It is taken out so that the rest of `self` can change meanwhile.
        let shared = self.shared.take();
        let mut compute = || match self.is_allowed(child, parents) {
            true => self.unconstrained(child, parents),
            false => f64::NEG_INFINITY,
        };
        let weight = match &shared {
            Some(shared) => shared.get_or_insert_with(family_key(child, key), compute),
            None => compute(),
        };
        self.shared = shared;
        insert_bounded(&mut self.families, MOST_FAMILIES, family_key(child, key), weight);
        weight
    }

    fn is_allowed(&self, child: usize, parents: &[usize]) -> bool {
        let required = self.constraints.required().parents(child);
        if parents == required {
            return true;
        }
        let states =
            parents.iter().chain([&child]).map(|&node| self.scorer.index().state_count(node));
        parents.len() <= self.constraints.max_parents_of(child)
            && parents.iter().all(|&parent| self.constraints.allows(parent, child))
            && required.iter().all(|parent| parents.contains(parent))
            && (!self.scorer.uses_tables() || table_cells(states).is_ok())
    }

    fn ln_arc_prior(&self, child: usize, parents: &[usize]) -> f64 {
        parents.iter().map(|&parent| self.prior.ln_arc(parent, child)).sum()
    }

    fn unconstrained(&mut self, child: usize, parents: &[usize]) -> f64 {
        self.scorer.family_uncached(child, parents) + self.ln_arc_prior(child, parents)
    }

    fn candidate_lists(&self) -> MutexGuard<'_, CandidateLists> {
        self.candidate_lists.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The most promising further parents with what each would gain, best first.
    pub(super) fn candidate_parents(
        &mut self,
        child: usize,
        parents: &[usize],
        key: u64,
    ) -> Arc<[CandidateParent]> {
        if let Some(known) = self.candidate_lists().get(&family_key(child, key)) {
            return Arc::clone(known);
        }
        let addable = addable_parents(&self.scorer, self.constraints, child, parents);
        let score = self.of(child, parents, key) - self.ln_arc_prior(child, parents);
        let extended_scores = self.scorer.extensions(child, parents, &addable);
        let mut candidates = Vec::new();
        for (parent, extended_score) in addable.into_iter().zip(extended_scores) {
            let gain = extended_score - score + self.prior.ln_arc(parent, child);
            if gain > LEAST_CANDIDATE_GAIN {
                candidates.push(CandidateParent { parent, gain });
            }
        }
        candidates.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let best: Arc<[_]> = candidates.into_iter().take(MOST_CANDIDATE_PARENTS).collect();
        insert_bounded(
            &mut self.candidate_lists(),
            MOST_LISTS,
            family_key(child, key),
            Arc::clone(&best),
        );
        best
    }

    /// For each of `parents`, the odds of the family without it against the family with it. There
    /// may be more parents than the constraints allow.
    #[inline]
    pub(super) fn drop_odds(&mut self, child: usize, parents: &[usize]) -> &[f64] {
        let key = parents.iter().fold(0, |key, &parent| key ^ parent_key(parent));
        let start = match self.drop_odds_starts.get(&family_key(child, key)) {
            Some(&known) => known,
            None => self.append_drop_odds(child, parents, key),
        };
        &self.drop_odds[start..][..parents.len()]
    }

    /// Computes and caches the odds, and returns where they start.
    #[cold]
    fn append_drop_odds(&mut self, child: usize, parents: &[usize], key: u64) -> usize {
        if self.drop_odds_starts.len() == MOST_LISTS {
            self.drop_odds_starts.clear();
            self.drop_odds.clear();
        }
        let gains = self.drop_gains(child, parents, key);
        let required = self.constraints.required();
        let to_odds = |(gain, &parent): (f64, &usize)| match required.has_arc(parent, child) {
            true => 0.0,
            false => libm::exp(gain.clamp(-MOST_LN_ODDS, MOST_LN_ODDS)),
        };
        let start = self.drop_odds.len();
        self.drop_odds.extend(gains.into_iter().zip(parents).map(to_odds));
        self.drop_odds_starts.insert(family_key(child, key), start);
        start
    }

    /// For each of `parents`, what removing it would change in log weight, constraints aside.
    fn drop_gains(&mut self, child: usize, parents: &[usize], key: u64) -> Vec<f64> {
        // Some scores give all the gains at once. Others need each smaller family scored.
        if let Some(mut gains) = self.scorer.drop_gains(child, parents) {
            for (gain, &parent) in gains.iter_mut().zip(parents) {
                *gain -= self.prior.ln_arc(parent, child);
            }
            return gains;
        }
        let with_all = self.even_if_forbidden(child, parents, key);
        let mut gains = Vec::with_capacity(parents.len());
        for (position, &parent) in parents.iter().enumerate() {
            let others = [&parents[..position], &parents[position + 1..]].concat();
            gains.push(self.even_if_forbidden(child, &others, key ^ parent_key(parent)) - with_all);
        }
        gains
    }

    /// The log weight without the constraints, from the cache where they allow the family.
    fn even_if_forbidden(&mut self, child: usize, parents: &[usize], key: u64) -> f64 {
        match self.of(child, parents, key) {
            f64::NEG_INFINITY => self.unconstrained(child, parents),
            weight => weight,
        }
    }
}
