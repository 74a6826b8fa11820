//! The complete rows of a family, made few enough to be cheap.

use std::iter::repeat;
use std::sync::{Arc, OnceLock};

use synod_data::{Column, Counter, Table, Values, rows_by_number, table_cells};
use synod_infer::NormalScale;

use crate::relations::complete_rows;
use crate::relations::order::StateOrder;

/// Families with numbers are measured on at most so many rows, which leaves an error of about 0.01.
const MOST_ROWS: usize = 10_000;
/// A larger table of counts is mostly empty, so its rows are sorted instead.
const MOST_CELLS: usize = 1 << 16;
/// A curve over normal scores is followed in steps of this size, from minus to plus the last score.
const SCORE_STEP: f64 = 1.0 / 32.0;
const LAST_SCORE: f64 = 8.0;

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
    pub(super) members: Vec<Arc<Member>>,
    /// How many rows each case stands for.
    pub(super) weights: Vec<f64>,
    rows: f64,
}

/// What the cases hold of one variable.
pub(super) struct Member {
    /// Its value in each case.
    pub(super) values: Vec<f64>,
    /// The rows in each state; empty for a number.
    pub(super) counts: Vec<f64>,
    has_gaps: bool,
}

impl Member {
    fn new(kind: Kind, values: Vec<f64>, weights: impl IntoIterator<Item = f64>) -> Arc<Self> {
        let mut counts = Vec::new();
        if let Kind::Ordered(states) | Kind::Unordered(states) = kind {
            counts.resize(states, 0.0);
            for (&state, weight) in values.iter().zip(weights).filter(|(state, _)| !state.is_nan())
            {
                counts[state as u8 as usize] += weight;
            }
        }
        let has_gaps = values.iter().any(|value| value.is_nan());
        Arc::new(Self { values, counts, has_gaps })
    }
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
        self.rows
    }

    /// The values of one `member` with their weights. A state comes once, with the weight of all its cases,
    /// and so does the mean of the scores within each step.
    pub(super) fn ascending_values(&self, member: usize) -> Vec<(f64, f64)> {
        let Member { values, counts, .. } = &*self.members[member];
        let mut totals: Vec<_> = (0..).map(f64::from).zip(counts.iter().copied()).collect();
        if self.kinds[member] == Kind::Number {
            let last_step = (2.0 * LAST_SCORE / SCORE_STEP) as u32;
            totals.resize(last_step as usize + 1, (0.0, 0.0));
            // Cases with numbers are single rows.
            for score in values {
                let step = (((score + LAST_SCORE) / SCORE_STEP) as u32).min(last_step);
                let (sum, rows) = &mut totals[step as usize];
                *sum += score;
                *rows += 1.0;
            }
            totals.iter_mut().for_each(|(sum, rows)| *sum /= *rows);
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
    /// Each column's normal scores or ranks in those rows, with NaN for a gap; made when first needed.
    by_column: Vec<OnceLock<Arc<Member>>>,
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
        Self { table, stride, by_column: vec![OnceLock::new(); table.columns().len()] }
    }

    pub(super) fn cases(&self, nodes: &[usize], counter: &mut Counter<'_>) -> Cases {
        let columns: Vec<_> = nodes.iter().map(|&node| &self.table.columns()[node]).collect();
        let orders: Vec<_> = columns.iter().map(|column| StateOrder::of(column)).collect();
        let kinds: Vec<_> = orders.iter().map(|order| kind_of(order.as_ref())).collect();

        if let Some(orders) = orders.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() {
            let states: Vec<_> = orders.iter().map(|order| order.codes.len()).collect();
            let cells =
                counted_cells(nodes, &states, counter).unwrap_or_else(|| sorted_cells(&columns));
            let member = |(order, codes)| {
                Member::new(kind_of(Some(order)), ranks_of(order, codes), cells.counts.clone())
            };
            let members = orders.into_iter().zip(cells.codes).map(member).collect();
            return Cases {
                kinds,
                members,
                rows: cells.counts.iter().sum(),
                weights: cells.counts,
            };
        }

        let member = |((&node, column), order): ((&usize, &Column), &Option<StateOrder>)| {
            let make = || {
                let values = match order {
                    Some(order) => self.ranks(column, order),
                    None => self.normal_scores(column),
                };
                Member::new(kind_of(order.as_ref()), values, repeat(1.0))
            };
            Arc::clone(self.by_column[node].get_or_init(make))
        };
        let members = nodes.iter().zip(columns).zip(&orders).map(member).collect();
        let members = without_incomplete_rows(&kinds, members);
        let rows = members[0].values.len();
        Cases { kinds, members, weights: vec![1.0; rows], rows: rows as f64 }
    }

    fn ranks(&self, column: &Column, order: &StateOrder) -> Vec<f64> {
        let mut rank_of_code = [f64::NAN; 256];
        for (of_code, rank) in rank_of_code.iter_mut().zip(order.ranks()) {
            *of_code = rank as f64;
        }
        let (_, codes) = column.categories().expect("the column has an order of states");
        codes.iter().step_by(self.stride).map(|&code| rank_of_code[usize::from(code)]).collect()
    }

    fn normal_scores(&self, column: &Column) -> Vec<f64> {
        let Values::Numeric(numbers) = column.values() else { unreachable!("it has no states") };
        let mut scores = Vec::from_iter(numbers.iter().copied().step_by(self.stride));
        let rows = rows_by_number(&scores);
        let sorted = Vec::from_iter(rows.iter().map(|&row| scores[row]));
        if !sorted.is_empty() {
            for (row, score) in rows.into_iter().zip(NormalScale::by_ranks(&sorted).scores(&sorted))
            {
                scores[row] = score;
            }
        }
        scores
    }
}

fn without_incomplete_rows(kinds: &[Kind], members: Vec<Arc<Member>>) -> Vec<Arc<Member>> {
    if !members.iter().any(|member| member.has_gaps) {
        return members;
    }
    let is_complete = |&row: &usize| members.iter().all(|member| !member.values[row].is_nan());
    let rows = Vec::from_iter((0..members[0].values.len()).filter(is_complete));
    let in_rows = |(&kind, member): (&Kind, &Arc<Member>)| {
        Member::new(kind, rows.iter().map(|&row| member.values[row]).collect(), repeat(1.0))
    };
    kinds.iter().zip(&members).map(in_rows).collect()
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
