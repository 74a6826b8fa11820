//! The probability of each arc and feature before the data: exact where that is known, and otherwise from draws.

use synod_graph::{Constraints, SmallGraph};
use synod_prior::{Beliefs, Feature, FeaturePrior, arc_share};
use synod_search::Posterior;

use crate::prior::{ordered_pairs, structure_of};
use crate::{LearnError, Prior};

const DRAWS: usize = 2000;

pub(crate) fn prior_averages(
    prior: Option<&Prior>,
    names: &[&str],
    constraints: &Constraints,
    seed: u64,
) -> Result<Posterior, LearnError> {
    let nodes = names.len();
    if nodes <= SmallGraph::MAX_ENUMERATED {
        return Ok(Posterior::exact(None, structure_of(prior), constraints));
    }
    let kinds = kinds_of_nodes(prior, constraints, nodes);
    if prior.is_none_or(|prior| prior.features().is_empty()) && kinds.iter().all(|&kind| kind == 0)
    {
        let ln_factor = structure_of(prior).ln_arc(0, 1);
        let max_parents = if constraints.allows(0, 1) { constraints.max_parents_of(0) } else { 0 };
        let mut averages = Posterior::of_draws(&[], structure_of(prior), nodes);
        let share = arc_share(nodes, ln_factor.max(f64::MIN), max_parents);
        ordered_pairs(nodes).for_each(|(from, to)| averages.arcs[from][to] = share);
        return Ok(averages);
    }

    let uniform;
    let prior = match prior {
        Some(prior) => prior,
        // A prior without features is the uniform one, and can draw graphs within the constraints.
        None => {
            let variables = names.iter().map(|&name| name.to_owned()).collect();
            let no_beliefs = Beliefs::new(variables, Vec::new(), Vec::new())?;
            uniform = Prior::Features(FeaturePrior::for_learning(no_beliefs, constraints, seed)?);
            &uniform
        }
    };
    let draws = prior.draw(DRAWS, constraints, seed);
    let mut averages = Posterior::of_draws(&draws, prior.structure(), nodes);
    pool_alike_arcs(&mut averages.arcs, &kinds);
    if let Prior::Features(prior) = prior {
        for (number, margin) in prior.review().margins.into_iter().enumerate() {
            keep_to_belief(&mut averages.arcs, &prior.beliefs().features()[number].1, &margin);
            averages.features[number] = margin;
        }
    }
    Ok(averages)
}

/// For each node, the first that it could swap places with and leave the prior as it is.
fn kinds_of_nodes(prior: Option<&Prior>, constraints: &Constraints, nodes: usize) -> Vec<usize> {
    let features = prior.map_or(&[][..], Prior::features);
    let is_named = |node: usize| features.iter().any(|(_, feature)| feature.names_node(node));
    let arc = |from: usize, to: usize| {
        let is_required = constraints.required().has_arc(from, to);
        (constraints.allows(from, to), is_required, structure_of(prior).ln_arc(from, to))
    };
    let are_alike = |a: usize, b: usize| {
        let mut others = (0..nodes).filter(|&other| other != a && other != b);
        !is_named(a)
            && !is_named(b)
            && arc(a, b) == arc(b, a)
            && others.all(|other| arc(a, other) == arc(b, other) && arc(other, a) == arc(other, b))
    };
    (0..nodes)
        .map(|node| (0..node).find(|&earlier| are_alike(earlier, node)).unwrap_or(node))
        .collect()
}

/// Arcs between the same kinds of node are equally probable, so each gets the mean of their estimates.
fn pool_alike_arcs(arcs: &mut [Vec<f64>], kinds: &[usize]) {
    let mut tallies = vec![vec![(0.0, 0.0); kinds.len()]; kinds.len()];
    for (from, to) in ordered_pairs(kinds.len()) {
        let (sum, count) = &mut tallies[kinds[from]][kinds[to]];
        *sum += arcs[from][to];
        *count += 1.0;
    }
    for (from, to) in ordered_pairs(kinds.len()) {
        let (sum, count) = tallies[kinds[from]][kinds[to]];
        arcs[from][to] = sum / count;
    }
}

/// The exact `margin` of a feature about one pair replaces the estimate.
fn keep_to_belief(arcs: &mut [Vec<f64>], feature: &Feature, margin: &[f64]) {
    match *feature {
        Feature::Arc(from, to) => {
            arcs[from][to] = margin[1];
            arcs[to][from] = arcs[to][from].min(margin[0]);
        }
        Feature::Adjacent(a, b) if arcs[a][b] + arcs[b][a] > 0.0 => {
            let factor = margin[1] / (arcs[a][b] + arcs[b][a]);
            arcs[a][b] *= factor;
            arcs[b][a] *= factor;
        }
        _ => {}
    }
}
