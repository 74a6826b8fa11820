//! `synod prior pool`: several experts' beliefs as one file.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_analysis::{
    BeliefReading, CommandResult, Error, Grid, PoolName, VERSION, row, shown_levels,
};
use synod_data::Monitor;
use synod_io::{BeliefFile, Source, encode_beliefs};
use synod_learn::{DEFAULT_SEED, Marginals, Prior, ReferenceName, by_level, name_margins};
use synod_prior::{FeaturePrior, PoolRule, Pooled, Reference};
use synod_words::two_places;

use crate::scope::Scope;

/// How to pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PoolOptions {
    /// The rule; linear by default.
    pub pool: PoolName,
    /// The weight of each expert. Without any, all have the same.
    pub weights: Vec<f64>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for PoolOptions {
    fn default() -> Self {
        Self { pool: PoolName::Linear, weights: Vec::new(), seed: DEFAULT_SEED }
    }
}

/// A pooled prior, and where its experts disagree.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PoolResult {
    /// The version of Synod.
    pub version: String,
    /// The options used.
    pub settings: PoolOptions,
    /// The name of each expert's file.
    pub experts: Vec<String>,
    /// For each feature, the pooled probability of each level.
    pub features: Marginals,
    /// The features, the most disputed first.
    pub disagreements: Vec<ExpertDisagreement>,
    /// The text of the pooled belief file.
    pub beliefs: String,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// How far the experts of a pool differ on one feature.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExpertDisagreement {
    /// The name of the feature.
    pub feature: String,
    /// The largest difference between two experts in the probability of one level.
    pub spread: f64,
    /// Each expert's probability of each level; `None` for an expert who lacks the feature.
    pub by_expert: Vec<Option<IndexMap<String, f64>>>,
}

/// Merges the belief files of several experts.
pub fn pool_priors(
    beliefs: &[Source],
    scope: Scope<'_>,
    options: &PoolOptions,
    monitor: Monitor<'_>,
) -> Result<PoolResult, Error> {
    let weights = checked_weights(&options.weights, beliefs.len())?;
    let files = beliefs.iter().map(BeliefFile::parse).collect::<Result<Vec<_>, _>>()?;
    let table = scope.columns(&files)?;
    let names = table.names();
    let mut constraints = scope.study.constraints(&table, None)?;

    let mut notes = Vec::new();
    let mut weighted_priors = Vec::new();
    for (expert, file) in files.iter().enumerate() {
        monitor.report("reading the beliefs", expert, Some(files.len()))?;
        let reading = BeliefReading::new(file, None, None, ReferenceName::Uniform);
        let count_graphs = FeaturePrior::for_learning;
        let prior = reading.prior(count_graphs, &names, &constraints, options.seed, &mut notes)?;
        prior.add_certainties(&mut constraints, &names)?;
        let Prior::Features(prior) = prior else {
            return Err(Error::request(format!(
                "{} is a classic prior, and only features can be pooled; to combine classic priors, \
                 put their sections in one file",
                beliefs[expert].name()
            )));
        };
        weighted_priors.push((prior, weights[expert]));
    }

    let pooled = pool(&weighted_priors, options.pool, &files, &mut notes)?;
    let prior = FeaturePrior::for_learning(pooled.beliefs.clone(), &constraints, options.seed)
        .map_err(Error::request)?;
    Ok(PoolResult {
        version: VERSION.to_owned(),
        settings: PoolOptions { weights, ..options.clone() },
        experts: beliefs.iter().map(|source| source.name().to_owned()).collect(),
        features: name_margins(pooled.beliefs.staged(), &prior.review().margins),
        disagreements: disagreements(&pooled),
        beliefs: encode_beliefs(&pooled.beliefs, 1.0),
        notes,
    })
}

/// A weight for each of so many experts: the `given` ones, or else equal ones.
fn checked_weights(given: &[f64], experts: usize) -> Result<Vec<f64>, Error> {
    let weights = if given.is_empty() { vec![1.0; experts] } else { given.to_vec() };
    let are_in_range = weights.iter().all(|weight| (1e-100..1e100).contains(weight));
    if experts == 0 || weights.len() != experts || !are_in_range {
        return Err(Error::request(format!(
            "give one positive weight for each of the {experts} belief files"
        )));
    }
    Ok(weights)
}

/// Pools the priors that were read from `files`, on the reference prior that those name.
fn pool(
    weighted_priors: &[(FeaturePrior, f64)],
    rule: PoolName,
    files: &[BeliefFile],
    notes: &mut Vec<String>,
) -> Result<Pooled, Error> {
    let rule = if rule == PoolName::Linear { PoolRule::Linear } else { PoolRule::Logarithmic };
    let mut pooled = synod_prior::pool(weighted_priors, rule).map_err(Error::request)?;
    if let Some(reference) = pooled_reference(files, notes) {
        pooled.beliefs = pooled.beliefs.with_reference(reference);
    }
    if pooled.in_groups {
        let note = "there are over 4096 combinations of features, so groups that no expert links \
                    were pooled one by one";
        notes.push(note.to_owned());
    }
    Ok(pooled)
}

/// The reference that the files name, if any does. A file that names none abstains.
fn pooled_reference(files: &[BeliefFile], notes: &mut Vec<String>) -> Option<Reference> {
    let mut named = files.iter().filter_map(BeliefFile::reference);
    let first = named.next()?;
    if named.all(|other| other == first) {
        return Some(first);
    }
    let note = "the files name different reference priors, and the pool has the sparse one; to \
                change that, edit its `reference`";
    notes.push(note.to_owned());
    Some(Reference::Sparse)
}

/// Every feature of the pool, the most disputed first.
fn disagreements(pooled: &Pooled) -> Vec<ExpertDisagreement> {
    let mut disagreements = Vec::new();
    for ((name, feature), margins) in pooled.beliefs.staged().iter().zip(&pooled.opinions) {
        let mut by_expert = Vec::new();
        for margin in margins {
            by_expert.push(margin.as_ref().map(|margin| by_level(feature, margin)));
        }
        let spread = largest_difference(margins);
        disagreements.push(ExpertDisagreement { feature: name.clone(), spread, by_expert });
    }
    disagreements.sort_by(|a, b| b.spread.total_cmp(&a.spread));
    disagreements
}

/// The most by which two of these `margins` of a feature differ at one level.
fn largest_difference(margins: &[Option<Vec<f64>>]) -> f64 {
    let mut largest = 0.0_f64;
    for one in margins.iter().flatten() {
        for other in margins.iter().flatten() {
            for (p, q) in one.iter().zip(other) {
                largest = largest.max(p - q);
            }
        }
    }
    largest
}

impl fmt::Display for PoolResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The probability of each feature, the most disputed first:\n")?;
        let mut rows = Vec::new();
        for ExpertDisagreement { feature, spread, by_expert } in &self.disagreements {
            let pooled = &self.features[feature];
            for (label, level) in shown_levels(feature, pooled) {
                let mut cells = row![label, two_places(pooled[level]), two_places(*spread)];
                for margin in by_expert {
                    cells.push(two_places(margin.as_ref().map(|margin| margin[level])));
                }
                rows.push(cells);
            }
        }
        let mut header = row!["feature", "pooled", "spread"];
        header.extend_from_slice(&self.experts);
        Grid::new(header, rows).fmt(f)
    }
}

impl CommandResult for PoolResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
