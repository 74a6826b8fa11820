//! How much of the result depends on which items happened to be rated.

use super::cloud::{Labels, members};
use crate::definitions::{Marginals, profiles};
use crate::{MOST_PAIRED_EXPERTS, PanelError, SkipLogic};
use synod_infer::Model;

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
    /// The intervals, with the schools and their graphs held fixed.
    pub intervals: Vec<Intervals>,
}

/// 95% intervals on the distribution of every attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intervals {
    /// The state of the target that is given, if any.
    pub given: Option<u8>,
    /// The school, or none for the whole panel.
    pub school: Option<usize>,
    /// For each attribute and state, the lower and the upper end.
    pub ends: Vec<Vec<[f64; 2]>>,
}

type Tables = Vec<((Option<u8>, Option<usize>), Marginals)>;

/// The groups and the probabilities of one resample.
pub(super) struct Resample {
    pub(super) labels: Labels,
    pub(super) tables: Tables,
}

pub(super) fn tables(
    model: &Model,
    target: Option<usize>,
    skip_logic: &SkipLogic,
) -> Result<Tables, PanelError> {
    let (attributes, mut tables) = (Vec::from_iter(0..skip_logic.variables().len()), Vec::new());
    for school in [None].into_iter().chain((0..model.networks().len()).map(Some)) {
        let within = school.map(|school| (attributes.len(), school as u8));
        tables.push(((None, school), model.marginals(&attributes, within.as_slice())?.value));
    }
    for profile in
        target.map(|target| profiles(model, target, skip_logic)).transpose()?.unwrap_or_default()
    {
        let by_school = profile
            .by_school
            .into_iter()
            .enumerate()
            .filter_map(|(school, given)| Some((Some(school), given?)));
        tables.extend(
            [(None, profile.overall)]
                .into_iter()
                .chain(by_school)
                .map(|(school, given)| ((Some(profile.state), school), given)),
        );
    }
    Ok(tables)
}

impl Uncertainty {
    pub(super) fn new(labels: &[usize], resamples: &[Resample], attributes: usize) -> Self {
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
        let intervals = resamples[0].tables.iter().map(|(key @ (given, school), first)| {
            let all: Vec<_> = resamples
                .iter()
                .filter_map(|own| own.tables.iter().find(|table| table.0 == *key))
                .collect();
            let ends = |variable: usize, state: usize| {
                central(all.iter().map(|table| table.1[variable][state]).collect())
            };
            Intervals {
                given: *given,
                school: *school,
                ends: (0..attributes)
                    .map(|variable| {
                        (0..first[variable].len()).map(|state| ends(variable, state)).collect()
                    })
                    .collect(),
            }
        });
        Self {
            resamples: resamples.len(),
            stability: stability.into_iter().map(|sum| sum / count).collect(),
            together: paired
                .clone()
                .map(|a| paired.clone().map(|b| together(a, b)).collect())
                .collect(),
            intervals: intervals.collect(),
        }
    }
}

fn central(mut values: Vec<f64>) -> [f64; 2] {
    values.sort_by(f64::total_cmp);
    let outside = ((values.len() + 1) / 40).saturating_sub(1);
    [values[outside], values[values.len() - 1 - outside]]
}
