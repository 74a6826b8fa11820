//! Paths that are directed in some DAG of a partly directed graph.

use std::collections::{BTreeMap, VecDeque};

use super::CausalGraph;

/// The last two nodes of a path. At its start both are the first node.
type Step = (usize, usize);

impl CausalGraph {
    /// A shortest path from one of `starts` to one of `ends` that some DAG directs, without an `avoided` node.
    pub(super) fn possibly_directed_path(
        &self,
        starts: &[usize],
        ends: &[usize],
        avoided: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let mut pending: VecDeque<Step> = starts.iter().map(|&start| (start, start)).collect();
        let mut step_before: BTreeMap<Step, Step> = BTreeMap::new();
        while let Some(step @ (_, node)) = pending.pop_front() {
            if ends.contains(&node) {
                let steps =
                    std::iter::successors(Some(step), |step| step_before.get(step).copied());
                let mut path: Vec<_> = steps.map(|(_, node)| node).collect();
                path.reverse();
                return Some(path);
            }
            for next in self.continuations(step).filter(|&next| !avoided(next)) {
                step_before.entry((node, next)).or_insert_with(|| {
                    pending.push_back((node, next));
                    step
                });
            }
        }
        None
    }

    /// Only paths without shortcuts are followed. Any other has a shorter one, unless an arc points back
    /// along it, and then no DAG directs it.
    fn continuations(&self, (previous, node): Step) -> impl Iterator<Item = usize> {
        let graph = &self.measured;
        let takes_any = previous == node || self.is_loose[node];
        let onward = graph.children(node).iter().chain(graph.undirected(node)).copied();
        onward
            .filter(move |&next| next != previous && (takes_any || !graph.adjacent(previous, next)))
    }

    /// A path that leaves `exposure` by an undirected edge, and in some DAG is directed to `outcome`. In
    /// another DAG it is a back door, so no set suits both.
    pub(super) fn ambiguous_path(&self, exposure: usize, outcome: usize) -> Option<Vec<usize>> {
        let avoided = |node| node == exposure || self.measured.has_arc(node, exposure);
        let mut path =
            self.possibly_directed_path(self.measured.undirected(exposure), &[outcome], avoided)?;
        path.insert(0, exposure);
        Some(path)
    }

    /// The first edge of each such path from `node` to one of `ends`, without another node of `set`.
    pub(super) fn ambiguous_edges(
        &self,
        node: usize,
        set: &[usize],
        ends: &[usize],
    ) -> Vec<(usize, usize)> {
        let avoided = |other| set.contains(&other) || self.measured.has_arc(other, node);
        let leads_on = |&next: &usize| {
            !avoided(next) && self.possibly_directed_path(&[next], ends, avoided).is_some()
        };
        let neighbors = self.measured.undirected(node).iter().copied();
        neighbors.filter(leads_on).map(|next| (node, next)).collect()
    }
}
