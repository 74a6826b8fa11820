//! Graphs for Bayesian networks. Nodes are the numbers `0..n`; names live elsewhere.
//!
//! A [`Dag`] is the structure of one network. A [`Pdag`] may also hold undirected edges, and so can
//! stand for all the DAGs that data cannot tell apart. [`Constraints`] hold what the user knows.
//!
//! ```
//! use synod_graph::Dag;
//!
//! let collider = Dag::from_arcs(3, [(0, 2), (1, 2)])?;
//! assert!(collider.d_separated(&[0], &[1], &[]));
//! assert!(!collider.d_separated(&[0], &[1], &[2]));
//! assert!(collider.essential_graph().has_arc(0, 2));
//! # Ok::<(), synod_graph::Cycle>(())
//! ```

mod adjacency;
mod bit_matrix;
mod compare;
mod constraints;
mod dag;
mod enumerate;
mod equivalence;
mod interchange;
mod layout;
mod pdag;
mod reachability;
mod resolve;
mod separation;
mod small;

pub use compare::Comparison;
pub use constraints::{Conflict, Constraints, Knowledge};
pub use dag::{Cycle, Dag};
pub use equivalence::NoExtension;
pub use layout::Layout;
pub use pdag::{Edge, Pdag};
#[doc(hidden)]
pub use reachability::Reachability;
pub use resolve::{Repair, resolve};
pub use small::{NodeSet, SmallGraph, members, node_set};
