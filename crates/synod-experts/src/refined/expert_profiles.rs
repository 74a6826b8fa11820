//! Each expert as a point: how their answers depart from the panel's.
//!
//! A learned network jumps when one arc comes or goes, and such jumps look like schools. So experts
//! are clustered by their counts in the families that their networks use. Each cell is scaled as in
//! Pearson's χ². A squared distance is then about proportional to the divergence, and its noise is
//! nearly Gaussian.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use synod_data::{Counter, Index};
use synod_infer::Network;

use super::points::WeightedPoints;
use super::sketch::CountSketch;
use crate::{PanelError, Ratings};

/// For each variable, this many of the commonest parent sets are used.
const MOST_FAMILIES: usize = 8;
/// A family with a larger table counts as one without parents.
const MOST_CELLS: usize = 4096;

/// Turns any assignment of rows to experts into points, always in the same coordinates.
pub(super) struct ExpertProfiles<'a> {
    ratings: &'a Ratings,
    families: Vec<Family>,
    sketch: CountSketch,
}

/// A contingency table in which the experts are compared. Each cell is one coordinate.
struct Family {
    /// The parents, then the child.
    members: Vec<usize>,
    child_states: usize,
    cells: Vec<Cell>,
}

struct Cell {
    /// The whole panel's probability of the child's state, given those of the parents.
    probability: f64,
    /// The factor that turns a difference in relative frequency into a Pearson residual.
    scale: f64,
}

impl<'a> ExpertProfiles<'a> {
    pub(super) fn new(ratings: &'a Ratings, networks: &[Network]) -> Result<Self, PanelError> {
        let index = Index::new(ratings.table());
        let mut counter = Counter::new(&index);
        // Half a rating is added to each expected count, so that a rare cell cannot outweigh the
        // rest.
        let frequency_floor = 0.5 / ratings.usual_count() as f64;
        let mut families = Vec::new();
        for child in 0..index.variable_count() {
            let child_states = index.state_count(child);
            let parent_sets = commonest_parent_sets(networks, child);
            let total_uses: usize = parent_sets.iter().map(|&(_, uses)| uses).sum();
            for (parents, uses) in parent_sets {
                let members = [parents, &[child]].concat();
                let counts = counter.contingency_table(&members)?;
                let weight = uses as f64 / total_uses as f64;
                let cells = panel_cells(&counts, child_states, weight, frequency_floor);
                families.push(Family { members, child_states, cells });
            }
        }
        let sketch = CountSketch::new(families.iter().map(|family| family.cells.len()).sum());
        Ok(Self { ratings, families, sketch })
    }

    /// The experts, if each had given these rows. One with fewer than the median weighs less.
    pub(super) fn points(&self, rows_by_expert: &[Vec<usize>]) -> WeightedPoints {
        let median_rows = self.ratings.usual_count();
        let weight =
            |rows: &Vec<usize>| rows.len().clamp(1, median_rows) as f64 / median_rows as f64;
        WeightedPoints {
            points: rows_by_expert.iter().map(|rows| self.point(rows)).collect(),
            weights: rows_by_expert.iter().map(weight).collect(),
        }
    }

    /// The scaled differences between the counts in `rows` and those that the panel would give.
    fn point(&self, rows: &[usize]) -> Vec<f64> {
        let index = Index::of_rows(self.ratings.table(), rows);
        let mut counter = Counter::new(&index);
        // Frequencies among a few answers are mostly noise, so a family that is answered in under
        // half of the rows weighs less.
        let least_divisor = rows.len() as f64 / 2.0;
        let mut residuals = Vec::new();
        for Family { members, child_states, cells } in &self.families {
            let counts =
                counter.contingency_table(members).expect("the panel's own table had this size");
            let per_rating = 1.0 / total_or_one(&counts).max(least_divisor);
            let configurations =
                counts.chunks_exact(*child_states).zip(cells.chunks_exact(*child_states));
            for (counts, cells) in configurations {
                let configuration_count = f64::from(counts.iter().sum::<u32>());
                residuals.extend(counts.iter().zip(cells).map(|(&count, cell)| {
                    let expected = configuration_count * cell.probability;
                    (f64::from(count) - expected) * cell.scale * per_rating
                }));
            }
        }
        self.sketch.project(residuals)
    }
}

/// The parent sets of `child` that most networks have, each with the number that have it.
fn commonest_parent_sets(networks: &[Network], child: usize) -> Vec<(&[usize], usize)> {
    let mut uses = BTreeMap::<&[usize], usize>::new();
    for network in networks {
        let table = &network.tables()[child];
        let parents = if table.probabilities().len() <= MOST_CELLS { table.parents() } else { &[] };
        *uses.entry(parents).or_default() += 1;
    }
    let mut commonest: Vec<_> = uses.into_iter().collect();
    commonest.sort_by_key(|&(parents, uses)| (Reverse(uses), parents.len()));
    commonest.truncate(MOST_FAMILIES);
    commonest
}

/// The cells of a family with the whole panel's `counts`, which has this `weight` in a squared
/// distance.
fn panel_cells(
    counts: &[u32],
    child_states: usize,
    weight: f64,
    frequency_floor: f64,
) -> Vec<Cell> {
    let total = total_or_one(counts);
    let mut cells = Vec::with_capacity(counts.len());
    for configuration in counts.chunks_exact(child_states) {
        let configuration_count = total_or_one(configuration);
        for &count in configuration {
            let frequency = f64::from(count) / total;
            cells.push(Cell {
                probability: f64::from(count) / configuration_count,
                scale: (weight / (frequency + frequency_floor)).sqrt(),
            });
        }
    }
    cells
}

/// The sum of the counts, but at least 1 so that it can be a divisor.
fn total_or_one(counts: &[u32]) -> f64 {
    counts.iter().sum::<u32>().max(1).into()
}
