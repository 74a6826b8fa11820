//! The graph that a search stands on, with the gain of every move from it.

use std::rc::Rc;

use foldhash::HashSet;

use synod_data::{Cancelled, Monitor};
use synod_graph::{Constraints, Dag, Reachability};
use synod_score::{Scorer, StructurePrior};

use crate::Found;
use crate::family::{Families, Family, toggled};
use crate::moves::{Change, Choice, Move, TOLERANCE};
use crate::whole::Whole;

/// How many families are handed to the threads at a time.
const BATCH: usize = 32;

pub(crate) struct Position<'s, 'a> {
    dag: Dag,
    paths: Reachability,
    current: Vec<Rc<Family>>,
    /// For each node, the highest gain of a move that changes an arc into it, cycles aside.
    utmost: Vec<f64>,
    /// The same or, while arcs have only been added, a bound on the legal moves. Few nodes then need a look.
    ceilings: Vec<f64>,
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
            if node % BATCH == 0 {
                families.prepare(
                    (node..dag.node_count())
                        .take(BATCH)
                        .map(|node| (node, dag.parents(node).to_vec())),
                    |_, _| None,
                );
            }
            current.push(families.get(node, dag.parents(node)));
        }
        let whole = prior.joint().map(|joint| Whole::new(joint, &dag));
        let mut position = Self {
            paths: Reachability::of(&dag),
            dag,
            current,
            utmost: Vec::new(),
            ceilings: Vec::new(),
            families,
            whole,
            monitor,
            steps: 0,
        };
        position.utmost =
            (0..position.current.len()).map(|to| position.highest_gain(to, |_| true)).collect();
        position.ceilings.clone_from(&position.utmost);
        Ok(position)
    }

    pub(crate) fn score(&self) -> f64 {
        self.current.iter().map(|family| family.score).sum::<f64>()
            + self.whole.as_ref().map_or(0.0, |whole| whole.ln_weight)
    }

    pub(crate) fn found(&self) -> Found {
        Found { dag: self.dag.clone(), score: self.score() }
    }

    /// Makes the best of the given kinds of move while one gains anything.
    ///
    /// A move is chosen by its expected gain, and kept only if the score of the graph really rises. No graph
    /// can then come twice, so the climb ends however a score rounds.
    pub(crate) fn climb(&mut self, changes: &[Change]) -> Result<(), Cancelled> {
        let mut failed = Vec::new();
        while let Some(best) = self.best_move(changes, 0.0, |step, _| !failed.contains(&step)) {
            if self.families.threads() > 1
                && best.change == Change::Add
                && !self.families.knows(&toggled(best.to, self.dag.parents(best.to), best.from))
            {
                self.foresee_additions();
            }
            let before = self.score();
            self.apply(best)?;
            if self.score() > before {
                failed.clear();
            } else {
                self.apply(best.inverse())?;
                failed.push(best);
            }
        }
        Ok(())
    }

    /// Climbs, and wherever that ends, looks for a way on from the equivalent graphs one reversal away.
    ///
    /// Which way an arc first points is often a tie, and would otherwise decide the local optimum.
    /// Returns the graph after the last gain, so that a tie that made no difference still goes by name.
    pub(crate) fn climb_across_plateaus(&mut self) -> Result<Found, Cancelled> {
        self.climb(&Change::ALL)?;
        let (mut best, mut before) = (self.found(), f64::NEG_INFINITY);
        while self.whole.is_none() && self.score() > before + TOLERANCE {
            before = self.score();
            let mut tried = HashSet::default();
            loop {
                let reversals =
                    self.dag.arcs().map(|(from, to)| Move { change: Change::Reverse, from, to });
                let untried: Vec<_> = reversals
                    .filter(|&step| self.is_level(step) && tried.insert(step.pair()))
                    .collect();
                if untried.is_empty() {
                    break;
                }
                for (number, &step) in untried.iter().enumerate() {
                    if number % BATCH == 0 {
                        self.foresee(
                            &untried[number..untried.len().min(number + BATCH)],
                            TOLERANCE,
                        );
                    }
                    if self.dag.has_arc(step.from, step.to) && self.is_level(step) {
                        self.apply(step)?;
                        self.climb(&Change::ALL)?;
                        if self.score() > best.score + TOLERANCE {
                            best = self.found();
                        }
                    }
                }
            }
        }
        Ok(best)
    }

    fn is_level(&self, reversal: Move) -> bool {
        self.gain(reversal).abs() < TOLERANCE && self.keeps_acyclic(reversal)
    }

    /// Has idle threads work out the families that the `steps` lead to, and on while a parent gains over `floor`.
    fn foresee(&mut self, steps: &[Move], floor: f64) {
        let after = |child: usize, other: usize| toggled(child, self.dag.parents(child), other);
        let reversed = steps
            .iter()
            .filter(|step| step.change == Change::Reverse)
            .map(|step| after(step.from, step.to));
        let paths = &self.paths;
        let likely_next =
            |to, family: &Family| family.gaining(floor).find(|&from| !paths.reaches(to, from));
        self.families.prepare(
            steps.iter().map(|step| after(step.to, step.from)).chain(reversed),
            likely_next,
        );
    }

    /// Foresees the additions that are likely to come next: each node's best, the best of those first.
    fn foresee_additions(&mut self) {
        let best_of = |to: usize| {
            let mut steps = self.current[to].gaining(TOLERANCE).map(|from| Move {
                change: Change::Add,
                from,
                to,
            });
            // Rounding puts a tie in the order in which the search takes it.
            steps
                .find(|&step| self.keeps_acyclic(step))
                .map(|step| (-(self.gain(step) * 1e4) as i64, step))
        };
        let mut ranked: Vec<_> = (0..self.current.len())
            .filter(|&to| self.ceilings[to] > 0.0)
            .filter_map(best_of)
            .collect();
        ranked.sort_unstable();
        let mut pairs = HashSet::default();
        let steps =
            ranked.into_iter().map(|(_, step)| step).filter(|step| pairs.insert(step.pair()));
        let steps: Vec<_> = steps.take(BATCH).collect();
        self.foresee(&steps, steps.last().map_or(f64::INFINITY, |&last| self.gain(last)));
    }

    /// The legal and `wanted` move with the highest gain above `floor`.
    pub(crate) fn best_move(
        &mut self,
        changes: &[Change],
        floor: f64,
        wanted: impl Fn(Move, f64) -> bool,
    ) -> Option<Move> {
        let mut choice = Choice::above(floor);
        let (mut whole, mut ceilings) = (self.whole.take(), std::mem::take(&mut self.ceilings));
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
        for (to, (family, ceiling)) in self.current.iter().zip(&mut ceilings).enumerate() {
            if decomposes && choice.is_out_of_reach(*ceiling) {
                continue;
            }
            *ceiling = self.highest_gain(to, |step| self.keeps_acyclic(step));
            for &change in changes {
                if change != Change::Add {
                    let steps = self.dag.parents(to).iter().map(|&from| Move { change, from, to });
                    steps.for_each(|step| offer(&mut choice, step, self.gain(step)));
                    continue;
                }
                for from in family.ranked.iter().map(|&from| from as usize) {
                    if decomposes && choice.is_out_of_reach(family.gains[from]) {
                        break;
                    }
                    offer(&mut choice, Move { change, from, to }, family.gains[from]);
                }
            }
        }
        self.ceilings = ceilings;
        self.whole = whole;
        choice.best
    }

    fn gain(&self, Move { change, from, to }: Move) -> f64 {
        self.current[to].gains[from]
            + if change == Change::Reverse { self.current[from].gains[to] } else { 0.0 }
    }

    fn highest_gain(&self, to: usize, counts: impl Fn(Move) -> bool) -> f64 {
        let mut additions = self.current[to].ranked.iter().map(|&from| Move {
            change: Change::Add,
            from: from as usize,
            to,
        });
        let others = self.dag.parents(to).iter().flat_map(|&from| {
            [Change::Delete, Change::Reverse].map(|change| Move { change, from, to })
        });
        others
            .filter(|&step| counts(step))
            .chain(additions.find(|&step| counts(step)))
            .map(|step| self.gain(step))
            .fold(f64::NEG_INFINITY, f64::max)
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
        let turned = if change == Change::Reverse { self.dag.children(from) } else { &[] };
        for &node in [from, to].iter().chain(self.dag.children(to)).chain(turned) {
            self.utmost[node] = self.highest_gain(node, |_| true);
            self.ceilings[node] = self.utmost[node];
        }
        if change != Change::Add {
            self.ceilings.clone_from(&self.utmost);
        }
        self.steps += 1;
        self.monitor.report("searching", self.steps, None)
    }
}
