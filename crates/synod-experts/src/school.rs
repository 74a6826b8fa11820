//! A cluster of experts.

use synod_data::MAX_STATES;

use crate::{Distribution, PanelError, Pool};

/// Experts who think alike.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct School {
    /// The experts, ascending.
    pub members: Vec<usize>,
    /// The pool of their distributions.
    pub centre: Distribution,
    /// Each member's divergence from the centre, in bits.
    pub divergences: Vec<f64>,
}

impl School {
    /// The school of `members`, given the distribution of every expert.
    pub(crate) fn of(points: &[Distribution], members: Vec<usize>, pool: Pool) -> Self {
        let centre = pool.of(members.iter().map(|&member| &points[member]));
        let divergences =
            members.iter().map(|&member| points[member].divergence(&centre)).collect();
        Self { members, centre, divergences }
    }

    /// The summed divergence of the members from the centre.
    pub fn objective(&self) -> f64 {
        self.divergences.iter().sum()
    }
}

/// Each school needs a member, and a state of the multinet's selector.
pub(crate) fn check_cluster_count(clusters: usize, experts: usize) -> Result<(), PanelError> {
    if (1..=experts.min(MAX_STATES)).contains(&clusters) {
        Ok(())
    } else {
        Err(PanelError::ClusterCount { clusters, experts })
    }
}
