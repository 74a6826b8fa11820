//! Synod's commands on causal effects.

mod stated;

// The types of other crates that the signatures here use.
pub use {
    synod_analysis::{CommandResult, Error},
    synod_io::{NamedGraph, Source, Study},
};
