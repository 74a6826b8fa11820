//! `synod prior review`: what a belief file amounts to.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_data::Monitor;
use synod_graph::{Dag, SmallGraph};
use synod_io::{BeliefFile, Files, Source};
use synod_prior::{FeaturePrior, Level, Review};

use super::FeatureGraph;
use super::words::meaning;
use super::{Prior, Reading, Scope, by_level, name_levels, name_margins};
use crate::output::{Marginals, counted, probability};
use crate::saving::report_files;
use crate::{DEFAULT_SEED, Error, ReferenceName, VERSION};

const MOST_SAMPLES: usize = 10_000;

/// What to review.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// Raises all odds to this power, in place of the file's own `temper`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temper: Option<f64>,
    /// The prior wherever the beliefs are silent, in place of the file's own `reference`; else uniform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<ReferenceName>,
    /// How many DAGs to draw from the prior.
    pub samples: usize,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self { temper: None, reference: None, samples: 3, seed: DEFAULT_SEED }
    }
}

/// The consequences of a belief file. [`to_json`](crate::to_json) gives all of it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ReviewResult {
    /// The version of Synod.
    pub version: String,
    /// The options used.
    pub settings: ReviewOptions,
    /// The variables, by name.
    pub variables: Vec<String>,
    /// For each feature, the probability of each level, once impossible combinations are removed.
    pub features: Marginals,
    /// The belief that was put on those.
    pub lost_belief: f64,
    pub(super) meanings: IndexMap<String, String>,
    pub(super) pairs: Vec<Pair>,
    pub(super) clashes: Vec<Clash>,
    pub(super) classes: Vec<Class>,
    pub(super) chain_graph: FeatureGraph,
    /// For a classic prior, the factor of each arc that is allowed; `None` for one that is certain.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) arcs: Vec<ArcFactor>,
    pub(super) samples: Vec<Sample>,
    /// What the user should know.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Pair {
    pub(super) features: [String; 2],
    pub(super) joint: Marginals,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Clash {
    pub(super) features: IndexMap<String, String>,
    pub(super) lost_belief: f64,
    pub(super) statement: String,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Class {
    pub(super) features: IndexMap<String, String>,
    pub(super) probability: f64,
    /// The number of its DAGs under the uniform reference, and its probability under the sparse one.
    pub(super) ln_size: f64,
    pub(super) ln_size_error: f64,
    /// Whether a DAG of the class is known.
    pub(super) found: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct ArcFactor {
    pub(super) from: String,
    pub(super) to: String,
    pub(super) factor: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Sample {
    pub(super) arcs: Vec<[String; 2]>,
    pub(super) features: IndexMap<String, String>,
}

/// Works out the margins, the impossible combinations and the class sizes of a belief file.
pub fn review_prior(
    beliefs: &Source,
    scope: Scope<'_>,
    options: &ReviewOptions,
    monitor: Monitor<'_>,
) -> Result<ReviewResult, Error> {
    if options.samples > MOST_SAMPLES {
        return Err(Error::request(format!(
            "--samples is {}; give at most {MOST_SAMPLES}",
            options.samples
        )));
    }
    let files = [BeliefFile::parse(beliefs)?];
    let table = scope.columns(&files)?;
    let (names, mut constraints, mut notes) =
        (table.names(), scope.study.constraints(&table, None)?, Vec::new());
    monitor.report("counting the prior's graphs", 0, None)?;
    let reading =
        Reading::new(&files[0], options.temper, options.reference, ReferenceName::Uniform);
    notes.extend(reading.reference.note(names.len()));
    let prior =
        Prior::new(FeaturePrior::new, reading, &names, &mut constraints, options.seed, &mut notes)?;
    let mut result = match &prior {
        Prior::Features(prior) => ReviewResult::of(prior).with_classes(prior, monitor)?,
        Prior::Arcs(prior) => {
            let pairs = (0..names.len())
                .flat_map(|from| (0..names.len()).map(move |to| (from, to)))
                .filter(|&(from, to)| constraints.allows(from, to));
            let arc = |(from, to): (usize, usize)| ArcFactor {
                from: names[from].to_owned(),
                to: names[to].to_owned(),
                factor: (!constraints.required().has_arc(from, to))
                    .then(|| prior.factor(from, to).min(f64::MAX)),
            };
            ReviewResult { arcs: pairs.map(arc).collect(), ..ReviewResult::default() }
        }
    };
    if names.len() <= SmallGraph::MAX_NODES {
        result.add_samples(
            &prior,
            &prior.draw(options.samples, &constraints, options.seed),
            &names,
        );
    }
    notes.append(&mut result.notes);
    Ok(ReviewResult {
        version: VERSION.to_owned(),
        settings: ReviewOptions { reference: Some(reading.reference), ..*options },
        variables: names.into_iter().map(str::to_owned).collect(),
        notes,
        ..result
    })
}

impl ReviewResult {
    /// All that needs no class sizes.
    pub(super) fn of(prior: &FeaturePrior) -> Self {
        let (beliefs, Review { margins, pairs, lost, clashes, is_sampled, .. }) =
            (prior.beliefs(), prior.review());
        let features = beliefs.staged();
        let pair = |([a, b], joint): ([usize; 2], Vec<f64>)| {
            let rows =
                joint.chunks(features[b].1.levels().len()).map(|row| by_level(&features[b].1, row));
            Pair {
                features: [a, b].map(|feature| features[feature].0.clone()),
                joint: features[a].1.levels().into_iter().map(str::to_owned).zip(rows).collect(),
            }
        };
        let level = |&(feature, level): &Level| {
            (
                features[feature].0.clone(),
                features[feature].1.levels()[usize::from(level)].to_owned(),
            )
        };
        let clash = |clash: synod_prior::Clash| {
            let features = clash.levels.iter().map(level).collect();
            Clash { statement: explain(&features), features, lost_belief: clash.belief }
        };
        let note = "there are too many combinations of features to list, so the lost belief is estimated from draws, and only the most believed classes are shown";
        Self {
            features: name_margins(features, &margins),
            lost_belief: lost,
            meanings: features
                .iter()
                .map(|(name, feature)| (name.clone(), meaning(feature, beliefs.variables())))
                .collect(),
            pairs: pairs.into_iter().map(pair).collect(),
            clashes: clashes.into_iter().map(clash).collect(),
            chain_graph: FeatureGraph::of(beliefs),
            notes: is_sampled.then(|| note.to_owned()).into_iter().collect(),
            ..Self::default()
        }
    }

    fn with_classes(mut self, prior: &FeaturePrior, monitor: Monitor<'_>) -> Result<Self, Error> {
        let class = |class: synod_prior::Class| Class {
            features: name_levels(prior.beliefs().staged(), &class.levels),
            probability: class.probability,
            ln_size: class.size.ln,
            ln_size_error: class.size.error,
            found: class.size.found,
        };
        self.classes = prior.classes(monitor)?.into_iter().map(class).collect();
        let unseen: Vec<_> = self
            .classes
            .iter()
            .filter(|class| !class.found)
            .map(|class| class.probability)
            .collect();
        if !unseen.is_empty() {
            self.notes.push(format!("no DAG was found for {} with a belief of {}; they are not proven impossible, so they keep it, and their sizes are upper bounds", counted(unseen.len(), "combination"), probability(unseen.iter().sum())));
        }
        Ok(self)
    }

    pub(super) fn add_samples(&mut self, prior: &Prior, dags: &[Dag], names: &[&str]) {
        let sample = |dag: &Dag| Sample {
            arcs: dag
                .arcs()
                .map(|(from, to)| [from, to].map(|node| names[node].to_owned()))
                .collect(),
            features: prior.levels_in(dag),
        };
        self.samples.extend(dags.iter().map(sample));
    }

    /// The files that `-o` writes into `folder`.
    pub fn files(&self, folder: &Path) -> Files {
        report_files(folder, self, &self.report())
    }
}

pub(super) fn spell((name, level): (&String, &String)) -> String {
    match level.as_str() {
        "true" => name.clone(),
        "false" => format!("not {name}"),
        bin => format!("{name}={bin}"),
    }
}

fn explain(clash: &IndexMap<String, String>) -> String {
    let (denied, held): (Vec<_>, Vec<_>) = clash.iter().partition(|(_, level)| *level == "false");
    let denied = denied.into_iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" or ");
    match &held.into_iter().map(spell).collect::<Vec<_>>()[..] {
        [] => format!("every DAG has {denied}"),
        [only] if denied.is_empty() => format!("no DAG has {only}"),
        [rest @ .., last] if denied.is_empty() => {
            format!("{} excludes {last}", rest.join(" with "))
        }
        all => format!("{} implies {denied}", all.join(" with ")),
    }
}
