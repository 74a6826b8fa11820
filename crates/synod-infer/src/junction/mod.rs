//! Exact inference by a junction tree built for the query at hand.
//!
//! Barren variables, which are ancestors of nothing asked or given, are left out, and observed
//! variables are sliced out of their tables. So the tree is often far smaller than that of the
//! whole network.
//!
//! [`JunctionTree::new`] triangulates, and [`JunctionTree::collect`] passes messages to the roots.
//! The result gives posteriors or the most probable states in a pass back to the leaves.

mod arithmetic;
mod cell_map;
mod cliques;
mod collect;
mod conditioned;
mod contract;
mod distribute;
mod elimination;
mod mode;
mod narrow;
mod pair;
mod plan;
mod product;
mod relay;
mod tree;
mod triangulation;

pub(crate) use conditioned::Conditioned;
pub(crate) use mode::argmax;
pub(crate) use plan::{Plan, zero_tables};
pub(crate) use tree::JunctionTree;
