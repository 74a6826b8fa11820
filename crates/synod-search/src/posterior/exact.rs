//! The posterior by visiting every DAG.

use synod_graph::{Constraints, NodeSet, SmallGraph, members, node_set};
use synod_score::{Scorer, StructurePrior};

use super::Posterior;

/// Weights are summed relative to a unit, to avoid overflow. A graph that outweighs the unit by
/// this much, in logarithms, becomes the new unit.
const LN_RESCALE_ABOVE: f64 = 200.0;
/// A graph this far below the unit would underflow, and is skipped.
const LN_NEGLIGIBLE: f64 = 700.0;

impl Posterior {
    /// Sums over all DAGs, on at most [`SmallGraph::MAX_ENUMERATED`] nodes. Without a scorer the result
    /// is the prior itself.
    pub fn exact(
        mut scorer: Option<&mut Scorer<'_>>,
        prior: &dyn StructurePrior,
        constraints: &Constraints,
    ) -> Self {
        let nodes = constraints.required().node_count();
        assert!(nodes <= SmallGraph::MAX_ENUMERATED, "there are too many DAGs to visit");
        // Indexed by the child, then by the bits of its parent set.
        let mut scores = vec![Vec::new(); nodes];
        for (child, row) in scores.iter_mut().enumerate() {
            for parents in 0..1 << nodes {
                row.push(family_score(scorer.as_deref_mut(), prior, constraints, child, parents));
            }
        }

        let mut joint = prior.joint();
        let mut sums = Self::zero(nodes, joint.as_deref());
        let mut total = 0.0;
        let mut ln_unit = f64::NEG_INFINITY;
        SmallGraph::for_each_dag(nodes, |graph| {
            let mut ln_weight: f64 =
                (0..nodes).map(|child| scores[child][graph.parents(child) as usize]).sum();
            if let Some(joint) = &mut joint
                && ln_weight.is_finite()
            {
                ln_weight += joint.ln_weight(graph);
            }
            if ln_weight > ln_unit + LN_RESCALE_ABOVE {
                let factor = libm::exp(ln_unit - ln_weight);
                ln_unit = ln_weight;
                total *= factor;
                for sum in sums.values_mut() {
                    *sum *= factor;
                }
            }
            if ln_weight > ln_unit - LN_NEGLIGIBLE {
                let weight = libm::exp(ln_weight - ln_unit);
                total += weight;
                sums.add(graph, joint.as_deref_mut(), weight);
            }
        });
        for sum in sums.values_mut() {
            *sum = (*sum / total).min(1.0);
        }
        sums
    }
}

/// The local score plus the log prior of the family's arcs; −∞ if it breaks the constraints.
fn family_score(
    scorer: Option<&mut Scorer<'_>>,
    prior: &dyn StructurePrior,
    constraints: &Constraints,
    child: usize,
    parent_set: NodeSet,
) -> f64 {
    let parents: Vec<_> = members(parent_set).collect();
    let required = node_set(constraints.required().parents(child).iter().copied());
    if parent_set & required != required
        || parents.len() > constraints.max_parents()
        || parents.iter().any(|&parent| !constraints.allows(parent, child))
    {
        return f64::NEG_INFINITY;
    }
    let score = scorer.map_or(0.0, |scorer| scorer.family(child, &parents));
    let ln_arcs: f64 = parents.iter().map(|&parent| prior.ln_arc(parent, child)).sum();
    score + ln_arcs
}
