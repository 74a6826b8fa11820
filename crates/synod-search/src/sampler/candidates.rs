//! The pairs of nodes that are worth proposing as edges. They affect how fast chains mix, and not
//! what they converge to.

use std::collections::BTreeMap;

use foldhash::HashSet;

/// A pair whose best gain in log weight is above this is proposed more often.
const PROMISING_GAIN: f64 = -2.5;

#[derive(Clone, Debug)]
pub(super) struct Candidates {
    /// The best gain seen for each pair, lower node first.
    best_gains: BTreeMap<(usize, usize), f64>,
    /// The keys of the families whose candidate parents are known, each with its child.
    explored: HashSet<(usize, u64)>,
    /// The pairs to draw proposals from. Promising ones are listed several times.
    pub(super) pairs: Vec<(usize, usize)>,
    /// For each node, those that it forms a pair with, ascending.
    pub(super) partners: Vec<Vec<usize>>,
}

impl Candidates {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            best_gains: BTreeMap::new(),
            explored: HashSet::default(),
            pairs: Vec::new(),
            partners: vec![Vec::new(); nodes],
        }
    }

    /// True if the family had not been explored before.
    pub(super) fn mark_explored(&mut self, child: usize, key: u64) -> bool {
        self.explored.insert((child, key))
    }

    pub(super) fn record(&mut self, a: usize, b: usize, gain: f64) {
        let best = self.best_gains.entry((a.min(b), a.max(b))).or_insert(gain);
        *best = best.max(gain);
    }

    /// An arc that a graph already has counts as promising.
    pub(super) fn record_arcs(&mut self, arcs: impl Iterator<Item = (usize, usize)>) {
        for (from, to) in arcs {
            self.record(from, to, 0.0);
        }
    }

    /// Rebuilds `pairs` and `partners` from the recorded gains.
    pub(super) fn refresh(&mut self) {
        self.pairs.clear();
        for partners in &mut self.partners {
            partners.clear();
        }
        for (&(a, b), &gain) in &self.best_gains {
            let copies = if gain > PROMISING_GAIN { 3 } else { 1 };
            self.pairs.extend(std::iter::repeat_n((a, b), copies));
            self.partners[a].push(b);
            self.partners[b].push(a);
        }
    }
}
