//! Exact inference by a junction tree built for the question at hand.
//!
//! Variables that are ancestors of nothing asked or given are left out, and observed variables are
//! sliced out of their tables, so the tree is often far smaller than that of the whole network.

mod arithmetic;
mod collect;
mod distribute;
mod elimination;
mod product;
mod tree;
mod walk;

pub(crate) use distribute::first_largest;
pub use tree::MAX_JUNCTION_TREE_CELLS;
pub(crate) use tree::Tree;

use crate::Network;

/// A network and what is known of each variable.
///
/// The lists may go on past the network's variables with observed ones, such as a selector.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub(crate) network: &'a Network,
    pub(crate) state_counts: &'a [usize],
    pub(crate) observed: &'a [Option<u8>],
}
