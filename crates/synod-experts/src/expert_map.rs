//! The principal components of the experts' joint distributions, and what they mean.

use synod_data::Variable;

use crate::{Component, Consensus, principal_components};

/// Up to `count` directions in which the experts differ most.
pub fn expert_components(consensus: &Consensus, count: usize) -> Vec<Component> {
    if consensus.sampling_error.is_none() {
        return principal_components(&consensus.joints, count);
    }
    // Among sampled outcomes, a few that one expert favours would take up the components. Square roots
    // damp them.
    let mut roots: Vec<Vec<f64>> = Vec::new();
    for joint in &consensus.joints {
        roots.push(joint.probabilities().iter().map(|p| p.sqrt()).collect());
    }
    principal_components(&roots, count)
}

/// Up to `count` outcomes with the largest loadings in `component`, of either sign, the largest first.
pub fn heaviest_outcomes(component: &Component, count: usize) -> Vec<usize> {
    let size = |outcome: usize| component.loadings[outcome].abs();
    let mut outcomes = Vec::from_iter(0..component.loadings.len());
    outcomes.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
    outcomes.truncate(count);
    outcomes
}

/// For each variable and state, the summed loading of the outcomes that have it. `outcomes` has, for each
/// variable, its state in every outcome.
pub fn loadings_by_state(
    component: &Component,
    variables: &[Variable],
    outcomes: &[&[u8]],
) -> Vec<Vec<f64>> {
    let mut by_variable = Vec::new();
    for (variable, states) in variables.iter().zip(outcomes) {
        let mut sums = vec![0.0; variable.state_count()];
        for (&state, loading) in states.iter().zip(&component.loadings) {
            sums[usize::from(state)] += loading;
        }
        by_variable.push(sums);
    }
    by_variable
}
