//! The options of `posterior`, its run and its result.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_analysis::{
    Error, FeatureGraph, PriorOptions, VERSION, background_of, knowledge_in_words, meanings_in,
    sentences,
};
use synod_data::Monitor;
use synod_infer::Model;
use synod_io::{Sheet, Study};
use synod_learn::{
    ArcProbability, DEFAULT_SEED, GraphPosteriorOptions, Marginals, Note, Prior, ProbableEdge,
    SamplerName, SamplingRound, ScoreOptions, UnfittedNetwork, graph_posterior,
};

/// What to average over, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PosteriorOptions {
    /// The score: BDeu for categories and otherwise the additive one, unless given.
    #[serde(flatten)]
    pub scoring: ScoreOptions,
    /// The prior. Its reference is by default uniform, and sparse past 50 variables.
    #[serde(flatten)]
    pub beliefs: PriorOptions,
    /// The method.
    pub sampler: SamplerName,
    /// The moves of each chain. By default the chains run until they agree, for at most about eight million.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<usize>,
    /// The most parents of a variable, in place of the study's limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_parents: Option<usize>,
    /// Cuts each numeric column into this many bins of equal size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<usize>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for PosteriorOptions {
    fn default() -> Self {
        Self {
            scoring: ScoreOptions::default(),
            beliefs: PriorOptions::default(),
            sampler: SamplerName::Auto,
            steps: None,
            max_parents: None,
            bins: None,
            seed: DEFAULT_SEED,
        }
    }
}

impl PosteriorOptions {
    /// The options of the sampler. The belief file and the parent limit go into its background.
    fn for_sampler(&self) -> GraphPosteriorOptions {
        let mut options = GraphPosteriorOptions::default();
        options.scoring = self.scoring;
        options.reference = self.beliefs.reference;
        options.sampler = self.sampler;
        options.steps = self.steps;
        options.bins = self.bins;
        options.seed = self.seed;
        options
    }

    /// These options as a result records them, with the defaults that the sampler `used`.
    fn filled_in(&self, used: &GraphPosteriorOptions) -> Self {
        let mut settings = self.clone();
        settings.scoring = used.scoring;
        settings.beliefs.reference = used.reference;
        settings.sampler = used.sampler;
        settings
    }
}

/// The posterior beside the prior.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PosteriorResult {
    /// The version of Synod.
    pub version: String,
    /// The options, with their defaults filled in.
    pub settings: PosteriorOptions,
    /// The rows of the table.
    pub rows: usize,
    /// The variables, by name.
    pub variables: Vec<String>,
    /// Every arc between two different variables.
    pub edges: Vec<ArcProbability>,
    /// For each feature, the posterior probability of each level.
    pub features: Marginals,
    /// The same before the data.
    pub prior_features: Marginals,
    /// The pairs that are more likely joined than not; directed where three quarters of that is one way.
    pub graph: Vec<ProbableEdge>,
    /// How the beliefs about features depend on each other, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chain_graph: Option<FeatureGraph>,
    /// False if the chains disagree, so that the probabilities cannot be trusted.
    pub converged: bool,
    /// The largest standard error of any probability; 0 where they are exact.
    pub error: f64,
    /// How that error fell as the chains ran; empty where the probabilities are exact.
    pub rounds: Vec<SamplingRound>,
    /// Where the model differs from the graph, because no DAG matches it.
    pub model_changes: Vec<String>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// Those of the notes that are not about reading files, for a program to match.
    #[serde(skip)]
    pub warnings: Vec<Note>,
    /// What the report calls the table.
    #[serde(skip)]
    pub(super) data_name: String,
    /// The sentence of the methods on the user's knowledge, if there was any.
    #[serde(skip)]
    pub(super) knowledge: Option<String>,
    /// Each feature in plain words.
    #[serde(skip)]
    pub(super) meanings: IndexMap<String, String>,
    /// The text of the study file, which the report quotes.
    #[serde(skip)]
    pub(super) study: String,
    #[serde(skip)]
    pub(super) network: UnfittedNetwork,
}

impl PosteriorResult {
    /// Fits a network on the pairs that are more likely joined than not.
    pub fn model(&self, monitor: Monitor<'_>) -> Result<Model, Error> {
        Ok(self.network.fit(monitor)?)
    }
}

/// Averages over all graphs on the columns of `sheet`, each weighed by its score and its prior.
pub fn posterior(
    sheet: &Sheet,
    study: &Study,
    options: &PosteriorOptions,
    monitor: Monitor<'_>,
) -> Result<PosteriorResult, Error> {
    let reading = sheet.table(study)?;
    let table = &reading.table;
    let variables: Vec<_> = table.names().into_iter().map(str::to_owned).collect();
    let sampling = options.for_sampler();
    // Building a prior can take a while, so the options are checked first.
    sampling.check(variables.len())?;

    let background = background_of(study, table, options.max_parents)?;
    let usual = GraphPosteriorOptions::usual_reference(variables.len());
    let background = options.beliefs.add_to(background, table, usual, options.seed, monitor)?;
    let found = graph_posterior(table, &sampling, &background, monitor)?;

    let chain_graph = match background.beliefs() {
        Some(Prior::Features(prior)) => Some(FeatureGraph::of(prior.beliefs())),
        _ => None,
    };
    Ok(PosteriorResult {
        version: VERSION.to_owned(),
        settings: options.filled_in(&found.settings),
        rows: table.row_count(),
        variables,
        edges: found.arcs,
        features: found.features,
        prior_features: found.prior_features,
        graph: found.graph,
        chain_graph,
        converged: found.converged,
        error: found.error,
        rounds: found.rounds,
        model_changes: sentences(found.network.changes()),
        notes: [reading.notes, sentences(&found.notes)].concat(),
        warnings: found.notes,
        data_name: sheet.title(),
        knowledge: knowledge_in_words(background.constraints(), options.max_parents),
        meanings: meanings_in(&background),
        study: study.quotation(),
        network: found.network,
    })
}
