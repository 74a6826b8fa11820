//! Counting the graphs of a bootstrap, and their consensus.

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
        let vote = |Edge { from, to, directed }| {
            let (forward, backward) =
                (usize::from(directed && from < to), usize::from(directed && from > to));
            (
                (from.min(to), from.max(to)),
                PairVotes { forward, backward, undirected: usize::from(!directed) },
            )
        };
        let blanket = target.into_iter().flat_map(|target| graph.markov_blanket(target));
        Self {
            graphs: 1,
            pairs: graph.edges().into_iter().map(vote).collect(),
            blanket: blanket.map(|member| (member, 1)).collect(),
            ..Self::default()
        }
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
        other
            .blanket
            .into_iter()
            .for_each(|(member, count)| *self.blanket.entry(member).or_default() += count);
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
        let votes = self.pair(a, b);
        self.share(votes.forward + votes.backward + votes.undirected)
    }

    /// Each pair that more than `threshold` of the graphs join, in the way that most of those join it. The
    /// most confident come first, and an arc that would close a cycle with them is left undirected.
    pub fn most_probable(&self, nodes: usize, threshold: f64) -> Vec<Edge> {
        self.joined_pairs(nodes, threshold, |votes| {
            votes.forward.max(votes.backward)
                > votes.undirected.max(votes.forward.min(votes.backward))
        })
    }

    /// The same pairs, with an arrow only where three quarters of the graphs that join the pair have it.
    pub fn well_supported(&self, nodes: usize, threshold: f64) -> Vec<Edge> {
        self.joined_pairs(nodes, threshold, |votes| {
            let joined = votes.forward + votes.backward + votes.undirected;
            votes.forward.max(votes.backward) as f64 >= SUPPORTED_DIRECTION * joined as f64
        })
    }

    /// Each variable without any of `edges` that nearly every graph joins to one of a few others, with
    /// those and their shares. Columns that can stand in for each other split the votes in this way.
    #[doc(hidden)]
    pub fn split_votes(&self, edges: &[Edge]) -> BTreeMap<usize, Vec<(usize, f64)>> {
        const MOST_RIVALS: usize = 5;
        const NEARLY_ALL: f64 = 0.9;
        let mut rivals = BTreeMap::<usize, Vec<(usize, f64)>>::new();
        for &(a, b) in self.pairs.keys().filter(|&&(a, b)| self.adjacency(a, b) > 0.1) {
            rivals.entry(a).or_default().push((b, self.adjacency(a, b)));
            rivals.entry(b).or_default().push((a, self.adjacency(a, b)));
        }
        for end in edges.iter().flat_map(|edge| [edge.from, edge.to]) {
            rivals.remove(&end);
        }
        rivals.retain(|_, own| {
            own.sort_by(|a, b| b.1.total_cmp(&a.1));
            own.truncate(MOST_RIVALS);
            own.len() > 1 && own.iter().map(|&(_, share)| share).sum::<f64>() >= NEARLY_ALL
        });
        rivals
    }

    fn joined_pairs(
        &self,
        nodes: usize,
        threshold: f64,
        is_directed: impl Fn(&PairVotes) -> bool,
    ) -> Vec<Edge> {
        let mut pairs: Vec<_> =
            self.pairs.iter().filter(|&(&(a, b), _)| self.adjacency(a, b) > threshold).collect();
        pairs.sort_by_key(|(_, votes)| {
            std::cmp::Reverse((
                votes.forward + votes.backward + votes.undirected,
                votes.forward.max(votes.backward),
            ))
        });
        let mut arcs = Dag::new(nodes);
        let edge = |(&(a, b), votes): (&(usize, usize), &PairVotes)| {
            let (from, to) = if votes.forward >= votes.backward { (a, b) } else { (b, a) };
            Edge { from, to, directed: is_directed(votes) && arcs.add_arc(from, to).is_ok() }
        };
        pairs.into_iter().map(edge).collect()
    }

    /// Each direction with a share above `threshold`; a pair that keeps both is undirected, and is
    /// listed in its more frequent direction. The most confident come first. They may form cycles.
    pub fn consensus(&self, threshold: f64) -> Vec<Edge> {
        let edge = |&(a, b): &(usize, usize)| {
            let (from, to) =
                if self.direction(a, b) >= self.direction(b, a) { (a, b) } else { (b, a) };
            (self.direction(from, to) > threshold).then(|| Edge {
                from,
                to,
                directed: self.direction(to, from) <= threshold,
            })
        };
        let mut edges: Vec<_> = self.pairs.keys().filter_map(edge).collect();
        edges.sort_by(|one, other| {
            self.adjacency(other.from, other.to).total_cmp(&self.adjacency(one.from, one.to))
        });
        edges
    }
}
