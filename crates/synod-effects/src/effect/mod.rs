//! `synod effect`: by how much the outcome would change if the exposure were set.

mod run;

// The views of the result, which the run knows nothing of.
mod files;
mod methods;
mod report;
mod summary;
mod unsettled;

pub use self::run::{EffectResult, effect};
