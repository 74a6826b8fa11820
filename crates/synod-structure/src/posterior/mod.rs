//! `synod posterior`: the probability of each edge and feature, over all graphs.

mod run;

// The views of the result, which the run knows nothing of.
mod files;
mod report;
mod summary;

pub use self::run::{PosteriorOptions, PosteriorResult, posterior};
