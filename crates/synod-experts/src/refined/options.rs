//! The settings of the refined method.

use crate::school::check_cluster_count;
use crate::{PanelError, Pool};

const MOST_RESAMPLES: usize = 100_000;

/// Settings of the refined method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefinedOptions {
    /// The number of schools. By default the evidence chooses it.
    pub clusters: Option<usize>,
    /// How the centre of a school is formed, from which its members' divergences are measured.
    pub pool: Pool,
    /// Measures divergences on this many draws, even where all combinations could be listed.
    pub samples: Option<usize>,
    /// The number of bootstrap resamples of the items; 0 for no bootstrap.
    pub resamples: usize,
    /// A variable to condition on: intervals are also made given each of its states.
    pub target: Option<usize>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for RefinedOptions {
    fn default() -> Self {
        Self {
            clusters: None,
            pool: Pool::default(),
            samples: None,
            resamples: 200,
            target: None,
            seed: 1,
        }
    }
}

impl RefinedOptions {
    pub(super) fn check(&self, experts: usize) -> Result<(), PanelError> {
        check_cluster_count(self.clusters.unwrap_or(1), experts)?;
        if self.resamples > MOST_RESAMPLES {
            return Err(PanelError::ResampleCount(self.resamples));
        }
        Ok(())
    }
}
