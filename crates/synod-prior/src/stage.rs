//! One stage of beliefs: a log-linear model of some features, given earlier ones.

use std::collections::{BTreeMap, BTreeSet};

use synod_infer::Cpt;

use crate::error::BeliefError;
use crate::feature::Feature;
use crate::level::{Level, combination_count, combinations, contains_all, describe_levels};

/// The most combinations of the earlier features that a stage's cases name.
const MAX_CASES: f64 = 4096.0;
/// The most combinations of features that interactions and cases link into one table.
const MAX_CELLS: f64 = (1 << 20) as f64;

/// The odds within a stage when some earlier features have given levels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    /// Those levels.
    pub when: Vec<Level>,
    /// Each main effect or interaction, with its factor. 0 and infinity make a belief certain.
    pub odds: Vec<(Vec<Level>, f64)>,
}

/// Features that are judged together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// The features.
    pub features: Vec<usize>,
    /// Each combination of earlier levels must meet exactly one case.
    pub cases: Vec<Case>,
}

/// A stage whose cases are complete and do not overlap, with the dependences that they imply.
pub(crate) struct CheckedStage<'s> {
    stage: &'s Stage,
    /// The stage's place among the stages, for errors.
    number: usize,
    level_counts: &'s [usize],
    /// The case of each combination of the features that any case names.
    case_of: BTreeMap<Vec<Level>, usize>,
    /// Each earlier feature, with a feature of this stage whose odds it changes.
    pub(crate) arcs: BTreeSet<(usize, usize)>,
    /// The features of each interaction.
    pub(crate) interactions: BTreeSet<Vec<usize>>,
}

/// A main effect or interaction whose factor is not 1, in a form that a set can hold.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Effect<'s> {
    levels: &'s [Level],
    odds_bits: u64,
}

impl Effect<'_> {
    fn features(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|&(feature, _)| feature)
    }
}

/// A product of odds, some of which may be infinite. More infinite factors outweigh any finite ones.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Weight {
    infinite_factors: usize,
    ln_finite: f64,
}

impl Case {
    fn effects(&self) -> BTreeSet<Effect<'_>> {
        let terms = self.odds.iter().filter(|&&(_, odds)| odds != 1.0);
        terms.map(|(levels, odds)| Effect { levels, odds_bits: odds.to_bits() }).collect()
    }

    /// The product of the odds that apply to `cell`; `None` if odds of 0 rule it out.
    fn weight(&self, cell: &[Level]) -> Option<Weight> {
        let mut weight = Weight { infinite_factors: 0, ln_finite: 0.0 };
        for &(ref levels, odds) in &self.odds {
            if !contains_all(cell, levels) {
                continue;
            }
            if odds == f64::INFINITY {
                weight.infinite_factors += 1;
            } else if odds > 0.0 {
                weight.ln_finite += libm::log(odds);
            } else {
                return None;
            }
        }
        Some(weight)
    }

    /// The weight of each cell over the largest; `None` if all are ruled out.
    fn relative_weights(&self, cells: &[Vec<Level>]) -> Option<Vec<f64>> {
        let weights: Vec<_> = cells.iter().map(|cell| self.weight(cell)).collect();
        let possible = weights.iter().flatten().copied();
        let largest =
            possible.reduce(|largest, weight| if weight > largest { weight } else { largest })?;
        let relative = |weight: Option<Weight>| match weight {
            Some(weight) if weight.infinite_factors == largest.infinite_factors => {
                libm::exp(weight.ln_finite - largest.ln_finite)
            }
            _ => 0.0,
        };
        Some(weights.into_iter().map(relative).collect())
    }
}

impl Stage {
    /// Independent features that are true or false, each with its odds of being true.
    pub fn of_odds(odds: &[(usize, f64)]) -> Self {
        let terms = odds.iter().map(|&(feature, odds)| (vec![(feature, 1)], odds)).collect();
        Self {
            features: odds.iter().map(|&(feature, _)| feature).collect(),
            cases: vec![Case { when: Vec::new(), odds: terms }],
        }
    }

    pub(crate) fn check<'s>(
        &'s self,
        number: usize,
        features: &[(String, Feature)],
        level_counts: &'s [usize],
    ) -> Result<CheckedStage<'s>, BeliefError> {
        let case_of = self.match_cases(number, features, level_counts)?;
        let effects: Vec<_> = self.cases.iter().map(Case::effects).collect();
        let arcs = arcs_from_earlier_features(&case_of, &effects);
        let mut interactions = BTreeSet::new();
        for effect in effects.iter().flatten() {
            if effect.levels.len() > 1 {
                interactions.insert(effect.features().collect());
            }
        }
        Ok(CheckedStage { stage: self, number, level_counts, case_of, arcs, interactions })
    }

    /// Finds the one case that each combination of the earlier features meets.
    fn match_cases(
        &self,
        number: usize,
        features: &[(String, Feature)],
        level_counts: &[usize],
    ) -> Result<BTreeMap<Vec<Level>, usize>, BeliefError> {
        let named_levels = self.cases.iter().flat_map(|case| &case.when);
        let mut earlier: Vec<_> = named_levels.map(|&(feature, _)| feature).collect();
        earlier.sort_unstable();
        earlier.dedup();
        if combination_count(&earlier, level_counts) > MAX_CASES {
            let message = format!(
                "the cases of this stage name more than {MAX_CASES} combinations; split the stage"
            );
            return Err(BeliefError::at(number, None, message));
        }

        let mut case_of = BTreeMap::new();
        for combination in combinations(&earlier, level_counts) {
            let text = || describe_levels(&combination, features).join(", ");
            let mut matching = (0..self.cases.len())
                .filter(|&case| contains_all(&combination, &self.cases[case].when));
            let Some(case) = matching.next() else {
                let message =
                    format!("the case {{ {} }} is missing; add a [[stage.case]] for it", text());
                return Err(BeliefError::at(number, None, message));
            };
            if let Some(duplicate) = matching.next() {
                let message = format!("the case {{ {} }} is given twice; keep one", text());
                return Err(BeliefError::at(number, Some(duplicate), message));
            }
            case_of.insert(combination, case);
        }
        Ok(case_of)
    }
}

/// An arc from an earlier feature to each feature of an effect that changes when the earlier one
/// leaves its first level. `effects` has those of each case.
fn arcs_from_earlier_features(
    case_of: &BTreeMap<Vec<Level>, usize>,
    effects: &[BTreeSet<Effect<'_>>],
) -> BTreeSet<(usize, usize)> {
    let mut arcs = BTreeSet::new();
    for (combination, &case) in case_of {
        for (place, &(earlier, level)) in combination.iter().enumerate() {
            if level == 0 {
                continue;
            }
            let mut baseline = combination.clone();
            baseline[place] = (earlier, 0);
            for changed in effects[case].symmetric_difference(&effects[case_of[&baseline]]) {
                arcs.extend(changed.features().map(|feature| (earlier, feature)));
            }
        }
    }
    arcs
}

impl CheckedStage<'_> {
    /// Fills in the conditional probability table of each feature of the stage.
    pub(crate) fn fill_tables(&self, tables: &mut [Cpt]) -> Result<(), BeliefError> {
        for block in components(&self.stage.features, self.interactions.iter().map(Vec::as_slice)) {
            let parents = self.parents_of(&block);
            let mut weights = self.joint_weights(&parents, &block)?;
            // By the chain rule: condition the last feature on the others, then sum it out.
            for (place, &feature) in block.iter().enumerate().rev() {
                let levels = self.level_counts[feature];
                let given = [&parents[..], &block[..place]].concat();
                tables[feature] = Cpt::new(given, normalise_rows(&weights, levels));
                weights = weights.chunks(levels).map(|row| row.iter().sum()).collect();
            }
        }
        Ok(())
    }

    /// The earlier features that change any odds of `block`.
    fn parents_of(&self, block: &[usize]) -> Vec<usize> {
        let into_block = self.arcs.iter().filter(|(_, feature)| block.contains(feature));
        let mut parents: Vec<_> = into_block.map(|&(earlier, _)| earlier).collect();
        parents.dedup();
        parents
    }

    /// The weight of each combination of `block`, for each combination of its `parents` in turn.
    fn joint_weights(&self, parents: &[usize], block: &[usize]) -> Result<Vec<f64>, BeliefError> {
        if combination_count(&[parents, block].concat(), self.level_counts) > MAX_CELLS {
            let message = format!(
                "the interactions and cases of this stage link more than {MAX_CELLS} combinations; \
                 split the stage"
            );
            return Err(BeliefError::at(self.number, None, message));
        }
        let cells = combinations(block, self.level_counts);
        let mut weights = Vec::new();
        for given in combinations(parents, self.level_counts) {
            // All cases that agree on the parents have the same odds for this block.
            let (_, &case) = self
                .case_of
                .iter()
                .find(|(combination, _)| contains_all(combination, &given))
                .expect("every combination has a case");
            let Some(row) = self.stage.cases[case].relative_weights(&cells) else {
                let message = "these odds of 0 rule out every combination; raise one";
                return Err(BeliefError::at(self.number, Some(case), message));
            };
            weights.extend(row);
        }
        Ok(weights)
    }
}

/// Scales each row of `levels` weights to sum to 1. A row without weight becomes uniform.
fn normalise_rows(weights: &[f64], levels: usize) -> Vec<f64> {
    let mut probabilities = Vec::with_capacity(weights.len());
    for row in weights.chunks(levels) {
        let total: f64 = row.iter().sum();
        for weight in row {
            probabilities.push(if total > 0.0 { weight / total } else { 1.0 / levels as f64 });
        }
    }
    probabilities
}

/// The connected components of `features`, where each of `links` connects all its members.
pub(crate) fn components<'a>(
    features: &[usize],
    links: impl IntoIterator<Item = &'a [usize]>,
) -> Vec<Vec<usize>> {
    let mut groups: Vec<_> = features.iter().map(|&feature| vec![feature]).collect();
    for link in links {
        let is_linked = |group: &mut Vec<usize>| group.iter().any(|member| link.contains(member));
        let mut merged: Vec<_> = groups.extract_if(.., is_linked).flatten().collect();
        merged.sort_unstable();
        groups.push(merged);
    }
    groups.sort();
    groups
}
