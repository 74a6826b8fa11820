//! The bootstrap over items, which shows how stable the schools and their probabilities are.

use rand::Rng;
use rayon::prelude::*;
use synod_data::{Index, Monitor, random_stream};

use super::choice::{Choice, merge_lone_experts};
use super::expert_profiles::ExpertProfiles;
use super::frequencies::Frequencies;
use super::hartigan::{Clustering, k_means};
use super::intervals::intervals;
use super::options::RefinedOptions;
use super::resample::bootstrap_rows;
use crate::partition::{Labels, members_of};
use crate::ratings::rows_in;
use crate::{Consensus, MOST_PAIRED_EXPERTS, PanelError, Ratings, Uncertainty};

/// The random starts of K-means on a resample, beside the groups found in the ratings.
const RANDOM_STARTS: usize = 4;

/// The analysis that is repeated on each resample.
pub(super) struct Bootstrap<'a> {
    pub(super) ratings: &'a Ratings,
    pub(super) profiles: &'a ExpertProfiles<'a>,
    pub(super) choice: &'a Choice,
    pub(super) consensus: &'a Consensus,
    pub(super) options: &'a RefinedOptions,
}

impl Bootstrap<'_> {
    /// The uncertainty, and whether K-means converged on every resample. There must be a resample.
    pub(super) fn run(&self, monitor: Monitor<'_>) -> Result<(Uncertainty, bool), PanelError> {
        let RefinedOptions { resamples, seed, target, .. } = *self.options;
        let tick = monitor.ticker("resampling the items", resamples);
        let analyse_resample = |number| -> Result<_, PanelError> {
            let mut rng = random_stream(seed, "item resamples", number);
            let rows_by_expert = bootstrap_rows(self.ratings, &mut rng);
            let clustering = self.cluster(&rows_by_expert, &mut rng);
            tick()?;
            Ok((clustering, self.frequencies(&rows_by_expert)))
        };
        let (clusterings, frequencies): (Vec<Clustering>, Vec<Frequencies>) = (0..resamples)
            .into_par_iter()
            .with_max_len(1)
            .map(analyse_resample)
            .collect::<Result<_, _>>()?;
        let converged = clusterings.iter().all(|clustering| clustering.converged);
        let partitions: Vec<_> = clusterings.into_iter().map(|found| found.labels).collect();

        let observed = self.frequencies(self.ratings.by_expert());
        let skip_logic = self.ratings.skip_logic();
        let uncertainty = Uncertainty {
            resamples,
            stability: jaccard_stability(&self.choice.schools, &partitions),
            together: co_clustering(self.choice.schools.len(), &partitions),
            intervals: intervals(
                &self.consensus.model,
                target,
                skip_logic,
                &observed,
                &frequencies,
            )?,
        };
        Ok((uncertainty, converged))
    }

    /// Clusters a resample into as many groups as were chosen for the ratings.
    fn cluster(&self, rows_by_expert: &[Vec<usize>], rng: &mut impl Rng) -> Clustering {
        if self.consensus.schools.len() == 1 {
            return Clustering { labels: self.choice.schools.clone(), converged: true };
        }
        let points = self.profiles.points(rows_by_expert);
        let groups = &self.choice.groups;
        let mut clustering = k_means(&points, members_of(groups).len(), RANDOM_STARTS, groups, rng);
        if self.options.clusters.is_none() {
            clustering.labels = merge_lone_experts(&points, &clustering.labels);
        }
        clustering
    }

    /// Counts these rows in the schools that were found for the ratings.
    fn frequencies(&self, rows_by_expert: &[Vec<usize>]) -> Frequencies {
        let mut indexes = Vec::new();
        for school in &self.consensus.schools {
            let rows = rows_in(&school.core(&self.choice.outliers), rows_by_expert);
            indexes.push(Index::of_rows(self.ratings.table(), &rows));
        }
        Frequencies::new(&indexes, self.consensus.model.weights(), self.options.target)
    }
}

/// For each expert, the mean Jaccard index of their school and their group in each partition.
fn jaccard_stability(school_labels: &[usize], partitions: &[Labels]) -> Vec<f64> {
    let schools = members_of(school_labels);
    let mut sums = vec![0.0; school_labels.len()];
    for group_labels in partitions {
        let groups = members_of(group_labels);
        let mut intersections = vec![vec![0; groups.len()]; schools.len()];
        for (&school, &group) in school_labels.iter().zip(group_labels) {
            intersections[school][group] += 1;
        }
        for ((sum, &school), &group) in sums.iter_mut().zip(school_labels).zip(group_labels) {
            let intersection = intersections[school][group];
            let union = schools[school].len() + groups[group].len() - intersection;
            *sum += intersection as f64 / union as f64;
        }
    }
    sums.into_iter().map(|sum| sum / partitions.len() as f64).collect()
}

/// For each two experts, the share of the partitions that put them together.
fn co_clustering(experts: usize, partitions: &[Labels]) -> Vec<Vec<f64>> {
    if experts > MOST_PAIRED_EXPERTS {
        return Vec::new();
    }
    let share_together = |a: usize, b: usize| {
        let together = partitions.iter().filter(|labels| labels[a] == labels[b]).count();
        together as f64 / partitions.len() as f64
    };
    (0..experts).map(|a| (0..experts).map(|b| share_together(a, b)).collect()).collect()
}
