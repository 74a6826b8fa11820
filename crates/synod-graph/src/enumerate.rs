//! Visiting every DAG on a few nodes.

use crate::Dag;

impl Dag {
    /// Calls `visit` once with each DAG on `nodes` nodes.
    ///
    /// There are 29,281 on five nodes, 3,781,503 on six and over a billion on seven.
    pub fn for_each(nodes: usize, mut visit: impl FnMut(&Dag)) {
        let pairs: Vec<_> = (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b))).collect();
        settle_pairs(&mut Dag::new(nodes), &pairs, &mut visit);
    }
}

fn settle_pairs(dag: &mut Dag, pairs: &[(usize, usize)], visit: &mut impl FnMut(&Dag)) {
    let Some((&(a, b), rest)) = pairs.split_first() else {
        return visit(dag);
    };
    settle_pairs(dag, rest, visit);
    for (from, to) in [(a, b), (b, a)] {
        if dag.add_arc(from, to).is_ok() {
            settle_pairs(dag, rest, visit);
            dag.remove_arc(from, to);
        }
    }
}
