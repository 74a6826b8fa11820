//! Beliefs about features as a prior over DAGs.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;
use synod_data::random_stream;
use synod_graph::{Constraints, Dag, SmallGraph};
use synod_score::{JointPrior, StructurePrior};

use crate::beliefs::Beliefs;
use crate::condition::{Condition, level_in};
use crate::error::BeliefError;
use crate::level::{Level, as_class, as_levels, combination_count, combinations, describe_levels};
use crate::reference::Reference;
use crate::space::Space;

/// Up to so many combinations of features are all listed.
const MAX_LISTED: f64 = 8192.0;
/// Of more, a sample of this size stands in for the list.
const SAMPLED_CLASSES: usize = 20_000;
/// A starting graph is sought in so many of the most believed classes.
const MAX_START_ATTEMPTS: usize = 64;
/// Before drawing DAGs, so many of the most believed classes are checked for one that can be found.
const MAX_PROBED_CLASSES: usize = 32;
const MAX_CACHED_WEIGHTS: usize = 1 << 18;

/// p(G) ∝ p(r) × reference(G) / reference(r), where r is the combination of features that G has, and
/// reference(r) sums over the DAGs that meet the constraints and have it too. The [`Reference`] is that
/// of the beliefs. Under the uniform one this is p(r) over the number of those DAGs.
///
/// As a [`StructurePrior`], its arcs carry reference(G), and its joint part p(r) / reference(r).
#[derive(Debug)]
pub struct FeaturePrior {
    pub(crate) beliefs: Beliefs,
    pub(crate) space: Space,
    /// The classes that are not proven empty, the most believed first.
    pub(crate) possible: Vec<BelievedClass>,
    /// Those that are proven empty but believed in, as far as they were listed or sampled.
    pub(crate) refuted: Vec<BelievedClass>,
    /// Whether those two lists come from a sample.
    pub(crate) is_sampled: bool,
    /// The conditions of the features that carry no belief, and are only reported.
    unstaged: Vec<Vec<Condition>>,
    arc_charge: f64,
    start: Dag,
    seed: u64,
}

#[derive(Debug)]
pub(crate) struct BelievedClass {
    /// The level of each staged feature.
    pub(crate) levels: Vec<u8>,
    /// The stated probability of those levels, or their share of a sample.
    pub(crate) belief: f64,
}

impl BelievedClass {
    fn stated(beliefs: &Beliefs, levels: Vec<u8>) -> Self {
        Self { belief: libm::exp(beliefs.ln_probability(&levels)), levels }
    }
}

/// Every combination of the staged features; `None` if they are too many.
fn list_classes(beliefs: &Beliefs) -> Option<Vec<BelievedClass>> {
    let level_counts = beliefs.level_counts();
    let features: Vec<_> = (0..level_counts.len()).collect();
    if combination_count(&features, &level_counts) > MAX_LISTED {
        return None;
    }
    let all = combinations(&features, &level_counts);
    Some(all.iter().map(|levels| BelievedClass::stated(beliefs, as_class(levels))).collect())
}

fn sample_classes(beliefs: &Beliefs, seed: u64) -> Vec<BelievedClass> {
    let mut shares = BTreeMap::new();
    for levels in beliefs.draw(SAMPLED_CLASSES, seed) {
        *shares.entry(levels).or_default() += 1.0 / SAMPLED_CLASSES as f64;
    }
    shares.into_iter().map(|(levels, belief)| BelievedClass { levels, belief }).collect()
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
        let nodes = beliefs.variables().len();
        let mut conditions: Vec<_> =
            beliefs.features().iter().map(|(_, feature)| feature.conditions(nodes)).collect();
        let unstaged = conditions.split_off(beliefs.staged().len());
        let reference = beliefs.reference().unwrap_or_default();
        let space = Space::new(conditions, constraints, reference, seed, is_rough);

        let listed = list_classes(&beliefs);
        let mut is_sampled = listed.is_none();
        let candidates = listed.unwrap_or_else(|| sample_classes(&beliefs, seed));
        let (mut refuted, mut possible): (Vec<_>, Vec<_>) =
            candidates.into_par_iter().partition(|class| space.refutes(&as_levels(&class.levels)));
        // On few nodes the classes that exist are known, however many combinations there are.
        if is_sampled && let Some(classes) = space.enumerated_classes() {
            possible =
                classes.map(|levels| BelievedClass::stated(&beliefs, levels.clone())).collect();
            is_sampled = false;
        }
        for classes in [&mut possible, &mut refuted] {
            classes.sort_by(|a, b| b.belief.total_cmp(&a.belief));
        }
        refuted.retain(|class| class.belief > 0.0);

        let mut prior = Self {
            beliefs,
            space,
            possible,
            refuted,
            is_sampled,
            unstaged,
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
        class != self.possible[0].levels
    }

    /// The belief in the classes that are not proven empty.
    pub(crate) fn kept_belief(&self) -> f64 {
        self.possible.iter().map(|class| class.belief).sum()
    }

    /// A sparse DAG of the most believed class in which one is found.
    fn find_start(&self, constraints: &Constraints) -> Option<Dag> {
        let believed = self.possible.iter().filter(|class| class.belief > 0.0);
        for class in believed.take(MAX_START_ATTEMPTS) {
            let mut drawn = self.space.draw(std::slice::from_ref(&class.levels));
            if let Some(mut graph) = drawn.pop().flatten() {
                self.remove_needless_arcs(&mut graph, &class.levels, constraints);
                return Some(graph.to_dag());
            }
        }
        None
    }

    /// Removes arcs for as long as `graph` keeps its `class` and its required arcs.
    fn remove_needless_arcs(
        &self,
        graph: &mut SmallGraph,
        class: &[u8],
        constraints: &Constraints,
    ) {
        let mut new_class = Vec::new();
        loop {
            let arcs: Vec<_> = graph.arcs().collect();
            for &(from, to) in &arcs {
                graph.toggle(from, to);
                self.space.classify(graph, &mut new_class);
                if new_class != class || constraints.required().has_arc(from, to) {
                    graph.toggle(from, to);
                }
            }
            if graph.arc_count() == arcs.len() {
                return;
            }
        }
    }

    /// The error for beliefs under which no starting graph was found.
    fn explain_failure(&self) -> BeliefError {
        let is_proven = self.possible.iter().all(|class| class.belief == 0.0);
        let most_believed = match self.refuted.first() {
            Some(class) if is_proven => as_levels(&class.levels),
            _ => {
                let message = "no DAG was found that meets the certain beliefs and the constraints; \
                               soften odds of 0 or inf";
                return BeliefError::at(0, None, message);
            }
        };
        // The levels that are certain take the blame, if they clash by themselves.
        let mut certain = most_believed.clone();
        certain.retain(|&level| self.beliefs.stated_probability(&[level]) > 1.0 - 1e-12);
        let clash =
            self.minimal_clash(if self.space.refutes(&certain) { certain } else { most_believed });

        let last_stage =
            self.beliefs.stages().iter().rposition(|stage| {
                clash.iter().any(|(feature, _)| stage.features.contains(feature))
            });
        let message = format!(
            "no DAG meets these beliefs, as none that the constraints allow has {}; \
             soften odds of 0 or inf",
            describe_levels(&clash, self.beliefs.features()).join(" with ")
        );
        BeliefError::at(last_stage.unwrap_or(0), None, message)
    }

    /// A minimal subset of some refuted levels that is still refuted.
    pub(crate) fn minimal_clash(&self, mut clash: Vec<Level>) -> Vec<Level> {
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
        let mut weights: Vec<_> = self.possible.iter().map(|class| class.belief).collect();
        if self.space.enumerated_classes().is_none() {
            // A search in vain is slow, so the likeliest classes are each tried once beforehand.
            let likeliest = self.possible.iter().take(count.min(MAX_PROBED_CLASSES));
            let probed: Vec<_> = likeliest.map(|class| class.levels.clone()).collect();
            for (weight, found) in weights.iter_mut().zip(self.space.draw(&probed)) {
                if found.is_none() {
                    *weight = 0.0;
                }
            }
        }
        let Ok(by_weight) = WeightedIndex::new(&weights) else { return Vec::new() };
        let mut rng = random_stream(self.seed, "prior draws", 0);
        let classes: Vec<_> =
            (0..count).map(|_| self.possible[rng.sample(&by_weight)].levels.clone()).collect();
        self.space.draw(&classes).iter().flatten().map(SmallGraph::to_dag).collect()
    }
}

impl StructurePrior for FeaturePrior {
    fn ln_arc(&self, _from: usize, _to: usize) -> f64 {
        -self.arc_charge
    }

    fn joint(&self) -> Option<Box<dyn JointPrior + '_>> {
        // Without features, a search must make the same moves as under the reference alone.
        if self.beliefs.features().is_empty() && self.reference() == Reference::Sparse {
            return None;
        }
        let ln_kept = libm::log(self.kept_belief());
        Some(Box::new(Evaluator {
            prior: self,
            ln_kept,
            class: Vec::new(),
            ln_weights: HashMap::default(),
        }))
    }
}

/// The joint part of a [`FeaturePrior`], with a cache of the weight of each class.
struct Evaluator<'p> {
    prior: &'p FeaturePrior,
    ln_kept: f64,
    /// A buffer.
    class: Vec<u8>,
    ln_weights: HashMap<Vec<u8>, f64>,
}

impl JointPrior for Evaluator<'_> {
    fn ln_weight(&mut self, graph: &SmallGraph) -> f64 {
        self.prior.space.classify(graph, &mut self.class);
        if let Some(&ln_weight) = self.ln_weights.get(&self.class) {
            return ln_weight;
        }
        let mut ln_weight = self.prior.beliefs.ln_probability(&self.class) - self.ln_kept;
        if ln_weight.is_finite() {
            ln_weight -= self.prior.space.size(&self.class).ln;
        }
        if self.ln_weights.len() < MAX_CACHED_WEIGHTS {
            self.ln_weights.insert(self.class.clone(), ln_weight);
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
        self.class.extend(self.prior.unstaged.iter().map(|levels| level_in(graph, levels)));
        &self.class
    }
}
