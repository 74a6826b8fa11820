//! Why no set is valid.

use super::Adjustment;

impl Adjustment<'_> {
    /// If no set is valid, a path from the exposure to the outcome that shows why. It may pass latent nodes.
    ///
    /// None of its nodes can be adjusted for, except colliders, and leaving those out opens another path.
    pub fn open_path(&self) -> Option<Vec<usize>> {
        let path = self.ambiguous_path.clone().or_else(|| self.unblockable_path())?;
        // A path that no choice of directions would close says more.
        Some(self.path_of_arcs().unwrap_or(path))
    }

    /// If no set is valid for want of directions, the edges to direct first. Otherwise none.
    pub fn undecided_edges(&self) -> Vec<(usize, usize)> {
        if self.path_of_arcs().is_some() {
            return Vec::new();
        }
        if self.ambiguous_path.is_some() {
            return self.graph.ambiguous_edges(self.exposure, &[self.exposure], &[self.outcome]);
        }
        let Some(path) = self.unblockable_path() else { return Vec::new() };
        let loose = self.loose_edges();
        let mut at_path = loose.clone();
        at_path.retain(|(a, b)| path.contains(a) || path.contains(b));
        if at_path.is_empty() { loose } else { at_path }
    }

    fn unblockable_path(&self) -> Option<Vec<usize>> {
        self.moral_graph(&[]).path(self.exposure, self.outcome, |node| self.is_eligible(node))
    }

    fn path_of_arcs(&self) -> Option<Vec<usize>> {
        self.graph.arcs_only().adjustment(self.exposure, self.outcome).unblockable_path()
    }
}
