//! The promising sets of parents of each node, from which large moves draw.

use foldhash::HashMap;
use synod_graph::{Constraints, NodeSet, members, node_set};
use synod_score::{Scorer, StructurePrior};

use crate::family::possible_extras;

/// Of the sets of one size, so many are extended by one parent, and so many are kept.
const EXTENDED: usize = 32;
const KEPT: usize = 300;
const MOST_SIZES: usize = 8;
/// Parents can help together and not alone, so sizes up to this are tried even after poor ones.
const ALWAYS_TRIED: u32 = 4;
/// A set this far below the best that is possible is not drawn, in logarithms.
const NEGLIGIBLE: f64 = 14.0;

#[derive(Clone, Copy)]
struct Entry {
    parents: NodeSet,
    score: f64,
    /// Relative to the first of the list.
    weight: f64,
}

/// One node's sets, best first.
pub(super) struct List(Vec<Entry>);

/// The sets of a [`List`] that a move may choose from.
pub(super) struct Menu<'l> {
    entries: &'l [Entry],
    mask: NodeSet,
    needed: NodeSet,
    total: f64,
}

impl List {
    /// A beam search by size, from the required parents.
    pub(super) fn new(
        child: usize,
        scorer: &mut Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
    ) -> Self {
        let required = constraints.required().parents(child);
        let mut level = vec![(node_set(required.iter().copied()), scorer.family(child, required))];
        let ln_prior = |set| members(set).map(|parent| prior.ln_arc(parent, child)).sum::<f64>();
        level[0].1 += ln_prior(level[0].0);
        let mut all = level.clone();
        for _ in 0..MOST_SIZES {
            let mut next = HashMap::default();
            for &(set, _) in level.iter().take(EXTENDED) {
                let parents: Vec<_> = members(set).collect();
                let mut extras = possible_extras(scorer.index(), constraints, child, &parents);
                extras.retain(|extra| !next.contains_key(&(set | 1 << extra)));
                for (extra, score) in extras.iter().zip(scorer.extensions(child, &parents, &extras))
                {
                    next.insert(set | 1 << extra, score + ln_prior(set | 1 << extra));
                }
            }
            level = next.into_iter().collect();
            rank(&mut level);
            level.truncate(KEPT);
            all.extend(&level);
            rank(&mut all);
            if level.first().is_none_or(|best| {
                best.0.count_ones() >= ALWAYS_TRIED && best.1 < all[0].1 - NEGLIGIBLE
            }) {
                break;
            }
        }
        Self(
            all.iter()
                .map(|&(parents, score)| Entry {
                    parents,
                    score,
                    weight: libm::exp(score - all[0].1),
                })
                .collect(),
        )
    }

    /// The sets with all of `needed` and none of `banned`, if there are any.
    pub(super) fn menu(&self, needed: NodeSet, banned: NodeSet) -> Option<Menu<'_>> {
        let mask = needed | banned;
        let rest = &self.0[self.0.iter().position(|entry| entry.parents & mask == needed)?..];
        let entries =
            &rest[..rest.partition_point(|entry| entry.score >= rest[0].score - NEGLIGIBLE)];
        let mut menu = Menu { entries, mask, needed, total: 0.0 };
        menu.total = menu.options().map(|(_, weight)| weight).sum();
        Some(menu)
    }
}

fn rank(sets: &mut [(NodeSet, f64)]) {
    sets.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
}

impl Menu<'_> {
    /// Each set, weighed against the first.
    fn options(&self) -> impl Iterator<Item = (NodeSet, f64)> {
        let (first, scale) = (self.entries[0], 1.0 / self.entries[0].weight);
        let weight = move |entry: &Entry| {
            if first.weight > 1e-250 {
                entry.weight * scale
            } else {
                libm::exp(entry.score - first.score)
            }
        };
        self.entries
            .iter()
            .filter(|entry| entry.parents & self.mask == self.needed)
            .map(move |entry| (entry.parents, weight(entry)))
    }

    pub(super) fn ln_total(&self) -> f64 {
        self.entries[0].score + libm::log(self.total)
    }

    pub(super) fn offers(&self, parents: NodeSet) -> bool {
        self.entries.iter().any(|entry| entry.parents == parents)
    }

    /// A uniform `chance` in [0, 1) draws a set in proportion to its posterior.
    pub(super) fn draw(&self, chance: f64) -> NodeSet {
        let mut rest = chance * self.total;
        let reached = self.options().find(|(_, weight)| {
            rest -= weight;
            rest < 0.0
        });
        reached.map_or(self.entries[0].parents, |(parents, _)| parents)
    }
}
