//! Scores of families of categorical variables.

use foldhash::HashMap;
use synod_data::{Counter, LnRising, Tally, XLnX};

use crate::Score;
use crate::adaptive::Adaptive;
use crate::regret::Regret;

#[derive(Clone, Debug)]
pub(crate) struct Discrete {
    score: Score,
    x_ln_x: XLnX,
    /// By the bits of the Dirichlet parameter, which for BDeu varies with the size of the table.
    rising: HashMap<u64, LnRising>,
    rows: usize,
    /// The last number of rows with its logarithm; only gaps change it.
    ln_rows: (u32, f64),
    regret: Regret,
    adaptive: Option<Adaptive>,
    split_by: Vec<usize>,
}

/// The size of a family's full table, which may be far past any integer.
#[derive(Clone, Copy)]
struct Shape {
    configurations: f64,
    states: f64,
}

impl Shape {
    /// Keeps the arithmetic finite for absurd families; nothing near it is ever chosen.
    const MOST_CONFIGURATIONS: f64 = 1e200;

    fn of(counter: &Counter<'_>, child: usize, parents: impl Iterator<Item = usize>) -> Self {
        let states = |variable| counter.index().state_count(variable) as f64;
        Self {
            configurations: parents.map(states).product::<f64>().min(Self::MOST_CONFIGURATIONS),
            states: states(child),
        }
    }

    fn parameters(self) -> f64 {
        self.configurations * (self.states - 1.0)
    }
}

impl Discrete {
    /// `counts` has the count of each state of each variable.
    pub(crate) fn new(score: Score, rows: usize, counts: &[Vec<u32>]) -> Self {
        let tabulated = if matches!(score, Score::K2 | Score::Bdeu { .. } | Score::Adaptive) {
            0
        } else {
            rows
        };
        Self {
            score,
            x_ln_x: XLnX::new(tabulated),
            rising: HashMap::default(),
            rows,
            ln_rows: (0, 0.0),
            regret: Regret::default(),
            adaptive: (score == Score::Adaptive).then(|| Adaptive::new(counts)),
            split_by: Vec::new(),
        }
    }

    /// The score on the rows where the whole family is present.
    pub(crate) fn family(
        &mut self,
        counter: &mut Counter<'_>,
        child: usize,
        parents: &[usize],
    ) -> f64 {
        let shape = Shape::of(counter, child, parents.iter().copied());
        let tally = counter.tally(parents, child);
        if let Some(adaptive) = &mut self.adaptive {
            let cells = tally.cells().flat_map(|counts| counts.iter().copied().enumerate());
            return match parents.is_empty() {
                true => adaptive.of_parentless(child, cells),
                false => adaptive.of(child, cells, tally.cells().map(|counts| counts.iter().sum())),
            };
        }
        self.evaluate(
            shape,
            tally.cells().flatten().copied(),
            tally.cells().map(|counts| counts.iter().sum()),
        )
    }

    /// Prepares for [`Discrete::extended`] with so many extras.
    pub(crate) fn foresee(
        &mut self,
        counter: &mut Counter<'_>,
        child: usize,
        parents: &[usize],
        extras: usize,
    ) {
        counter.foresee(self.family_last(child, parents), extras);
    }

    /// The score with one more parent. Successive calls with other extras share one split of the rows.
    pub(crate) fn extended(
        &mut self,
        counter: &mut Counter<'_>,
        child: usize,
        parents: &[usize],
        extra: usize,
    ) -> f64 {
        let shape = Shape::of(counter, child, parents.iter().copied().chain([extra]));
        let states = counter.index().state_count(extra);
        let tally = counter.tally(self.family_last(child, parents), extra);
        if let Some(adaptive) = &mut self.adaptive {
            return adaptive.of_extended(child, tally);
        }
        let unrolled = match states {
            _ if matches!(self.score, Score::K2 | Score::Bdeu { .. }) => None,
            2 => self.ln_likelihood::<2>(tally),
            3 => self.ln_likelihood::<3>(tally),
            4 => self.ln_likelihood::<4>(tally),
            _ => None,
        };
        match unrolled {
            Some((ln_likelihood, rows)) => ln_likelihood - self.penalty(shape, rows),
            None => self.evaluate(
                shape,
                tally.cells().flatten().copied(),
                tally.strata().flat_map(|stratum| stratum.state_totals()),
            ),
        }
    }

    /// With the rows, if the extra parent has `STATES` states and no gaps.
    #[inline(always)]
    fn ln_likelihood<const STATES: usize>(&self, tally: Tally<'_>) -> Option<(f64, u32)> {
        let (mut sums, mut rows) = ([0.0; STATES], 0);
        let fits = tally.for_each_stratum::<STATES>(|cells| {
            let mut totals = [0; STATES];
            for counts in cells {
                for state in 0..STATES {
                    totals[state] += counts[state];
                    sums[state] += self.x_ln_x.of(counts[state]);
                }
            }
            sums.iter_mut().zip(totals).for_each(|(sum, total)| *sum -= self.x_ln_x.of(total));
            rows += totals.iter().sum::<u32>();
        });
        fits.then(|| (sums.iter().sum(), rows))
    }

    /// The score without `extra`, but only on the rows where it is present.
    pub(crate) fn restricted(
        &mut self,
        counter: &mut Counter<'_>,
        child: usize,
        parents: &[usize],
        extra: usize,
    ) -> f64 {
        let shape = Shape::of(counter, child, parents.iter().copied());
        let tally = counter.tally(self.family_last(child, parents), extra);
        let cells = tally.cells().map(|counts| counts.iter().sum());
        let configurations = tally.strata().map(|stratum| stratum.cells().flatten().sum());
        match &mut self.adaptive {
            Some(adaptive) if parents.is_empty() => {
                adaptive.of_parentless(child, tally.states().zip(cells))
            }
            Some(adaptive) => adaptive.of(child, tally.states().zip(cells), configurations),
            None => self.evaluate(shape, cells, configurations),
        }
    }

    fn family_last(&mut self, child: usize, parents: &[usize]) -> &[usize] {
        self.split_by.clear();
        self.split_by.extend(parents.iter().copied().chain([child]));
        &self.split_by
    }

    /// Every formula gives nothing for a count of zero, so unseen configurations need no visit.
    #[inline]
    fn evaluate(
        &mut self,
        shape: Shape,
        cells: impl Iterator<Item = u32>,
        configurations: impl Iterator<Item = u32>,
    ) -> f64 {
        let per_cell = match self.score {
            Score::K2 => 1.0,
            Score::Bdeu { ess } => ess / (shape.configurations * shape.states),
            _ => {
                let (given, rows) = configurations.fold((0.0, 0), |(sum, rows), count| {
                    (sum + self.x_ln_x.of(count), rows + count)
                });
                return cells.map(|count| self.x_ln_x.of(count)).sum::<f64>()
                    - given
                    - self.penalty(shape, rows);
            }
        };
        self.sum_rising(per_cell, cells) - self.sum_rising(per_cell * shape.states, configurations)
    }

    #[inline]
    fn sum_rising(&mut self, alpha: f64, counts: impl Iterator<Item = u32>) -> f64 {
        let table =
            self.rising.entry(alpha.to_bits()).or_insert_with(|| LnRising::new(alpha, self.rows));
        counts.map(|count| table.of(count)).sum()
    }

    fn penalty(&mut self, shape: Shape, rows: u32) -> f64 {
        match self.score {
            Score::Aic => shape.parameters(),
            Score::Qnml => {
                self.regret.of(rows, shape.configurations * shape.states)
                    - self.regret.of(rows, shape.configurations)
            }
            _ => {
                if self.ln_rows.0 != rows {
                    self.ln_rows = (rows, libm::log(f64::from(rows.max(1))));
                }
                0.5 * shape.parameters() * self.ln_rows.1
            }
        }
    }
}
