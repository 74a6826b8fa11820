//! One Markov chain over DAGs.

use foldhash::HashMap;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use synod_data::table_cells;
use synod_graph::{Constraints, NodeSet, SmallGraph, members, node_set};
use synod_score::{JointPrior, Scorer, StructurePrior};

use super::Posterior;
use super::lists::List;

/// The memory of families starts again at this many.
const MOST_REMEMBERED: usize = 1 << 20;
/// The companions of a chain under a joint prior, each of which heeds the data less than the one before.
const COMPANIONS: usize = 5;

/// What all chains sample from.
#[derive(Clone, Copy)]
pub(super) struct Target<'s> {
    pub(super) prior: &'s dyn StructurePrior,
    pub(super) constraints: &'s Constraints,
    pub(super) lists: &'s [List],
}

pub(super) struct Chain<'s, 'a> {
    target: Target<'s>,
    scorer: Scorer<'a>,
    families: HashMap<(usize, NodeSet), f64>,
    joint: Option<Box<dyn JointPrior + 's>>,
    ln_joint: f64,
    graph: SmallGraph,
    /// Each companion's graph and joint prior.
    companions: Vec<(SmallGraph, f64)>,
    /// The parents that the nodes had before the moves still on trial.
    undo: Vec<(usize, NodeSet)>,
    rng: ChaCha8Rng,
}

impl<'s, 'a> Chain<'s, 'a> {
    pub(super) fn new(
        target: Target<'s>,
        scorer: Scorer<'a>,
        graph: SmallGraph,
        rng: ChaCha8Rng,
    ) -> Self {
        let mut joint = target.prior.joint();
        let ln_joint = joint.as_mut().map_or(0.0, |joint| joint.ln_weight(&graph));
        let companions = vec![(graph.clone(), ln_joint); COMPANIONS];
        Self {
            target,
            scorer,
            families: HashMap::default(),
            joint,
            ln_joint,
            graph,
            companions,
            undo: Vec::new(),
            rng,
        }
    }

    /// Makes about `moves` moves, and returns the averages along the way.
    pub(super) fn run(&mut self, moves: usize) -> Posterior {
        let nodes = self.graph.node_count();
        let mut sums = Posterior::zero(nodes, self.joint.as_deref());
        let records = moves.div_ceil(nodes);
        for _ in 0..records {
            (0..nodes).for_each(|_| self.step());
            if self.joint.is_some() {
                self.temper();
            }
            sums.add(&self.graph, self.joint.as_deref_mut(), 1.0);
        }
        sums.values_mut().for_each(|sum| *sum /= records as f64);
        sums
    }

    fn step(&mut self) {
        // Certain beliefs can wall off parts of the space. Some excursions therefore ignore them until the end.
        let ln_ratio = if self.joint.is_some() && self.rng.random_ratio(1, 16) {
            for _ in 0..self.rng.random_range(2..=8) {
                let kept = self.undo.len();
                let ln_ratio = self.propose();
                if !self.accepts(ln_ratio) {
                    self.take_back(kept);
                }
            }
            0.0
        } else {
            self.propose()
        };
        self.conclude(ln_ratio);
    }

    /// Parallel tempering. Where strong beliefs oppose the data, the moves that follow the data all fail,
    /// and only a graph that cares less for the data gets from one compromise to another.
    fn temper(&mut self) {
        let nodes = self.graph.node_count();
        let heed = |companion: usize| libm::exp(-1.8 * companion as f64 / (nodes as f64).sqrt());
        let mut looser = None;
        for rung in (0..=COMPANIONS).rev() {
            self.exchange(rung);
            let own_heed = heed(rung);
            for _ in 0..if rung > 0 { nodes } else { 0 } {
                let gain = self.redraw_pair().unwrap_or(f64::NEG_INFINITY);
                self.conclude(own_heed * gain);
            }
            let mut score: f64 =
                (0..nodes).map(|node| self.family(node, self.graph.parents(node))).sum();
            if let Some(other) = looser
                && self.accepts((own_heed - heed(rung + 1)) * (other - score))
            {
                self.exchange(rung + 1);
                score = other;
            }
            looser = Some(score);
            self.exchange(rung);
        }
    }

    /// Swaps the working graph with that of a companion, counted from 1.
    fn exchange(&mut self, companion: usize) {
        if let Some((graph, ln_joint)) = self.companions.get_mut(companion.wrapping_sub(1)) {
            std::mem::swap(graph, &mut self.graph);
            std::mem::swap(ln_joint, &mut self.ln_joint);
        }
    }

    /// Keeps or takes back the moves on trial.
    fn conclude(&mut self, ln_ratio: f64) {
        let ln_joint = match &mut self.joint {
            Some(joint) if ln_ratio.is_finite() && !self.undo.is_empty() => {
                joint.ln_weight(&self.graph)
            }
            _ => self.ln_joint,
        };
        if self.accepts(ln_ratio + ln_joint - self.ln_joint) {
            self.ln_joint = ln_joint;
            self.undo.clear();
        } else {
            self.take_back(0);
        }
    }

    fn accepts(&mut self, ln_ratio: f64) -> bool {
        ln_ratio >= 0.0 || ln_ratio > -40.0 && self.rng.random::<f64>() < libm::exp(ln_ratio)
    }

    fn take_back(&mut self, kept: usize) {
        self.undo
            .drain(kept..)
            .rev()
            .for_each(|(node, parents)| self.graph.set_parents(node, parents));
    }

    fn set(&mut self, node: usize, parents: NodeSet) {
        self.undo.push((node, self.graph.parents(node)));
        self.graph.set_parents(node, parents);
    }

    /// Makes a move, and returns its Metropolis-Hastings ratio without the joint prior, in logarithms.
    fn propose(&mut self) -> f64 {
        let nodes = self.graph.node_count();
        match self.rng.random_range(0..20) {
            _ if self.rng.random_range(0..nodes.max(6)) == 0 => self.reorder(),
            0..12 => self.redraw_pair(),
            12..15 => self.redraw_parents(),
            _ => self.reverse_with_new_parents(),
        }
        .unwrap_or(f64::NEG_INFINITY)
    }

    /// Changes how two nodes are joined to one of the two other ways.
    fn redraw_pair(&mut self) -> Option<f64> {
        let nodes = self.graph.node_count();
        let (from, to) = (self.rng.random_range(0..nodes), self.rng.random_range(0..nodes));
        let is_reversal = self.graph.has_arc(to, from);
        let mut gain = 0.0;
        for (parent, child) in is_reversal.then_some((to, from)).into_iter().chain([(from, to)]) {
            let (old, constraints) = (self.graph.parents(child), self.target.constraints);
            let is_possible = match self.graph.has_arc(parent, child) {
                true => !constraints.required().has_arc(parent, child),
                false => constraints.allows(parent, child) && !self.graph.reaches(child, parent),
            };
            is_possible.then_some(())?;
            gain += self.family(child, old ^ 1 << parent) - self.family(child, old);
            self.set(child, old ^ 1 << parent);
        }
        Some(gain)
    }

    /// A Gibbs step among the listed sets of one node.
    fn redraw_parents(&mut self) -> Option<f64> {
        let node = self.rng.random_range(0..self.graph.node_count());
        let menu = self.target.lists[node]
            .menu(0, self.graph.descendants(1 << node))
            .filter(|menu| menu.offers(self.graph.parents(node)))?;
        let parents = menu.draw(self.rng.random());
        self.set(node, parents);
        Some(0.0)
    }

    /// The reversal of Grzegorczyk and Husmeier (2008), which gives both ends new parents.
    fn reverse_with_new_parents(&mut self) -> Option<f64> {
        let arcs = self.graph.arc_count();
        let (from, to) = self.graph.arcs().nth(self.rng.random_range(0..arcs.max(1)))?;
        let (lists, old_from, old_to) =
            (self.target.lists, self.graph.parents(from), self.graph.parents(to));

        self.set(from, 0);
        let back_second = lists[from]
            .menu(0, self.graph.descendants(1 << from))
            .filter(|menu| menu.offers(old_from))?;
        self.set(to, 0);
        let back_first = lists[to]
            .menu(1 << from, self.graph.descendants(1 << to))
            .filter(|menu| menu.offers(old_to))?;

        let first = lists[from].menu(1 << to, self.graph.descendants(1 << from))?;
        self.graph.set_parents(from, first.draw(self.rng.random()));
        let second = lists[to].menu(0, self.graph.descendants(1 << to))?;
        self.graph.set_parents(to, second.draw(self.rng.random()));
        Some(
            libm::log(arcs as f64 / self.graph.arc_count() as f64)
                + first.ln_total()
                + second.ln_total()
                - back_first.ln_total()
                - back_second.ln_total(),
        )
    }

    /// Draws an order that fits the graph, changes a stretch of it, and redraws the parents there.
    ///
    /// This crosses between graphs that no few changes of arcs connect. The order is an auxiliary
    /// variable, so its chance given the graph enters the ratio, and orders bring no bias.
    fn reorder(&mut self) -> Option<f64> {
        const LONGEST_SHUFFLED: usize = 6;
        let nodes = self.graph.node_count();
        let (mut order, rng) = (Vec::with_capacity(nodes), &mut self.rng);
        let ln_chance = order_chance(&self.graph, |_, ready| {
            order.extend(members(ready).nth(rng.random_range(0..ready.count_ones()) as usize));
            order[order.len() - 1]
        });
        let (a, b) = (rng.random_range(0..nodes), rng.random_range(0..nodes));
        let (stretch, mut changed) = (a.min(b)..a.max(b) + 1, order.clone());
        match &mut changed[stretch.clone()] {
            part if part.len() <= LONGEST_SHUFFLED => part.shuffle(rng),
            part if a < b => part.rotate_left(1),
            part => part.rotate_right(1),
        }
        let (lists, mut ln_ratio) = (self.target.lists, -ln_chance);
        let from = |order: &[usize], place: usize| node_set(order[place..].iter().copied());
        for place in stretch.clone() {
            ln_ratio -= lists[order[place]]
                .menu(0, from(&order, place))
                .filter(|menu| menu.offers(self.graph.parents(order[place])))?
                .ln_total();
        }
        for place in stretch {
            let menu = lists[changed[place]].menu(0, from(&changed, place))?;
            let parents = menu.draw(self.rng.random());
            self.set(changed[place], parents);
            ln_ratio += menu.ln_total();
        }
        Some(ln_ratio + order_chance(&self.graph, |place, _| changed[place]))
    }

    fn family(&mut self, child: usize, set: NodeSet) -> f64 {
        if self.families.len() == MOST_REMEMBERED {
            self.families.clear();
        }
        *self.families.entry((child, set)).or_insert_with(|| {
            let (parents, index) = (members(set).collect::<Vec<_>>(), self.scorer.index());
            let fits =
                table_cells(members(set | 1 << child).map(|member| index.state_count(member)))
                    .is_ok()
                    || parents == self.target.constraints.required().parents(child);
            if parents.len() > self.target.constraints.max_parents() || !fits {
                return f64::NEG_INFINITY;
            }
            self.scorer.family(child, &parents)
                + parents.iter().map(|&parent| self.target.prior.ln_arc(parent, child)).sum::<f64>()
        })
    }
}

/// Goes through `graph` in the order that `next` picks from the nodes whose parents are done. Returns the
/// log chance of that order if each pick were uniform.
fn order_chance(graph: &SmallGraph, mut next: impl FnMut(usize, NodeSet) -> usize) -> f64 {
    let nodes = graph.node_count();
    let (mut ready, mut done, mut ways) =
        (node_set((0..nodes).filter(|&node| graph.parents(node) == 0)), 0, 1.0);
    for place in 0..nodes {
        ways *= f64::from(ready.count_ones());
        let node = next(place, ready);
        done |= 1 << node;
        ready = ready & !done
            | node_set(
                members(graph.children(node)).filter(|&child| graph.parents(child) & !done == 0),
            );
    }
    -libm::log(ways)
}
