//! Scores likely next moves on idle threads, so that the search finds them in the cache.
//!
//! A wrong guess only wastes time: no result depends on anything here.

use foldhash::HashSet;

use super::Position;
use crate::family::{Family, FamilyKey};
use crate::moves::{Change, Move, TOLERANCE};

/// How many families are handed to the threads at a time.
pub(crate) const PREFETCH_BATCH: usize = 32;

impl Position<'_, '_> {
    /// If `step` is an addition that would miss the cache, prefetches a batch of the best additions.
    pub(crate) fn prefetch_before(&mut self, step: Move) {
        if self.cache.has_threads()
            && step.change == Change::Add
            && !self.cache.contains(&self.toggled_family(step.to, step.from))
        {
            let additions = self.likely_additions();
            let least_gain = additions.last().map_or(f64::INFINITY, |&last| self.gain(last));
            self.prefetch(&additions, least_gain);
        }
    }

    /// Scores the families that `steps` lead to. Each is then extended by its best new parent, and
    /// scored again, for as long as that parent gains more than `least_gain`.
    pub(crate) fn prefetch(&mut self, steps: &[Move], least_gain: f64) {
        if !self.cache.has_threads() {
            return;
        }
        let mut keys = Vec::new();
        for step in steps {
            keys.push(self.toggled_family(step.to, step.from));
            if step.change == Change::Reverse {
                keys.push(self.toggled_family(step.from, step.to));
            }
        }
        let paths = &self.paths;
        let next_parent = |child, family: &Family| {
            family.additions_above(least_gain).find(|&parent| !paths.reaches(child, parent))
        };
        self.cache.prefetch(keys, next_parent);
    }

    /// The current family of `child`, with `parent` added or removed.
    fn toggled_family(&self, child: usize, parent: usize) -> FamilyKey {
        FamilyKey::new(child, self.dag.parents(child)).toggled(parent)
    }

    /// A batch of the additions that are likely to come next: each node's best, the best first.
    fn likely_additions(&self) -> Vec<Move> {
        let mut ranked = Vec::new();
        for (to, family) in self.families.iter().enumerate() {
            if self.gain_bounds[to] <= 0.0 {
                continue;
            }
            let mut additions = family.additions_above(TOLERANCE).map(|from| Move::add(from, to));
            if let Some(step) = additions.find(|&step| self.keeps_acyclic(step)) {
                // Rounding puts tied moves in the order in which the search takes them.
                let rounded_loss = -(self.gain(step) * 1e4) as i64;
                ranked.push((rounded_loss, step));
            }
        }
        ranked.sort_unstable();

        // Only one direction of a pair can be added.
        let mut pairs = HashSet::default();
        let mut batch = Vec::new();
        for (_, step) in ranked {
            if pairs.insert(step.pair()) {
                batch.push(step);
            }
            if batch.len() == PREFETCH_BATCH {
                break;
            }
        }
        batch
    }
}
