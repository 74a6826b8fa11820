//! G² and Pearson's χ² of `x` against `y` within the strata of the given variables.

use synod_data::{Stratum, Tally, XLnX};

use super::Outcome;

/// n ln n is looked up for counts up to this, and computed for larger ones.
const MAX_TABULATED_COUNT: usize = 8192;

/// Computes G² from counts.
#[derive(Clone, Debug)]
pub(super) struct GSquared {
    x_ln_x: XLnX,
    /// Terms are multiplied by this and summed as integers. The sum then does not depend on their
    /// order, so a cached test is the same whichever way round it was asked.
    scale: f64,
    /// n ln n in that fixed-point form, indexed by n.
    terms: Vec<i64>,
}

/// The outcome of a test, and the number of complete rows that it rests on.
pub(super) struct Counted {
    /// Its degrees of freedom are adjusted for the empty rows and columns of each stratum.
    pub(super) outcome: Outcome,
    pub(super) rows: u32,
}

/// Running totals over the strata.
#[derive(Default)]
struct Sums {
    /// Half of G², in fixed point.
    information: i64,
    df: u32,
    rows: u32,
}

/// One variable of a dense contingency table.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) states: usize,
    /// The distance between the cells of two successive states.
    pub(super) stride: usize,
}

impl GSquared {
    pub(super) fn new(rows: usize) -> Self {
        let x_ln_x = XLnX::new(0);
        // The largest term takes about 60 bits, which leaves room for the sums.
        let scale = libm::scalbn(1.0, 60 - libm::ilogb(x_ln_x.of(rows as u32) + 1.0));
        let counts = 0..=rows.min(MAX_TABULATED_COUNT) as u32;
        let terms = counts.map(|count| (x_ln_x.of(count) * scale) as i64).collect();
        Self { x_ln_x, scale, terms }
    }

    #[inline(always)]
    fn term(&self, count: u32) -> i64 {
        self.terms.get(count as usize).copied().unwrap_or_else(|| self.large_term(count))
    }

    #[cold]
    fn large_term(&self, count: u32) -> i64 {
        (self.x_ln_x.of(count) * self.scale) as i64
    }

    /// Adds the two-way table of one stratum. `totals` is a buffer with a zero for each column.
    #[inline(always)]
    fn add_stratum<Row: IntoIterator<Item = u32>>(
        &self,
        sums: &mut Sums,
        rows: impl Iterator<Item = Row>,
        totals: &mut [u32],
    ) {
        let mut total = 0;
        let mut filled_rows = 0_u32;
        for row in rows {
            let mut row_total = 0;
            for (column_total, count) in totals.iter_mut().zip(row) {
                *column_total += count;
                row_total += count;
                sums.information += self.term(count);
            }
            sums.information -= self.term(row_total);
            total += row_total;
            filled_rows += u32::from(row_total > 0);
        }
        let mut filled_columns = 0_u32;
        for &count in &*totals {
            sums.information -= self.term(count);
            filled_columns += u32::from(count > 0);
        }
        sums.information += self.term(total);
        sums.df += filled_rows.saturating_sub(1) * filled_columns.saturating_sub(1);
        sums.rows += total;
    }

    fn finish(&self, sums: &Sums) -> Counted {
        let statistic = 2.0 * sums.information.max(0) as f64 / self.scale;
        Counted { outcome: Outcome::new(statistic, sums.df.into()), rows: sums.rows }
    }

    /// A fast path for a known number of states. Returns false if the tally is laid out otherwise.
    #[inline(always)]
    fn add_tally<const STATES: usize>(&self, sums: &mut Sums, tally: Tally<'_>) -> bool {
        tally.for_each_stratum::<STATES>(|cells| match cells {
            // If `x` has one state in a stratum, it says nothing there about `y`.
            [only] => sums.rows += only.iter().sum::<u32>(),
            _ => self.add_stratum(sums, cells.iter().copied(), &mut [0; STATES]),
        })
    }

    /// G² from the `states` of `y`, counted within the given variables and then `x`.
    pub(super) fn of_tally(&self, tally: Tally<'_>, states: usize) -> Counted {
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
                self.add_stratum(
                    &mut sums,
                    stratum.cells().map(|counts| counts.iter().copied()),
                    totals,
                );
            }
        }
        self.finish(&sums)
    }

    /// G² from a dense table with the variables in any order.
    pub(super) fn of_table(&self, table: &[u32], x: Axis, y: Axis) -> Counted {
        let x_is_slower = x.stride * x.states > y.stride * y.states || x.stride > y.stride;
        let (slow, fast) = if x_is_slower { (x, y) } else { (y, x) };
        // With a buffer of constant length, the compiler unrolls the loops over columns.
        let sums = match fast.states {
            2 => self.sum_table(table, slow, fast, &mut [0; 2]),
            3 => self.sum_table(table, slow, fast, &mut [0; 3]),
            4 => self.sum_table(table, slow, fast, &mut [0; 4]),
            states => self.sum_table(table, slow, fast, &mut [0; 256][..states]),
        };
        self.finish(&sums)
    }

    /// The three loops run over the given variables that lie before `slow`, between the two axes,
    /// and after `fast`.
    #[inline(always)]
    fn sum_table(&self, table: &[u32], slow: Axis, fast: Axis, totals: &mut [u32]) -> Sums {
        let columns = totals.len();
        let mut sums = Sums::default();
        let mut outer = 0;
        while outer < table.len() {
            let mut middle = outer;
            while middle < outer + slow.stride {
                for first_cell in middle..middle + fast.stride {
                    let row_counts = |row: usize| {
                        let row_start = first_cell + row * slow.stride;
                        (0..columns).map(move |column| table[row_start + column * fast.stride])
                    };
                    totals.fill(0);
                    self.add_stratum(&mut sums, (0..slow.states).map(row_counts), totals);
                }
                middle += fast.stride * columns;
            }
            outer += slow.stride * slow.states;
        }
        sums
    }
}

/// Pearson's χ², summed over the strata.
pub(super) fn pearson(tally: Tally<'_>) -> f64 {
    tally.strata().map(pearson_of_stratum).sum()
}

fn pearson_of_stratum(stratum: Stratum<'_>) -> f64 {
    let column_totals: Vec<_> = stratum.state_totals().map(f64::from).collect();
    let total: f64 = column_totals.iter().sum();
    let of_row = |counts: &[u32]| {
        let row_share = f64::from(counts.iter().sum::<u32>()) / total;
        let mut sum = 0.0;
        for (&observed, &column_total) in counts.iter().zip(&column_totals) {
            let expected = row_share * column_total;
            if expected > 0.0 {
                sum += (f64::from(observed) - expected).powi(2) / expected;
            }
        }
        sum
    };
    stratum.cells().map(of_row).sum()
}
