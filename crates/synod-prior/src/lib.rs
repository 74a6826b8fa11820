//! Priors over structures, after Stefanini (2014).
//!
//! An expert holds [`Beliefs`] about [`Feature`]s of a graph. A [`FeaturePrior`] shares the belief in
//! each combination of features among the DAGs that have it, in proportion to a [`Reference`] prior.
//! An [`ArcPrior`] is one of the classic priors, with a factor for each arc.
//!
//! ```
//! use synod_graph::Constraints;
//! use synod_prior::{Beliefs, Feature, FeaturePrior, Stage};
//!
//! let features = vec![("arc".to_owned(), Feature::Arc(0, 1)), ("path".to_owned(), Feature::Ancestor(0, 1))];
//! let names = ["a", "b", "c"].map(String::from).to_vec();
//! let beliefs = Beliefs::new(names, features, vec![Stage::of_odds(&[(0, 1.0), (1, 1.0)])])?;
//! let review = FeaturePrior::new(beliefs, &Constraints::none(3), 1)?.review();
//! assert!((review.lost - 0.25).abs() < 1e-12); // No DAG has the arc without the path.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arc_share;
mod arcs;
mod beliefs;
mod chain_graph;
mod condition;
mod error;
mod feature;
mod joint_table;
mod level;
mod pool;
mod prior;
mod reference;
mod review;
mod space;
mod stage;
mod uniform;
mod walk;

#[doc(hidden)]
pub use arc_share::arc_share;
pub use arcs::ArcPrior;
pub use beliefs::{Beliefs, MAX_FEATURES};
pub use chain_graph::ChainGraph;
pub use error::BeliefError;
pub use feature::{Bins, Feature};
pub use level::Level;
pub use pool::{PoolRule, Pooled, pool};
pub use prior::FeaturePrior;
pub use reference::Reference;
pub use review::{Clash, Class, Review};
pub use space::Size;
pub use stage::{Case, Stage};
pub use uniform::UniformDags;
