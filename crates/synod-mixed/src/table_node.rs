//! A node that is a table of probabilities, shrunk towards its variable's overall frequencies.

use synod_infer::{Cpt, Node};

use crate::coding::Coding;
use crate::rows::Rows;

/// The prior weights that are tried: the sum of the pseudocounts in one row of the table.
const STRENGTHS: [f64; 5] = [0.1, 0.5, 2.0, 8.0, 32.0];
/// A larger table has too few rows in each cell to compete with a regression.
const MOST_CELLS: f64 = (1 << 20) as f64;

/// The weighted counts of one family.
pub(crate) struct FamilyCounts {
    parents: Vec<usize>,
    /// Laid out as a [`Cpt`].
    cells: Vec<f64>,
    /// The share of each state of the child.
    overall: Vec<f64>,
}

impl FamilyCounts {
    /// `None` if the table would be too large. A numeric parent counts by its bin.
    pub(crate) fn new(
        child: usize,
        parents: &[usize],
        codings: &[Coding],
        rows: &Rows,
    ) -> Option<Self> {
        let family = || parents.iter().copied().chain([child]);
        let size: f64 = family().map(|node| codings[node].state_count() as f64).product();
        if size > MOST_CELLS {
            return None;
        }
        let mut cell_of_row = vec![0; rows.count()];
        for node in family() {
            let Coding { variable, scale, .. } = &codings[node];
            for (cell, &value) in cell_of_row.iter_mut().zip(&rows.columns[node]) {
                let state = match scale {
                    Some(scale) => variable.bin(scale.number(value)).into(),
                    None => value as usize,
                };
                *cell = *cell * variable.state_count() + state;
            }
        }
        let states = codings[child].state_count();
        let mut cells = vec![0.0; size as usize];
        let mut overall = vec![1.0 / states as f64; states];
        for (cell, weight) in cell_of_row.into_iter().zip(&rows.weights) {
            cells[cell] += weight;
            overall[cell % states] += weight;
        }
        let total: f64 = overall.iter().sum();
        let overall = overall.into_iter().map(|count| count / total).collect();
        Some(Self { parents: parents.to_vec(), cells, overall })
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// The best of the prior weights, and the leave-one-out log likelihood that it gives.
    pub(crate) fn best_strength(&self) -> (f64, f64) {
        let tried = STRENGTHS.map(|strength| (strength, self.leave_one_out(strength)));
        tried.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b)).expect("there are strengths")
    }

    fn leave_one_out(&self, strength: f64) -> f64 {
        let mut sum = 0.0;
        for counts in self.cells.chunks_exact(self.overall.len()) {
            let total: f64 = counts.iter().sum();
            for (&count, share) in
                counts.iter().zip(&self.overall).filter(|&(&count, _)| count > 0.0)
            {
                let left_out = count.min(1.0);
                sum += count
                    * libm::log(
                        (count - left_out + strength * share) / (total - left_out + strength),
                    );
            }
        }
        sum
    }

    pub(crate) fn into_node(mut self) -> Node {
        // Without parents there is nothing to shrink towards but the counts themselves.
        let (strength, _) = if self.parents.is_empty() { (1.0, 0.0) } else { self.best_strength() };
        for counts in self.cells.chunks_exact_mut(self.overall.len()) {
            let total: f64 = counts.iter().sum();
            for (count, share) in counts.iter_mut().zip(&self.overall) {
                *count = (*count + strength * share) / (total + strength);
            }
        }
        Node::Table(Cpt::new(self.parents, self.cells))
    }
}
