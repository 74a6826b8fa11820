//! Intervals on the model's probabilities, as wide as the matching frequencies vary between resamples.

use std::collections::BTreeMap;

use synod_data::{Counter, Index};
use synod_infer::Model;

use super::uncertainty::Resample;
use crate::definitions::{Marginals, profiles};
use crate::{PanelError, SkipLogic};

/// The chance left out at each end.
const TAIL: f64 = 0.025;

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

/// By the given state and the school, the count of each state of each attribute. In the whole panel the
/// schools are weighed as in the model.
pub(super) struct Frequencies(BTreeMap<(Option<u8>, Option<usize>), Marginals>);

impl Frequencies {
    pub(super) fn new(schools: &[Index], weights: &[f64], target: Option<usize>) -> Self {
        let (mut tables, rows) =
            (BTreeMap::new(), schools.iter().map(Index::row_count).sum::<usize>() as f64);
        for ((school, index), weight) in schools.iter().enumerate().zip(weights) {
            let (mut counter, nodes) = (Counter::new(index), 0..index.variable_count());
            for (condition, node) in [None]
                .into_iter()
                .chain(target.map(Some))
                .flat_map(|condition| nodes.clone().map(move |node| (condition, node)))
            {
                let counts = counter
                    .contingency_table(&[condition.as_slice(), &[node]].concat())
                    .expect("two variables fit a table");
                for (state, counts) in
                    (0..=u8::MAX).zip(counts.chunks_exact(index.state_count(node)))
                {
                    for (group, scale) in [
                        (Some(school), 1.0),
                        (None, weight * rows / index.row_count().max(1) as f64),
                    ] {
                        let table: &mut Marginals =
                            tables.entry((condition.map(|_| state), group)).or_insert_with(|| {
                                nodes
                                    .clone()
                                    .map(|node| vec![0.0; index.state_count(node)])
                                    .collect()
                            });
                        table[node]
                            .iter_mut()
                            .zip(counts)
                            .for_each(|(sum, &count)| *sum += scale * f64::from(count));
                    }
                }
            }
        }
        Self(tables)
    }
}

pub(super) fn intervals(
    model: &Model,
    target: Option<usize>,
    skip_logic: &SkipLogic,
    seen: &Frequencies,
    resamples: &[Resample],
) -> Result<Vec<Intervals>, PanelError> {
    let (attributes, mut tables) = (Vec::from_iter(0..skip_logic.variables().len()), Vec::new());
    for school in [None].into_iter().chain((0..model.networks().len()).map(Some)) {
        tables.push((
            None,
            school,
            model
                .marginals(
                    &attributes,
                    school.map(|school| (attributes.len(), school as u8)).as_slice(),
                )?
                .value,
        ));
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
                .map(|(school, given)| (Some(profile.state), school, given)),
        );
    }
    let describe = |(given, school, marginals): (_, _, Marginals)| {
        let again: Vec<_> =
            resamples.iter().map(|own| &own.frequencies.0[&(given, school)]).collect();
        let of_node = |&node: &usize| {
            marginals[node]
                .iter()
                .enumerate()
                .map(|(state, &p)| {
                    ends(
                        p,
                        state,
                        &seen.0[&(given, school)][node],
                        again.iter().map(|table| &table[node][..]),
                    )
                })
                .collect()
        };
        Intervals { given, school, ends: attributes.iter().map(of_node).collect() }
    };
    Ok(tables.into_iter().map(describe).collect())
}

fn ends<'a>(
    p: f64,
    state: usize,
    seen: &[f64],
    again: impl Iterator<Item = &'a [f64]>,
) -> [f64; 2] {
    let share = |counts: &[f64]| {
        Some(counts[state] / counts.iter().sum::<f64>()).filter(|share| share.is_finite())
    };
    let mut shares: Vec<_> = again.filter_map(share).collect();
    shares.sort_by(f64::total_cmp);
    let outside = (TAIL * shares.len() as f64) as usize;
    // An answer that was never given is not in any resample either, so it gets the binomial bound.
    let unseen = 1.0 - libm::pow(TAIL, 1.0 / seen.iter().sum::<f64>());
    let [low, high] = match share(seen) {
        _ if p == 0.0 || p == 1.0 => [p, p],
        Some(0.0) => [0.0, unseen],
        Some(1.0) => [1.0 - unseen, 1.0],
        Some(own) if !shares.is_empty() => {
            [shares[outside], shares[shares.len() - 1 - outside]].map(|end| p + end - own)
        }
        _ => [0.0, 1.0],
    };
    [low.clamp(0.0, p), high.clamp(p, 1.0)]
}
