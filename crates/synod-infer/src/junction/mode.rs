//! Tracing the most probable states back from the roots, after a pass that maximised.

use super::arithmetic::{Arithmetic, Logarithmic, Plain};
use super::cell_map::CellMap;
use super::collect::Collected;
use super::conditioned::Conditioned;
use super::product::{Factors, Product};

impl Collected<'_> {
    /// The observed states, and those of the mode for the maximised variables.
    pub(crate) fn mode(&self) -> Vec<Option<u8>> {
        if self.is_logarithmic { self.mode_in::<Logarithmic>() } else { self.mode_in::<Plain>() }
    }

    fn mode_in<A: Arithmetic>(&self) -> Vec<Option<u8>> {
        let state_counts = self.conditioned.state_counts;
        let mut states = self.conditioned.observed.to_vec();
        let mut product = Product::default();
        // A map to a table without axes. It only says how the cells are cut into blocks.
        let mut blocks = CellMap::default();
        for (number, clique) in self.tree.cliques.iter().enumerate().rev() {
            if !clique.maximises {
                continue;
            }
            // A parent's states are chosen before its children's, so the separator counts as
            // observed.
            let conditioned = Conditioned { observed: &states, ..self.conditioned };
            let factors = Factors { conditioned, ..self.factors(number) };
            blocks.align(conditioned, clique.eliminated(), std::iter::empty());
            product.align(factors, clique.eliminated());
            let mut best_cell = 0;
            let mut highest = A::ZERO;
            product.for_each_block::<A>(factors, &blocks, None, |block, cells, _| {
                let cell = argmax(cells.iter().copied());
                if cells[cell] > highest {
                    best_cell = block * cells.len() + cell;
                    highest = cells[cell];
                }
            });
            for &member in clique.eliminated().iter().rev() {
                states[member] = Some((best_cell % state_counts[member]) as u8);
                best_cell /= state_counts[member];
            }
        }
        states
    }
}

/// The position of the first of the largest values, or 0 if there are none.
pub(crate) fn argmax(values: impl Iterator<Item = f64>) -> usize {
    let mut best = 0;
    let mut largest = f64::NEG_INFINITY;
    for (position, value) in values.enumerate() {
        if value > largest {
            best = position;
            largest = value;
        }
    }
    best
}
