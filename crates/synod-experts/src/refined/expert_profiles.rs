//! Each expert as a point: how their answers depart from the panel's.
//!
//! A learned network jumps when one arc comes or goes, and such jumps look like schools. So experts are
//! grouped by their counts in the families that their networks use. Each cell is scaled as in Pearson's χ²,
//! which makes a squared distance about proportional to the divergence, with noise that is nearly Gaussian.

use std::collections::BTreeMap;

use synod_data::{Counter, Index};
use synod_infer::Network;

use super::cloud::{Cloud, Sketch};
use crate::{PanelError, Ratings};

/// For each variable, so many of the commonest sets of parents are used.
const MOST_FAMILIES: usize = 8;
const MOST_CELLS: usize = 4096;

struct Family {
    /// The parents, then the child.
    members: Vec<usize>,
    states: usize,
    /// For each cell, the panel's probability given the parents, and the scale.
    cells: Vec<(f64, f64)>,
}

pub(super) struct Habits<'a> {
    ratings: &'a Ratings,
    families: Vec<Family>,
    sketch: Sketch,
}

impl<'a> Habits<'a> {
    pub(super) fn new(ratings: &'a Ratings, networks: &[Network]) -> Result<Self, PanelError> {
        let (index, mut families) = (Index::new(ratings.table()), Vec::new());
        let mut counter = Counter::new(&index);
        // A cell that few would ever fill must not outweigh the rest.
        let floor = 0.5 / ratings.usual_count() as f64;
        for child in 0..index.variable_count() {
            let mut uses = BTreeMap::<&[usize], usize>::new();
            for table in networks.iter().map(|network| &network.tables()[child]) {
                *uses
                    .entry(if table.probabilities().len() <= MOST_CELLS {
                        table.parents()
                    } else {
                        &[]
                    })
                    .or_default() += 1;
            }
            let mut common: Vec<_> = uses.into_iter().collect();
            common.sort_by_key(|&(parents, uses)| (std::cmp::Reverse(uses), parents.len()));
            common.truncate(MOST_FAMILIES);
            for &(parents, uses) in &common {
                let (members, states) = ([parents, &[child]].concat(), index.state_count(child));
                let (counts, share) = (
                    counter.contingency_table(&members)?,
                    uses as f64 / common.iter().map(|own| own.1).sum::<usize>() as f64,
                );
                let rows = total(&counts);
                let cell = |count: u32, given: f64| {
                    (f64::from(count) / given, (share / (f64::from(count) / rows + floor)).sqrt())
                };
                let cells = counts
                    .chunks_exact(states)
                    .flat_map(|row| row.iter().map(move |&count| cell(count, total(row))))
                    .collect();
                families.push(Family { members, states, cells });
            }
        }
        Ok(Self {
            ratings,
            sketch: Sketch::new(families.iter().map(|family| family.cells.len()).sum()),
            families,
        })
    }

    /// The experts, if each had given these rows. One with fewer than usual weighs less.
    pub(super) fn cloud(&self, rows_of: &[Vec<usize>]) -> Cloud {
        let usual = self.ratings.usual_count();
        Cloud {
            points: rows_of.iter().map(|rows| self.point(rows)).collect(),
            weights: rows_of
                .iter()
                .map(|rows| rows.len().clamp(1, usual) as f64 / usual as f64)
                .collect(),
        }
    }

    fn point(&self, rows: &[usize]) -> Vec<f64> {
        let index = Index::of_rows(self.ratings.table(), rows);
        let (mut counter, mut departures) = (Counter::new(&index), Vec::new());
        for Family { members, states, cells } in &self.families {
            let counts =
                counter.contingency_table(members).expect("the panel's own table had this size");
            let per_row = 1.0 / total(&counts);
            for (counts, cells) in counts.chunks_exact(*states).zip(cells.chunks_exact(*states)) {
                let given = f64::from(counts.iter().sum::<u32>());
                departures.extend(counts.iter().zip(cells).map(|(&count, (usual, scale))| {
                    (f64::from(count) - given * usual) * scale * per_row
                }));
            }
        }
        self.sketch.of(departures)
    }
}

/// At least 1, so that it can divide.
fn total(counts: &[u32]) -> f64 {
    counts.iter().sum::<u32>().max(1).into()
}
