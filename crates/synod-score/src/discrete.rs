//! Scores of families of categorical variables.

use foldhash::HashMap;
use synod_data::{Counter, Index, LnRising, Tally, XLnX};

use crate::Score;
use crate::adaptive::Adaptive;
use crate::margins::{cell_totals, joint_counts, state_totals};
use crate::regret::Regret;

#[derive(Clone, Debug)]
pub(crate) struct Discrete {
    score: Score,
    x_ln_x: XLnX,
    /// By the bits of the pseudocount, which for BDeu varies with the size of the table.
    ln_rising: HashMap<u64, LnRising>,
    rows: usize,
    /// The last number of rows in a BIC penalty, and its logarithm. Only missing values change it.
    last_rows: u32,
    ln_last_rows: f64,
    regret: Regret,
    /// Present only for [`Score::Adaptive`].
    adaptive: Option<Adaptive>,
    /// A buffer.
    split_by: Vec<usize>,
}

/// The number of configurations of `variables`, whether or not they occur.
#[inline]
pub(crate) fn configuration_count(index: &Index, variables: impl Iterator<Item = usize>) -> f64 {
    // Keeps the arithmetic finite for absurd families; nothing near it is ever chosen.
    const MAX_CONFIGURATIONS: f64 = 1e200;
    let state_counts = variables.map(|variable| index.state_count(variable) as f64);
    state_counts.product::<f64>().min(MAX_CONFIGURATIONS)
}

/// The size of a family's full table, which may be far past any integer.
#[derive(Clone, Copy)]
struct Shape {
    configurations: f64,
    states: f64,
}

impl Shape {
    fn of(counter: &Counter<'_>, child: usize, parents: impl Iterator<Item = usize>) -> Self {
        let index = counter.index();
        Self {
            configurations: configuration_count(index, parents),
            states: index.state_count(child) as f64,
        }
    }

    fn parameters(self) -> f64 {
        self.configurations * (self.states - 1.0)
    }
}

impl Discrete {
    /// `counts` has the count of each state of each variable.
    pub(crate) fn new(score: Score, rows: usize, counts: &[Vec<u32>]) -> Self {
        let is_bayesian = matches!(score, Score::K2 | Score::Bdeu { .. } | Score::Adaptive);
        let tabulated = if is_bayesian { 0 } else { rows };
        Self {
            score,
            x_ln_x: XLnX::new(tabulated),
            ln_rising: HashMap::default(),
            rows,
            last_rows: 0,
            ln_last_rows: 0.0,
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
            if parents.is_empty() {
                return adaptive.of_parentless(child, cells);
            }
            return adaptive.of_counts(child, cells, cell_totals(tally));
        }
        self.evaluate(shape, joint_counts(tally), cell_totals(tally))
    }

    /// Prepares for [`Discrete::extended`] with this many extra parents.
    pub(crate) fn prepare_extensions(
        &mut self,
        counter: &mut Counter<'_>,
        child: usize,
        parents: &[usize],
        extras: usize,
    ) {
        counter.foresee(self.parents_then_child(child, parents), extras);
    }

    /// The score with one more parent. Successive calls with other extras share one split of the
    /// rows.
    pub(crate) fn extended(
        &mut self,
        counter: &mut Counter<'_>,
        child: usize,
        parents: &[usize],
        extra: usize,
    ) -> f64 {
        let shape = Shape::of(counter, child, parents.iter().copied().chain([extra]));
        let states = counter.index().state_count(extra);
        let tally = counter.tally(self.parents_then_child(child, parents), extra);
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
            None => self.evaluate(shape, joint_counts(tally), state_totals(tally)),
        }
    }

    /// The maximum log likelihood and the number of rows, if the extra parent has `STATES` states
    /// and no missing values. This is the inner loop of a search, and the constant unrolls it.
    #[inline(always)]
    fn ln_likelihood<const STATES: usize>(&self, tally: Tally<'_>) -> Option<(f64, u32)> {
        let mut sums = [0.0; STATES];
        let mut rows = 0;
        let fits = tally.for_each_stratum::<STATES>(|cells| {
            let mut totals = [0; STATES];
            for counts in cells {
                for state in 0..STATES {
                    totals[state] += counts[state];
                    sums[state] += self.x_ln_x.of(counts[state]);
                }
            }
            for state in 0..STATES {
                sums[state] -= self.x_ln_x.of(totals[state]);
            }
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
        let tally = counter.tally(self.parents_then_child(child, parents), extra);
        let cells = cell_totals(tally);
        let configurations = tally.strata().map(|stratum| stratum.cells().flatten().sum());
        match &mut self.adaptive {
            Some(adaptive) if parents.is_empty() => {
                adaptive.of_parentless(child, tally.states().zip(cells))
            }
            Some(adaptive) => adaptive.of_counts(child, tally.states().zip(cells), configurations),
            None => self.evaluate(shape, cells, configurations),
        }
    }

    /// The split in which a stratum is one configuration of `parents`, with a cell for each state
    /// of `child`.
    fn parents_then_child(&mut self, child: usize, parents: &[usize]) -> &[usize] {
        self.split_by.clear();
        self.split_by.extend(parents.iter().copied().chain([child]));
        &self.split_by
    }

    /// The score from the count of each cell of the table and of each configuration of the parents.
    ///
    /// Every formula gives nothing for a count of zero, so unseen configurations need no visit.
    #[inline]
    fn evaluate(
        &mut self,
        shape: Shape,
        cells: impl Iterator<Item = u32>,
        configurations: impl Iterator<Item = u32>,
    ) -> f64 {
        let pseudocount = match self.score {
            Score::K2 => 1.0,
            Score::Bdeu { ess } => ess / (shape.configurations * shape.states),
            _ => return self.penalised_likelihood(shape, cells, configurations),
        };
        self.sum_ln_rising(pseudocount, cells)
            - self.sum_ln_rising(pseudocount * shape.states, configurations)
    }

    /// BIC, AIC or qNML.
    #[inline]
    fn penalised_likelihood(
        &mut self,
        shape: Shape,
        cells: impl Iterator<Item = u32>,
        configurations: impl Iterator<Item = u32>,
    ) -> f64 {
        // `fold` runs a flattened iterator as nested loops, which `for` does not.
        let (of_parents, rows) = configurations
            .fold((0.0, 0), |(sum, rows), count| (sum + self.x_ln_x.of(count), rows + count));
        let of_family: f64 = cells.map(|count| self.x_ln_x.of(count)).sum();
        of_family - of_parents - self.penalty(shape, rows)
    }

    #[inline]
    fn sum_ln_rising(&mut self, alpha: f64, counts: impl Iterator<Item = u32>) -> f64 {
        let table = self
            .ln_rising
            .entry(alpha.to_bits())
            .or_insert_with(|| LnRising::new(alpha, self.rows));
        counts.map(|count| table.of(count)).sum()
    }

    fn penalty(&mut self, shape: Shape, rows: u32) -> f64 {
        match self.score {
            Score::Aic => shape.parameters(),
            Score::Qnml => {
                self.regret.of(rows, shape.configurations * shape.states)
                    - self.regret.of(rows, shape.configurations)
            }
            Score::K2 | Score::Bdeu { .. } | Score::Adaptive | Score::Bge | Score::Additive => {
                unreachable!("these scores are no penalised likelihood of counts")
            }
            Score::Bic => {
                if self.last_rows != rows {
                    self.last_rows = rows;
                    self.ln_last_rows = libm::log(f64::from(rows.max(1)));
                }
                0.5 * shape.parameters() * self.ln_last_rows
            }
        }
    }
}
