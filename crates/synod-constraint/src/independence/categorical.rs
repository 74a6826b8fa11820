//! G² and Pearson's χ² from a tally of `y` within the cells of the given variables and `x`.

use synod_data::{Tally, XLnX};

use super::Outcome;

/// Both statistics come with the degrees of freedom adjusted for empty rows and columns.
#[derive(Clone, Debug)]
pub(super) struct Categorical {
    x_ln_x: XLnX,
    /// Terms of G² are summed as integers in this unit. The sum then does not depend on their order,
    /// so a cached test is the same whichever way round it was asked.
    per_unit: f64,
    column_totals: Vec<u32>,
}

impl Categorical {
    pub(super) fn new(rows: usize) -> Self {
        let x_ln_x = XLnX::new(rows);
        let per_unit = libm::scalbn(1.0, 60 - libm::ilogb(x_ln_x.of(rows as u32) + 1.0));
        Self { x_ln_x, per_unit, column_totals: Vec::new() }
    }

    /// The outcome and the rows that it rests on.
    pub(super) fn measure(
        &mut self,
        tally: Tally<'_>,
        states: usize,
        pearson: bool,
    ) -> (Outcome, u32) {
        let term = |count: u32| (self.x_ln_x.of(count) * self.per_unit) as i64;
        let (mut information, mut squares, mut df, mut rows) = (0, 0.0, 0, 0);
        for stratum in tally.strata() {
            self.column_totals.clear();
            self.column_totals.resize(states, 0);
            let (mut total, mut filled_rows) = (0, 0_u64);
            for counts in stratum.cells() {
                let mut row_total = 0;
                for (column_total, &count) in self.column_totals.iter_mut().zip(counts) {
                    *column_total += count;
                    row_total += count;
                    information += term(count);
                }
                information -= term(row_total);
                total += row_total;
                filled_rows += u64::from(row_total > 0);
            }
            information +=
                term(total) - self.column_totals.iter().map(|&count| term(count)).sum::<i64>();
            let filled_columns =
                self.column_totals.iter().filter(|&&count| count > 0).count() as u64;
            df += filled_rows.saturating_sub(1) * filled_columns.saturating_sub(1);
            rows += total;
            if pearson {
                squares += stratum
                    .cells()
                    .map(|counts| pearson_terms(counts, &self.column_totals, total))
                    .sum::<f64>();
            }
        }
        let statistic =
            if pearson { squares } else { 2.0 * information.max(0) as f64 / self.per_unit };
        (Outcome::new(statistic, df as f64), rows)
    }
}

fn pearson_terms(counts: &[u32], column_totals: &[u32], total: u32) -> f64 {
    let share = f64::from(counts.iter().sum::<u32>()) / f64::from(total);
    let term = |(&count, &column_total): (&u32, &u32)| {
        let expected = share * f64::from(column_total);
        if expected > 0.0 { (f64::from(count) - expected).powi(2) / expected } else { 0.0 }
    };
    counts.iter().zip(column_totals).map(term).sum()
}
