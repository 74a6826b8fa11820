//! Summing the product of two tables onto a third, as a batch of matrix products.
//!
//! Most large cliques have just two factors, each with variables that the other lacks. Their sums then stay in
//! registers, and no cell of the clique is ever written.

use super::conditioned::Conditioned;

/// So many sums are kept in registers at once.
const LANES: usize = 8;

/// Where a table has the variables of a clique.
pub(super) struct Layout {
    /// The cell in which they all have their first state.
    first_cell: usize,
    /// For each, its stride; 0 if the table lacks it.
    strides: Vec<usize>,
}

impl Layout {
    /// Of a table over `axes`, each of which is in the `scope` or observed.
    pub(super) fn new(
        conditioned: Conditioned<'_>,
        scope: &[usize],
        axes: impl DoubleEndedIterator<Item = usize>,
    ) -> Self {
        let mut strides = Vec::new();
        let first_cell = conditioned.set_strides(scope, axes, &mut strides);
        Self { first_cell, strides }
    }

    pub(super) fn lacks_a_variable(&self) -> bool {
        self.strides.contains(&0)
    }

    /// The offset of each combination of the variables at these `places` of a clique of this `shape`.
    fn offsets(&self, places: &[usize], shape: &[usize]) -> Vec<u32> {
        let mut offsets = Vec::with_capacity(places.iter().map(|&place| shape[place]).product());
        offsets.push(0);
        for &place in places.iter().rev() {
            let so_far = offsets.len();
            for state in 1..shape[place] {
                offsets.extend_from_within(..so_far);
                for offset in &mut offsets[state * so_far..] {
                    *offset += (state * self.strides[place]) as u32;
                }
            }
        }
        offsets
    }
}

/// A table, and where it has the variables of a clique.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub(super) cells: &'a [f64],
    pub(super) layout: &'a Layout,
}

/// The places of a clique's variables, by their role in the matrix products.
#[derive(Default)]
struct Roles {
    /// In the result and in both operands.
    batches: Vec<usize>,
    /// In the result, and not in the right operand.
    rows: Vec<usize>,
    /// In the result and in the right operand alone.
    columns: Vec<usize>,
    /// Not in the result.
    summed: Vec<usize>,
}

impl Roles {
    fn new(left: &Layout, right: &Layout, result: &Layout) -> Self {
        let mut roles = Self::default();
        for place in 0..result.strides.len() {
            let role = match [result, left, right].map(|layout| layout.strides[place] > 0) {
                [false, _, _] => &mut roles.summed,
                [true, _, false] => &mut roles.rows,
                [true, false, true] => &mut roles.columns,
                [true, true, true] => &mut roles.batches,
            };
            role.push(place);
        }
        roles
    }
}

/// Sets each cell of `result` to the sum of the products of the `operands` over the variables that it lacks.
/// `shape` has the state count of each variable of the clique.
pub(super) fn contract(
    shape: &[usize],
    operands: [Operand<'_>; 2],
    layout: &Layout,
    result: &mut [f64],
) {
    let [mut left, mut right] = operands;
    let mut roles = Roles::new(left.layout, right.layout, layout);
    let combinations =
        |places: &[usize]| places.iter().map(|&place| shape[place]).product::<usize>();
    // The lanes run along the columns, so those should be the longer side.
    if combinations(&roles.rows) > combinations(&roles.columns) {
        (left, right) = (right, left);
        roles = Roles::new(left.layout, right.layout, layout);
    }
    let [left_batches, right_batches, result_batches] =
        [left.layout, right.layout, layout].map(|of| of.offsets(&roles.batches, shape));
    let [left_rows, result_rows] = [left.layout, layout].map(|of| of.offsets(&roles.rows, shape));
    let [right_columns, result_columns] =
        [right.layout, layout].map(|of| of.offsets(&roles.columns, shape));
    let [left_summed, right_summed] =
        [left.layout, right.layout].map(|of| of.offsets(&roles.summed, shape));

    let mut matrix = SparseMatrix::default();
    let mut panel = vec![[0.0; LANES]; right_summed.len()];
    for batch in 0..result_batches.len() {
        let left = &left.cells[left.layout.first_cell + left_batches[batch] as usize..];
        let right = &right.cells[right.layout.first_cell + right_batches[batch] as usize..];
        let result = &mut result[layout.first_cell + result_batches[batch] as usize..];
        matrix.read(left, &left_rows, &left_summed);
        for (from, to) in right_columns.chunks(LANES).zip(result_columns.chunks(LANES)) {
            for (lanes, &start) in panel.iter_mut().zip(&right_summed) {
                for (lane, &column) in lanes.iter_mut().zip(from) {
                    *lane = right[(start + column) as usize];
                }
            }
            for (entries, &start) in matrix.rows().zip(&result_rows) {
                for (sum, &column) in times_panel(entries, &panel).into_iter().zip(to) {
                    result[(start + column) as usize] = sum;
                }
            }
        }
    }
}

/// The entries of a matrix that are not zero, row by row, each with its column.
#[derive(Default)]
struct SparseMatrix {
    entries: Vec<(usize, f64)>,
    /// Where each row starts, and where the last ends.
    starts: Vec<usize>,
}

impl SparseMatrix {
    fn read(&mut self, cells: &[f64], rows: &[u32], columns: &[u32]) {
        self.entries.resize(rows.len() * columns.len(), (0, 0.0));
        self.starts.clear();
        self.starts.push(0);
        let mut count = 0;
        for &row in rows {
            for (column, &offset) in columns.iter().enumerate() {
                // A zero is overwritten by the next entry, as a branch would often be mispredicted.
                let value = cells[(row + offset) as usize];
                self.entries[count] = (column, value);
                count += usize::from(value != 0.0);
            }
            self.starts.push(count);
        }
    }

    fn rows(&self) -> impl Iterator<Item = &[(usize, f64)]> {
        self.starts.array_windows().map(|&[start, end]| &self.entries[start..end])
    }
}

#[inline(always)]
fn times_panel(entries: &[(usize, f64)], panel: &[[f64; LANES]]) -> [f64; LANES] {
    let mut sums = [0.0; LANES];
    for &(column, value) in entries {
        for (sum, lane) in sums.iter_mut().zip(&panel[column]) {
            *sum += value * lane;
        }
    }
    sums
}
