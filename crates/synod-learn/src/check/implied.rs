//! The independences that a graph implies.

use synod_graph::Dag;

/// The pairs without an edge.
pub(super) struct Implied {
    /// Those that are independent given the parents of both, in ascending order.
    pub(super) pairs: Vec<[usize; 2]>,
    /// The number of others, between which a latent variable leaves a path open.
    pub(super) confounded: usize,
}

impl Implied {
    /// `latents` has the children of each unmeasured variable.
    pub(super) fn by(dag: &Dag, latents: &[Vec<usize>]) -> Self {
        let whole = with_latents(dag, latents);
        let mut implied = Self { pairs: Vec::new(), confounded: 0 };
        for x in 0..dag.node_count() {
            for y in (x + 1..dag.node_count()).filter(|&y| !dag.adjacent(x, y)) {
                // Without latent variables the parents always separate, and the search is spared.
                if latents.is_empty()
                    || whole.d_separated(&[x], &[y], &parents_of_both(dag, [x, y]))
                {
                    implied.pairs.push([x, y]);
                } else {
                    implied.confounded += 1;
                }
            }
        }
        implied
    }
}

/// In ascending order.
pub(super) fn parents_of_both(dag: &Dag, [x, y]: [usize; 2]) -> Vec<usize> {
    let mut parents = [dag.parents(x), dag.parents(y)].concat();
    parents.sort_unstable();
    parents.dedup();
    parents
}

/// `dag` with a further node for each latent variable.
fn with_latents(dag: &Dag, latents: &[Vec<usize>]) -> Dag {
    let mut arcs: Vec<_> = dag.arcs().collect();
    for (latent, children) in (dag.node_count()..).zip(latents) {
        arcs.extend(children.iter().map(|&child| (latent, child)));
    }
    Dag::from_arcs(dag.node_count() + latents.len(), arcs).expect("a root closes no cycle")
}
