//! A Markov chain over the DAGs that meet a condition, each weighed by exp(−charge · arcs − β · cost).

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use synod_graph::{NodeSet, SmallGraph, members};

use crate::condition::{Condition, Side};

type Arc = (usize, usize);

#[derive(Clone, Copy)]
enum Change {
    Arcs {
        remove: Option<Arc>,
        add: Option<Arc>,
    },
    /// In a dense graph the order of the nodes changes in hardly any other way.
    Swap(usize, usize),
}

pub(crate) struct Walk<'c> {
    pub(crate) graph: SmallGraph,
    pub(crate) cost: f64,
    pub(crate) rng: ChaCha8Rng,
    pub(crate) within: &'c Condition,
    /// exp(−charge).
    pub(crate) arc_factor: f64,
    /// Half of the moves are at these nodes.
    focus: Vec<usize>,
    /// The last exponent of each sign with its exponential; nearly all changes of cost are ±1.
    factors: [(f64, f64); 2],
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
            factors: [(0.0, 1.0); 2],
        }
    }

    /// The same walk with a charge for each arc, which does not depend on β.
    pub(crate) fn charged(self, charge: f64) -> Self {
        Self { arc_factor: libm::exp(-charge), ..self }
    }

    /// Makes `moves` moves without any cost but the charge.
    pub(crate) fn wander(&mut self, moves: usize) {
        self.cost = 0.0;
        for _ in 0..moves {
            self.step(0.0, |_| 0.0);
        }
    }

    /// To be called whenever the graph or the meaning of its cost has been replaced.
    pub(crate) fn restart(&mut self, cost_of: impl Fn(&SmallGraph) -> f64) {
        self.cost = cost_of(&self.graph);
    }

    #[inline]
    pub(crate) fn step(&mut self, beta: f64, mut cost_of: impl FnMut(&SmallGraph) -> f64) {
        let Some((change, mut ratio)) = self.propose() else { return };
        match change {
            Change::Arcs { remove: None, add: Some(_) } => ratio *= self.arc_factor,
            Change::Arcs { remove: Some(_), add: None } => ratio /= self.arc_factor,
            _ => {}
        }
        self.toggle(change);
        let cost = cost_of(&self.graph);
        if cost != self.cost {
            let exponent = beta * (self.cost - cost);
            let known = &mut self.factors[usize::from(exponent > 0.0)];
            if known.0 != exponent {
                *known = (exponent, libm::exp(exponent));
            }
            ratio *= known.1;
        }
        // The cheap tests come first.
        let is_accepted = (ratio >= 1.0
            || f64::from(self.rng.random::<u32>()) < ratio * 4_294_967_296.0)
            && !matches!(change, Change::Arcs { add: Some((from, to)), .. } if self.graph.reaches(to, from))
            && self.within.holds(&self.graph);
        if is_accepted { self.cost = cost } else { self.toggle(change) }
    }

    #[inline]
    fn toggle(&mut self, change: Change) {
        match change {
            Change::Arcs { remove, add } => {
                remove.into_iter().chain(add).for_each(|(from, to)| self.graph.toggle(from, to))
            }
            Change::Swap(a, b) => self.graph.swap_nodes(a, b),
        }
    }

    #[inline]
    fn node(&mut self, focused: bool) -> usize {
        match self.focus.len() {
            count if focused && count > 0 => self.focus[below(count, &mut self.rng)],
            _ => below(self.graph.node_count(), &mut self.rng),
        }
    }

    /// A change, with the chance of proposing its inverse over its own.
    #[inline]
    fn propose(&mut self) -> Option<(Change, f64)> {
        let bits: u32 = self.rng.random();
        let (kind, side) = (bits & 15, if bits & 16 == 0 { Side::Parents } else { Side::Children });
        // A reversal is undone from its other end, so both ends must be equally likely.
        let node = self.node(bits & 32 == 0 && kind != 1);
        let other = Some(self.node(bits & 64 == 0 && kind < 5)).filter(|&other| other != node);
        let (neighbors, others) = (side.of(&self.graph, node), self.graph.node_count() as f64);
        let degree = usize::from(side.counts(&self.graph)[node]);
        let newcomer =
            other.filter(|other| neighbors >> other & 1 == 0).map(|other| side.arc(node, other));
        let mut neighbor = || members(neighbors).nth(below(degree, &mut self.rng));
        let (remove, add, ratio) = match kind {
            0 => return Some((Change::Swap(node, other?), 1.0)),
            1 => {
                let other = neighbor()?;
                (
                    Some(side.arc(node, other)),
                    Some(side.arc(other, node)),
                    degree as f64 / (f64::from(side.counts(&self.graph)[other]) + 1.0),
                )
            }
            2..5 => {
                let (from, to) = side.arc(node, other?);
                match self.graph.has_arc(from, to) {
                    true => (Some((from, to)), None, 1.0),
                    false => {
                        (self.graph.has_arc(to, from).then_some((to, from)), Some((from, to)), 1.0)
                    }
                }
            }
            5..9 => (None, Some(newcomer?), others / (degree + 1) as f64),
            9..13 => (Some(side.arc(node, neighbor()?)), None, degree as f64 / others),
            _ => (Some(side.arc(node, neighbor()?)), Some(newcomer?), 1.0),
        };
        Some((Change::Arcs { remove, add }, ratio))
    }
}

/// Uniform to within one part in thirty million, which is far below the sampling error.
#[inline]
fn below(count: usize, rng: &mut ChaCha8Rng) -> usize {
    ((u64::from(rng.random::<u32>()) * count as u64) >> 32) as usize
}
