//! The full table of a noisy-MAX node.

use synod_data::Variable;

/// The child's last state means absent, and the chance of a state from j on is the product of that chance
/// under each cause alone.
pub(crate) fn noisy_max(
    strengths: &[f64],
    parameters: &[f64],
    states: usize,
    parents: &[&Variable],
) -> Result<Vec<f64>, String> {
    let causes: usize = parents.iter().map(|parent| parent.state_count()).sum();
    if strengths.len() != causes || parameters.len() != (causes + 1) * states {
        return Err(format!(
            "{} strengths and {} parameters stand where {causes} and {} are needed",
            strengths.len(),
            parameters.len(),
            (causes + 1) * states
        ));
    }
    let tails: Vec<Vec<f64>> = parameters
        .chunks_exact(states)
        .map(|row| (0..states).map(|from| row[from..].iter().sum()).collect())
        .collect();
    if parameters.iter().any(|p| *p < 0.0) || !tails.iter().all(|tail| (tail[0] - 1.0).abs() < 0.01)
    {
        return Err("each group of parameters must sum to 1".to_owned());
    }
    let (mut products, mut first) = (tails[causes].clone(), 0);
    for parent in parents {
        let order = &strengths[first..][..parent.state_count()];
        let tail_of =
            |state: usize| Some(&tails[first + order.iter().position(|&own| own == state as f64)?]);
        let own: Vec<_> =
            (0..order.len()).map(tail_of).collect::<Option<_>>().ok_or_else(|| {
                format!("the strengths do not list each state of `{}` once", parent.name())
            })?;
        products = products
            .chunks_exact(states)
            .flat_map(|so_far| {
                own.iter().flat_map(move |tail| so_far.iter().zip(*tail).map(|(a, b)| a * b))
            })
            .collect();
        first += order.len();
    }
    Ok(products
        .chunks_exact(states)
        .flat_map(|tail| {
            (0..states).map(|state| (tail[state] - tail.get(state + 1).unwrap_or(&0.0)).max(0.0))
        })
        .collect())
}
