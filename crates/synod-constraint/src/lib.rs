//! Structure from tests of independence, and the bootstrap consensus of any learner.
//!
//! A [`TableTest`] applies a [`Test`] to indexed rows; an [`Oracle`] answers from a known graph. A
//! [`Learner`] asks either one for the neighbours of a variable or for a whole graph. A
//! [`Bootstrap`] repeats any learner on resamples and counts its [`Votes`].
//!
//! ```
//! use synod_constraint::{Learner, LocalMethod, Oracle, Strictness};
//! use synod_data::Monitor;
//! use synod_graph::{Constraints, Dag};
//!
//! let truth = Dag::from_arcs(4, [(0, 2), (1, 2), (2, 3)])?;
//! let none = Constraints::none(4);
//! let mut learner = Learner::new(Oracle::new(&truth), &none, Strictness::default());
//! assert_eq!(learner.neighbors(LocalMethod::Hpc, 2), [0, 1, 3]);
//! assert_eq!(learner.rhpc(Monitor::default())?.graph, truth.essential_graph());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bootstrap;
mod independence;
mod learner;
mod votes;

pub use bootstrap::Bootstrap;
pub use independence::{Independence, Oracle, Outcome, TableTest, Test, TestError};
pub use learner::{Learner, LocalMethod, Oriented, Strictness};
pub use votes::{PairVotes, Votes};
