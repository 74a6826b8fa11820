//! An expert's distribution over combinations of features, before any DAG is considered.

use synod_data::{Variable, random_stream};
use synod_graph::SmallGraph;
use synod_infer::{Cpt, Model, Network};

use crate::chain_graph::ChainGraph;
use crate::error::BeliefError;
use crate::feature::Feature;
use crate::level::Level;
use crate::reference::Reference;
use crate::stage::Stage;

/// The most features in one set of beliefs.
pub const MAX_FEATURES: usize = 500;

/// Named features, and odds on them in stages.
#[derive(Clone, Debug)]
pub struct Beliefs {
    variables: Vec<String>,
    features: Vec<(String, Feature)>,
    stages: Vec<Stage>,
    graph: ChainGraph,
    /// The same distribution as a network with a node for each staged feature.
    model: Model,
    reference: Option<Reference>,
}

impl Beliefs {
    /// The features that are in a stage must come first. The others carry no belief, and are only reported.
    ///
    /// # Panics
    /// If a stage has odds on a feature that is not its own, or a case names one that is not earlier.
    pub fn new(
        variables: Vec<String>,
        features: Vec<(String, Feature)>,
        stages: Vec<Stage>,
    ) -> Result<Self, BeliefError> {
        if !(1..=SmallGraph::MAX_NODES).contains(&variables.len()) {
            return Err(BeliefError::new(format!(
                "beliefs about features need 1 to {} variables, and there are {}; \
                 leave some out, or use a prior on arcs",
                SmallGraph::MAX_NODES,
                variables.len()
            )));
        }
        if features.len() > MAX_FEATURES {
            return Err(BeliefError::new(format!(
                "there are {} features, and the limit is {MAX_FEATURES}; \
                 for many arcs, use a prior on arcs",
                features.len()
            )));
        }
        let staged: usize = stages.iter().map(|stage| stage.features.len()).sum();
        let level_counts: Vec<_> =
            features[..staged].iter().map(|(_, feature)| feature.levels().len()).collect();
        let mut tables = vec![Cpt::new(Vec::new(), Vec::new()); staged];
        let mut graph = ChainGraph::default();
        for (number, stage) in stages.iter().enumerate() {
            let checked = stage.check(number, &features, &level_counts)?;
            checked.fill_tables(&mut tables)?;
            graph.add_stage(&stage.features, &checked);
        }
        let nodes = features[..staged].iter().enumerate().map(|(place, (_, feature))| {
            Variable::new(place.to_string(), feature.levels()).expect("levels are distinct")
        });
        let model = Network::new(nodes.collect(), tables)
            .expect("each stage depends on earlier ones")
            .into();
        Ok(Self { variables, features, stages, graph, model, reference: None })
    }

    /// The same beliefs, each shared among its DAGs in proportion to `reference`.
    #[must_use]
    pub fn with_reference(self, reference: Reference) -> Self {
        Self { reference: Some(reference), ..self }
    }

    /// The reference prior, if one was chosen. Without one, a prior uses the uniform reference.
    pub fn reference(&self) -> Option<Reference> {
        self.reference
    }

    /// The same beliefs with all odds raised to `exponent`. Below 1 it softens them; certainties stay.
    #[must_use]
    pub fn tempered(mut self, exponent: f64) -> Self {
        for case in self.stages.iter_mut().flat_map(|stage| &mut stage.cases) {
            for (_, odds) in &mut case.odds {
                if *odds > 0.0 && odds.is_finite() {
                    *odds = libm::pow(*odds, exponent).clamp(f64::MIN_POSITIVE, f64::MAX);
                }
            }
        }
        let tempered = Self::new(self.variables, self.features, self.stages)
            .expect("tempering keeps every combination possible");
        Self { reference: self.reference, ..tempered }
    }

    /// The name of each node.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// The features with their names: first the [staged](Beliefs::staged) ones.
    pub fn features(&self) -> &[(String, Feature)] {
        &self.features
    }

    /// The features that carry belief.
    pub fn staged(&self) -> &[(String, Feature)] {
        &self.features[..self.model.variables().len()]
    }

    /// The stages.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// How the features depend on each other.
    pub fn chain_graph(&self) -> &ChainGraph {
        &self.graph
    }

    /// The distribution of some staged features as stated, the last varying fastest.
    pub fn stated(&self, features: &[usize]) -> Vec<f64> {
        self.model.joint(features, &[]).map(|answer| answer.value).unwrap_or_default()
    }

    /// The stated probability that all these levels hold.
    pub(crate) fn stated_probability(&self, levels: &[Level]) -> f64 {
        self.model.ln_evidence(levels).map_or(0.0, libm::exp)
    }

    pub(crate) fn level_counts(&self) -> Vec<usize> {
        self.model.variables().iter().map(Variable::state_count).collect()
    }

    /// The stated log probability of a class, which gives each staged feature a level.
    pub(crate) fn ln_probability(&self, class: &[u8]) -> f64 {
        let ln_factor = |(feature, table): (usize, &Cpt)| {
            let mut cell = 0;
            for &axis in table.parents().iter().chain([&feature]) {
                cell = cell * self.model.variables()[axis].state_count() + usize::from(class[axis]);
            }
            libm::log(table.probabilities()[cell])
        };
        self.model.networks()[0].tables().iter().enumerate().map(ln_factor).sum()
    }

    /// Draws `count` classes.
    pub(crate) fn draw(&self, count: usize, seed: u64) -> Vec<Vec<u8>> {
        let table = self.model.sample(count, &mut random_stream(seed, "beliefs", 0));
        let columns = table.codes().expect("a model is categorical");
        (0..count).map(|row| columns.iter().map(|codes| codes[row]).collect()).collect()
    }
}
