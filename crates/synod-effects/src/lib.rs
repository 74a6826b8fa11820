//! Synod's commands on causal effects.

mod effect;
mod stated;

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
