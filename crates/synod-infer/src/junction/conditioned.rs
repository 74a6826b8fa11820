//! A network together with evidence.

use crate::Network;

/// A network and the observed state, if any, of each variable.
///
/// The lists may go on past the network's variables with observed ones, such as a selector.
#[derive(Clone, Copy)]
pub(crate) struct Conditioned<'a> {
    pub(crate) network: &'a Network,
    pub(crate) state_counts: &'a [usize],
    pub(crate) observed: &'a [Option<u8>],
    /// The tables that stand in for the network's, where variables have fewer states here. It may be empty.
    pub(super) narrowed_tables: &'a [Option<Vec<f64>>],
}

impl<'a> Conditioned<'a> {
    pub(crate) fn new(
        network: &'a Network,
        state_counts: &'a [usize],
        observed: &'a [Option<u8>],
    ) -> Self {
        Self { network, state_counts, observed, narrowed_tables: &[] }
    }

    #[inline]
    pub(super) fn table(self, node: usize) -> &'a [f64] {
        match self.narrowed_tables.get(node) {
            Some(Some(narrowed)) => narrowed,
            _ => self.network.tables()[node].probabilities(),
        }
    }

    /// Sets the `strides` of the variables of `scope` in a table over `axes`, each of which is in the scope or
    /// observed. Returns the cell at which the observed axes put the first states of the scope.
    #[inline]
    pub(super) fn set_strides(
        self,
        scope: &[usize],
        axes: impl DoubleEndedIterator<Item = usize>,
        strides: &mut Vec<usize>,
    ) -> usize {
        strides.clear();
        strides.resize(scope.len(), 0);
        let mut first_cell = 0;
        let mut stride = 1;
        for axis in axes.rev() {
            match self.observed[axis] {
                Some(state) => first_cell += stride * usize::from(state),
                None => {
                    let position = scope.iter().position(|&member| member == axis);
                    strides[position.expect("the clique hosts the table")] = stride;
                }
            }
            stride *= self.state_counts[axis];
        }
        first_cell
    }
}
