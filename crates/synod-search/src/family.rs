//! A family is a node with its parents. This scores one, and each change of one parent.

use std::convert::Infallible;
use std::rc::Rc;

use foldhash::HashMap;
use synod_data::{MAX_TABLE_CELLS, WorkerPool};
use synod_graph::Constraints;
use synod_score::{Scorer, StructurePrior};

/// The cache is emptied when it holds this many gains, near 100 MB.
const MAX_CACHED_GAINS: usize = 1 << 23;

/// In a table with fewer cells, handing a family to another thread takes as long as scoring it.
const MIN_CELLS_FOR_THREADS: usize = 300_000;
/// Among fewer variables each move spoils the next ones, so most of what other threads score goes unused.
const MIN_VARIABLES_FOR_THREADS: usize = 64;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FamilyKey {
    child: usize,
    /// Ascending.
    parents: Vec<usize>,
}

impl FamilyKey {
    pub(crate) fn new(child: usize, parents: &[usize]) -> Self {
        Self { child, parents: parents.to_vec() }
    }

    /// The same family with `parent` removed if it is present, and added if not.
    pub(crate) fn toggled(mut self, parent: usize) -> Self {
        match self.parents.binary_search(&parent) {
            Ok(place) => _ = self.parents.remove(place),
            Err(place) => self.parents.insert(place, parent),
        }
        self
    }
}

pub(crate) struct Family {
    /// The local score, plus the log prior of the arcs from the parents.
    pub(crate) score: f64,
    /// For each node, the gain of adding or removing it as a parent; −∞ where that is not allowed.
    pub(crate) gains: Vec<f64>,
    ranked_additions: Vec<u32>,
}

impl Family {
    fn new(
        scorer: &mut Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
        &FamilyKey { child, ref parents }: &FamilyKey,
    ) -> Self {
        let score = scorer.family(child, parents);
        let mut gains = vec![f64::NEG_INFINITY; scorer.index().variable_count()];

        let addable = addable_parents(scorer, constraints, child, parents);
        let extended_scores = scorer.extensions(child, parents, &addable);
        for (&parent, extended) in addable.iter().zip(extended_scores) {
            gains[parent] = extended - score + prior.ln_arc(parent, child);
        }
        for (place, &parent) in parents.iter().enumerate() {
            if !constraints.required().has_arc(parent, child) {
                let others = [&parents[..place], &parents[place + 1..]].concat();
                gains[parent] = scorer.family(child, &others) - score - prior.ln_arc(parent, child);
            }
        }

        let ranked_additions = rank_by_gain(&addable, &gains);
        let ln_arcs: f64 = parents.iter().map(|&parent| prior.ln_arc(parent, child)).sum();
        Self { score: score + ln_arcs, gains, ranked_additions }
    }

    /// The nodes that may be added as parents, best first.
    pub(crate) fn additions(&self) -> impl Iterator<Item = usize> {
        self.ranked_additions.iter().map(|&parent| parent as usize)
    }

    /// Those that gain more than `least_gain`.
    pub(crate) fn additions_above(&self, least_gain: f64) -> impl Iterator<Item = usize> {
        self.additions().take_while(move |&parent| self.gains[parent] > least_gain)
    }
}

/// The `nodes` with a finite gain, best first and by number in a tie.
fn rank_by_gain(nodes: &[usize], gains: &[f64]) -> Vec<u32> {
    // Integers sort faster than pairs, so each gain is packed above its node.
    let mut packed = Vec::with_capacity(nodes.len());
    for &node in nodes {
        if gains[node].is_finite() {
            packed.push(u128::from(sortable_bits(-gains[node])) << 32 | node as u128);
        }
    }
    packed.sort_unstable();
    packed.into_iter().map(|entry| entry as u32).collect()
}

/// An integer that sorts as `value` does.
fn sortable_bits(value: f64) -> u64 {
    let bits = value.to_bits();
    if value.is_sign_negative() { !bits } else { bits | 1 << 63 }
}

/// The allowed new parents that keep the family's table small enough to be fitted.
pub(crate) fn addable_parents(
    scorer: &Scorer<'_>,
    constraints: &Constraints,
    child: usize,
    parents: &[usize],
) -> Vec<usize> {
    if parents.len() >= constraints.max_parents_of(child) {
        return Vec::new();
    }
    let index = scorer.index();
    let max_states = if scorer.uses_tables() {
        let members = parents.iter().chain([&child]);
        members.fold(MAX_TABLE_CELLS, |cells, &member| cells / index.state_count(member))
    } else {
        usize::MAX
    };
    let is_addable = |&node: &usize| {
        constraints.allows(node, child)
            && index.state_count(node) <= max_states
            && !parents.contains(&node)
    };
    (0..index.variable_count()).filter(is_addable).collect()
}

/// Scores families and keeps them, because a search returns to the same ones again and again.
pub(crate) struct FamilyCache<'s, 'a> {
    scorer: &'s mut Scorer<'a>,
    prior: &'s dyn StructurePrior,
    constraints: &'s Constraints,
    families: HashMap<FamilyKey, Rc<Family>>,
    workers: WorkerPool<Scorer<'a>>,
}

impl<'s, 'a> FamilyCache<'s, 'a> {
    pub(crate) fn new(
        scorer: &'s mut Scorer<'a>,
        prior: &'s dyn StructurePrior,
        constraints: &'s Constraints,
    ) -> Self {
        let variables = scorer.index().variable_count();
        let cells = scorer.index().row_count() * variables;
        let workers = if cells < MIN_CELLS_FOR_THREADS || variables < MIN_VARIABLES_FOR_THREADS {
            WorkerPool::default()
        } else {
            WorkerPool::new(scorer, variables)
        };
        Self { scorer, prior, constraints, families: HashMap::default(), workers }
    }

    pub(crate) fn get(&mut self, child: usize, parents: &[usize]) -> Rc<Family> {
        let key = FamilyKey::new(child, parents);
        if let Some(family) = self.families.get(&key) {
            return Rc::clone(family);
        }
        let family = Family::new(self.scorer, self.prior, self.constraints, &key);
        self.insert(key, family)
    }

    /// Whether there are other threads to prefetch on.
    pub(crate) fn has_threads(&self) -> bool {
        !self.workers.helpers().is_empty()
    }

    pub(crate) fn contains(&self, key: &FamilyKey) -> bool {
        self.families.contains_key(key)
    }

    /// Scores families ahead of their use, if there are threads for it. No result depends on this.
    ///
    /// `next_parent` is given each scored family with its child. If it names a further parent, the
    /// family with that parent is scored too.
    pub(crate) fn prefetch(
        &mut self,
        keys: impl IntoIterator<Item = FamilyKey>,
        next_parent: impl Fn(usize, &Family) -> Option<usize> + Sync,
    ) {
        if !self.has_threads() {
            return;
        }
        let mut keys: Vec<_> = keys.into_iter().filter(|key| !self.contains(key)).collect();
        keys.sort_unstable();
        keys.dedup();
        let Ok(scored_by_job) = self.workers.map(self.scorer, keys.len(), |scorer, job| {
            let mut scored = Vec::new();
            let mut next = Some(keys[job].clone());
            while let Some(key) = next {
                let family = Family::new(scorer, self.prior, self.constraints, &key);
                next = next_parent(key.child, &family).map(|parent| key.clone().toggled(parent));
                scored.push((key, family));
            }
            Ok::<_, Infallible>(scored)
        });
        for (key, family) in scored_by_job.into_iter().flatten() {
            self.insert(key, family);
        }
    }

    fn insert(&mut self, key: FamilyKey, family: Family) -> Rc<Family> {
        let family = Rc::new(family);
        if self.families.len() * family.gains.len() > MAX_CACHED_GAINS {
            self.families.clear();
        }
        self.families.insert(key, Rc::clone(&family));
        family
    }
}
