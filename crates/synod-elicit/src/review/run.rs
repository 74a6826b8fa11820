//! From a belief file to its review.

use indexmap::IndexMap;
use synod_analysis::{BeliefReading, Error, FeatureGraph, VERSION, meaning};
use synod_data::Monitor;
use synod_graph::{Constraints, Dag, SmallGraph};
use synod_io::{BeliefFile, Source};
use synod_learn::{LearnError, Prior, ReferenceName, by_level, name_levels, name_margins};
use synod_prior::{ArcPrior, Clash, Feature, FeaturePrior};
use synod_words::{Setting, counted, probability};

use super::options::ReviewOptions;
use super::result::{ArcFactor, BeliefClash, DrawnGraph, FeaturePair, GraphClass, ReviewResult};
use crate::scope::Scope;
use crate::words::explain_clash;

const MOST_SAMPLES: usize = 10_000;

/// Works out the margins, the impossible combinations and the class sizes of a belief file.
pub fn review_prior(
    beliefs: &Source,
    scope: Scope<'_>,
    options: &ReviewOptions,
    monitor: Monitor<'_>,
) -> Result<ReviewResult, Error> {
    let ReviewOptions { temper, reference, samples, seed } = *options;
    if samples > MOST_SAMPLES {
        let wanted = format!("at most {MOST_SAMPLES}");
        return Err(LearnError::out_of_range(Setting::Samples, samples, wanted).into());
    }
    let file = BeliefFile::parse(beliefs)?;
    let table = scope.columns(std::slice::from_ref(&file))?;
    let names = table.names();
    let mut constraints = scope.study.constraints(&table, None)?;

    monitor.report("counting the prior's graphs", 0, None)?;
    let reading = BeliefReading::new(&file, temper, reference, ReferenceName::Uniform);
    let mut notes = Vec::from_iter(reading.density_note(names.len()));
    let prior = reading.prior(FeaturePrior::new, &names, &constraints, seed, &mut notes)?;
    prior.add_certainties(&mut constraints, &names)?;

    let mut result = match &prior {
        Prior::Features(prior) => {
            let mut result = review_features(prior);
            result.classes = graph_classes(prior, monitor)?;
            result.notes.extend(unfound_classes_note(&result.classes));
            result
        }
        Prior::Arcs(prior) => {
            let arcs = arc_factors(prior, &constraints, &names);
            ReviewResult { arcs, ..ReviewResult::default() }
        }
    };
    if names.len() <= SmallGraph::MAX_NODES {
        let dags = prior.draw(samples, &constraints, seed);
        result.samples = name_drawn_graphs(&dags, &prior, &names);
    }
    notes.append(&mut result.notes);
    Ok(ReviewResult {
        version: VERSION.to_owned(),
        settings: ReviewOptions { reference: Some(reading.reference), ..*options },
        variables: names.into_iter().map(str::to_owned).collect(),
        notes,
        data_name: beliefs.name().rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
        ..result
    })
}

/// The quick part of a review of beliefs about features: it has no classes and no drawn graphs.
pub(crate) fn review_features(prior: &FeaturePrior) -> ReviewResult {
    let beliefs = prior.beliefs();
    let features = beliefs.staged();
    let review = prior.review();
    let mut result = ReviewResult {
        features: name_margins(features, &review.margins),
        lost_belief: review.lost,
        chain_graph: FeatureGraph::of(beliefs),
        ..ReviewResult::default()
    };
    for (name, feature) in features {
        result.meanings.insert(name.clone(), meaning(feature, beliefs.variables()));
    }
    for (pair, joint) in &review.pairs {
        result.pairs.push(name_pair(features, *pair, joint));
    }
    for clash in &review.clashes {
        result.clashes.push(name_clash(features, clash));
    }
    if review.is_sampled {
        let note = "there are too many combinations of features to list, so the lost belief is \
                    estimated from draws, and only the most believed classes are shown";
        result.notes.push(note.to_owned());
    }
    result
}

/// In `joint`, the level of the second feature of the `pair` varies fastest.
fn name_pair(features: &[(String, Feature)], pair: [usize; 2], joint: &[f64]) -> FeaturePair {
    let (first_name, first) = &features[pair[0]];
    let (second_name, second) = &features[pair[1]];
    let mut named = IndexMap::new();
    for (level, row) in first.levels().into_iter().zip(joint.chunks(second.levels().len())) {
        named.insert(level.to_owned(), by_level(second, row));
    }
    FeaturePair { features: [first_name.clone(), second_name.clone()], joint: named }
}

fn name_clash(features: &[(String, Feature)], clash: &Clash) -> BeliefClash {
    let mut levels = IndexMap::new();
    for &(position, level) in &clash.levels {
        let (name, feature) = &features[position];
        levels.insert(name.clone(), feature.levels()[usize::from(level)].to_owned());
    }
    BeliefClash { statement: explain_clash(&levels), features: levels, lost_belief: clash.belief }
}

fn graph_classes(prior: &FeaturePrior, monitor: Monitor<'_>) -> Result<Vec<GraphClass>, Error> {
    let mut classes = Vec::new();
    for class in prior.classes(monitor)? {
        classes.push(GraphClass {
            features: name_levels(prior.beliefs().staged(), &class.levels),
            probability: class.probability,
            ln_size: class.size.ln,
            ln_size_error: class.size.error,
            found: class.size.found,
        });
    }
    Ok(classes)
}

/// Says how much belief is on classes of which no DAG is known, if there are any.
fn unfound_classes_note(classes: &[GraphClass]) -> Option<String> {
    let unfound: Vec<_> = classes.iter().filter(|class| !class.found).collect();
    if unfound.is_empty() {
        return None;
    }
    Some(format!(
        "no DAG was found for {} with a belief of {}; they are not proven impossible, so they keep \
         it, and their sizes are upper bounds",
        counted(unfound.len(), "combination"),
        probability(unfound.iter().map(|class| class.probability).sum())
    ))
}

/// The factor of every arc that `constraints` allow.
fn arc_factors(prior: &ArcPrior, constraints: &Constraints, names: &[&str]) -> Vec<ArcFactor> {
    let mut arcs = Vec::new();
    for (from, &parent) in names.iter().enumerate() {
        for (to, &child) in names.iter().enumerate() {
            if !constraints.allows(from, to) {
                continue;
            }
            let is_certain = constraints.required().has_arc(from, to);
            // JSON has no infinity.
            let factor = if is_certain { None } else { Some(prior.factor(from, to).min(f64::MAX)) };
            arcs.push(ArcFactor { from: parent.to_owned(), to: child.to_owned(), factor });
        }
    }
    arcs
}

/// The `dags` that were drawn from `prior`, by the `names` of the variables and with their features.
pub(crate) fn name_drawn_graphs(dags: &[Dag], prior: &Prior, names: &[&str]) -> Vec<DrawnGraph> {
    let mut graphs = Vec::new();
    for dag in dags {
        let arcs = dag.arcs().map(|(from, to)| [names[from].to_owned(), names[to].to_owned()]);
        graphs.push(DrawnGraph { arcs: arcs.collect(), features: prior.levels_in(dag) });
    }
    graphs
}
