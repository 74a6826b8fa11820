//! Networks over numbers and categories, whose nodes are regressions or tables.
//!
//! Within such a network a value is an `f64`: the code of a state, or the normal score of a number.

mod density;
mod enumerate;
mod finding;
mod gibbs;
mod inference;
mod local;
mod network;
mod node;
mod posterior;
mod ridges;
mod scale;
mod weighting;

pub use self::finding::Finding;
pub use self::gibbs::RowChain;
pub use self::inference::Effort;
pub use self::network::MixedNetwork;
pub use self::node::{
    CURVE_TERMS, Link, Node, ParentEffect, RegressionNode, curve_term, logistic, softmax,
};
pub use self::posterior::{NumberSummary, Posterior, Sampling};
pub use self::scale::NormalScale;
