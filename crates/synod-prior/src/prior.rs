//! Beliefs about features as a prior over DAGs.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;
use synod_data::random_stream;
use synod_graph::{Constraints, Dag, SmallGraph};
use synod_score::{JointPrior, StructurePrior};

use crate::condition::{Condition, level_in};
use crate::space::Space;
use crate::stage::{combination_count, combinations, spelt};
use crate::{BeliefError, Beliefs, Level, Reference};

/// Up to so many combinations of features are listed; of more, so many are drawn.
const MOST_LISTED: f64 = 8192.0;
const DRAWS: usize = 20_000;

/// p(G) ∝ p(r) × reference(G) / reference(r), where r is the combination of features that G has, and
/// reference(r) sums over the DAGs that meet the constraints and have it too. The [`Reference`] is that
/// of the beliefs. Under the uniform one this is p(r) over the number of those DAGs.
///
/// As a [`StructurePrior`], its arcs carry reference(G), and its joint part p(r) / reference(r).
#[derive(Debug)]
pub struct FeaturePrior {
    pub(crate) beliefs: Beliefs,
    pub(crate) space: Space,
    /// The combinations that are not refuted, each with its stated belief or its share of the draws.
    pub(crate) possible: Vec<(Vec<u8>, f64)>,
    /// The same for those that are, as far as they were listed or drawn.
    pub(crate) refuted: Vec<(Vec<u8>, f64)>,
    pub(crate) is_sampled: bool,
    /// The conditions of the features that carry no belief.
    watched: Vec<Vec<Condition>>,
    arc_charge: f64,
    start: Dag,
    seed: u64,
}

pub(crate) fn as_levels(class: &[u8]) -> Vec<Level> {
    class.iter().copied().enumerate().collect()
}

impl FeaturePrior {
    /// Fails if no DAG within the constraints meets the beliefs.
    pub fn new(
        beliefs: Beliefs,
        constraints: &Constraints,
        seed: u64,
    ) -> Result<Self, BeliefError> {
        Self::build(beliefs, constraints, seed, false)
    }

    /// The same in a tenth of the time. Features of the whole graph, whose classes differ in size by far
    /// more than any error, are sized less precisely. Under the sparse reference, features on unrelated
    /// nodes are also taken as independent much sooner.
    pub fn for_learning(
        beliefs: Beliefs,
        constraints: &Constraints,
        seed: u64,
    ) -> Result<Self, BeliefError> {
        Self::build(beliefs, constraints, seed, true)
    }

    fn build(
        beliefs: Beliefs,
        constraints: &Constraints,
        seed: u64,
        is_rough: bool,
    ) -> Result<Self, BeliefError> {
        let (nodes, level_counts) = (beliefs.variables().len(), beliefs.level_counts());
        let mut levels: Vec<_> =
            beliefs.features().iter().map(|(_, feature)| feature.conditions(nodes)).collect();
        let watched = levels.split_off(level_counts.len());
        let reference = beliefs.reference().unwrap_or_default();
        let space = Space::new(levels, constraints, reference, seed, is_rough);

        let all: Vec<_> = (0..level_counts.len()).collect();
        let stated = |class: Vec<u8>| {
            let belief = libm::exp(beliefs.ln_probability(&class));
            (class, belief)
        };
        let is_listed = combination_count(&all, &level_counts) <= MOST_LISTED;
        let candidates: Vec<_> = if is_listed {
            combinations(&all, &level_counts)
                .into_iter()
                .map(|levels| stated(levels.into_iter().map(|level| level.1).collect()))
                .collect()
        } else {
            let mut shares = BTreeMap::new();
            beliefs
                .draw(DRAWS, seed)
                .into_iter()
                .for_each(|class| *shares.entry(class).or_default() += 1.0 / DRAWS as f64);
            shares.into_iter().collect()
        };
        let (mut refuted, mut possible): (Vec<_>, Vec<_>) =
            candidates.into_par_iter().partition(|(class, _)| space.refutes(&as_levels(class)));
        let is_sampled = !is_listed
            && space
                .counted()
                .map(|classes| possible = classes.cloned().map(stated).collect())
                .is_none();
        [&mut possible, &mut refuted]
            .into_iter()
            .for_each(|classes| classes.sort_by(|a, b| b.1.total_cmp(&a.1)));
        refuted.retain(|class| class.1 > 0.0);

        let mut prior = Self {
            beliefs,
            space,
            possible,
            refuted,
            is_sampled,
            watched,
            arc_charge: reference.arc_charge(nodes),
            start: Dag::new(nodes),
            seed,
        };
        prior.start = prior.find_start(constraints).ok_or_else(|| prior.explain_failure())?;
        Ok(prior)
    }

    /// The beliefs.
    pub fn beliefs(&self) -> &Beliefs {
        &self.beliefs
    }

    /// The reference prior in use.
    pub fn reference(&self) -> Reference {
        self.beliefs.reference().unwrap_or_default()
    }

    /// Whether there were so many features that those on different nodes were counted as independent.
    pub fn is_factorised(&self) -> bool {
        self.space.is_factorised()
    }

    /// Whether no DAG was found for the most believed combination, though it is not proven impossible.
    pub fn is_doubtful(&self) -> bool {
        let mut class = Vec::new();
        self.space.classify(&(&self.start).into(), &mut class);
        class != self.possible[0].0
    }

    /// A sparse DAG of the most believed class in which one is found.
    fn find_start(&self, constraints: &Constraints) -> Option<Dag> {
        let believed = self.possible.iter().filter(|class| class.1 > 0.0).take(64);
        let (class, mut graph) = believed.into_iter().find_map(|(class, _)| {
            Some((class, self.space.draw(std::slice::from_ref(class)).pop()??))
        })?;
        let mut own = Vec::new();
        let mut removes = |graph: &mut SmallGraph, (from, to)| {
            graph.toggle(from, to);
            self.space.classify(graph, &mut own);
            let keeps_class = own == *class && !constraints.required().has_arc(from, to);
            if !keeps_class {
                graph.toggle(from, to);
            }
            keeps_class
        };
        while graph
            .arcs()
            .collect::<Vec<_>>()
            .into_iter()
            .filter(|&arc| removes(&mut graph, arc))
            .count()
            > 0
        {}
        Some(graph.to_dag())
    }

    fn explain_failure(&self) -> BeliefError {
        let Some((class, _)) =
            self.refuted.first().filter(|_| self.possible.iter().all(|class| class.1 == 0.0))
        else {
            return BeliefError::at(
                0,
                None,
                "no DAG was found that meets the certain beliefs and the constraints; soften odds of 0 or inf",
            );
        };
        let certain: Vec<_> = as_levels(class)
            .into_iter()
            .filter(|&level| self.beliefs.stated_of(&[level]) > 1.0 - 1e-12)
            .collect();
        let clash = self.smallest_clash(if self.space.refutes(&certain) {
            certain
        } else {
            as_levels(class)
        });
        let stage = self
            .beliefs
            .stages()
            .iter()
            .rposition(|stage| clash.iter().any(|level| stage.features.contains(&level.0)));
        let spelt = spelt(clash.as_ref(), self.beliefs.features());
        BeliefError::at(
            stage.unwrap_or(0),
            None,
            format!(
                "no DAG meets these beliefs, as none that the constraints allow has {}; soften odds of 0 or inf",
                spelt.join(" with ")
            ),
        )
    }

    /// Those of some refuted levels that cannot be spared.
    pub(crate) fn smallest_clash(&self, mut clash: Vec<Level>) -> Vec<Level> {
        for place in (0..clash.len()).rev() {
            let level = clash.remove(place);
            if !self.space.refutes(&clash) {
                clash.insert(place, level);
            }
        }
        clash
    }

    /// Draws about `count` DAGs, from the classes in which one can be found. Past six variables they come
    /// from Markov chains, and so only nearly follow the reference within their classes.
    pub fn draw(&self, count: usize) -> Vec<Dag> {
        let mut rng = random_stream(self.seed, "prior draws", 0);
        let mut choose = |weights: &[f64], count| {
            let classes = WeightedIndex::new(weights).ok();
            (0..count).filter_map(|_| Some(rng.sample(classes.as_ref()?))).collect::<Vec<_>>()
        };
        let draw = |places: &[usize]| {
            self.space.draw(
                &places.iter().map(|&place| self.possible[place].0.clone()).collect::<Vec<_>>(),
            )
        };
        let mut weights: Vec<_> = self.possible.iter().map(|class| class.1).collect();
        if self.space.counted().is_none() {
            // A search in vain is slow, so the likeliest classes are each tried once beforehand.
            let likeliest: Vec<_> = (0..weights.len().min(count).min(32)).collect();
            likeliest
                .iter()
                .zip(draw(&likeliest))
                .filter(|(_, found)| found.is_none())
                .for_each(|(&place, _)| weights[place] = 0.0);
        }
        draw(&choose(&weights, count)).iter().flatten().map(SmallGraph::to_dag).collect()
    }
}

impl StructurePrior for FeaturePrior {
    fn ln_arc(&self, _from: usize, _to: usize) -> f64 {
        -self.arc_charge
    }

    fn joint(&self) -> Option<Box<dyn JointPrior + '_>> {
        // Without features, a search must take the very course that it takes under the reference alone.
        if self.beliefs.features().is_empty() && self.reference() == Reference::Sparse {
            return None;
        }
        let ln_kept = libm::log(self.possible.iter().map(|class| class.1).sum());
        Some(Box::new(Evaluator {
            prior: self,
            ln_kept,
            class: Vec::new(),
            known: HashMap::default(),
        }))
    }
}

struct Evaluator<'p> {
    prior: &'p FeaturePrior,
    ln_kept: f64,
    class: Vec<u8>,
    known: HashMap<Vec<u8>, f64>,
}

impl JointPrior for Evaluator<'_> {
    fn ln_weight(&mut self, graph: &SmallGraph) -> f64 {
        const MOST_REMEMBERED: usize = 1 << 18;
        self.prior.space.classify(graph, &mut self.class);
        if let Some(&known) = self.known.get(&self.class) {
            return known;
        }
        let mut ln_weight = self.prior.beliefs.ln_probability(&self.class) - self.ln_kept;
        if ln_weight.is_finite() {
            ln_weight -= self.prior.space.size(&self.class).ln;
        }
        if self.known.len() < MOST_REMEMBERED {
            self.known.insert(self.class.clone(), ln_weight);
        }
        ln_weight
    }

    fn start(&self) -> Dag {
        self.prior.start.clone()
    }

    fn level_counts(&self) -> Vec<usize> {
        self.prior.beliefs.features().iter().map(|(_, feature)| feature.levels().len()).collect()
    }

    fn levels(&mut self, graph: &SmallGraph) -> &[u8] {
        self.prior.space.classify(graph, &mut self.class);
        self.class.extend(self.prior.watched.iter().map(|levels| level_in(graph, levels)));
        &self.class
    }
}
