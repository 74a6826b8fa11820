//! What a causal graph says about the effect of one variable on another. Nodes are the numbers `0..n`.
//!
//! A [`CausalGraph`] is a DAG or a partly directed graph, with any latent variables. Its [`Adjustment`] for an
//! exposure and an outcome tells which sets of variables remove confounding. [`estimate_effect`] goes on
//! from a table to the size of the effect.
//!
//! ```
//! use synod_causal::CausalGraph;
//! use synod_graph::Dag;
//!
//! // 0 confounds the effect of 1 on 2.
//! let dag = Dag::from_arcs(3, [(0, 1), (0, 2), (1, 2)])?;
//! let graph = CausalGraph::of_dag(&dag, &[]);
//! let adjustment = graph.adjustment(1, 2);
//! assert!(!adjustment.is_valid(&[]));
//! assert_eq!(adjustment.optimal(), Some(vec![0]));
//! # Ok::<(), synod_graph::Cycle>(())
//! ```

mod adjustment;
mod effect;

pub use adjustment::{Adjustment, CausalGraph, Roles};
pub use effect::{
    AdjustmentSet, Assumptions, Effect, EffectError, EffectNote, EffectOptions, Interval, Level,
    Unsettled, UnsettledReading, estimate_effect,
};

// For Synod's other crates only.
#[doc(hidden)]
pub use adjustment::{Completion, arcs_on_cycles, chosen_directions, confounds};
