//! Matching the cells of a clique with those of a table over some of its variables.
//!
//! [`CellMap::gather`] and [`CellMap::scatter`] are the inner loops of inference. They have one
//! loop for each kind of run, so that the compiler can vectorise each.

use super::conditioned::Conditioned;

/// A block has at least this many cells, if the clique has them.
const SHORTEST_BLOCK: usize = 96;
/// A shorter run is not worth a loop of its own.
const SHORTEST_RUN: usize = 4;

/// For each cell of a clique in turn, the matching cell of another table.
///
/// The clique is cut into blocks, which are the same for every table. A block is cut into runs of
/// equal length, whose matches are either one cell or consecutive cells.
#[derive(Default)]
pub(super) struct CellMap {
    /// The match of the first cell of each block.
    block_starts: Vec<u32>,
    /// The match of the first cell of each run, from the start of its block.
    run_offsets: Vec<u32>,
    run_length: usize,
    /// Whether all cells of a run match the same cell.
    is_broadcast: bool,
    /// For each variable of the clique, its stride in the table; 0 if the table lacks it.
    strides: Vec<usize>,
}

impl CellMap {
    /// Makes this the map from `scope` to a table over `axes`, each of which is in the scope or
    /// observed. The buffers are reused.
    pub(super) fn align(
        &mut self,
        conditioned: Conditioned<'_>,
        scope: &[usize],
        axes: impl DoubleEndedIterator<Item = usize>,
    ) {
        let first_cell = conditioned.set_strides(scope, axes, &mut self.strides);
        self.set_runs(conditioned.state_counts, scope);
        self.set_offsets(conditioned.state_counts, scope, first_cell);
    }

    /// A run spans the fastest variables, for as long as their matches stay equal or consecutive.
    #[inline]
    fn set_runs(&mut self, state_counts: &[usize], scope: &[usize]) {
        self.is_broadcast = self.strides.last() == Some(&0);
        self.run_length = 1;
        for (&member, &stride) in scope.iter().zip(&self.strides).rev() {
            let stride_within_run = if self.is_broadcast { 0 } else { self.run_length };
            if self.run_length >= SHORTEST_BLOCK || stride != stride_within_run {
                break;
            }
            self.run_length *= state_counts[member];
        }
        if self.run_length < SHORTEST_RUN {
            self.run_length = 1;
        }
    }

    /// The variables after a run's number the runs of a block, and the slowest number the blocks.
    #[inline]
    fn set_offsets(&mut self, state_counts: &[usize], scope: &[usize], first_cell: usize) {
        self.block_starts.clear();
        self.block_starts.push(first_cell as u32);
        self.run_offsets.clear();
        self.run_offsets.push(0);
        // The cells that the faster variables span.
        let mut cells = 1;
        for (&member, &stride) in scope.iter().zip(&self.strides).rev() {
            let states = state_counts[member];
            if cells >= self.run_length {
                let offsets = if cells < SHORTEST_BLOCK {
                    &mut self.run_offsets
                } else {
                    &mut self.block_starts
                };
                // Each further state repeats the offsets so far, shifted by the stride.
                let per_state = offsets.len();
                for state in 1..states {
                    offsets.extend_from_within(..per_state);
                    for offset in &mut offsets[state * per_state..] {
                        *offset += (state * stride) as u32;
                    }
                }
            }
            cells *= states;
        }
    }

    pub(super) fn block_count(&self) -> usize {
        self.block_starts.len()
    }

    pub(super) fn block_length(&self) -> usize {
        self.run_length * self.run_offsets.len()
    }

    /// Updates each of the `cells` of one block from its match in `table`.
    #[inline(always)]
    pub(super) fn gather(
        &self,
        block: usize,
        cells: &mut [f64],
        table: &[f64],
        update: impl Fn(f64, f64) -> f64,
    ) {
        let table = &table[self.block_starts[block] as usize..];
        if self.run_length == 1 {
            return cells
                .iter_mut()
                .zip(&self.run_offsets)
                .for_each(|(cell, &offset)| *cell = update(*cell, table[offset as usize]));
        }
        for (cells, &offset) in cells.chunks_exact_mut(self.run_length).zip(&self.run_offsets) {
            let table = &table[offset as usize..];
            match self.is_broadcast {
                true => cells.iter_mut().for_each(|cell| *cell = update(*cell, table[0])),
                false => cells
                    .iter_mut()
                    .zip(table)
                    .for_each(|(cell, &entry)| *cell = update(*cell, entry)),
            }
        }
    }

    /// Combines each of the `cells` of one block into its match in `table`.
    #[inline(always)]
    pub(super) fn scatter(
        &self,
        block: usize,
        cells: &[f64],
        table: &mut [f64],
        combine: impl Fn(f64, f64) -> f64,
    ) {
        let table = &mut table[self.block_starts[block] as usize..];
        if self.run_length == 1 {
            return cells.iter().zip(&self.run_offsets).for_each(|(&cell, &offset)| {
                table[offset as usize] = combine(table[offset as usize], cell)
            });
        }
        for (cells, &offset) in cells.chunks_exact(self.run_length).zip(&self.run_offsets) {
            let table = &mut table[offset as usize..];
            if !self.is_broadcast {
                table
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(entry, &cell)| *entry = combine(*entry, cell));
                continue;
            }
            // The run reduces to one cell. Separate lanes do not wait for each other, and their
            // fixed number gives the same bits on every CPU.
            let (groups, rest) = cells.as_chunks::<SHORTEST_RUN>();
            let lanes = groups[1..].iter().fold(groups[0], |lanes, group| {
                std::array::from_fn(|lane| combine(lanes[lane], group[lane]))
            });
            let of_run = lanes.iter().chain(rest).copied().reduce(&combine);
            table[0] = combine(table[0], of_run.expect("there are lanes"));
        }
    }
}
