//! Describing the intervals on the answers, and the definitions of the target's states.

use indexmap::IndexMap;
use synod_analysis::{Error, name_marginals};
use synod_experts::{Intervals, Profile, Sign, profiles, signs};
use synod_learn::Marginals;

use super::analysed::{AnalysedPanel, cluster_id};
use super::signs::{named_sign, sentence};
use crate::result::{AnswerIntervals, DefiningAnswer, StateDefinition, TargetDefinitions};

pub(super) fn intervals(panel: &AnalysedPanel<'_>) -> Vec<AnswerIntervals> {
    let Some(uncertainty) = &panel.consensus.uncertainty else { return Vec::new() };
    uncertainty.intervals.iter().map(|intervals| named_intervals(panel, intervals)).collect()
}

fn named_intervals(panel: &AnalysedPanel<'_>, intervals: &Intervals) -> AnswerIntervals {
    let mut ends = IndexMap::new();
    for (variable, by_state) in panel.variables().iter().zip(&intervals.ends) {
        let named = variable.states().iter().cloned().zip(by_state.iter().copied());
        ends.insert(variable.name().to_owned(), named.collect());
    }
    let given = panel.target.zip(intervals.given);
    AnswerIntervals {
        target: given.map(|(target, state)| panel.state_name(target, state)),
        cluster: intervals.school.map(cluster_id),
        ends,
    }
}

pub(super) fn definitions(
    panel: &AnalysedPanel<'_>,
    target: usize,
) -> Result<TargetDefinitions, Error> {
    let profiles = profiles(&panel.consensus.model, target, panel.skip_logic)?;
    let ratings = panel.ratings.map(|ratings| (ratings, panel.consensus.schools.as_slice()));
    let signs_by_state = signs(&profiles, target, panel.skip_logic, ratings);
    let mut states = IndexMap::new();
    for (profile, signs) in profiles.iter().zip(&signs_by_state) {
        let definition = definition(panel, target, profile, signs);
        states.insert(panel.state_name(target, profile.state), definition);
    }
    Ok(TargetDefinitions { variable: panel.variable_name(target), states })
}

fn definition(
    panel: &AnalysedPanel<'_>,
    target: usize,
    profile: &Profile,
    signs: &[Sign],
) -> StateDefinition {
    let mut answers = Vec::new();
    for answer in &profile.traits {
        answers.push(DefiningAnswer {
            variable: panel.variable_name(answer.variable),
            state: panel.state_name(answer.variable, answer.state),
            probability: answer.probability,
            clusters: answer.schools,
        });
    }
    let signs: Vec<_> = signs.iter().map(|sign| named_sign(panel, sign)).collect();
    let state = panel.state_name(target, profile.state);
    let sentence = sentence(&panel.variable_name(target), &state, &signs);

    let mut by_cluster = IndexMap::new();
    for (school, marginals) in profile.by_school.iter().enumerate() {
        if let Some(marginals) = marginals {
            by_cluster.insert(cluster_id(school), named_without(panel, target, marginals));
        }
    }
    StateDefinition {
        probability: profile.probability,
        definition: answers,
        signs,
        sentence,
        overall: named_without(panel, target, &profile.overall),
        by_cluster,
    }
}

/// The `marginals` of all attributes but the `target`, by name.
fn named_without(panel: &AnalysedPanel<'_>, target: usize, marginals: &[Vec<f64>]) -> Marginals {
    let mut named = name_marginals(panel.variables().iter().zip(marginals));
    named.shift_remove_index(target);
    named
}
