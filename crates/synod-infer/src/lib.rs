//! Bayesian networks: fitting tables, sampling and inference.
//!
//! A [`Network`] is variables with one [`Cpt`] each, built by hand or by [`fit`]. A [`Model`] is
//! one network or a weighted mixture of several (a multinet), and answers the queries. Beside them it
//! may keep a [`MixedNetwork`] of regressions, which [`Model::beliefs`] answers from.
//!
//! ```
//! use synod_data::Variable;
//! use synod_infer::{Cpt, Model, Network};
//!
//! let variables = vec![Variable::new("rain", ["no", "yes"])?, Variable::new("wet", ["no", "yes"])?];
//! let tables = vec![Cpt::new(vec![], vec![0.8, 0.2]), Cpt::new(vec![0], vec![0.75, 0.25, 0.0, 1.0])];
//! let model = Model::from(Network::new(variables, tables)?);
//! let answer = model.marginals(&[0], &[(1, 1)])?;
//! assert!((answer.value[0][1] - 0.5).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align;
mod ask;
mod convergence;
mod em;
mod error;
mod estimate;
mod fit;
mod flatten;
mod graph_record;
mod intervene;
mod junction;
mod limits;
mod minimise;
mod mixed;
mod model;
mod network;
mod pseudocounts;
mod query;
mod regressor;
mod rows;
mod sample;
mod simulate;
mod soft_evidence;

pub use ask::{Belief, Findings, Inference, Mode};
pub use convergence::Unconverged;
pub use error::{FitError, ModelError, QueryError};
pub use estimate::Smoothing;
pub use fit::fit;
pub use graph_record::GraphRecord;
pub use limits::MAX_JUNCTION_TREE_CELLS;
pub use mixed::{
    Effort, Finding, Link, MixedNetwork, Node, NormalScale, NumberSummary, ParentEffect, Posterior,
    RegressionNode, Sampling,
};
pub use model::Model;
pub use network::{Cpt, Network};
pub use query::Answer;
pub use regressor::Regressor;
pub use simulate::simulate_like;

// For Synod's other crates only.
#[doc(hidden)]
pub use {
    mixed::{CURVE_TERMS, RowChain, curve_term, logistic, softmax},
    rows::{evidence_in, most_probable_state},
    simulate::simulate_like_checked,
};
