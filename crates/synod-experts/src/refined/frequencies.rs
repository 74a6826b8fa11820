//! The counts of the answers that correspond to the model's marginals.

use std::collections::BTreeMap;

use synod_data::{Counter, Index};

use crate::marginals::{Marginals, conditional_counts, zero_marginals};

/// The part of the ratings that a set of marginals describes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stratum {
    /// The state of the target, or `None` for all states.
    pub(super) given: Option<u8>,
    /// The school, or `None` for the whole panel.
    pub(super) school: Option<usize>,
}

/// The count of each state of each attribute, in every stratum.
pub(super) struct Frequencies {
    by_stratum: BTreeMap<Stratum, Marginals>,
}

impl Frequencies {
    /// Counts the rows of each of the `schools`. In the whole panel, the schools count by their
    /// `weights` in the model and not by their numbers of rows.
    pub(super) fn new(schools: &[Index], weights: &[f64], target: Option<usize>) -> Self {
        let mut frequencies = Self { by_stratum: BTreeMap::new() };
        let panel_rows = schools.iter().map(Index::row_count).sum::<usize>() as f64;
        for (school, (index, weight)) in schools.iter().zip(weights).enumerate() {
            let panel_scale = weight * panel_rows / index.row_count().max(1) as f64;
            frequencies.add_school(school, index, panel_scale, target);
        }
        frequencies
    }

    pub(super) fn counts(&self, stratum: Stratum) -> &Marginals {
        &self.by_stratum[&stratum]
    }

    fn add_school(
        &mut self,
        school: usize,
        index: &Index,
        panel_scale: f64,
        target: Option<usize>,
    ) {
        let mut counter = Counter::new(index);
        let conditions = if target.is_some() { vec![None, target] } else { vec![None] };
        for condition in conditions {
            for node in 0..index.variable_count() {
                let table = conditional_counts(&mut counter, condition, node);
                let rows = table.chunks_exact(index.state_count(node));
                for (state, counts) in (0..=u8::MAX).zip(rows) {
                    let given = condition.map(|_| state);
                    self.add(Stratum { given, school: Some(school) }, index, node, counts, 1.0);
                    self.add(Stratum { given, school: None }, index, node, counts, panel_scale);
                }
            }
        }
    }

    fn add(&mut self, stratum: Stratum, index: &Index, node: usize, counts: &[u32], scale: f64) {
        let state_counts = (0..index.variable_count()).map(|node| index.state_count(node));
        let sums = self.by_stratum.entry(stratum).or_insert_with(|| zero_marginals(state_counts));
        for (sum, &count) in sums[node].iter_mut().zip(counts) {
            *sum += scale * f64::from(count);
        }
    }
}
