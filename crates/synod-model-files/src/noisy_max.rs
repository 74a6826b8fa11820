//! The full table of a noisy-MAX node.

use synod_data::Variable;

/// How far the sum of a distribution in the file may be from 1.
const SUM_TOLERANCE: f64 = 0.01;

/// The table of a child with this many `states`, the strongest first and "absent" last.
///
/// `strengths` lists the state numbers of one parent after another, each from the strongest cause to
/// the weakest. `parameters` has the child's distribution under each of those causes alone, and then
/// under the leak. The causes act independently, so their tail probabilities multiply: the child is in
/// state j or a weaker one only if every cause leaves it so.
pub(crate) fn noisy_max(
    strengths: &[f64],
    parameters: &[f64],
    states: usize,
    parents: &[&Variable],
) -> Result<Vec<f64>, String> {
    let causes: usize = parents.iter().map(|parent| parent.state_count()).sum();
    let parameter_count = (causes + 1) * states;
    if strengths.len() != causes || parameters.len() != parameter_count {
        return Err(format!(
            "{} strengths and {} parameters stand where {causes} and {parameter_count} are needed",
            strengths.len(),
            parameters.len()
        ));
    }
    let tails: Vec<_> = parameters.chunks_exact(states).map(tail_probabilities).collect();
    let all_sum_to_one = tails.iter().all(|tail| (tail[0] - 1.0).abs() < SUM_TOLERANCE);
    if !all_sum_to_one || parameters.iter().any(|&parameter| parameter < 0.0) {
        return Err("each group of parameters must sum to 1".to_owned());
    }

    // A row of tail probabilities for each configuration of the parents so far, starting from the leak.
    let mut rows = tails[causes].clone();
    let mut first_cause = 0;
    for parent in parents {
        let parent_causes = first_cause..first_cause + parent.state_count();
        first_cause = parent_causes.end;
        let parent_tails =
            in_order_of_states(parent, &strengths[parent_causes.clone()], &tails[parent_causes])?;
        let mut extended = Vec::with_capacity(rows.len() * parent_tails.len());
        for row in rows.chunks_exact(states) {
            for &tail in &parent_tails {
                extended.extend(row.iter().zip(tail).map(|(so_far, factor)| so_far * factor));
            }
        }
        rows = extended;
    }
    Ok(rows.chunks_exact(states).flat_map(distribution_from_tail).collect())
}

/// For each state, the probability of it or a later one.
fn tail_probabilities(distribution: &[f64]) -> Vec<f64> {
    (0..distribution.len()).map(|state| distribution[state..].iter().sum()).collect()
}

fn distribution_from_tail(tail: &[f64]) -> impl Iterator<Item = f64> {
    (0..tail.len()).map(|state| (tail[state] - tail.get(state + 1).unwrap_or(&0.0)).max(0.0))
}

/// Reorders the `tails` of one parent's causes, which are in the order of its `strengths`.
fn in_order_of_states<'t>(
    parent: &Variable,
    strengths: &[f64],
    tails: &'t [Vec<f64>],
) -> Result<Vec<&'t [f64]>, String> {
    let mut ordered = Vec::new();
    for state in 0..parent.state_count() {
        let Some(rank) = strengths.iter().position(|&listed| listed == state as f64) else {
            let name = parent.name();
            return Err(format!("the strengths do not list each state of `{name}` once"));
        };
        ordered.push(tails[rank].as_slice());
    }
    Ok(ordered)
}
