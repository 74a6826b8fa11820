//! The current graph of a search, with the gain of every move from it.

mod prefetch;

use std::rc::Rc;

use synod_data::{Cancelled, Monitor};
use synod_graph::{Constraints, Dag, Reachability};
use synod_score::{Scorer, StructurePrior};

pub(crate) use self::prefetch::PREFETCH_BATCH;
use crate::family::{Family, FamilyCache, FamilyKey};
use crate::found::Found;
use crate::joint::JointWeight;
use crate::moves::{BestMove, Change, Move};

pub(crate) struct Position<'s, 'a> {
    dag: Dag,
    paths: Reachability,
    /// Each node's family in `dag`.
    families: Vec<Rc<Family>>,
    /// For each node, the highest gain of a move on an arc into it, even one that closes a cycle.
    highest_gains: Vec<f64>,
    /// For each node, an upper bound on the gain of a legal move, which lets `best_move` skip most
    /// nodes. It tightens while arcs are only added, since an illegal move then stays illegal.
    gain_bounds: Vec<f64>,
    cache: FamilyCache<'s, 'a>,
    joint: Option<JointWeight<'s>>,
    monitor: Monitor<'s>,
    moves_made: usize,
}

impl<'s, 'a> Position<'s, 'a> {
    /// `dag` must meet the constraints.
    pub(crate) fn new(
        dag: Dag,
        scorer: &'s mut Scorer<'a>,
        prior: &'s dyn StructurePrior,
        constraints: &'s Constraints,
        monitor: Monitor<'s>,
    ) -> Result<Self, Cancelled> {
        let nodes = dag.node_count();
        assert_eq!(nodes, scorer.index().variable_count(), "the constraints are for another table");
        let mut cache = FamilyCache::new(scorer, prior, constraints);
        let report = |node| monitor.report("scoring pairs", node, Some(nodes));
        let families = score_families(&dag, &mut cache, report)?;
        let joint = prior.joint().map(|joint| JointWeight::new(joint, &dag));
        let mut position = Self {
            paths: Reachability::of(&dag),
            dag,
            families,
            highest_gains: vec![0.0; nodes],
            gain_bounds: vec![0.0; nodes],
            cache,
            joint,
            monitor,
            moves_made: 0,
        };
        position.reset_gain_bounds();
        Ok(position)
    }

    /// Goes to another graph that meets the constraints. There must be no joint prior.
    pub(crate) fn jump_to(&mut self, dag: Dag) -> Result<(), Cancelled> {
        let report = |_| self.monitor.report("searching", self.moves_made, None);
        self.families = score_families(&dag, &mut self.cache, report)?;
        self.paths = Reachability::of(&dag);
        self.dag = dag;
        self.reset_gain_bounds();
        Ok(())
    }

    fn reset_gain_bounds(&mut self) {
        for node in 0..self.dag.node_count() {
            self.highest_gains[node] = self.highest_gain(node, |_| true);
        }
        self.gain_bounds.clone_from(&self.highest_gains);
    }

    pub(crate) fn dag(&self) -> &Dag {
        &self.dag
    }

    pub(crate) fn has_joint_prior(&self) -> bool {
        self.joint.is_some()
    }

    pub(crate) fn score(&self) -> f64 {
        let of_families: f64 = self.families.iter().map(|family| family.score).sum();
        of_families + self.joint.as_ref().map_or(0.0, JointWeight::ln_weight)
    }

    pub(crate) fn found(&self) -> Found {
        Found { dag: self.dag.clone(), score: self.score() }
    }

    /// The legal move with the highest gain above `least_gain`, of those that `is_wanted` accepts.
    pub(crate) fn best_move(
        &mut self,
        changes: &[Change],
        least_gain: f64,
        is_wanted: impl Fn(Move, f64) -> bool,
    ) -> Option<Move> {
        // These two are taken out so that they can change while the rest of `self` is borrowed.
        let mut joint = self.joint.take();
        let mut gain_bounds = std::mem::take(&mut self.gain_bounds);

        // A joint prior can make up for any loss in score, so under one no move can be skipped.
        let can_skip = joint.is_none();
        let mut offer = |best: &mut BestMove, step: Move, mut gain: f64| {
            if let Some(joint) = &mut joint
                && gain.is_finite()
                && self.keeps_acyclic(step)
            {
                gain += joint.gain(step);
            }
            if best.loses_to(step, gain) && self.keeps_acyclic(step) && is_wanted(step, gain) {
                *best = BestMove { gain, step: Some(step) };
            }
        };

        let mut best = BestMove::above(least_gain);
        for (to, (family, bound)) in self.families.iter().zip(&mut gain_bounds).enumerate() {
            if can_skip && best.clearly_beats(*bound) {
                continue;
            }
            *bound = self.highest_gain(to, |step| self.keeps_acyclic(step));
            for &change in changes {
                if change == Change::Add {
                    for from in family.additions() {
                        if can_skip && best.clearly_beats(family.gains[from]) {
                            break;
                        }
                        offer(&mut best, Move::add(from, to), family.gains[from]);
                    }
                } else {
                    for &from in self.dag.parents(to) {
                        let step = Move { change, from, to };
                        offer(&mut best, step, self.gain(step));
                    }
                }
            }
        }

        self.gain_bounds = gain_bounds;
        self.joint = joint;
        best.step
    }

    /// What the move adds to the score, apart from any joint prior.
    pub(crate) fn gain(&self, Move { change, from, to }: Move) -> f64 {
        let at_tail = if change == Change::Reverse { self.families[from].gains[to] } else { 0.0 };
        self.families[to].gains[from] + at_tail
    }

    /// The highest gain of an eligible move on an arc into `to`.
    fn highest_gain(&self, to: usize, is_eligible: impl Fn(Move) -> bool) -> f64 {
        let mut highest = f64::NEG_INFINITY;
        for &from in self.dag.parents(to) {
            for change in [Change::Delete, Change::Reverse] {
                let step = Move { change, from, to };
                if is_eligible(step) {
                    highest = highest.max(self.gain(step));
                }
            }
        }
        // Additions come best first, so only the first eligible one matters.
        let mut additions = self.families[to].additions().map(|from| Move::add(from, to));
        if let Some(step) = additions.find(|&step| is_eligible(step)) {
            highest = highest.max(self.gain(step));
        }
        highest
    }

    pub(crate) fn keeps_acyclic(&self, Move { change, from, to }: Move) -> bool {
        match change {
            Change::Add => !self.paths.reaches(to, from),
            Change::Delete => true,
            Change::Reverse => {
                // Any other path from `from` to `to` ends in another parent of `to`.
                let ends_other_path =
                    |&other: &usize| other != from && self.paths.reaches(from, other);
                !self.dag.parents(to).iter().any(ends_other_path)
            }
        }
    }

    /// Makes a legal move.
    pub(crate) fn apply(&mut self, step: Move) -> Result<(), Cancelled> {
        let Move { change, from, to } = step;
        if let Some(joint) = &mut self.joint {
            joint.apply(step);
        }
        if change == Change::Add {
            self.dag.add_arc(from, to).expect("the move was checked");
            self.paths.add_arc(from, to);
        } else {
            self.dag.remove_arc(from, to);
            if change == Change::Reverse {
                self.dag.add_arc(to, from).expect("the move was checked");
                self.families[from] = self.cache.get(from, self.dag.parents(from));
            }
            self.paths = Reachability::of(&self.dag);
        }
        self.families[to] = self.cache.get(to, self.dag.parents(to));
        self.update_gain_bounds(step);
        self.moves_made += 1;
        self.monitor.report("searching", self.moves_made, None)
    }

    fn update_gain_bounds(&mut self, Move { change, from, to }: Move) {
        // A node's new family also changes the gain of reversing the arc to each of its children.
        let tail_children = if change == Change::Reverse { self.dag.children(from) } else { &[] };
        for &node in [from, to].iter().chain(self.dag.children(to)).chain(tail_children) {
            self.highest_gains[node] = self.highest_gain(node, |_| true);
            self.gain_bounds[node] = self.highest_gains[node];
        }
        // Removing an arc can make a move legal anywhere.
        if change != Change::Add {
            self.gain_bounds.clone_from(&self.highest_gains);
        }
    }
}

/// The family of each node of `dag`. `report` is called before each.
fn score_families(
    dag: &Dag,
    cache: &mut FamilyCache<'_, '_>,
    report: impl Fn(usize) -> Result<(), Cancelled>,
) -> Result<Vec<Rc<Family>>, Cancelled> {
    let nodes = dag.node_count();
    let mut families = Vec::new();
    for node in 0..nodes {
        report(node)?;
        if node % PREFETCH_BATCH == 0 {
            let batch = (node..nodes).take(PREFETCH_BATCH);
            let keys = batch.map(|child| FamilyKey::new(child, dag.parents(child)));
            cache.prefetch(keys, |_, _| None);
        }
        families.push(cache.get(node, dag.parents(node)));
    }
    Ok(families)
}
