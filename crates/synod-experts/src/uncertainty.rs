//! How much of the result depends on which items happened to be rated.

use super::cloud::{Labels, members};
use super::intervals::{Frequencies, Intervals};
use crate::MOST_PAIRED_EXPERTS;

/// What resampling the items showed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Uncertainty {
    /// The number of resamples.
    pub resamples: usize,
    /// For each expert, the mean overlap (Jaccard) of their school with their group in a resample.
    pub stability: Vec<f64>,
    /// For each two experts, the share of resamples that put them together; empty in a very large panel.
    pub together: Vec<Vec<f64>>,
    /// The intervals, with the members of the schools held fixed.
    pub intervals: Vec<Intervals>,
}

/// The groups and the answers of one resample.
pub(super) struct Resample {
    pub(super) labels: Labels,
    pub(super) frequencies: Frequencies,
}

impl Uncertainty {
    pub(super) fn new(labels: &[usize], resamples: &[Resample], intervals: Vec<Intervals>) -> Self {
        let (experts, count, schools) = (labels.len(), resamples.len() as f64, members(labels));
        let mut stability = vec![0.0; experts];
        for Resample { labels: own, .. } in resamples {
            let groups = members(own);
            let mut shared = vec![vec![0; groups.len()]; schools.len()];
            labels.iter().zip(own).for_each(|(&school, &group)| shared[school][group] += 1);
            for ((sum, &school), &group) in stability.iter_mut().zip(labels).zip(own) {
                *sum += shared[school][group] as f64
                    / (schools[school].len() + groups[group].len() - shared[school][group]) as f64;
            }
        }
        let paired = 0..if experts <= MOST_PAIRED_EXPERTS { experts } else { 0 };
        let together = |a: usize, b: usize| {
            resamples.iter().filter(|own| own.labels[a] == own.labels[b]).count() as f64 / count
        };
        Self {
            resamples: resamples.len(),
            stability: stability.into_iter().map(|sum| sum / count).collect(),
            together: paired
                .clone()
                .map(|a| paired.clone().map(|b| together(a, b)).collect())
                .collect(),
            intervals,
        }
    }
}
