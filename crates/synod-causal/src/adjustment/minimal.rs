//! The valid sets from which no variable can be dropped.

use std::collections::{BTreeSet, VecDeque};

use super::Adjustment;
use super::moral::MoralGraph;
use super::reach::{marked, marks_of};

impl Adjustment<'_> {
    /// Each minimal valid set once, ascending within. There can be exponentially many, but the time from one
    /// to the next is polynomial.
    ///
    /// They are the minimal separators of the moral graph. The first lies next to the exposure, and each
    /// leads to others when one of its nodes is moved to the exposure's side.
    pub fn minimal(&self) -> impl Iterator<Item = Vec<usize>> {
        let moral = self.moral_graph(&[]);
        let first = self.separator_beyond(&moral, &[self.exposure]);
        let mut pending: VecDeque<_> =
            first.filter(|_| self.ambiguous_path.is_none()).into_iter().collect();
        let mut seen: BTreeSet<_> = pending.iter().cloned().collect();
        std::iter::from_fn(move || {
            let set = pending.pop_front()?;
            for next in self.successors(&moral, &set) {
                if seen.insert(next.clone()) {
                    pending.push_back(next);
                }
            }
            Some(set)
        })
    }

    fn successors(&self, moral: &MoralGraph, set: &[usize]) -> Vec<Vec<usize>> {
        let is_in_set = marks_of(self.back_doors.node_count(), set);
        let mut near_side = marked(&moral.reach(&[self.exposure], |node| is_in_set[node]));
        near_side.retain(|&node| !is_in_set[node]);
        let moving =
            |&node: &usize| self.separator_beyond(moral, &[&near_side[..], &[node]].concat());
        set.iter().filter_map(moving).collect()
    }

    /// The minimal separator that is nearest to `side` and leaves all of it with the exposure.
    fn separator_beyond(&self, moral: &MoralGraph, side: &[usize]) -> Option<Vec<usize>> {
        let is_on_side = marks_of(self.back_doors.node_count(), side);
        let near = moral.reach(side, |node| !is_on_side[node] && self.is_eligible(node));
        if near[self.outcome] {
            return None;
        }
        // Of the border of that side, only what the outcome reaches is needed.
        let mut separator = marked(&moral.reach(&[self.outcome], |node| near[node]));
        separator.retain(|&node| near[node]);
        Some(separator)
    }
}
