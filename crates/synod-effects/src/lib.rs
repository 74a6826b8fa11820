//! Synod's commands on causal effects.
//!
//! [`adjust`] reads a graph as causal, with what a [`Study`] adds to it, and finds the variables to adjust for.
//!
//! ```
//! use synod_effects::{AdjustOptions, NamedGraph, Source, Study, adjust};
//!
//! let graph = NamedGraph::parse(&Source::new("graph", "[age][drug|age][relapse|age:drug]")?)?;
//! let sets = adjust(&graph, &Study::default(), &AdjustOptions::new("drug", "relapse"))?;
//! assert_eq!(sets.minimal, [["age"]]);
//! # Ok::<(), synod_effects::Error>(())
//! ```

mod adjust;
mod effect;
mod quoting;
mod stated;

pub use adjust::{AdjustOptions, AdjustResult, adjust};
pub use effect::{EffectResult, effect};

// The types of other crates that the signatures here use.
pub use {
    synod_analysis::{CommandResult, Error},
    synod_causal::{
        AdjustmentSet, Effect, EffectNote, EffectOptions, Interval, Level, Unsettled,
        UnsettledReading,
    },
    synod_data::Monitor,
    synod_io::{NamedGraph, Sheet, Source, Study},
    synod_report::Page,
};
