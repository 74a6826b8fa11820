//! One stage of beliefs: a log-linear model of some features, given earlier ones.

use std::collections::{BTreeMap, BTreeSet};

use synod_infer::Cpt;

use crate::{BeliefError, Feature};

/// A feature's place in the list of features, and one of its levels.
pub type Level = (usize, u8);

/// The most combinations of the features that a stage's cases name, and of those linked by interactions.
const MOST_CASES: f64 = 4096.0;
const MOST_CELLS: f64 = (1 << 20) as f64;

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

/// Each combination of `features`, the last varying fastest.
pub(crate) fn combinations(features: &[usize], level_counts: &[usize]) -> Vec<Vec<Level>> {
    features.iter().fold(vec![Vec::new()], |all, &feature| {
        all.iter()
            .flat_map(|before| {
                (0..level_counts[feature])
                    .map(move |level| [&before[..], &[(feature, level as u8)]].concat())
            })
            .collect()
    })
}

/// Each level as `name = level`.
pub(crate) fn spelt(levels: &[Level], features: &[(String, Feature)]) -> Vec<String> {
    let spell = |&(feature, level): &Level| {
        format!("{} = {}", features[feature].0, features[feature].1.levels()[usize::from(level)])
    };
    levels.iter().map(spell).collect()
}

pub(crate) fn combination_count(features: &[usize], level_counts: &[usize]) -> f64 {
    features.iter().map(|&feature| level_counts[feature] as f64).product()
}

/// Groups `features` so that each of `links` lies within one group.
pub(crate) fn components<'a>(
    features: &[usize],
    links: impl IntoIterator<Item = &'a [usize]>,
) -> Vec<Vec<usize>> {
    let mut groups: Vec<_> = features.iter().map(|&feature| vec![feature]).collect();
    for link in links {
        let mut joined: Vec<_> = groups
            .extract_if(.., |group| group.iter().any(|member| link.contains(member)))
            .flatten()
            .collect();
        joined.sort_unstable();
        groups.push(joined);
    }
    groups.sort();
    groups
}

/// A checked stage.
pub(crate) struct Resolved<'s> {
    stage: &'s Stage,
    level_counts: &'s [usize],
    /// The case of each combination of the features that any case names.
    case_of: BTreeMap<Vec<Level>, usize>,
    /// Each `(earlier, own)` pair in which the one changes a term of the other.
    pub(crate) arcs: BTreeSet<(usize, usize)>,
    /// The features of each interaction.
    pub(crate) links: BTreeSet<Vec<usize>>,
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

    pub(crate) fn resolve<'s>(
        &'s self,
        number: usize,
        features: &[(String, Feature)],
        level_counts: &'s [usize],
    ) -> Result<Resolved<'s>, BeliefError> {
        let context: Vec<_> = self
            .cases
            .iter()
            .flat_map(|case| &case.when)
            .map(|level| level.0)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        if combination_count(&context, level_counts) > MOST_CASES {
            return Err(BeliefError::at(
                number,
                None,
                format!(
                    "the cases of this stage name more than {MOST_CASES} combinations; split the stage"
                ),
            ));
        }
        let mut case_of = BTreeMap::new();
        for combination in combinations(&context, level_counts) {
            let spelt = || spelt(&combination, features).join(", ");
            let mut met = (0..self.cases.len()).filter(|&case| {
                self.cases[case].when.iter().all(|level| combination.contains(level))
            });
            match (met.next(), met.next()) {
                (Some(case), None) => case_of.insert(combination.clone(), case),
                (None, _) => {
                    return Err(BeliefError::at(
                        number,
                        None,
                        format!(
                            "the case {{ {} }} is missing; add a [[stage.case]] for it",
                            spelt()
                        ),
                    ));
                }
                (_, twice) => {
                    return Err(BeliefError::at(
                        number,
                        twice,
                        format!("the case {{ {} }} is given twice; keep one", spelt()),
                    ));
                }
            };
        }
        let terms: Vec<BTreeSet<_>> = self
            .cases
            .iter()
            .map(|case| {
                case.odds
                    .iter()
                    .filter(|term| term.1 != 1.0)
                    .map(|(levels, odds)| (levels, odds.to_bits()))
                    .collect()
            })
            .collect();
        let mut arcs = BTreeSet::new();
        for (combination, &case) in &case_of {
            for place in (0..context.len()).filter(|&place| combination[place].1 > 0) {
                let mut other = combination.clone();
                other[place].1 = 0;
                arcs.extend(
                    terms[case]
                        .symmetric_difference(&terms[case_of[&other]])
                        .flat_map(|term| term.0)
                        .map(|own| (context[place], own.0)),
                );
            }
        }
        let links = terms
            .iter()
            .flatten()
            .filter(|term| term.0.len() > 1)
            .map(|term| term.0.iter().map(|level| level.0).collect())
            .collect();
        Ok(Resolved { stage: self, level_counts, case_of, arcs, links })
    }
}

impl Resolved<'_> {
    /// Fills in a table for each feature, by the chain rule within each group that interactions link.
    pub(crate) fn compile(&self, number: usize, tables: &mut [Cpt]) -> Result<(), BeliefError> {
        for block in components(&self.stage.features, self.links.iter().map(Vec::as_slice)) {
            let mut axes: Vec<_> =
                self.arcs.iter().filter(|arc| block.contains(&arc.1)).map(|arc| arc.0).collect();
            axes.dedup();
            if combination_count(&[&axes[..], &block].concat(), self.level_counts) > MOST_CELLS {
                return Err(BeliefError::at(
                    number,
                    None,
                    format!(
                        "the interactions and cases of this stage link more than {MOST_CELLS} combinations; split the stage"
                    ),
                ));
            }
            let (cells, mut weights) = (combinations(&block, self.level_counts), Vec::new());
            for given in combinations(&axes, self.level_counts) {
                let (_, &case) = self
                    .case_of
                    .iter()
                    .find(|(all, _)| given.iter().all(|level| all.contains(level)))
                    .expect("every combination has a case");
                let impossible = || {
                    BeliefError::at(
                        number,
                        Some(case),
                        "these odds of 0 rule out every combination; raise one",
                    )
                };
                weights.extend(weigh(&self.stage.cases[case], &cells).ok_or_else(impossible)?);
            }
            axes.extend(&block);
            for &feature in block.iter().rev() {
                axes.pop();
                let levels = self.level_counts[feature];
                let totals: Vec<f64> = weights.chunks(levels).map(|row| row.iter().sum()).collect();
                let conditional = |(cell, weight): (usize, &f64)| {
                    if totals[cell / levels] > 0.0 {
                        weight / totals[cell / levels]
                    } else {
                        1.0 / levels as f64
                    }
                };
                tables[feature] =
                    Cpt::new(axes.clone(), weights.iter().enumerate().map(conditional).collect());
                weights = totals;
            }
        }
        Ok(())
    }
}

/// The weight of each cell. A factor of 0 rules a cell out; of the rest, only those with the most
/// infinite factors remain.
fn weigh(case: &Case, cells: &[Vec<Level>]) -> Option<Vec<f64>> {
    let rank = |cell: &Vec<Level>| {
        let mut factors = case
            .odds
            .iter()
            .filter(|(term, _)| term.iter().all(|level| cell.contains(level)))
            .map(|term| term.1);
        factors.try_fold((0, 0.0), |(certain, ln), odds| {
            (odds > 0.0).then(|| {
                if odds.is_infinite() { (certain + 1, ln) } else { (certain, ln + libm::log(odds)) }
            })
        })
    };
    let ranks: Vec<Option<(usize, f64)>> = cells.iter().map(rank).collect();
    let best =
        ranks.iter().flatten().copied().reduce(|best, own| if own > best { own } else { best })?;
    Some(
        ranks
            .iter()
            .map(|rank| {
                rank.filter(|own| own.0 == best.0).map_or(0.0, |own| libm::exp(own.1 - best.1))
            })
            .collect(),
    )
}
