//! A Markov chain over the DAGs that meet a condition, each weighted by exp(−charge · arcs − β · cost).

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use synod_data::random_below;
use synod_graph::{NodeSet, SmallGraph, members};

use crate::condition::{Condition, Side};

/// The number of independent chains that are run. Their scatter gives a standard error.
pub(crate) const CHAINS: usize = 16;
/// So many moves for each node make a walk within a class forget where it started.
pub(crate) const BURN_IN_PER_NODE: usize = 200;

type Arc = (usize, usize);

/// The kinds of proposal. Each acts on one node, and on one side of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Exchanges the node with another.
    Swap,
    /// Reverses the arc to a neighbour.
    Reverse,
    /// Removes the arc to another node if it is there, and otherwise adds it in place of its reverse.
    Toggle,
    Add,
    Remove,
    /// Replaces a neighbour with another node.
    Replace,
}

impl Kind {
    /// From the lowest four of some random bits.
    #[inline]
    fn from_bits(bits: u32) -> Self {
        match bits & 15 {
            0 => Self::Swap,
            1 => Self::Reverse,
            2..5 => Self::Toggle,
            5..9 => Self::Add,
            9..13 => Self::Remove,
            _ => Self::Replace,
        }
    }
}

struct Proposal {
    change: Change,
    /// The probability of proposing the inverse change, over that of this one.
    hastings_ratio: f64,
}

/// An exponential that remembers its last result.
#[derive(Clone, Copy)]
struct CachedExp {
    exponent: f64,
    value: f64,
}

impl CachedExp {
    #[inline]
    fn of(&mut self, exponent: f64) -> f64 {
        if self.exponent != exponent {
            *self = Self { exponent, value: libm::exp(exponent) };
        }
        self.value
    }
}

#[derive(Clone, Copy)]
enum Change {
    Arcs {
        remove: Option<Arc>,
        add: Option<Arc>,
    },
    /// Exchanges two nodes. In a dense graph the order of the nodes changes in hardly any other way.
    Swap(usize, usize),
}

pub(crate) struct Walk<'c> {
    pub(crate) graph: SmallGraph,
    pub(crate) cost: f64,
    pub(crate) rng: ChaCha8Rng,
    /// The walk never leaves the graphs that meet this.
    pub(crate) within: &'c Condition,
    /// exp(−charge).
    pub(crate) arc_factor: f64,
    /// About half of the moves are at these nodes, if there are any.
    focus: Vec<usize>,
    /// One for each sign of the exponent, since nearly all changes of cost are ±1.
    exponentials: [CachedExp; 2],
}

impl<'c> Walk<'c> {
    pub(crate) fn new(
        graph: SmallGraph,
        within: &'c Condition,
        focus: NodeSet,
        rng: ChaCha8Rng,
    ) -> Self {
        Self {
            graph,
            cost: 0.0,
            rng,
            within,
            arc_factor: 1.0,
            focus: members(focus).collect(),
            exponentials: [CachedExp { exponent: 0.0, value: 1.0 }; 2],
        }
    }

    /// The same walk with a charge for each arc, which does not depend on β.
    pub(crate) fn with_arc_charge(self, charge: f64) -> Self {
        Self { arc_factor: libm::exp(-charge), ..self }
    }

    /// Makes `moves` moves without any cost but the charge.
    pub(crate) fn advance(&mut self, moves: usize) {
        self.cost = 0.0;
        for _ in 0..moves {
            self.step(0.0, |_| 0.0);
        }
    }

    /// To be called whenever the graph or the meaning of its cost has been replaced.
    pub(crate) fn reset_cost(&mut self, cost_of: impl Fn(&SmallGraph) -> f64) {
        self.cost = cost_of(&self.graph);
    }

    /// One Metropolis-Hastings step.
    #[inline]
    pub(crate) fn step(&mut self, beta: f64, mut cost_of: impl FnMut(&SmallGraph) -> f64) {
        let Some(Proposal { change, hastings_ratio }) = self.propose() else { return };
        let mut ratio = hastings_ratio;
        match change {
            Change::Arcs { remove: None, add: Some(_) } => ratio *= self.arc_factor,
            Change::Arcs { remove: Some(_), add: None } => ratio /= self.arc_factor,
            _ => {}
        }
        self.toggle(change);
        let cost = cost_of(&self.graph);
        if cost != self.cost {
            let exponent = beta * (self.cost - cost);
            ratio *= self.exponentials[usize::from(exponent > 0.0)].of(exponent);
        }
        // The cheap tests come first.
        if self.accepts(ratio) && !self.has_closed_cycle(change) && self.within.holds(&self.graph) {
            self.cost = cost;
        } else {
            self.toggle(change);
        }
    }

    /// True with probability `ratio`.
    #[inline]
    fn accepts(&mut self, ratio: f64) -> bool {
        const U32_VALUES: f64 = (1_u64 << 32) as f64;
        ratio >= 1.0 || f64::from(self.rng.random::<u32>()) < ratio * U32_VALUES
    }

    #[inline]
    fn has_closed_cycle(&self, change: Change) -> bool {
        match change {
            Change::Arcs { add: Some((from, to)), .. } => self.graph.reaches(to, from),
            _ => false,
        }
    }

    /// Makes the change, or undoes it if it was just made.
    #[inline]
    fn toggle(&mut self, change: Change) {
        match change {
            Change::Arcs { remove, add } => {
                if let Some((from, to)) = remove {
                    self.graph.toggle(from, to);
                }
                if let Some((from, to)) = add {
                    self.graph.toggle(from, to);
                }
            }
            Change::Swap(a, b) => self.graph.swap_nodes(a, b),
        }
    }

    #[inline]
    fn random_node(&mut self, prefer_focus: bool) -> usize {
        if prefer_focus && !self.focus.is_empty() {
            self.focus[random_below(self.focus.len(), &mut self.rng)]
        } else {
            random_below(self.graph.node_count(), &mut self.rng)
        }
    }

    /// `None` if the change that was drawn cannot be made, which counts as staying put.
    #[inline]
    fn propose(&mut self) -> Option<Proposal> {
        let bits: u32 = self.rng.random();
        let kind = Kind::from_bits(bits);
        let side = if bits & 16 == 0 { Side::Parents } else { Side::Children };
        // A reversal is undone from its other end, so both ends must be equally likely.
        let node = self.random_node(bits & 32 == 0 && kind != Kind::Reverse);
        // The ratios of the other kinds assume that the second node is uniform.
        let may_focus_other = matches!(kind, Kind::Swap | Kind::Reverse | Kind::Toggle);
        let other = self.random_node(bits & 64 == 0 && may_focus_other);
        let other = (other != node).then_some(other);

        let nodes = self.graph.node_count() as f64;
        let neighbors = side.of(&self.graph, node);
        let degree = usize::from(side.counts(&self.graph)[node]);
        let non_neighbor = other.filter(|other| neighbors >> other & 1 == 0);
        let mut random_neighbor = || members(neighbors).nth(random_below(degree, &mut self.rng));
        let arc_with = |other| Some(side.arc(node, other));
        let change_arcs = |remove, add, hastings_ratio| Proposal {
            change: Change::Arcs { remove, add },
            hastings_ratio,
        };

        Some(match kind {
            Kind::Swap => Proposal { change: Change::Swap(node, other?), hastings_ratio: 1.0 },
            Kind::Reverse => {
                let neighbor = random_neighbor()?;
                let degree_after = f64::from(side.counts(&self.graph)[neighbor]) + 1.0;
                let reversed = Some(side.arc(neighbor, node));
                change_arcs(arc_with(neighbor), reversed, degree as f64 / degree_after)
            }
            Kind::Toggle => {
                let (from, to) = side.arc(node, other?);
                if self.graph.has_arc(from, to) {
                    change_arcs(Some((from, to)), None, 1.0)
                } else {
                    let reverse = self.graph.has_arc(to, from).then_some((to, from));
                    change_arcs(reverse, Some((from, to)), 1.0)
                }
            }
            Kind::Add => change_arcs(None, arc_with(non_neighbor?), nodes / (degree + 1) as f64),
            Kind::Remove => change_arcs(arc_with(random_neighbor()?), None, degree as f64 / nodes),
            Kind::Replace => {
                change_arcs(arc_with(random_neighbor()?), arc_with(non_neighbor?), 1.0)
            }
        })
    }
}
