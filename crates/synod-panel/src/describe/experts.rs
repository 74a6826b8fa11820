//! Describing the single experts, their arcs, and their places on the principal components.

use indexmap::IndexMap;
use synod_analysis::{Error, name_marginals, name_states};
use synod_data::Variable;
use synod_experts::{Component, heaviest_outcomes, loadings_by_state};

use super::analysed::{AnalysedPanel, cluster_id};
use crate::result::{ExpertArcFrequency, ExpertComponents, PanelExpert, RatingLoading};

const LOADINGS_LISTED: usize = 10;

#[derive(Clone, Copy, Default)]
struct Membership {
    school: usize,
    /// From the centre of the school.
    divergence: f64,
}

pub(super) fn by_expert(panel: &AnalysedPanel<'_>) -> Vec<PanelExpert> {
    let mut memberships = vec![Membership::default(); panel.experts.len()];
    for (number, school) in panel.consensus.schools.iter().enumerate() {
        for (&member, &divergence) in school.members.iter().zip(&school.divergences) {
            memberships[member] = Membership { school: number, divergence };
        }
    }

    let mut experts = Vec::new();
    for (expert, membership) in memberships.into_iter().enumerate() {
        experts.push(PanelExpert {
            name: panel.experts[expert].clone(),
            cluster: cluster_id(membership.school),
            ratings: panel.ratings.map(|ratings| ratings.rows_of(expert).len()),
            stability: panel.stability(&[expert]),
            outlier: panel.consensus.outliers.contains(&expert),
            divergence: membership.divergence,
            parents: parents_by_name(panel, expert),
        });
    }
    experts
}

fn parents_by_name(panel: &AnalysedPanel<'_>, expert: usize) -> IndexMap<String, Vec<String>> {
    let dag = panel.consensus.networks[expert].dag();
    let mut by_name = IndexMap::new();
    for node in panel.nodes() {
        let parents = dag.parents(node).iter().map(|&parent| panel.variable_name(parent));
        by_name.insert(panel.variable_name(node), parents.collect());
    }
    by_name
}

pub(super) fn arc_frequencies(panel: &AnalysedPanel<'_>) -> Vec<ExpertArcFrequency> {
    let counts = panel.consensus.arc_counts();
    let mut frequencies = Vec::new();
    for (&(from, to), &experts) in &counts {
        let reversed = counts.get(&(to, from)).copied().unwrap_or(0);
        frequencies.push(ExpertArcFrequency {
            from: panel.variable_name(from),
            to: panel.variable_name(to),
            experts,
            share: experts as f64 / panel.experts.len() as f64,
            adjacent: experts + reversed,
        });
    }
    frequencies
}

pub(super) fn named_components(
    panel: &AnalysedPanel<'_>,
    components: &[Component],
) -> Result<ExpertComponents, Error> {
    let mut coordinates = IndexMap::new();
    for (expert, name) in panel.experts.iter().enumerate() {
        let position = components.iter().map(|component| component.scores[expert]);
        coordinates.insert(name.clone(), position.collect());
    }

    let variables = panel.variables();
    let outcomes = panel.consensus.outcomes.codes()?;
    let mut loadings = Vec::new();
    let mut state_loadings = Vec::new();
    for component in components {
        loadings.push(heaviest_ratings(component, variables, &outcomes));
        let sums = loadings_by_state(component, variables, &outcomes);
        state_loadings.push(name_marginals(variables.iter().zip(&sums)));
    }

    let variance = components.iter().map(|component| component.variance).collect();
    Ok(ExpertComponents { variance, coordinates, loadings, state_loadings })
}

/// `outcomes` has, for each variable, its state in every complete rating.
fn heaviest_ratings(
    component: &Component,
    variables: &[Variable],
    outcomes: &[&[u8]],
) -> Vec<RatingLoading> {
    let mut ratings = Vec::new();
    for outcome in heaviest_outcomes(component, LOADINGS_LISTED) {
        let states = outcomes.iter().map(|column| column[outcome]);
        ratings.push(RatingLoading {
            states: name_states(variables.iter().zip(states)),
            loading: component.loadings[outcome],
        });
    }
    ratings
}
