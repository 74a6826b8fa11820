//! A test that is never wrong.

use synod_graph::Dag;

use super::{Independence, Outcome};

/// Answers by d-separation in a known graph. As in data, dependence is strongest between neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Oracle<'a> {
    dag: &'a Dag,
}

impl<'a> Oracle<'a> {
    /// The oracle of `dag`.
    pub fn new(dag: &'a Dag) -> Self {
        Self { dag }
    }
}

impl Independence for Oracle<'_> {
    fn test(&mut self, x: usize, y: usize, given: &[usize]) -> Outcome {
        let strength = if self.dag.adjacent(x, y) { 2e4 } else { 1e4 };
        Outcome::new(if self.dag.d_separated(&[x], &[y], given) { 0.0 } else { strength }, 1.0)
    }
}
