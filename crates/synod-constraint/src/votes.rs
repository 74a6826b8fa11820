//! Counting the graphs of a bootstrap, and their consensus.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use synod_graph::{Dag, Edge, Pdag};

/// An arrow needs this share of the graphs that join its pair.
const SUPPORTED_DIRECTION: f64 = 0.75;

/// In how many graphs a pair of variables `a < b` is joined in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairVotes {
    /// `a -> b`.
    pub forward: usize,
    /// `b -> a`.
    pub backward: usize,
    /// `a -- b`.
    pub undirected: usize,
}

impl PairVotes {
    /// The graphs that join the pair in any way.
    fn total(self) -> usize {
        self.forward + self.backward + self.undirected
    }

    /// The votes for the more frequent arrow.
    fn leading_arrow(self) -> usize {
        self.forward.max(self.backward)
    }
}

/// Counts over some graphs. Counts of disjoint sets of replicates add up to those of the whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Votes {
    /// The graphs counted.
    pub graphs: usize,
    /// The pairs that any graph joins, lower variable first.
    pub pairs: BTreeMap<(usize, usize), PairVotes>,
    /// In how many graphs each variable is in the Markov blanket of the target.
    pub blanket: BTreeMap<usize, usize>,
    /// How many searches met the bound on conditioning.
    pub bounded: usize,
    /// How many graphs had colliders in conflict.
    pub conflicted: usize,
}

impl Votes {
    /// The votes of one graph.
    pub fn of(graph: &Pdag, target: Option<usize>) -> Self {
        let mut votes = Self { graphs: 1, ..Self::default() };
        for Edge { from, to, directed } in graph.edges() {
            let vote = PairVotes {
                forward: usize::from(directed && from < to),
                backward: usize::from(directed && from > to),
                undirected: usize::from(!directed),
            };
            votes.pairs.insert((from.min(to), from.max(to)), vote);
        }
        if let Some(target) = target {
            for member in graph.markov_blanket(target) {
                votes.blanket.insert(member, 1);
            }
        }
        votes
    }

    /// The votes of both.
    #[must_use]
    pub fn joined(mut self, other: Self) -> Self {
        self.graphs += other.graphs;
        self.bounded += other.bounded;
        self.conflicted += other.conflicted;
        for (pair, votes) in other.pairs {
            let sum = self.pairs.entry(pair).or_default();
            sum.forward += votes.forward;
            sum.backward += votes.backward;
            sum.undirected += votes.undirected;
        }
        for (member, count) in other.blanket {
            *self.blanket.entry(member).or_default() += count;
        }
        self
    }

    /// `count` as a share of the graphs.
    pub fn share(&self, count: usize) -> f64 {
        count as f64 / self.graphs.max(1) as f64
    }

    fn pair(&self, a: usize, b: usize) -> PairVotes {
        self.pairs.get(&(a.min(b), a.max(b))).copied().unwrap_or_default()
    }

    /// The share of the graphs with `from -> to` or `from -- to`.
    pub fn direction(&self, from: usize, to: usize) -> f64 {
        let votes = self.pair(from, to);
        self.share(votes.undirected + if from < to { votes.forward } else { votes.backward })
    }

    /// The share of the graphs that join the two in any way.
    pub fn adjacency(&self, a: usize, b: usize) -> f64 {
        self.share(self.pair(a, b).total())
    }

    /// Each pair that more than `threshold` of the graphs join, in the way that most of those join it. The
    /// most confident come first, and an arc that would close a cycle with them is left undirected.
    pub fn most_probable(&self, nodes: usize, threshold: f64) -> Vec<Edge> {
        self.joined_pairs(nodes, threshold, |votes| {
            let opposite_arrow = votes.forward.min(votes.backward);
            votes.leading_arrow() > votes.undirected.max(opposite_arrow)
        })
    }

    /// The same pairs, with an arrow only where three quarters of the graphs that join the pair have it.
    pub fn well_supported(&self, nodes: usize, threshold: f64) -> Vec<Edge> {
        self.joined_pairs(nodes, threshold, |votes| {
            votes.leading_arrow() as f64 >= SUPPORTED_DIRECTION * votes.total() as f64
        })
    }

    /// The variables that have none of `edges` only because their votes are split: nearly every graph
    /// joins them to one of a few others. Each comes with those others and their shares, the highest
    /// first. Columns that can stand in for each other split the votes in this way.
    #[doc(hidden)]
    pub fn split_votes(&self, edges: &[Edge]) -> BTreeMap<usize, Vec<(usize, f64)>> {
        const MIN_SHARE: f64 = 0.1;
        const MAX_PARTNERS: usize = 5;
        const NEARLY_ALL: f64 = 0.9;
        let mut partners_of = BTreeMap::<usize, Vec<(usize, f64)>>::new();
        for &(a, b) in self.pairs.keys() {
            let share = self.adjacency(a, b);
            if share > MIN_SHARE {
                partners_of.entry(a).or_default().push((b, share));
                partners_of.entry(b).or_default().push((a, share));
            }
        }
        for edge in edges {
            partners_of.remove(&edge.from);
            partners_of.remove(&edge.to);
        }
        for partners in partners_of.values_mut() {
            partners.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            partners.truncate(MAX_PARTNERS);
        }
        partners_of.retain(|_, partners| {
            let total: f64 = partners.iter().map(|&(_, share)| share).sum();
            partners.len() > 1 && total >= NEARLY_ALL
        });
        partners_of
    }

    /// An edge for each pair that more than `threshold` of the graphs join, the most confident first.
    fn joined_pairs(
        &self,
        nodes: usize,
        threshold: f64,
        is_directed: impl Fn(&PairVotes) -> bool,
    ) -> Vec<Edge> {
        let mut pairs: Vec<_> =
            self.pairs.iter().filter(|&(&(a, b), _)| self.adjacency(a, b) > threshold).collect();
        pairs.sort_by_key(|(_, votes)| Reverse((votes.total(), votes.leading_arrow())));
        let mut arcs = Dag::new(nodes);
        let mut edges = Vec::new();
        for (&(a, b), votes) in pairs {
            let (from, to) = if votes.forward >= votes.backward { (a, b) } else { (b, a) };
            // An arc that would close a cycle is refused, and stays undirected.
            let directed = is_directed(votes) && arcs.add_arc(from, to).is_ok();
            edges.push(Edge { from, to, directed });
        }
        edges
    }

    /// Each direction with a share above `threshold`; a pair that keeps both is undirected, and is
    /// listed in its more frequent direction. The most confident come first. They may form cycles.
    pub fn consensus(&self, threshold: f64) -> Vec<Edge> {
        let mut edges = Vec::new();
        for &(a, b) in self.pairs.keys() {
            let (from, to) =
                if self.direction(a, b) >= self.direction(b, a) { (a, b) } else { (b, a) };
            if self.direction(from, to) > threshold {
                edges.push(Edge { from, to, directed: self.direction(to, from) <= threshold });
            }
        }
        edges.sort_by(|one, other| {
            self.adjacency(other.from, other.to).total_cmp(&self.adjacency(one.from, one.to))
        });
        edges
    }
}
