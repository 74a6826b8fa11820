//! The complete rows of a family, made few enough to be cheap.

use std::sync::OnceLock;

use synod_data::{Column, Counter, Table, sorted_numbers, table_cells};
use synod_infer::NormalScale;

use crate::relations::complete_rows;
use crate::relations::order::StateOrder;

/// Families with numbers are measured on at most so many rows, which leaves an error of about 0.01.
const MOST_ROWS: usize = 10_000;
/// A larger table of counts is mostly empty, so its rows are sorted instead.
const MOST_CELLS: usize = 1 << 16;

/// What the values of a member of a family are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// The normal scores of numbers.
    Number,
    /// The ranks of so many states.
    Ordered(usize),
    /// The codes of so many states.
    Unordered(usize),
}

/// Rows without gaps, each with a weight.
pub(super) struct Cases {
    /// For each member of the family, the head last.
    pub(super) kinds: Vec<Kind>,
    /// For each member, its value in each case.
    pub(super) values: Vec<Vec<f64>>,
    /// How many rows each case stands for.
    pub(super) weights: Vec<f64>,
}

impl Cases {
    pub(super) fn are_categorical(&self) -> bool {
        !self.kinds.contains(&Kind::Number)
    }

    /// The place of the head.
    pub(super) fn head(&self) -> usize {
        self.kinds.len() - 1
    }

    pub(super) fn rows(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// The values of one `member` with their weights. A state comes once, with the weight of all its cases.
    pub(super) fn ascending_values(&self, member: usize) -> Vec<(f64, f64)> {
        let values = self.values[member].iter().copied();
        let (Kind::Ordered(states) | Kind::Unordered(states)) = self.kinds[member] else {
            // Cases with numbers are single rows.
            return sorted_numbers(values).into_iter().map(|value| (value, 1.0)).collect();
        };
        let mut totals: Vec<_> = (0..states).map(|state| (state as f64, 0.0)).collect();
        for (state, weight) in values.zip(&self.weights) {
            totals[state as usize].1 += weight;
        }
        totals.retain(|&(_, weight)| weight > 0.0);
        totals
    }
}

/// A table to take cases from.
pub(super) struct CaseSource<'a> {
    table: &'a Table,
    /// The step between the rows that families with numbers use.
    stride: usize,
    /// For each column, the normal scores or the ranks of those rows; NaN for a gap.
    values: Vec<OnceLock<Vec<f64>>>,
}

/// The combinations of states that occur, in ascending order.
struct Cells {
    /// For each member, its code in each cell.
    codes: Vec<Vec<usize>>,
    counts: Vec<f64>,
}

impl<'a> CaseSource<'a> {
    pub(super) fn new(table: &'a Table) -> Self {
        let stride = table.row_count().div_ceil(MOST_ROWS).max(1);
        Self { table, stride, values: vec![OnceLock::new(); table.columns().len()] }
    }

    pub(super) fn cases(&self, members: &[usize], counter: &mut Counter<'_>) -> Cases {
        let columns: Vec<_> = members.iter().map(|&node| &self.table.columns()[node]).collect();
        let orders: Vec<_> = columns.iter().map(|column| StateOrder::of(column)).collect();
        let kinds = orders.iter().map(|order| kind_of(order.as_ref())).collect();

        if let Some(orders) = orders.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() {
            let states: Vec<_> = orders.iter().map(|order| order.codes.len()).collect();
            let cells =
                counted_cells(members, &states, counter).unwrap_or_else(|| sorted_cells(&columns));
            let of_members = orders.into_iter().zip(cells.codes);
            let values = of_members.map(|(order, codes)| ranks_of(order, codes)).collect();
            return Cases { kinds, values, weights: cells.counts };
        }

        let mut values = Vec::new();
        for ((&node, column), order) in members.iter().zip(columns).zip(&orders) {
            let make = || match order {
                Some(order) => self.ranks(column, order),
                None => self.normal_scores(column),
            };
            values.push(self.values[node].get_or_init(make).clone());
        }
        drop_incomplete_rows(&mut values);
        Cases { kinds, weights: vec![1.0; values[0].len()], values }
    }

    fn thinned_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.table.row_count()).step_by(self.stride)
    }

    fn ranks(&self, column: &Column, order: &StateOrder) -> Vec<f64> {
        let ranks = order.ranks();
        let rank = |row| column.get(row).map_or(f64::NAN, |code| ranks[code as usize] as f64);
        self.thinned_rows().map(rank).collect()
    }

    fn normal_scores(&self, column: &Column) -> Vec<f64> {
        let sorted = sorted_numbers(self.thinned_rows().filter_map(|row| column.get(row)));
        if sorted.is_empty() {
            return self.thinned_rows().map(|_| f64::NAN).collect();
        }
        let scale = NormalScale::by_ranks(&sorted);
        let score = |row| column.get(row).map_or(f64::NAN, |number| scale.score(number));
        self.thinned_rows().map(score).collect()
    }
}

fn drop_incomplete_rows(columns: &mut [Vec<f64>]) {
    let mut is_complete = vec![true; columns[0].len()];
    for column in columns.iter() {
        for (is_complete, value) in is_complete.iter_mut().zip(column) {
            *is_complete &= !value.is_nan();
        }
    }
    if is_complete.contains(&false) {
        for column in columns {
            let mut flags = is_complete.iter();
            column.retain(|_| flags.next() == Some(&true));
        }
    }
}

fn kind_of(order: Option<&StateOrder>) -> Kind {
    match order {
        None => Kind::Number,
        Some(order) if order.is_ordered => Kind::Ordered(order.codes.len()),
        Some(order) => Kind::Unordered(order.codes.len()),
    }
}

fn ranks_of(order: &StateOrder, codes: impl IntoIterator<Item = usize>) -> Vec<f64> {
    let ranks = order.ranks();
    codes.into_iter().map(|code| ranks[code] as f64).collect()
}

fn code_in(column: &Column, row: usize) -> usize {
    column.get(row).expect("the row is complete") as usize
}

/// `None` if the table would be too large, or the `counter` has some of the members as numbers.
fn counted_cells(members: &[usize], states: &[usize], counter: &mut Counter<'_>) -> Option<Cells> {
    let size = table_cells(states.iter().copied()).ok()?;
    if size > MOST_CELLS || members.iter().any(|&node| counter.index().is_numeric(node)) {
        return None;
    }
    let table = counter.contingency_table(members).ok()?;
    let filled: Vec<_> = (0..size).filter(|&cell| table[cell] > 0).collect();
    let mut codes = Vec::new();
    let mut run = size;
    for &state_count in states {
        run /= state_count;
        codes.push(filled.iter().map(|cell| cell / run % state_count).collect());
    }
    Some(Cells { codes, counts: filled.iter().map(|&cell| f64::from(table[cell])).collect() })
}

fn sorted_cells(columns: &[&Column]) -> Cells {
    let codes_in = |row: usize| columns.iter().map(move |column| code_in(column, row));
    let mut rows = complete_rows(columns, 0..columns[0].row_count());
    rows.sort_unstable_by(|&a, &b| codes_in(a).cmp(codes_in(b)));
    let mut cells = Cells { codes: vec![Vec::new(); columns.len()], counts: Vec::new() };
    for equal_rows in rows.chunk_by(|&a, &b| codes_in(a).eq(codes_in(b))) {
        for (codes, code) in cells.codes.iter_mut().zip(codes_in(equal_rows[0])) {
            codes.push(code);
        }
        cells.counts.push(equal_rows.len() as f64);
    }
    cells
}
