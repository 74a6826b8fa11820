//! `synod prior pool`: several experts' beliefs as one file.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_data::Monitor;
use synod_io::{BeliefFile, Source, encode_beliefs};
use synod_prior::{FeaturePrior, PoolRule, Reference};

use super::{Prior, Reading, Scope, by_level, name_margins, shown_levels};
use crate::output::{Grid, Marginals, row};
use crate::{DEFAULT_SEED, Error, PoolName, ReferenceName, VERSION};

/// How to pool.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PoolOptions {
    /// The rule; linear by default.
    pub pool: PoolName,
    /// The say of each expert. Without any, all have the same.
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
    disagreements: Vec<Disagreement>,
    /// The text of the pooled belief file.
    pub beliefs: String,
    /// What the user should know.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Disagreement {
    feature: String,
    /// The largest difference between two experts in the probability of one level.
    spread: f64,
    /// Each expert's margin; `None` for one who lacks the feature.
    by_expert: Vec<Option<IndexMap<String, f64>>>,
}

/// Merges the belief files of several experts.
pub fn pool_priors(
    beliefs: &[Source],
    scope: Scope<'_>,
    options: &PoolOptions,
    monitor: Monitor<'_>,
) -> Result<PoolResult, Error> {
    let weights =
        if options.weights.is_empty() { vec![1.0; beliefs.len()] } else { options.weights.clone() };
    if beliefs.is_empty()
        || weights.len() != beliefs.len()
        || !weights.iter().all(|weight| (1e-100..1e100).contains(weight))
    {
        return Err(Error::request(format!(
            "give one positive weight for each of the {} belief files",
            beliefs.len()
        )));
    }
    let files = beliefs.iter().map(BeliefFile::parse).collect::<Result<Vec<_>, _>>()?;
    let table = scope.columns(&files)?;
    let (mut constraints, mut notes, mut priors) =
        (scope.study.constraints(&table, None)?, Vec::new(), Vec::new());
    for ((file, source), &weight) in files.iter().zip(beliefs).zip(&weights) {
        monitor.report("reading the beliefs", priors.len(), Some(files.len()))?;
        match Prior::new(
            FeaturePrior::for_learning,
            Reading::new(file, None, None, ReferenceName::Uniform),
            &table.names(),
            &mut constraints,
            options.seed,
            &mut notes,
        )? {
            Prior::Features(prior) => priors.push((prior, weight)),
            Prior::Arcs(_) => {
                return Err(Error::request(format!(
                    "{} is a classic prior, and only features can be pooled; to combine classic priors, put their sections in one file",
                    source.name()
                )));
            }
        }
    }
    let rule =
        if options.pool == PoolName::Linear { PoolRule::Linear } else { PoolRule::Logarithmic };
    let mut pooled = synod_prior::pool(&priors, rule).map_err(Error::request)?;
    if let Some(reference) = pooled_reference(&files, &mut notes) {
        pooled.beliefs = pooled.beliefs.with_reference(reference);
    }
    notes.extend(pooled.in_groups.then(|| "there are over 4096 combinations of features, so groups that no expert links were pooled one by one".to_owned()));

    let features = pooled.beliefs.staged();
    let mut disagreements = Vec::new();
    for ((name, feature), opinions) in features.iter().zip(&pooled.opinions) {
        let stated = || opinions.iter().flatten();
        let spread = stated()
            .flat_map(|one| {
                stated().flat_map(move |other| one.iter().zip(other).map(|(a, b)| a - b))
            })
            .fold(0.0, f64::max);
        disagreements.push(Disagreement {
            feature: name.clone(),
            spread,
            by_expert: opinions
                .iter()
                .map(|margin| Some(by_level(feature, margin.as_ref()?)))
                .collect(),
        });
    }
    disagreements.sort_by(|a, b| b.spread.total_cmp(&a.spread));
    let margins = FeaturePrior::for_learning(pooled.beliefs.clone(), &constraints, options.seed)
        .map_err(Error::request)?
        .review()
        .margins;
    Ok(PoolResult {
        version: VERSION.to_owned(),
        settings: PoolOptions { weights, ..options.clone() },
        experts: beliefs.iter().map(|source| source.name().to_owned()).collect(),
        features: name_margins(features, &margins),
        disagreements,
        beliefs: encode_beliefs(&pooled.beliefs, 1.0),
        notes,
    })
}

/// The reference that the files name, if any does. A file that names none abstains.
fn pooled_reference(files: &[BeliefFile], notes: &mut Vec<String>) -> Option<Reference> {
    let mut named = files.iter().filter_map(BeliefFile::reference);
    let first = named.next()?;
    if named.all(|other| other == first) {
        return Some(first);
    }
    notes.push("the files name different reference priors, and the pool has the sparse one; to change that, edit its `reference`".to_owned());
    Some(Reference::Sparse)
}

impl fmt::Display for PoolResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The probability of each feature, the most disputed first:\n")?;
        let rows =
            self.disagreements.iter().flat_map(|Disagreement { feature, spread, by_expert }| {
                shown_levels(feature, &self.features[feature]).map(move |(label, level)| {
                    let opinions = by_expert.iter().map(|margin| {
                        margin
                            .as_ref()
                            .map(|margin| format!("{:.2}", margin[level]))
                            .unwrap_or_default()
                    });
                    row![
                        label,
                        format!("{:.2}", self.features[feature][level]),
                        format!("{spread:.2}")
                    ]
                    .into_iter()
                    .chain(opinions)
                    .collect()
                })
            });
        Grid::new(row!["feature", "pooled", "spread"].iter().chain(&self.experts), rows).fmt(f)
    }
}
