//! `synod adjust`: which variables to adjust for, from a graph alone.

mod result;
mod run;
mod summary;

pub use result::AdjustResult;
pub use run::{AdjustOptions, adjust};
