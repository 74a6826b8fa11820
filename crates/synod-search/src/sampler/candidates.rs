//! The pairs that are worth proposing. They decide how fast chains mix, and not what they converge to.

use std::collections::BTreeMap;

use foldhash::HashSet;

/// A pair that once lost less than this, in logarithms, is proposed more often.
const LIKELY: f64 = -2.5;

#[derive(Clone, Debug)]
pub(super) struct Candidates {
    /// The best gain seen for each pair, lower node first.
    gains: BTreeMap<(usize, usize), f64>,
    /// The keys of the families whose prospects are known, by child.
    explored: HashSet<(usize, u64)>,
    /// The pairs, each the more often the more promising it is.
    pub(super) pairs: Vec<(usize, usize)>,
    /// For each node, those that it forms a pair with, ascending.
    pub(super) partners: Vec<Vec<usize>>,
}

impl Candidates {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            gains: BTreeMap::new(),
            explored: HashSet::default(),
            pairs: Vec::new(),
            partners: vec![Vec::new(); nodes],
        }
    }

    /// Whether this family is new. It then counts as explored.
    pub(super) fn claim(&mut self, child: usize, key: u64) -> bool {
        self.explored.insert((child, key))
    }

    pub(super) fn note(&mut self, a: usize, b: usize, gain: f64) {
        let best = self.gains.entry((a.min(b), a.max(b))).or_insert(gain);
        *best = best.max(gain);
    }

    /// Brings the lists up to date with the notes.
    pub(super) fn refresh(&mut self) {
        self.pairs.clear();
        self.partners.iter_mut().for_each(Vec::clear);
        for (&(a, b), &gain) in &self.gains {
            let copies = if gain > LIKELY { 3 } else { 1 };
            self.pairs.extend(std::iter::repeat_n((a, b), copies));
            self.partners[a].push(b);
            self.partners[b].push(a);
        }
    }
}
