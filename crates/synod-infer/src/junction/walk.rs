//! Lining up the cells of a clique with those of a smaller table.

use super::Situation;

/// The inner loop covers at least this many cells, if the clique has them.
const SHORTEST_BLOCK: usize = 64;

/// For each cell of a clique in turn, the matching cell of another table: a block of offsets,
/// repeated from each of a list of starts.
#[derive(Default)]
pub(super) struct Walk {
    starts: Vec<u32>,
    block: Vec<u32>,
    strides: Vec<usize>,
}

impl Walk {
    /// Lines up `scope` with a table over `axes`, each of which is in the scope or observed.
    pub(super) fn aim(
        &mut self,
        situation: Situation<'_>,
        scope: &[usize],
        axes: impl DoubleEndedIterator<Item = usize>,
    ) -> &Self {
        self.strides.clear();
        self.strides.resize(scope.len(), 0);
        let (mut start, mut stride) = (0, 1);
        for axis in axes.rev() {
            match situation.observed[axis] {
                Some(state) => start += stride * usize::from(state),
                None => {
                    self.strides[scope
                        .iter()
                        .position(|&member| member == axis)
                        .expect("the clique hosts the table")] = stride
                }
            }
            stride *= situation.state_counts[axis];
        }
        let cells: usize = scope.iter().map(|&member| situation.state_counts[member]).product();
        let block_length = SHORTEST_BLOCK.max(cells.isqrt());
        self.starts.clear();
        self.starts.push(start as u32);
        self.block.clear();
        self.block.push(0);
        for (&member, &stride) in scope.iter().zip(&self.strides).rev() {
            let offsets =
                if self.block.len() < block_length { &mut self.block } else { &mut self.starts };
            let known = offsets.len();
            for state in 1..situation.state_counts[member] {
                offsets.extend_from_within(..known);
                offsets[state * known..]
                    .iter_mut()
                    .for_each(|offset| *offset += (state * stride) as u32);
            }
        }
        self
    }

    /// Updates each cell of the clique from its match in `table`.
    #[inline]
    pub(super) fn gather<C, T: Copy>(
        &self,
        clique: &mut [C],
        table: &[T],
        update: impl Fn(&mut C, T),
    ) {
        for (cells, &start) in clique.chunks_exact_mut(self.block.len()).zip(&self.starts) {
            let table = &table[start as usize..];
            cells
                .iter_mut()
                .zip(&self.block)
                .for_each(|(cell, &offset)| update(cell, table[offset as usize]));
        }
    }

    /// Adds `weight` times each cell of the clique to its match in `table`.
    pub(super) fn scatter(&self, clique: &[f64], weight: f64, table: &mut [f64]) {
        for (cells, &start) in clique.chunks_exact(self.block.len()).zip(&self.starts) {
            let table = &mut table[start as usize..];
            cells
                .iter()
                .zip(&self.block)
                .for_each(|(cell, &offset)| table[offset as usize] += weight * cell);
        }
    }
}
