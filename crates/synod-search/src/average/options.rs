//! The sets of parents that one node may pick from.

use foldhash::HashSet;
use synod_graph::Constraints;
use synod_score::{Scorer, StructurePrior};

use crate::family::possible_extras;

/// A new parent is kept as an option if it loses less than this, in logarithms.
const WORTH_KEEPING: f64 = 4.0;
/// Of the new parents for one set, at most so many are kept.
const MOST_KEPT: usize = 24;

/// A set, as one bit for each candidate.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) set: u64,
    pub(super) score: f64,
    pub(super) weight: f64,
}

pub(super) struct Options {
    pub(super) child: usize,
    pub(super) required: Vec<usize>,
    /// The nodes in any set, but for the required ones.
    pub(super) candidates: Vec<usize>,
    /// Best first, and weighed against the first. The empty set is always among them.
    pub(super) entries: Vec<Entry>,
    listed: HashSet<u64>,
    expanded: HashSet<u64>,
    allowance: usize,
}

impl Options {
    pub(super) fn new(child: usize, allowance: usize) -> Self {
        Self {
            child,
            required: Vec::new(),
            candidates: Vec::new(),
            entries: Vec::new(),
            listed: HashSet::default(),
            expanded: HashSet::default(),
            allowance,
        }
    }

    pub(super) fn expanded(&self) -> usize {
        self.expanded.len()
    }

    fn set_of(&mut self, nodes: &[usize]) -> Option<u64> {
        nodes.iter().filter(|node| !self.required.contains(node)).try_fold(0, |set, node| {
            if !self.candidates.contains(node) && self.candidates.len() < 64 {
                self.candidates.push(*node);
            }
            Some(set | 1 << self.candidates.iter().position(|own| own == node)?)
        })
    }

    /// Lists `parents`, and the sets with one parent fewer or one promising parent more.
    pub(super) fn expand(
        &mut self,
        parents: &[usize],
        scorer: &mut Scorer<'_>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
    ) {
        let child = self.child;
        self.required = constraints.required().parents(child).to_vec();
        let Some(set) = self
            .set_of(parents)
            .filter(|&set| self.expanded.len() < self.allowance && self.expanded.insert(set))
        else {
            return;
        };
        let ln_prior = |parents: &[usize]| {
            parents.iter().map(|&parent| prior.ln_arc(parent, child)).sum::<f64>()
        };
        let base = scorer.family(child, parents) + ln_prior(parents);
        let mut found = vec![(Some(set), base)];
        for place in (0..parents.len())
            .filter(|&place| !constraints.required().has_arc(parents[place], child))
        {
            let fewer = [&parents[..place], &parents[place + 1..]].concat();
            found.push((self.set_of(&fewer), scorer.family(child, &fewer) + ln_prior(&fewer)));
        }
        let extras = possible_extras(scorer.index(), constraints, child, parents);
        let scores =
            scorer.extensions(child, parents, &extras).into_iter().zip(extras).map(
                |(score, extra)| (score + ln_prior(parents) + prior.ln_arc(extra, child), extra),
            );
        let mut promising: Vec<_> =
            scores.filter(|&(score, _)| score > base - WORTH_KEEPING).collect();
        promising.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.extend(
            promising
                .into_iter()
                .take(MOST_KEPT)
                .map(|(score, extra)| (self.set_of(&[extra]).map(|own| own | set), score)),
        );

        let new = found.into_iter().filter_map(|(set, score)| {
            Some(Entry {
                set: set.filter(|&set| self.listed.insert(set))?,
                score,
                weight: f64::NAN,
            })
        });
        let best = self.entries.first().map(|entry| entry.score);
        self.entries.extend(new);
        self.entries.sort_by(|a, b| b.score.total_cmp(&a.score));
        let top = self.entries[0].score;
        self.entries
            .iter_mut()
            .filter(|entry| entry.weight.is_nan() || best != Some(top))
            .for_each(|entry| entry.weight = libm::exp(entry.score - top));
    }
}
