//! `synod check`: where the data contradict a graph.

mod run;

// The views of the result, which the run knows nothing of.
mod files;
mod report;
mod summary;

pub use self::run::{CheckResult, check};
