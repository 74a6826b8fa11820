//! Lining up the cells of a clique with those of a smaller table.

use super::Situation;

/// A block has at least this many cells, if the clique has them.
const SHORTEST_BLOCK: usize = 96;
/// A shorter run is not worth a loop of its own.
const SHORTEST_RUN: usize = 4;

/// For each cell of a clique in turn, the matching cell of another table. The clique is cut into blocks, the
/// same for every table, and a block into runs.
#[derive(Default)]
pub(super) struct Walk {
    /// Where each block starts in the table.
    starts: Vec<u32>,
    /// Where each run starts, from the start of its block.
    offsets: Vec<u32>,
    run: usize,
    /// Whether a run stays on one cell of the table. Otherwise it moves on by one each time.
    is_flat: bool,
    strides: Vec<usize>,
}

impl Walk {
    /// Lines up `scope` with a table over `axes`, each of which is in the scope or observed.
    pub(super) fn aim(
        &mut self,
        situation: Situation<'_>,
        scope: &[usize],
        axes: impl DoubleEndedIterator<Item = usize>,
    ) {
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
        let fastest_first =
            scope.iter().map(|&member| situation.state_counts[member]).zip(&self.strides).rev();
        self.is_flat = self.strides.last() == Some(&0);
        self.run = 1;
        for (states, &stride) in fastest_first.clone() {
            if self.run >= SHORTEST_BLOCK || stride != if self.is_flat { 0 } else { self.run } {
                break;
            }
            self.run *= states;
        }
        if self.run < SHORTEST_RUN {
            self.run = 1;
        }
        self.starts.clear();
        self.starts.push(start as u32);
        self.offsets.clear();
        self.offsets.push(0);
        let mut cells = 1;
        for (states, &stride) in fastest_first {
            if cells >= self.run {
                let places =
                    if cells < SHORTEST_BLOCK { &mut self.offsets } else { &mut self.starts };
                let known = places.len();
                for state in 1..states {
                    places.extend_from_within(..known);
                    places[state * known..]
                        .iter_mut()
                        .for_each(|place| *place += (state * stride) as u32);
                }
            }
            cells *= states;
        }
    }

    pub(super) fn block_count(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn block_length(&self) -> usize {
        self.run * self.offsets.len()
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
        let table = &table[self.starts[block] as usize..];
        if self.run == 1 {
            return cells
                .iter_mut()
                .zip(&self.offsets)
                .for_each(|(cell, &offset)| *cell = update(*cell, table[offset as usize]));
        }
        for (cells, &offset) in cells.chunks_exact_mut(self.run).zip(&self.offsets) {
            let table = &table[offset as usize..];
            match self.is_flat {
                true => cells.iter_mut().for_each(|cell| *cell = update(*cell, table[0])),
                false => cells
                    .iter_mut()
                    .zip(table)
                    .for_each(|(cell, &entry)| *cell = update(*cell, entry)),
            }
        }
    }

    /// Combines each of the `cells` of one block with its match in `table`.
    #[inline(always)]
    pub(super) fn scatter(
        &self,
        block: usize,
        cells: &[f64],
        table: &mut [f64],
        combine: impl Fn(f64, f64) -> f64,
    ) {
        let table = &mut table[self.starts[block] as usize..];
        if self.run == 1 {
            return cells.iter().zip(&self.offsets).for_each(|(&cell, &offset)| {
                table[offset as usize] = combine(table[offset as usize], cell)
            });
        }
        for (cells, &offset) in cells.chunks_exact(self.run).zip(&self.offsets) {
            let table = &mut table[offset as usize..];
            if !self.is_flat {
                table
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(entry, &cell)| *entry = combine(*entry, cell));
                continue;
            }
            // Fixed lanes do not wait for each other, and give the same bits on every CPU.
            let (groups, rest) = cells.as_chunks::<SHORTEST_RUN>();
            let lanes = groups[1..].iter().fold(groups[0], |lanes, group| {
                std::array::from_fn(|lane| combine(lanes[lane], group[lane]))
            });
            table[0] = combine(
                table[0],
                lanes.iter().chain(rest).copied().reduce(&combine).expect("there are lanes"),
            );
        }
    }
}
