//! The posterior probability of each arc and feature, over all graphs.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use synod_data::{Index, Monitor, Table};
use synod_graph::{Edge, SmallGraph};
use synod_search::{Posterior, SamplerOptions};
use synod_words::Setting;

use crate::diagnose::{
    convergence_note, dependent_roots_note, diagnose, normality_note, treatment_note,
};
use crate::prepare::{check_bins, convert_for, in_canonical_order, with_bins};
use crate::prior::{name_margins, ordered_pairs, reference_of, scorer_under, structure_of};
use crate::prior_averages::prior_averages;
use crate::relations::EdgeStrengths;
use crate::{
    Background, DEFAULT_SEED, LearnError, Marginals, NamedEdge, Note, Prior, Purpose,
    ReferenceName, SamplerName, ScoreName, ScoreOptions, Sign, UnfittedNetwork,
};

/// Chains that leave a larger standard error have not converged.
pub const CONVERGED_ERROR: f64 = 0.02;
const STEPS: RangeInclusive<usize> = 100..=1_000_000_000;
/// Past so many variables the uniform prior has nearly all its mass on graphs too dense to sample.
const MOST_UNIFORM: usize = 50;

/// What to average over, and how.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GraphPosteriorOptions {
    /// The score: BDeu for categories and otherwise the additive one, unless given.
    #[serde(flatten)]
    pub scoring: ScoreOptions,
    /// The prior without beliefs: by default uniform, and sparse past 50 variables.
    pub reference: Option<ReferenceName>,
    /// The method.
    pub sampler: SamplerName,
    /// The moves of each chain. By default the chains run until they agree, for at most about eight million.
    pub steps: Option<usize>,
    /// Cuts each numeric column into this many bins of equal size.
    pub bins: Option<usize>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for GraphPosteriorOptions {
    fn default() -> Self {
        Self {
            scoring: ScoreOptions::default(),
            reference: None,
            sampler: SamplerName::Auto,
            steps: None,
            bins: None,
            seed: DEFAULT_SEED,
        }
    }
}

impl GraphPosteriorOptions {
    /// The reference prior for so many variables, where none is named.
    #[doc(hidden)]
    pub fn usual_reference(variables: usize) -> ReferenceName {
        if variables > MOST_UNIFORM { ReferenceName::Sparse } else { ReferenceName::Uniform }
    }

    /// Fails on options that do not fit each other, or so many variables.
    #[doc(hidden)]
    pub fn check(&self, variables: usize) -> Result<(), LearnError> {
        check_bins(self.bins)?;
        self.sampler_for(variables)?;
        self.scoring.resolve(ScoreName::Bdeu).map(drop)
    }

    /// The exact method or MCMC, or why neither can be used as asked on so many variables.
    fn sampler_for(&self, variables: usize) -> Result<SamplerName, LearnError> {
        if variables > SmallGraph::MAX_NODES {
            return Err(LearnError::TooWideForPosterior {
                variables,
                limit: SmallGraph::MAX_NODES,
            });
        }
        if let Some(steps) = self.steps.filter(|steps| !STEPS.contains(steps)) {
            let wanted = format!("a number from {} to {}", STEPS.start(), STEPS.end());
            return Err(LearnError::out_of_range(Setting::Steps, steps, wanted));
        }
        let limit = SmallGraph::MAX_ENUMERATED;
        match (self.sampler, self.steps) {
            (SamplerName::Exact, Some(_)) => Err(LearnError::StepsForExactPosterior),
            (SamplerName::Exact | SamplerName::Auto, None) if variables <= limit => {
                Ok(SamplerName::Exact)
            }
            (SamplerName::Exact, None) => {
                Err(LearnError::TooWideForExactPosterior { variables, limit })
            }
            _ => Ok(SamplerName::Mcmc),
        }
    }
}

/// The posterior over graphs, beside the prior.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GraphPosterior {
    /// The options, with their defaults filled in.
    pub settings: GraphPosteriorOptions,
    /// Every arc between two different variables, by tail and then by head.
    pub arcs: Vec<ArcProbability>,
    /// The pairs that are more likely joined than not, the most probable first.
    pub graph: Vec<ProbableEdge>,
    /// For each feature of the beliefs, the posterior probability of each level.
    pub features: Marginals,
    /// The same before the data.
    pub prior_features: Marginals,
    /// How the error fell as the chains ran; empty where the probabilities are exact.
    pub rounds: Vec<SamplingRound>,
    /// The largest standard error of any probability; 0 where they are exact.
    pub error: f64,
    /// False if the chains disagree, so that the probabilities cannot be trusted.
    pub converged: bool,
    /// A network with the edges of `graph`.
    pub network: UnfittedNetwork,
    /// What the user should know.
    pub notes: Vec<Note>,
}

/// How probable one arc is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ArcProbability {
    /// The tail.
    pub from: String,
    /// The head.
    pub to: String,
    /// Given the data.
    pub probability: f64,
    /// Before them. Past six variables it is exact where the prior treats all arcs alike, or states a belief in
    /// this one, and is otherwise estimated to within about 0.02.
    pub prior: f64,
}

/// A pair that is more likely joined than not.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProbableEdge {
    /// The edge. It is directed if one direction holds three quarters of its probability.
    #[serde(flatten)]
    pub edge: NamedEdge,
    /// The probability that the two are joined.
    pub confidence: f64,
    /// From 0 to 1, as for a [`LearnedEdge`](crate::LearnedEdge).
    pub strength: f64,
    /// Which way the relation goes.
    pub sign: Sign,
}

/// The state of the Markov chains when they were checked for convergence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SamplingRound {
    /// The moves of each chain so far.
    pub steps: usize,
    /// The largest standard error of any probability.
    pub error: f64,
}

/// Averages over all graphs on the columns of `table`, each weighed by its score and its prior.
pub fn graph_posterior(
    table: &Table,
    options: &GraphPosteriorOptions,
    background: &Background,
    monitor: Monitor<'_>,
) -> Result<GraphPosterior, LearnError> {
    background.check_columns(table)?;
    let table = with_bins(table.clone(), options.bins)?;
    let names = table.names();
    let sampler = options.sampler_for(names.len())?;
    let usual_score = if table.has_numbers() { ScoreName::Additive } else { ScoreName::Bdeu };
    let scoring = options.scoring.resolve(usual_score)?;

    let mut notes = Vec::new();
    let converted = convert_for(Purpose::Score(scoring.name), table.clone(), &mut notes)?;
    let converted = in_canonical_order(converted);
    notes.extend(diagnose(&converted));
    notes.extend(normality_note(&converted, Some(scoring.name), None));
    notes.extend(treatment_note(&converted, Some(scoring.name), None));
    notes.extend(dependent_roots_note(&table, &background.roots)?);
    notes.extend_from_slice(&background.notes_on_beliefs);

    let usual_reference = GraphPosteriorOptions::usual_reference(names.len());
    let prior = background.prior_or(options.reference.unwrap_or(usual_reference));
    let prior = prior.as_deref();
    let constraints = &background.constraints;
    let index = Index::new(&converted);
    let mut scorer = scorer_under(prior, &index, scoring.score)?;
    notes.extend(convergence_note(&index, Some(scoring.name), None));

    monitor.report("averaging over graphs", 0, None)?;
    let after = if sampler == SamplerName::Exact {
        Posterior::exact(Some(&mut scorer), structure_of(prior), constraints)
    } else {
        let mut sampling = SamplerOptions::new(options.seed);
        sampling.steps = options.steps;
        Posterior::sampled(&mut scorer, structure_of(prior), constraints, sampling, monitor)?
    };
    let rounds: Vec<_> =
        after.rounds.iter().map(|&(steps, error)| SamplingRound { steps, error }).collect();
    let error = rounds.last().map_or(0.0, |round| round.error);
    if error > CONVERGED_ERROR {
        notes.push(Note::PosteriorUnconverged { error });
    }
    monitor.report("averaging over the prior", 0, None)?;
    let before = prior_averages(prior, &names, constraints, options.seed)?;

    let arc = |(from, to): (usize, usize)| ArcProbability {
        from: names[from].to_owned(),
        to: names[to].to_owned(),
        probability: after.arcs[from][to],
        prior: before.arcs[from][to],
    };
    let edges = probable_edges(&after);
    let confidence = |edge: &Edge| Some(adjacency(&after, edge));
    let network = UnfittedNetwork::new(&edges, confidence, background, &table, options.seed);
    let sorted = in_canonical_order(table.clone());
    let strengths = EdgeStrengths::measure(&sorted, &index, network.dag(), &edges);
    let describe = |edge: &Edge| ProbableEdge {
        edge: NamedEdge::new(*edge, &names),
        confidence: adjacency(&after, edge),
        strength: strengths.of(edge).size,
        sign: strengths.of(edge).sign,
    };
    let features = prior.map_or(&[][..], Prior::features);
    Ok(GraphPosterior {
        settings: GraphPosteriorOptions {
            scoring: scoring.settings(),
            reference: Some(reference_of(prior)),
            sampler,
            ..*options
        },
        arcs: ordered_pairs(names.len()).map(arc).collect(),
        graph: edges.iter().map(describe).collect(),
        features: name_margins(features, &after.features),
        prior_features: name_margins(features, &before.features),
        rounds,
        error,
        converged: error <= CONVERGED_ERROR,
        network,
        notes,
    })
}

/// The probability that the ends of `edge` are joined either way.
fn adjacency(posterior: &Posterior, edge: &Edge) -> f64 {
    (posterior.arcs[edge.from][edge.to] + posterior.arcs[edge.to][edge.from]).min(1.0)
}

/// The pairs that are more likely joined than not, the most probable first, each in its likelier direction.
fn probable_edges(posterior: &Posterior) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (from, to) in ordered_pairs(posterior.arcs.len()) {
        let forward = posterior.arcs[from][to];
        let backward = posterior.arcs[to][from];
        // A tie within rounding goes to the first name.
        let tie_break = if from < to { 1e-9 } else { -1e-9 };
        let edge = Edge { from, to, directed: forward >= 3.0 * backward };
        if forward + tie_break > backward && adjacency(posterior, &edge) > 0.5 {
            edges.push(edge);
        }
    }
    edges.sort_by(|a, b| adjacency(posterior, b).total_cmp(&adjacency(posterior, a)));
    edges
}
