//! The graph that a search stands on, with the gain of every move from it.

use std::rc::Rc;

use synod_data::{Cancelled, Monitor};
use synod_graph::{Constraints, Dag, Reachability};
use synod_score::{Scorer, StructurePrior};

use crate::Found;
use crate::family::{Families, Family};
use crate::moves::{Change, Choice, Move};
use crate::whole::Whole;

pub(crate) struct Position<'s, 'a> {
    dag: Dag,
    paths: Reachability,
    current: Vec<Rc<Family>>,
    families: Families<'s, 'a>,
    whole: Option<Whole<'s>>,
    monitor: Monitor<'s>,
    steps: usize,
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
        assert_eq!(
            dag.node_count(),
            scorer.index().variable_count(),
            "the constraints are for another table"
        );
        let mut families = Families::new(scorer, prior, constraints);
        let mut current = Vec::new();
        for node in 0..dag.node_count() {
            monitor.report("scoring pairs", node, Some(dag.node_count()))?;
            current.push(families.get(node, dag.parents(node)));
        }
        let whole = prior.joint().map(|joint| Whole::new(joint, &dag));
        Ok(Self { paths: Reachability::of(&dag), dag, current, families, whole, monitor, steps: 0 })
    }

    pub(crate) fn score(&self) -> f64 {
        self.current.iter().map(|family| family.score).sum::<f64>()
            + self.whole.as_ref().map_or(0.0, |whole| whole.ln_weight)
    }

    pub(crate) fn found(&self) -> Found {
        Found { dag: self.dag.clone(), score: self.score() }
    }

    /// Makes the best of the given kinds of move while one gains anything.
    pub(crate) fn climb(&mut self, changes: &[Change]) -> Result<(), Cancelled> {
        while let Some(best) = self.best_move(changes, 0.0, |_, _| true) {
            self.apply(best)?;
        }
        Ok(())
    }

    /// The legal and `wanted` move with the highest gain above `floor`.
    pub(crate) fn best_move(
        &mut self,
        changes: &[Change],
        floor: f64,
        wanted: impl Fn(Move, f64) -> bool,
    ) -> Option<Move> {
        let mut choice = Choice::above(floor);
        let mut whole = self.whole.take();
        // A prior on whole graphs can make up for any loss, so no move is out of reach.
        let decomposes = whole.is_none();
        let mut offer = |choice: &mut Choice, candidate: Move, mut gain: f64| {
            if let Some(whole) = &mut whole
                && gain.is_finite()
                && self.keeps_acyclic(candidate)
            {
                gain += whole.gain(candidate);
            }
            if choice.prefers(candidate, gain)
                && self.keeps_acyclic(candidate)
                && wanted(candidate, gain)
            {
                *choice = Choice { gain, best: Some(candidate) };
            }
        };
        for &change in changes {
            for (to, family) in self.current.iter().enumerate() {
                if change == Change::Add {
                    for from in family.ranked.iter().map(|&from| from as usize) {
                        if decomposes && choice.is_out_of_reach(family.gains[from]) {
                            break;
                        }
                        offer(&mut choice, Move { change, from, to }, family.gains[from]);
                    }
                    continue;
                }
                for &from in self.dag.parents(to) {
                    let other_side =
                        if change == Change::Reverse { self.current[from].gains[to] } else { 0.0 };
                    offer(&mut choice, Move { change, from, to }, family.gains[from] + other_side);
                }
            }
        }
        self.whole = whole;
        choice.best
    }

    fn keeps_acyclic(&self, Move { change, from, to }: Move) -> bool {
        match change {
            Change::Add => !self.paths.reaches(to, from),
            Change::Delete => true,
            Change::Reverse => self
                .dag
                .parents(to)
                .iter()
                .all(|&other| other == from || !self.paths.reaches(from, other)),
        }
    }

    pub(crate) fn apply(&mut self, step: Move) -> Result<(), Cancelled> {
        let Move { change, from, to } = step;
        self.whole.iter_mut().for_each(|whole| whole.apply(step));
        if change == Change::Add {
            self.dag.add_arc(from, to).expect("the move was checked");
            self.paths.add_arc(from, to);
        } else {
            self.dag.remove_arc(from, to);
            if change == Change::Reverse {
                self.dag.add_arc(to, from).expect("the move was checked");
                self.current[from] = self.families.get(from, self.dag.parents(from));
            }
            self.paths = Reachability::of(&self.dag);
        }
        self.current[to] = self.families.get(to, self.dag.parents(to));
        self.steps += 1;
        self.monitor.report("searching", self.steps, None)
    }
}
