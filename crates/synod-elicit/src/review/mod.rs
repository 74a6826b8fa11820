//! `synod prior review`: what a belief file amounts to.

mod files;
mod options;
mod report;
mod result;
mod run;
mod summary;
mod tables;

pub use options::ReviewOptions;
pub use result::{ArcFactor, BeliefClash, DrawnGraph, FeaturePair, GraphClass, ReviewResult};
pub use run::review_prior;
pub(crate) use run::{name_drawn_graphs, review_features};
