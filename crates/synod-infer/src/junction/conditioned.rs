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
}
