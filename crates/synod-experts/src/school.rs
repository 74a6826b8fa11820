//! A cluster of experts.

use synod_data::MAX_STATES;

use crate::{Distribution, PanelError, Pool};

/// Experts who think alike.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct School {
    /// The experts, ascending.
    pub members: Vec<usize>,
    /// The pool of their distributions, outliers aside.
    pub centre: Distribution,
    /// Each member's divergence from the centre, in bits.
    pub divergences: Vec<f64>,
}

impl School {
    /// The school of `members`, given the distribution of every expert.
    pub(crate) fn of(points: &[Distribution], members: Vec<usize>, pool: Pool) -> Self {
        Self::with_outliers(points, members, &[], pool)
    }

    /// As [`School::of`], but the `outliers` among the members do not move the centre.
    pub(crate) fn with_outliers(
        points: &[Distribution],
        members: Vec<usize>,
        outliers: &[usize],
        pool: Pool,
    ) -> Self {
        let core = core_of(&members, outliers);
        let centre = pool.of(core.iter().map(|&member| &points[member]));
        let divergences =
            members.iter().map(|&member| points[member].divergence(&centre)).collect();
        Self { members, centre, divergences }
    }

    /// The members by whom the school is described.
    pub(crate) fn core(&self, outliers: &[usize]) -> Vec<usize> {
        core_of(&self.members, outliers)
    }

    /// The school with only its [core](Self::core) as members.
    pub(crate) fn without(&self, outliers: &[usize]) -> Self {
        let core = self.core(outliers);
        let pairs = self.members.iter().zip(&self.divergences);
        let kept = pairs.filter(|(member, _)| core.binary_search(member).is_ok());
        let divergences = kept.map(|(_, &divergence)| divergence).collect();
        Self { members: core, centre: self.centre.clone(), divergences }
    }

    /// The summed divergence of the members from the centre.
    pub fn objective(&self) -> f64 {
        self.divergences.iter().sum()
    }
}

/// The `members` who are not `outliers`, or all of them if that leaves nobody.
fn core_of(members: &[usize], outliers: &[usize]) -> Vec<usize> {
    let mut core = members.to_vec();
    core.retain(|member| !outliers.contains(member));
    if core.is_empty() { members.to_vec() } else { core }
}

/// Each school needs a member, and a state of the multinet's selector.
pub(crate) fn check_cluster_count(clusters: usize, experts: usize) -> Result<(), PanelError> {
    if (1..=experts.min(MAX_STATES)).contains(&clusters) {
        Ok(())
    } else {
        Err(PanelError::ClusterCount { clusters, experts })
    }
}
