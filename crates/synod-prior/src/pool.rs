//! The beliefs of several experts as one set.

use crate::stage::{combination_count, combinations, components};
use crate::{BeliefError, Beliefs, Case, Feature, FeaturePrior, Level, Stage};

/// The most combinations of features that are pooled jointly.
const MOST_JOINTLY: f64 = 4096.0;
const MOST_ROUNDS: usize = 5000;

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

/// Pools priors on the same variables, each with a positive weight.
///
/// Features are matched by their meaning, not their names. An expert who lacks a feature goes along with
/// those who have it.
pub fn pool(priors: &[(FeaturePrior, f64)], rule: PoolRule) -> Result<Pooled, BeliefError> {
    let (mut features, total) = (Vec::new(), priors.iter().map(|(_, weight)| weight).sum::<f64>());
    let experts: Vec<_> = priors
        .iter()
        .map(|(prior, weight)| Expert {
            prior,
            weight: weight / total,
            places: merge_features(&mut features, prior.beliefs.staged()),
        })
        .collect();
    let level_counts: Vec<_> = features.iter().map(|(_, feature)| feature.levels().len()).collect();
    let opinion = |feature, expert: &Expert<'_>| {
        Some(expert.prior.margin(&[expert.places.iter().position(|&place| place == feature)?]))
    };
    let opinions: Vec<Vec<_>> = (0..features.len())
        .map(|feature| experts.iter().map(|expert| opinion(feature, expert)).collect())
        .collect();
    let veto = || {
        BeliefError::new(
            "the experts rule out each other's beliefs, so the logarithmic pool is empty; use the linear pool",
        )
    };
    let of_speakers = |opinions: &Vec<Option<Vec<f64>>>| {
        merge(
            opinions
                .iter()
                .zip(&experts)
                .filter_map(|(own, expert)| Some((own.clone()?, expert.weight)))
                .collect(),
            rule,
        )
        .ok_or_else(veto)
    };
    let margins = opinions.iter().map(of_speakers).collect::<Result<Vec<_>, _>>()?;

    let all: Vec<_> = (0..features.len()).collect();
    let in_groups = combination_count(&all, &level_counts) > MOST_JOINTLY;
    let links: Vec<_> = experts
        .iter()
        .flat_map(|expert| {
            let graph = expert.prior.beliefs.chain_graph();
            graph
                .edges
                .iter()
                .chain(&graph.arcs)
                .map(|&(a, b)| [expert.places[a], expert.places[b]])
        })
        .collect();
    let mut stages = Vec::new();
    for group in
        if in_groups { components(&all, links.iter().map(|link| &link[..])) } else { vec![all] }
    {
        if combination_count(&group, &level_counts) > MOST_JOINTLY {
            return Err(BeliefError::new(format!(
                "{} features depend on each other, with more than {MOST_JOINTLY} combinations; pool files with fewer",
                group.len()
            )));
        }
        let cells = combinations(&group, &level_counts);
        // An expert who loses belief to impossible combinations still has a full say among the rest.
        let say = |expert: &Expert<'_>| {
            if rule == PoolRule::Linear && !in_groups {
                expert.weight / expert.prior.kept()
            } else {
                expert.weight
            }
        };
        let views: Vec<_> = experts.iter().map(|expert| expert.view(&cells)).collect();
        let mut joint: Vec<f64> = cells
            .iter()
            .map(|cell| {
                cell.iter().map(|&(feature, level)| margins[feature][usize::from(level)]).product()
            })
            .collect();
        // Where an expert is silent, the pool itself fills in, until that changes nothing.
        for _ in 0..MOST_ROUNDS {
            let next = merge(
                views
                    .iter()
                    .zip(&experts)
                    .map(|(view, expert)| (view.completed_by(&joint), say(expert)))
                    .collect(),
                rule,
            )
            .ok_or_else(veto)?;
            if std::mem::replace(&mut joint, next)
                .iter()
                .zip(&joint)
                .all(|(a, b)| (a - b).abs() < 1e-15)
            {
                break;
            }
        }
        stages.extend(
            (0..group.len())
                .map(|place| stage_of(place, &cells, &joint, level_counts[group[place]])),
        );
    }
    Ok(Pooled {
        beliefs: Beliefs::new(priors[0].0.beliefs.variables().to_vec(), features, stages)?,
        opinions,
        in_groups,
    })
}

fn merge_features(known: &mut Vec<(String, Feature)>, more: &[(String, Feature)]) -> Vec<usize> {
    let mut places = Vec::new();
    for (name, feature) in more {
        let same =
            (0..known.len()).find(|place| known[*place].1 == *feature && !places.contains(place));
        places.push(same.unwrap_or(known.len()));
        if same.is_none() {
            let mut names =
                [name.clone()].into_iter().chain((2..).map(|number| format!("{name}_{number}")));
            let name = names
                .find(|name| known.iter().all(|(taken, _)| taken != name))
                .expect("the names never end");
            known.push((name, feature.clone()));
        }
    }
    places
}

/// An expert's beliefs over the cells of a pool, some of which they do not tell apart.
struct View {
    /// For each cell, which of the expert's own combinations it is.
    own: Vec<usize>,
    beliefs: Vec<f64>,
}

impl Expert<'_> {
    fn view(&self, cells: &[Vec<Level>]) -> View {
        let (mut known, mut beliefs) = (std::collections::BTreeMap::new(), Vec::new());
        let own = |cell: &Vec<Level>| {
            let levels: Vec<_> = cell
                .iter()
                .filter_map(|&(feature, level)| {
                    Some((self.places.iter().position(|&place| place == feature)?, level))
                })
                .collect();
            *known.entry(levels).or_insert_with_key(|levels| {
                beliefs.push(self.prior.beliefs.stated_of(levels));
                beliefs.len() - 1
            })
        };
        View { own: cells.iter().map(own).collect(), beliefs }
    }
}

impl View {
    fn completed_by(&self, joint: &[f64]) -> Vec<f64> {
        let mut totals = vec![0.0; self.beliefs.len()];
        self.own.iter().zip(joint).for_each(|(&own, p)| totals[own] += p);
        self.own
            .iter()
            .zip(joint)
            .map(
                |(&own, p)| {
                    if totals[own] > 0.0 { self.beliefs[own] * p / totals[own] } else { 0.0 }
                },
            )
            .collect()
    }
}

fn merge(opinions: Vec<(Vec<f64>, f64)>, rule: PoolRule) -> Option<Vec<f64>> {
    let weights: f64 = opinions.iter().map(|opinion| opinion.1).sum();
    let cell = |cell: usize| match rule {
        PoolRule::Linear => opinions.iter().map(|(own, weight)| weight * own[cell]).sum(),
        PoolRule::Logarithmic => {
            opinions.iter().map(|(own, weight)| libm::pow(own[cell], weight / weights)).product()
        }
    };
    let merged: Vec<f64> = (0..opinions[0].0.len()).map(cell).collect();
    let total: f64 = merged.iter().sum();
    (total > 0.0).then(|| merged.into_iter().map(|p| p / total).collect())
}

/// The feature at `place` of the cells, given those before it that matter.
fn stage_of(place: usize, cells: &[Vec<Level>], joint: &[f64], levels: usize) -> Stage {
    let conditionals = |given: &[usize]| {
        let mut rows = std::collections::BTreeMap::<Vec<Level>, Vec<f64>>::new();
        for (cell, p) in cells.iter().zip(joint) {
            rows.entry(given.iter().map(|&at| cell[at]).collect())
                .or_insert_with(|| vec![0.0; levels])[usize::from(cell[place].1)] += p;
        }
        rows
    };
    let mut given: Vec<_> = (0..place).collect();
    let full = conditionals(&given);
    for candidate in 0..place {
        let fewer: Vec<_> = given.iter().copied().filter(|&at| at != candidate).collect();
        let rows = conditionals(&fewer);
        if full.iter().all(|(before, row)| {
            is_proportional(row, &rows[&fewer.iter().map(|&at| before[at]).collect::<Vec<_>>()])
        }) {
            given = fewer;
        }
    }
    let feature = cells[0][place].0;
    let case = |(when, row): (Vec<Level>, Vec<f64>)| {
        // Odds are stated against the first level, unless that is impossible.
        let unit = row.iter().copied().find(|&p| p > 0.0);
        let odds = (0..=u8::MAX)
            .zip(&row)
            .filter_map(|(level, p)| Some((vec![(feature, level)], p / unit?)))
            .filter(|(term, odds)| term[0].1 > 0 || *odds != 1.0);
        Case { when, odds: odds.collect() }
    };
    Stage { features: vec![feature], cases: conditionals(&given).into_iter().map(case).collect() }
}

fn is_proportional(a: &[f64], b: &[f64]) -> bool {
    let (a_total, b_total) = (a.iter().sum::<f64>(), b.iter().sum::<f64>());
    a.iter()
        .zip(b)
        .all(|(a, b)| (a * b_total - b * a_total).abs() <= 1e-10 * (a * b_total).max(b * a_total))
}
