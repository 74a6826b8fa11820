//! Finding the sets, and naming them.

use synod_analysis::{Error, VERSION};
use synod_causal::{Adjustment, CausalGraph, arcs_on_cycles};
use synod_data::position_of;
use synod_graph::Pdag;
use synod_io::{NamedGraph, Study};

use super::AdjustResult;
use crate::stated::{StatedGraph, stated_graph};

/// A graph can have exponentially many minimal sets.
const MOST_SETS: usize = 100;

/// The effect to adjust for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AdjustOptions {
    /// The cause.
    pub exposure: String,
    /// What it may affect.
    pub outcome: String,
}

impl AdjustOptions {
    /// The total effect of `exposure` on `outcome`.
    pub fn new(exposure: impl Into<String>, outcome: impl Into<String>) -> Self {
        Self { exposure: exposure.into(), outcome: outcome.into() }
    }
}

/// Finds the sets of variables that remove confounding, in every DAG that `graph` and `study` allow.
pub fn adjust(
    graph: &NamedGraph,
    study: &Study,
    options: &AdjustOptions,
) -> Result<AdjustResult, Error> {
    let stated = stated_graph(graph, study)?;
    let exposure = measured_node(&stated, &options.exposure)?;
    let outcome = measured_node(&stated, &options.outcome)?;
    check_order(&stated, exposure, outcome)?;

    let children: Vec<_> = stated.latent.iter().map(|(_, children)| children.clone()).collect();
    let causal = CausalGraph::new(&stated.graph, &children);
    let adjustment = causal.adjustment(exposure, outcome);
    let mut minimal: Vec<_> = adjustment.minimal().take(MOST_SETS + 1).collect();
    let is_capped = minimal.len() > MOST_SETS;
    minimal.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    minimal.truncate(MOST_SETS);
    let optimal = adjustment.optimal();
    let roles = adjustment.roles(&[&minimal[..], optimal.as_slice()].concat());
    // Without a directed path the effect is zero, and needs no set.
    let has_path = adjustment.may_have_effect();
    let open_path = adjustment.open_path().filter(|_| has_path);
    let undecided = edges_to_direct(&adjustment, &stated.graph, exposure, has_path);
    let is_exact = adjustment.is_exact();

    let mut notes = stated.notes.clone();
    notes.extend(cautions(&stated, is_capped, is_exact));
    let latent_names = stated.latent.iter().map(|(name, _)| name);
    let names: Vec<_> = stated.names.iter().chain(latent_names).collect();
    let named = |nodes: &[usize]| nodes.iter().map(|&node| names[node].clone()).collect::<Vec<_>>();
    let on_path = open_path.as_deref().unwrap_or_default();
    let unmeasured: Vec<_> =
        on_path.iter().copied().filter(|&node| node >= stated.names.len()).collect();
    Ok(AdjustResult {
        version: VERSION.to_owned(),
        exposure: options.exposure.clone(),
        outcome: options.outcome.clone(),
        has_path,
        minimal: minimal.iter().map(|set| named(set)).collect(),
        complete: is_exact && !is_capped,
        optimal: optimal.as_deref().map(named),
        mediators: named(&roles.mediators),
        colliders: named(&roles.colliders),
        descendants: named(&roles.descendants),
        open_path: open_path.as_deref().map(named),
        undecided: undecided.iter().map(|ends| ends.map(|node| names[node].clone())).collect(),
        notes,
        arrows: on_path.windows(2).map(|pair| arrow(&stated.graph, pair[0], pair[1])).collect(),
        unmeasured: named(&unmeasured),
    })
}

fn measured_node(stated: &StatedGraph, name: &str) -> Result<usize, Error> {
    if stated.latent.iter().any(|(latent, _)| latent == name) {
        return Err(Error::request(format!(
            "`{name}` is latent, and the exposure and the outcome must both be measured"
        )));
    }
    Ok(position_of("variable of the graph", name, stated.names.iter().map(String::as_str))?)
}

fn check_order(stated: &StatedGraph, exposure: usize, outcome: usize) -> Result<(), Error> {
    let [exposure_name, outcome_name] = [exposure, outcome].map(|node| &stated.names[node]);
    if exposure == outcome {
        return Err(Error::request(format!(
            "`{exposure_name}` is both the exposure and the outcome; name two different variables"
        )));
    }
    let tier = |node| stated.knowledge.tiers.iter().position(|tier| tier.contains(&node));
    match (tier(exposure), tier(outcome)) {
        (Some(of_exposure), Some(of_outcome)) if of_outcome < of_exposure => {
            Err(Error::request(format!(
                "the outcome `{outcome_name}` is in an earlier tier than the exposure `{exposure_name}`, \
             which so cannot affect it; swap the two, or correct the tiers"
            )))
        }
        _ => Ok(()),
    }
}

/// The edges that stand in the way, each listed in a direction such that together they close no cycle.
fn edges_to_direct(
    adjustment: &Adjustment<'_>,
    graph: &Pdag,
    exposure: usize,
    has_path: bool,
) -> Vec<[usize; 2]> {
    let mut edges = if has_path { adjustment.undecided_edges() } else { Vec::new() };
    // To confirm one arc of a cycle would settle nothing.
    if edges.iter().any(|&(a, b)| !graph.has_undirected(a, b)) {
        edges.extend(arcs_on_cycles(graph));
    }
    let mut edges: Vec<_> = edges.into_iter().map(|(a, b)| [a, b]).collect();
    for ends in &mut edges {
        ends.sort_by_key(|&node| (node != exposure, node));
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

fn arrow(graph: &Pdag, left: usize, right: usize) -> &'static str {
    let is_latent = |node| node >= graph.node_count();
    let points = |from, to| is_latent(from) || (!is_latent(to) && graph.has_arc(from, to));
    if points(left, right) {
        "->"
    } else if points(right, left) {
        "<-"
    } else {
        "--"
    }
}

fn cautions(stated: &StatedGraph, is_capped: bool, is_exact: bool) -> Vec<String> {
    let mut cautions = Vec::new();
    if stated.is_learned {
        let caution = "the graph was learned from data, and the answer takes it as certain; an edge \
                       that was missed or turned round can make a set invalid";
        cautions.push(caution.to_owned());
    }
    if is_capped {
        cautions.push(format!(
            "there are more than {MOST_SETS} minimal sets; only so many are listed, and they need not \
             be the smallest"
        ));
    }
    if !is_exact {
        let caution = "edges that match no DAG, or undirected ones beside a latent variable, were taken \
                       to point either way; any set listed is valid, but others may be too";
        cautions.push(caution.to_owned());
    }
    cautions
}
