//! The beliefs of several experts as one set.

use std::collections::BTreeMap;

use crate::beliefs::Beliefs;
use crate::error::BeliefError;
use crate::feature::Feature;
use crate::joint_table::JointTable;
use crate::level::{Level, combination_count, combinations};
use crate::prior::FeaturePrior;
use crate::stage::components;

/// The most combinations of features that are pooled jointly.
const MAX_JOINT_CELLS: f64 = 4096.0;
/// The fixed-point iteration ends when no probability changes by this much, or after so many rounds.
const CONVERGED: f64 = 1e-15;
const MAX_ROUNDS: usize = 5000;

/// How opinions are merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PoolRule {
    /// The weighted mean: what any expert finds possible stays possible.
    Linear,
    /// The normalised weighted geometric mean: any expert can veto.
    Logarithmic,
}

/// A pool, and what went into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pooled {
    /// The pooled beliefs.
    pub beliefs: Beliefs,
    /// For each of their features and each expert, that expert's margin, if they have the feature.
    pub opinions: Vec<Vec<Option<Vec<f64>>>>,
    /// Whether the features were so many that unrelated groups were pooled one by one.
    pub in_groups: bool,
}

struct Expert<'p> {
    prior: &'p FeaturePrior,
    weight: f64,
    /// For each of the expert's features, its place in the pool.
    places: Vec<usize>,
}

/// One distribution that goes into a pool.
struct Opinion {
    probabilities: Vec<f64>,
    weight: f64,
}

/// Pools priors on the same variables, each with a positive weight.
///
/// Features are matched by their meaning, not their names. An expert who lacks a feature goes along with
/// those who have it.
pub fn pool(priors: &[(FeaturePrior, f64)], rule: PoolRule) -> Result<Pooled, BeliefError> {
    let total_weight: f64 = priors.iter().map(|(_, weight)| weight).sum();
    let mut features = Vec::new();
    let mut experts = Vec::new();
    for (prior, weight) in priors {
        let places = merge_features(&mut features, prior.beliefs.staged());
        experts.push(Expert { prior, weight: weight / total_weight, places });
    }

    let mut opinions = Vec::new();
    let mut margins = Vec::new();
    for feature in 0..features.len() {
        let by_expert: Vec<_> = experts.iter().map(|expert| expert.margin(feature)).collect();
        margins.push(pool_margin(&by_expert, &experts, rule)?);
        opinions.push(by_expert);
    }

    let level_counts: Vec<_> = features.iter().map(|(_, feature)| feature.levels().len()).collect();
    let all: Vec<_> = (0..features.len()).collect();
    let in_groups = combination_count(&all, &level_counts) > MAX_JOINT_CELLS;
    let groups = if in_groups { dependent_groups(&all, &experts) } else { vec![all] };
    if rule == PoolRule::Linear && !in_groups {
        // An expert who loses belief to impossible combinations keeps full weight among the rest.
        for expert in &mut experts {
            expert.weight /= expert.prior.kept_belief();
        }
    }

    let mut stages = Vec::new();
    for group in groups {
        if combination_count(&group, &level_counts) > MAX_JOINT_CELLS {
            return Err(BeliefError::new(format!(
                "{} features depend on each other, with more than {MAX_JOINT_CELLS} combinations; \
                 pool files with fewer",
                group.len()
            )));
        }
        let cells = combinations(&group, &level_counts);
        let probabilities = pool_jointly(&cells, &margins, &experts, rule)?;
        let joint = JointTable { cells, probabilities };
        for (place, &feature) in group.iter().enumerate() {
            stages.push(joint.stage(place, feature, level_counts[feature]));
        }
    }
    let variables = experts[0].prior.beliefs.variables().to_vec();
    Ok(Pooled { beliefs: Beliefs::new(variables, features, stages)?, opinions, in_groups })
}

/// Adds to `pooled` those of one expert's `features` that it lacks, and returns the place of each.
fn merge_features(
    pooled: &mut Vec<(String, Feature)>,
    features: &[(String, Feature)],
) -> Vec<usize> {
    let mut places = Vec::new();
    for (name, feature) in features {
        let is_match = |place: &usize| {
            let (_, known) = &pooled[*place];
            known == feature && !places.contains(place)
        };
        if let Some(place) = (0..pooled.len()).find(is_match) {
            places.push(place);
        } else {
            places.push(pooled.len());
            pooled.push((unused_name(name, pooled), feature.clone()));
        }
    }
    places
}

/// `name`, or else the first of `name_2`, `name_3` and so on that no feature has.
fn unused_name(name: &str, features: &[(String, Feature)]) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while features.iter().any(|(taken, _)| *taken == candidate) {
        number += 1;
        candidate = format!("{name}_{number}");
    }
    candidate
}

/// Groups `features` so that no expert has a dependence between two groups.
fn dependent_groups(features: &[usize], experts: &[Expert<'_>]) -> Vec<Vec<usize>> {
    let mut links = Vec::new();
    for expert in experts {
        let graph = expert.prior.beliefs.chain_graph();
        for &(a, b) in graph.edges.iter().chain(&graph.arcs) {
            links.push([expert.places[a], expert.places[b]]);
        }
    }
    components(features, links.iter().map(|link| &link[..]))
}

/// Pools one feature among the experts who have a margin for it.
fn pool_margin(
    margins: &[Option<Vec<f64>>],
    experts: &[Expert<'_>],
    rule: PoolRule,
) -> Result<Vec<f64>, BeliefError> {
    let mut opinions = Vec::new();
    for (margin, expert) in margins.iter().zip(experts) {
        if let Some(margin) = margin {
            opinions.push(Opinion { probabilities: margin.clone(), weight: expert.weight });
        }
    }
    apply_rule(&opinions, rule)
}

/// The pooled probability of each of `cells`.
///
/// Where an expert lacks a feature, the pool itself fills it in. So this iterates to a fixed point,
/// starting from the product of the pooled `margins`.
fn pool_jointly(
    cells: &[Vec<Level>],
    margins: &[Vec<f64>],
    experts: &[Expert<'_>],
    rule: PoolRule,
) -> Result<Vec<f64>, BeliefError> {
    let product_of_margins = |cell: &Vec<Level>| {
        cell.iter().map(|&(feature, level)| margins[feature][usize::from(level)]).product()
    };
    let mut joint: Vec<f64> = cells.iter().map(product_of_margins).collect();
    let partial: Vec<_> = experts.iter().map(|expert| expert.opinion_on(cells)).collect();
    for _ in 0..MAX_ROUNDS {
        let opinions: Vec<_> = partial.iter().map(|opinion| opinion.completed_by(&joint)).collect();
        let next = apply_rule(&opinions, rule)?;
        let has_converged = joint.iter().zip(&next).all(|(old, new)| (old - new).abs() < CONVERGED);
        joint = next;
        if has_converged {
            break;
        }
    }
    Ok(joint)
}

/// The normalised weighted mean of the opinions, arithmetic or geometric.
fn apply_rule(opinions: &[Opinion], rule: PoolRule) -> Result<Vec<f64>, BeliefError> {
    let total_weight: f64 = opinions.iter().map(|opinion| opinion.weight).sum();
    let mean = |cell: usize| {
        let weighted = opinions.iter().map(|opinion| (opinion.probabilities[cell], opinion.weight));
        match rule {
            PoolRule::Linear => weighted.map(|(p, weight)| weight * p).sum(),
            PoolRule::Logarithmic => {
                weighted.map(|(p, weight)| libm::pow(p, weight / total_weight)).product()
            }
        }
    };
    let means: Vec<f64> = (0..opinions[0].probabilities.len()).map(mean).collect();
    let total: f64 = means.iter().sum();
    if total > 0.0 {
        Ok(means.into_iter().map(|mean| mean / total).collect())
    } else {
        Err(BeliefError::new(
            "the experts rule out each other's beliefs, so the logarithmic pool is empty; \
             use the linear pool",
        ))
    }
}

impl Expert<'_> {
    /// The expert's own number for a feature of the pool, if they have it.
    fn feature_at(&self, pool_place: usize) -> Option<usize> {
        self.places.iter().position(|&place| place == pool_place)
    }

    fn margin(&self, pool_place: usize) -> Option<Vec<f64>> {
        Some(self.prior.margin(&[self.feature_at(pool_place)?]))
    }

    fn opinion_on(&self, cells: &[Vec<Level>]) -> PartialOpinion {
        let mut block_by_levels = BTreeMap::new();
        let mut block_of = Vec::new();
        let mut beliefs = Vec::new();
        for cell in cells {
            let levels: Vec<Level> = cell
                .iter()
                .filter_map(|&(place, level)| Some((self.feature_at(place)?, level)))
                .collect();
            let block = *block_by_levels.entry(levels).or_insert_with_key(|levels| {
                beliefs.push(self.prior.beliefs.stated_probability(levels));
                beliefs.len() - 1
            });
            block_of.push(block);
        }
        PartialOpinion { block_of, beliefs, weight: self.weight }
    }
}

/// An expert's beliefs over the cells of a pool. Cells that differ only in features which the expert
/// lacks form one block.
struct PartialOpinion {
    /// The block of each cell.
    block_of: Vec<usize>,
    /// The belief in each block.
    beliefs: Vec<f64>,
    weight: f64,
}

impl PartialOpinion {
    /// Shares the belief in each block among its cells, in proportion to `joint`.
    fn completed_by(&self, joint: &[f64]) -> Opinion {
        let mut totals = vec![0.0; self.beliefs.len()];
        for (&block, p) in self.block_of.iter().zip(joint) {
            totals[block] += p;
        }
        let completed = |(&block, p): (&usize, &f64)| {
            if totals[block] > 0.0 { self.beliefs[block] * p / totals[block] } else { 0.0 }
        };
        let probabilities = self.block_of.iter().zip(joint).map(completed).collect();
        Opinion { probabilities, weight: self.weight }
    }
}
