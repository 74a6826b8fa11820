//! Adjustment sets: which variables to hold fixed, so that an association is the total effect.
//!
//! A set is valid if it holds no descendant of a mediator or of the outcome, and blocks every path that is
//! not causal. In a partly directed graph it must be valid in each DAG that the graph stands for.

mod completion;
mod criterion;
mod graph;
mod intervention;
mod minimal;
mod moral;
mod obstacle;
mod possible;
mod reach;
mod roles;

pub use completion::{Completion, arcs_on_cycles};
pub use criterion::Adjustment;
pub use graph::CausalGraph;
pub use intervention::{chosen_directions, confounds};
pub use roles::Roles;
