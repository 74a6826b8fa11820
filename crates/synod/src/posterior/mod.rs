//! `synod posterior`: the probability of each edge and feature, over all graphs.

mod report;

use std::path::Path;

use serde::{Deserialize, Serialize};
use synod_data::{Index, Monitor, Table};
use synod_graph::{Constraints, Dag, Edge, SmallGraph};
use synod_io::{Files, Sheet, Study};
use synod_prior::{Beliefs, FeaturePrior};
use synod_score::{StructurePrior, Uniform};
use synod_search::{Posterior, SamplerOptions};

use crate::diagnose::{dependent_roots_note, diagnose, gaussian_note};
use crate::fit::{convergence_notes, fit_model};
use crate::gaps::{convergence_note, treatment_note};
use crate::learn::{discretise, fittable_dag};
use crate::output::{Grid, Marginals, row};
use crate::prepare::{in_canonical_order, with_bins};
use crate::prior::{FeatureGraph, Prior, name_margins, scorer_under};
use crate::saving::{SavedTable, analysis_files};
use crate::{
    DEFAULT_SEED, Error, FitOptions, Model, NamedEdge, PriorOptions, ReferenceName, SamplerName,
    ScoreName, ScoreOptions, VERSION,
};

/// Chains that leave a larger standard error have not converged.
const CONVERGED: f64 = 0.02;
const STEPS: std::ops::RangeInclusive<usize> = 100..=1_000_000_000;
/// Past so many variables the uniform prior has nearly all its mass on graphs too dense to sample.
const MOST_UNIFORM: usize = 50;
/// The prior of each arc is estimated from so many graphs.
const PRIOR_DRAWS: usize = 2000;

/// What to average over, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    graph: Vec<ProbableEdge>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chain_graph: Option<FeatureGraph>,
    /// False if the chains disagree, so that the probabilities cannot be trusted.
    pub converged: bool,
    /// The largest standard error of any probability; 0 where they are exact.
    pub error: f64,
    rounds: Vec<Round>,
    /// Where the model differs from the graph, because no DAG matches it.
    pub model_changes: Vec<String>,
    /// What the user should know.
    pub notes: Vec<String>,
    #[serde(skip)]
    study: String,
    #[serde(skip)]
    dag: Dag,
    #[serde(skip)]
    table: Table,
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
    /// Before them. Past six variables it is estimated, to within about 0.02.
    pub prior: f64,
}

#[derive(Clone, Debug, Serialize)]
struct ProbableEdge {
    #[serde(flatten)]
    edge: NamedEdge,
    confidence: f64,
}

#[derive(Clone, Debug, Serialize)]
struct Round {
    steps: usize,
    error: f64,
}

/// Averages over all graphs on the columns of `sheet`, each weighed by its score and its prior.
pub fn posterior(
    sheet: &Sheet,
    study: &Study,
    options: &PosteriorOptions,
    monitor: Monitor<'_>,
) -> Result<PosteriorResult, Error> {
    let reading = sheet.table(study)?;
    let (table, mut notes) = (with_bins(reading.table, options.bins)?, reading.notes);
    let sampler = options.sampler_for(table.columns().len())?;
    let (score, scoring) = options.scoring.resolve(if table.has_numbers() {
        ScoreName::Additive
    } else {
        ScoreName::Bdeu
    })?;
    let working =
        in_canonical_order(scoring.score.unwrap_or_default().adapt(table.clone(), &mut notes)?);
    notes.extend(diagnose(&working));
    notes.extend(gaussian_note(&working, scoring.score, None));
    notes.extend(treatment_note(&working, scoring.score, None));
    notes.extend(dependent_roots_note(&table, study)?);
    let (names, index, mut constraints) =
        (table.names(), Index::new(&working), study.constraints(&table, options.max_parents)?);
    let prior = options.beliefs.load(
        if names.len() > MOST_UNIFORM { ReferenceName::Sparse } else { ReferenceName::Uniform },
        &names,
        &mut constraints,
        options.seed,
        &mut notes,
        monitor,
    )?;
    let (structure, mut scorer): (&dyn StructurePrior, _) = (
        prior.as_ref().map_or(&Uniform, Prior::structure),
        scorer_under(prior.as_ref(), &index, score)?,
    );
    notes.extend(convergence_note(&index, scoring.score, None));

    monitor.report("averaging over graphs", 0, None)?;
    let found = if sampler == SamplerName::Exact {
        Posterior::exact(Some(&mut scorer), structure, &constraints)
    } else {
        let mut sampling = SamplerOptions::new(options.seed);
        sampling.steps = options.steps;
        Posterior::sampled(&mut scorer, structure, &constraints, sampling, monitor)?
    };
    let error = found.rounds.last().map_or(0.0, |round| round.1);
    notes.extend((error > CONVERGED).then(|| format!("warning: the chains have not converged, and a probability may be off by {:.2} or more; raise --steps, or limit the graphs with --max-parents or a study file", 2.0 * error)));
    monitor.report("averaging over the prior", 0, None)?;
    let before = prior_averages(prior.as_ref(), &names, &constraints, options.seed)?;

    let adjacency =
        |edge: &Edge| (found.arcs[edge.from][edge.to] + found.arcs[edge.to][edge.from]).min(1.0);
    let pairs = (0..names.len())
        .flat_map(|from| (0..names.len()).map(move |to| (from, to)))
        .filter(|(from, to)| from != to);
    let leading = pairs.clone().filter(|&(from, to)| {
        found.arcs[from][to] + if from < to { 1e-9 } else { -1e-9 } > found.arcs[to][from]
    });
    let mut probable: Vec<_> = leading
        .map(|(from, to)| Edge {
            from,
            to,
            directed: found.arcs[from][to] >= 3.0 * found.arcs[to][from],
        })
        .filter(|edge| adjacency(edge) > 0.5)
        .collect();
    probable.sort_by(|a, b| adjacency(b).total_cmp(&adjacency(a)));
    let (discrete, features) =
        (discretise(&table), prior.as_ref().map_or(&[][..], Prior::features));
    let mut model_changes = Vec::new();
    let dag = fittable_dag(&probable, &constraints, &discrete, &mut model_changes);
    let beliefs = options.beliefs.settings(prior.as_ref());
    Ok(PosteriorResult {
        version: VERSION.to_owned(),
        settings: PosteriorOptions { scoring, beliefs, sampler, ..options.clone() },
        rows: table.row_count(),
        variables: names.iter().map(|&name| name.to_owned()).collect(),
        edges: pairs
            .map(|(from, to)| ArcProbability {
                from: names[from].to_owned(),
                to: names[to].to_owned(),
                probability: found.arcs[from][to],
                prior: before.arcs[from][to],
            })
            .collect(),
        features: name_margins(features, &found.features),
        prior_features: name_margins(features, &before.features),
        graph: probable
            .iter()
            .map(|edge| ProbableEdge {
                edge: NamedEdge::new(*edge, &names),
                confidence: adjacency(edge),
            })
            .collect(),
        chain_graph: if let Some(Prior::Features(prior)) = &prior {
            Some(FeatureGraph::of(prior.beliefs()))
        } else {
            None
        },
        converged: error <= CONVERGED,
        error,
        rounds: found.rounds.iter().map(|&(steps, error)| Round { steps, error }).collect(),
        model_changes,
        notes,
        study: study.text().to_owned(),
        dag,
        table: discrete,
    })
}

impl PosteriorOptions {
    fn sampler_for(&self, nodes: usize) -> Result<SamplerName, Error> {
        let is_few = nodes <= SmallGraph::MAX_ENUMERATED;
        let message = match (self.sampler, self.steps) {
            _ if nodes > SmallGraph::MAX_NODES => format!(
                "the table has {nodes} variables, and a posterior takes at most {}; leave some out, or use `learn`",
                SmallGraph::MAX_NODES
            ),
            (_, Some(steps)) if !STEPS.contains(&steps) => format!(
                "--steps is {steps}; give a number from {} to {}",
                STEPS.start(),
                STEPS.end()
            ),
            (SamplerName::Exact, Some(_)) => {
                "the exact posterior takes no --steps; drop it, or use --sampler mcmc".to_owned()
            }
            (SamplerName::Exact, _) if !is_few => format!(
                "the table has {nodes} variables, and the exact posterior takes at most {}; use --sampler mcmc",
                SmallGraph::MAX_ENUMERATED
            ),
            (SamplerName::Auto | SamplerName::Exact, None) if is_few => {
                return Ok(SamplerName::Exact);
            }
            _ => return Ok(SamplerName::Mcmc),
        };
        Err(Error::request(message))
    }
}

fn prior_averages(
    prior: Option<&Prior>,
    names: &[&str],
    constraints: &Constraints,
    seed: u64,
) -> Result<Posterior, Error> {
    if names.len() <= SmallGraph::MAX_ENUMERATED {
        return Ok(Posterior::exact(None, prior.map_or(&Uniform, Prior::structure), constraints));
    }
    let Some(prior) = prior else {
        let none = Beliefs::new(
            names.iter().map(|&name| name.to_owned()).collect(),
            Vec::new(),
            Vec::new(),
        )
        .and_then(|none| FeaturePrior::for_learning(none, constraints, seed));
        return prior_averages(
            Some(&Prior::Features(none.map_err(Error::request)?)),
            names,
            constraints,
            seed,
        );
    };
    let mut averages = Posterior::of_draws(
        &prior.draw(PRIOR_DRAWS, constraints, seed),
        prior.structure(),
        names.len(),
    );
    if let Prior::Features(prior) = prior {
        averages
            .features
            .iter_mut()
            .zip(prior.review().margins)
            .for_each(|(drawn, exact)| *drawn = exact);
    }
    Ok(averages)
}

impl PosteriorResult {
    /// Fits a network on the pairs that are more likely joined than not.
    pub fn model(&self, monitor: Monitor<'_>) -> Result<Model, Error> {
        fit_model(&self.table, &self.dag, &FitOptions::default(), monitor)
    }

    /// The files that `-o` writes into `folder`.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        let (model, mut saved) = (self.model(monitor)?, self.clone());
        saved.notes.extend(convergence_notes(&model));
        analysis_files(folder, &saved, &saved.report(), &model, &self.tables())
    }

    /// The tables that are saved as CSV.
    pub fn tables(&self) -> Vec<SavedTable> {
        let arcs = self.edges.iter().map(|arc| row![arc.from, arc.to, arc.probability, arc.prior]);
        let levels = self.features.iter().flat_map(|(name, margin)| {
            margin
                .iter()
                .map(move |(level, p)| row![name, level, p, self.prior_features[name][level]])
        });
        vec![
            SavedTable::new("arcs", Grid::new(["tail", "head", "probability", "prior"], arcs)),
            SavedTable::new(
                "features",
                Grid::new(["feature", "level", "probability", "prior"], levels),
            ),
        ]
    }
}
