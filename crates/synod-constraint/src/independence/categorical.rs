//! G² and Pearson's χ² of `x` against `y` within the strata of the given variables.

use synod_data::{Tally, XLnX};

use super::Outcome;

const MOST_TABULATED: usize = 8192;

/// Both statistics come with the degrees of freedom adjusted for empty rows and columns.
#[derive(Clone, Debug)]
pub(super) struct Categorical {
    x_ln_x: XLnX,
    /// Terms of G² are summed as integers in this unit. The sum then does not depend on their order,
    /// so a cached test is the same whichever way round it was asked.
    per_unit: f64,
    terms: Vec<i64>,
}

#[derive(Default)]
struct Sums {
    information: i64,
    df: u32,
    rows: u32,
}

/// One variable of a full table: its states, and how far apart they lie.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) states: usize,
    pub(super) stride: usize,
}

impl Categorical {
    pub(super) fn new(rows: usize) -> Self {
        let x_ln_x = XLnX::new(0);
        let per_unit = libm::scalbn(1.0, 60 - libm::ilogb(x_ln_x.of(rows as u32) + 1.0));
        Self {
            terms: (0..=rows.min(MOST_TABULATED) as u32)
                .map(|count| (x_ln_x.of(count) * per_unit) as i64)
                .collect(),
            x_ln_x,
            per_unit,
        }
    }

    #[inline(always)]
    fn term(&self, count: u32) -> i64 {
        self.terms.get(count as usize).copied().unwrap_or_else(|| self.large_term(count))
    }

    #[cold]
    fn large_term(&self, count: u32) -> i64 {
        (self.x_ln_x.of(count) * self.per_unit) as i64
    }

    /// Adds one stratum. `totals` has a zero for each of its columns.
    #[inline(always)]
    fn add<Row: IntoIterator<Item = u32>>(
        &self,
        sums: &mut Sums,
        rows: impl Iterator<Item = Row>,
        totals: &mut [u32],
    ) {
        let (mut total, mut filled_rows, mut filled_columns) = (0, 0_u32, 0_u32);
        for row in rows {
            let mut row_total = 0;
            for (column_total, count) in totals.iter_mut().zip(row) {
                *column_total += count;
                row_total += count;
                sums.information += self.term(count);
            }
            sums.information -= self.term(row_total);
            (total, filled_rows) = (total + row_total, filled_rows + u32::from(row_total > 0));
        }
        for &count in &*totals {
            sums.information -= self.term(count);
            filled_columns += u32::from(count > 0);
        }
        sums.information += self.term(total);
        sums.df += filled_rows.saturating_sub(1) * filled_columns.saturating_sub(1);
        sums.rows += total;
    }

    fn conclude(&self, sums: &Sums) -> (Outcome, u32) {
        (
            Outcome::new(2.0 * sums.information.max(0) as f64 / self.per_unit, sums.df.into()),
            sums.rows,
        )
    }

    #[inline(always)]
    fn add_tally<const STATES: usize>(&self, sums: &mut Sums, tally: Tally<'_>) -> bool {
        tally.for_each_stratum::<STATES>(|cells| match cells {
            [only] => sums.rows += only.iter().sum::<u32>(),
            _ => self.add(sums, cells.iter().copied(), &mut [0; STATES]),
        })
    }

    /// G², and the rows that it rests on, from `y` counted within the given variables and then `x`.
    pub(super) fn of_tally(&self, tally: Tally<'_>, states: usize) -> (Outcome, u32) {
        let mut sums = Sums::default();
        let is_done = match states {
            2 => self.add_tally::<2>(&mut sums, tally),
            3 => self.add_tally::<3>(&mut sums, tally),
            4 => self.add_tally::<4>(&mut sums, tally),
            _ => false,
        };
        if !is_done {
            let totals = &mut [0; 256][..states];
            for stratum in tally.strata() {
                totals.fill(0);
                self.add(&mut sums, stratum.cells().map(|counts| counts.iter().copied()), totals);
            }
        }
        self.conclude(&sums)
    }

    /// The same from a full table with the variables in any order.
    pub(super) fn of_table(&self, table: &[u32], x: Axis, y: Axis) -> (Outcome, u32) {
        let (slow, fast) = if x.stride * x.states > y.stride * y.states || x.stride > y.stride {
            (x, y)
        } else {
            (y, x)
        };
        self.conclude(&match fast.states {
            2 => self.add_table(table, slow, fast, &mut [0; 2]),
            3 => self.add_table(table, slow, fast, &mut [0; 3]),
            4 => self.add_table(table, slow, fast, &mut [0; 4]),
            states => self.add_table(table, slow, fast, &mut [0; 256][..states]),
        })
    }

    #[inline(always)]
    fn add_table(&self, table: &[u32], slow: Axis, fast: Axis, totals: &mut [u32]) -> Sums {
        let (mut sums, columns, mut outer) = (Sums::default(), totals.len(), 0);
        while outer < table.len() {
            let mut middle = outer;
            while middle < outer + slow.stride {
                for first in middle..middle + fast.stride {
                    totals.fill(0);
                    self.add(
                        &mut sums,
                        (0..slow.states).map(|row| {
                            (0..columns).map(move |column| {
                                table[first + row * slow.stride + column * fast.stride]
                            })
                        }),
                        totals,
                    );
                }
                middle += fast.stride * columns;
            }
            outer += slow.stride * slow.states;
        }
        sums
    }
}

pub(super) fn pearson(tally: Tally<'_>) -> f64 {
    let of_stratum = |stratum: synod_data::Stratum<'_>| {
        let totals: Vec<_> = stratum.state_totals().map(f64::from).collect();
        let term = |share: f64, count: u32, total: f64| {
            if share * total > 0.0 {
                (f64::from(count) - share * total).powi(2) / (share * total)
            } else {
                0.0
            }
        };
        let of_row = |counts: &[u32]| {
            let share = f64::from(counts.iter().sum::<u32>()) / totals.iter().sum::<f64>();
            counts
                .iter()
                .zip(&totals)
                .map(|(&count, &total)| term(share, count, total))
                .sum::<f64>()
        };
        stratum.cells().map(of_row).sum::<f64>()
    };
    tally.strata().map(of_stratum).sum()
}
