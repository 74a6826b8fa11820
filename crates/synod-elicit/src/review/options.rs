//! The options of a review.

use serde::{Deserialize, Serialize};
use synod_learn::{DEFAULT_SEED, ReferenceName};

/// What to review.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// Raises all odds to this power, in place of the file's own `temper`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temper: Option<f64>,
    /// The prior wherever the beliefs are silent, in place of the file's own `reference`; else uniform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<ReferenceName>,
    /// How many DAGs to draw from the prior.
    pub samples: usize,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self { temper: None, reference: None, samples: 3, seed: DEFAULT_SEED }
    }
}
