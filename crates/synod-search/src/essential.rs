//! The essential graphs of draws from a posterior, under a prior that may prefer one direction.

use synod_graph::{Constraints, Dag, Pdag, SmallGraph};
use synod_score::{JointPrior, StructurePrior};

use crate::moves::TOLERANCE;

/// The essential graph of each of `dags`. An arc that `prior` prefers to its opposite keeps its direction.
pub fn essential_graphs(
    dags: &[Dag],
    prior: &dyn StructurePrior,
    constraints: &Constraints,
) -> impl Iterator<Item = Pdag> {
    let mut joint = prior.joint();
    dags.iter().map(move |dag| {
        let mut graph = dag.essential_graph_under(constraints);
        let mut small = joint.is_some().then(|| SmallGraph::from(dag));
        let mut preferred = Vec::new();
        for (from, to) in dag.arcs() {
            // The prior is defined on DAGs only, so the reversal must close no cycle.
            if !graph.has_undirected(from, to) || !is_reversible(dag, from, to) {
                continue;
            }
            let mut ln_odds = prior.ln_arc(from, to) - prior.ln_arc(to, from);
            if let (Some(joint), Some(small)) = (joint.as_deref_mut(), &mut small) {
                ln_odds += joint.ln_weight(small);
                ln_odds -= ln_weight_if_reversed(joint, small, from, to);
            }
            if ln_odds > TOLERANCE {
                preferred.push((from, to));
            }
        }
        for &(from, to) in &preferred {
            graph.set_arc(from, to);
        }
        if !preferred.is_empty() {
            graph.apply_meek_rules();
        }
        graph
    })
}

/// Whether the arc `from -> to` is the only directed path between its ends.
fn is_reversible(dag: &Dag, from: usize, to: usize) -> bool {
    let mut other_parents = dag.parents(to).to_vec();
    other_parents.retain(|&parent| parent != from);
    other_parents.is_empty() || !dag.ancestral_set(&other_parents)[from]
}

/// The log prior weight of `graph` with `from -> to` reversed. Leaves `graph` as it was.
fn ln_weight_if_reversed(
    joint: &mut dyn JointPrior,
    graph: &mut SmallGraph,
    from: usize,
    to: usize,
) -> f64 {
    graph.toggle(from, to);
    graph.toggle(to, from);
    let ln_weight = joint.ln_weight(graph);
    graph.toggle(from, to);
    graph.toggle(to, from);
    ln_weight
}
