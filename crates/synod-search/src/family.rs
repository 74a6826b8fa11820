//! What each change of one parent would gain for one node.

use std::convert::Infallible;
use std::rc::Rc;

use foldhash::HashMap;
use synod_data::{MAX_TABLE_CELLS, WorkerPool};
use synod_graph::Constraints;
use synod_score::{Scorer, StructurePrior};

/// The memory of families starts again at this many gains, near 100 MB.
const MOST_REMEMBERED_GAINS: usize = 1 << 23;

/// In a table with fewer cells, handing a family to another thread takes as long as working it out.
const FEWEST_CELLS_FOR_THREADS: usize = 300_000;

/// A child and its parents, ascending.
type Key = (usize, Vec<usize>);

/// The family with `other` made or unmade a parent.
pub(crate) fn toggled(child: usize, parents: &[usize], other: usize) -> Key {
    let mut parents = parents.to_vec();
    match parents.binary_search(&other) {
        Ok(place) => _ = parents.remove(place),
        Err(place) => parents.insert(place, other),
    }
    (child, parents)
}

pub(crate) struct Family {
    pub(crate) score: f64,
    /// For each node, the gain of making or unmaking it a parent; −∞ where that is not allowed.
    pub(crate) gains: Vec<f64>,
    /// The nodes that may be added, best first.
    pub(crate) ranked: Vec<u32>,
}

impl Family {
    /// The new parents that gain more than `floor`, best first.
    pub(crate) fn gaining(&self, floor: f64) -> impl Iterator<Item = usize> {
        self.ranked
            .iter()
            .map(|&extra| extra as usize)
            .take_while(move |&extra| self.gains[extra] > floor)
    }
}

/// Works out families, and remembers them because a search keeps returning to the same ones.
pub(crate) struct Families<'s, 'a> {
    scorer: &'s mut Scorer<'a>,
    prior: &'s dyn StructurePrior,
    constraints: &'s Constraints,
    known: HashMap<Key, Rc<Family>>,
    workers: WorkerPool<Scorer<'a>>,
}

impl<'s, 'a> Families<'s, 'a> {
    pub(crate) fn new(
        scorer: &'s mut Scorer<'a>,
        prior: &'s dyn StructurePrior,
        constraints: &'s Constraints,
    ) -> Self {
        let cells = scorer.index().row_count() * scorer.index().variable_count();
        let workers = if cells < FEWEST_CELLS_FOR_THREADS {
            WorkerPool::default()
        } else {
            WorkerPool::new(scorer, scorer.index().variable_count())
        };
        Self { scorer, prior, constraints, known: HashMap::default(), workers }
    }

    pub(crate) fn get(&mut self, child: usize, parents: &[usize]) -> Rc<Family> {
        let key = (child, parents.to_vec());
        if let Some(family) = self.known.get(&key) {
            return Rc::clone(family);
        }
        let family = work_out(self.scorer, self.prior, self.constraints, &key);
        self.remember(key, family)
    }

    pub(crate) fn threads(&self) -> usize {
        1 + self.workers.helpers().len()
    }

    pub(crate) fn knows(&self, key: &Key) -> bool {
        self.known.contains_key(key)
    }

    /// Works out families ahead of their use, if there are threads for it. No result depends on this.
    ///
    /// `likely_next` may name a further parent for a family, which is then worked out too.
    pub(crate) fn prepare(
        &mut self,
        keys: impl Iterator<Item = Key>,
        likely_next: impl Fn(usize, &Family) -> Option<usize> + Sync,
    ) {
        if self.threads() == 1 {
            return;
        }
        let mut keys: Vec<_> = keys.filter(|key| !self.known.contains_key(key)).collect();
        keys.sort_unstable();
        keys.dedup();
        let (prior, constraints) = (self.prior, self.constraints);
        let Ok(chains) = self.workers.map(self.scorer, keys.len(), |scorer, job| {
            let (mut next, mut chain) = (Some(keys[job].clone()), Vec::new());
            while let Some(key) = next {
                let family = work_out(scorer, prior, constraints, &key);
                next = likely_next(key.0, &family).map(|extra| toggled(key.0, &key.1, extra));
                chain.push((key, family));
            }
            Ok::<_, Infallible>(chain)
        });
        chains.into_iter().flatten().for_each(|(key, family)| _ = self.remember(key, family));
    }

    fn remember(&mut self, key: Key, family: Family) -> Rc<Family> {
        let family = Rc::new(family);
        if self.known.len() * family.gains.len() > MOST_REMEMBERED_GAINS {
            self.known.clear();
        }
        self.known.insert(key, Rc::clone(&family));
        family
    }
}

fn work_out(
    scorer: &mut Scorer<'_>,
    prior: &dyn StructurePrior,
    constraints: &Constraints,
    &(child, ref parents): &Key,
) -> Family {
    let score = scorer.family(child, parents);
    let mut gains = vec![f64::NEG_INFINITY; scorer.index().variable_count()];
    let extras = possible_extras(scorer, constraints, child, parents);
    for (&extra, extended) in extras.iter().zip(scorer.extensions(child, parents, &extras)) {
        gains[extra] = extended - score + prior.ln_arc(extra, child);
    }
    for (place, &parent) in parents.iter().enumerate() {
        if !constraints.required().has_arc(parent, child) {
            gains[parent] = scorer
                .family(child, &[&parents[..place], &parents[place + 1..]].concat())
                - score
                - prior.ln_arc(parent, child);
        }
    }
    // The bits of a gain, arranged to sort as integers with the best first.
    let key = |gain: f64| {
        let bits = (-gain).to_bits();
        if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
    };
    let mut ranked: Vec<_> = extras
        .iter()
        .filter(|&&extra| gains[extra].is_finite())
        .map(|&extra| u128::from(key(gains[extra])) << 32 | extra as u128)
        .collect();
    ranked.sort_unstable();
    let ranked = ranked.into_iter().map(|entry| entry as u32).collect();
    let ln_arcs: f64 = parents.iter().map(|&parent| prior.ln_arc(parent, child)).sum();
    Family { score: score + ln_arcs, gains, ranked }
}

/// The allowed new parents that keep the family's table small enough to be fitted.
pub(crate) fn possible_extras(
    scorer: &Scorer<'_>,
    constraints: &Constraints,
    child: usize,
    parents: &[usize],
) -> Vec<usize> {
    if parents.len() >= constraints.max_parents_of(child) {
        return Vec::new();
    }
    let (index, members) = (scorer.index(), parents.iter().chain([&child]));
    let room = match scorer.uses_tables() {
        true => members.fold(MAX_TABLE_CELLS, |room, &member| room / index.state_count(member)),
        false => usize::MAX,
    };
    let possible = |&extra: &usize| {
        constraints.allows(extra, child)
            && index.state_count(extra) <= room
            && !parents.contains(&extra)
    };
    (0..index.variable_count()).filter(possible).collect()
}
