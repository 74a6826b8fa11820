//! The posterior by visiting every DAG.

use synod_graph::{Constraints, SmallGraph, members, node_set};
use synod_score::{Scorer, StructurePrior};

use super::Posterior;

/// Sums are rescaled when a graph outweighs their unit by this much, in logarithms.
const HEADROOM: f64 = 200.0;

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
        let mut family = |child: usize, set| {
            let parents: Vec<_> = members(set).collect();
            let required = node_set(constraints.required().parents(child).iter().copied());
            if set & required != required
                || parents.len() > constraints.max_parents()
                || parents.iter().any(|&parent| !constraints.allows(parent, child))
            {
                return f64::NEG_INFINITY;
            }
            scorer.as_mut().map_or(0.0, |scorer| scorer.family(child, &parents))
                + parents.iter().map(|&parent| prior.ln_arc(parent, child)).sum::<f64>()
        };
        let scores: Vec<Vec<_>> = (0..nodes)
            .map(|child| (0..1 << nodes).map(|set| family(child, set)).collect())
            .collect();

        let mut joint = prior.joint();
        let mut sums = Self::zero(nodes, joint.as_deref());
        let (mut total, mut ln_unit) = (0.0, f64::NEG_INFINITY);
        SmallGraph::for_each_dag(nodes, |graph| {
            let mut ln_weight: f64 =
                (0..nodes).map(|child| scores[child][graph.parents(child) as usize]).sum();
            if let Some(joint) = joint.as_mut().filter(|_| ln_weight.is_finite()) {
                ln_weight += joint.ln_weight(graph);
            }
            if ln_weight > ln_unit + HEADROOM {
                let factor = libm::exp(std::mem::replace(&mut ln_unit, ln_weight) - ln_weight);
                sums.values_mut().chain([&mut total]).for_each(|sum| *sum *= factor);
            }
            if ln_weight > ln_unit - 700.0 {
                let weight = libm::exp(ln_weight - ln_unit);
                total += weight;
                sums.add(graph, joint.as_deref_mut(), weight);
            }
        });
        sums.values_mut().for_each(|sum| *sum = (*sum / total).min(1.0));
        sums
    }
}
