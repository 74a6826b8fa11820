//! The adaptive score's tables: a marginal likelihood that averages over the strength of the prior.
//!
//! Each configuration of the parents has a Dirichlet prior centred on the child's overall
//! frequencies, so a rare state stays rare unless the parents say otherwise. The equivalent sample
//! size is one of four, each equally likely: a small one suits nearly deterministic tables, and a
//! large one weak effects.
//!
//! That centre is fitted to the data, and a sparse table benefits from it without any penalty. To
//! be fair, the child without parents is scored by its likelihood at the centre.

use synod_data::{Tally, ln_sum_exp};

use crate::margins::state_totals;

/// One number for each of [`SAMPLE_SIZES`].
type PerSampleSize = [f64; 4];

/// The equivalent sample sizes of one configuration's prior.
const SAMPLE_SIZES: PerSampleSize = [0.5, 2.0, 8.0, 32.0];
const LN_SAMPLE_SIZE_COUNT: f64 = 2.0 * std::f64::consts::LN_2;
/// Values are cached for counts below this.
const MAX_TABULATED: usize = 2048;

/// The log rising factorial ln Γ(α + n) − ln Γ(α) for the pseudocount α under each sample size. The
/// four are kept side by side, so that one look-up serves them all.
#[derive(Clone, Debug)]
struct LnRisings {
    alphas: PerSampleSize,
    /// By count; NaN where not computed yet.
    cache: Vec<PerSampleSize>,
}

impl LnRisings {
    /// For a state that has this `share` of the pseudocounts.
    fn new(share: f64) -> Self {
        Self { alphas: SAMPLE_SIZES.map(|size| size * share), cache: vec![[0.0; 4]] }
    }

    /// Adds the values at `count` to `sums`.
    #[inline(always)]
    fn add(&mut self, count: u32, sums: &mut PerSampleSize) {
        let values = match self.cache.get(count as usize) {
            Some(values) if !values[0].is_nan() => *values,
            _ => self.compute_and_cache(count),
        };
        for (sum, value) in sums.iter_mut().zip(&values) {
            *sum += value;
        }
    }

    #[cold]
    fn compute_and_cache(&mut self, count: u32) -> PerSampleSize {
        let values =
            self.alphas.map(|alpha| libm::lgamma(alpha + f64::from(count)) - libm::lgamma(alpha));
        if (count as usize) < MAX_TABULATED {
            self.cache.resize(self.cache.len().max(count as usize + 1), [f64::NAN; 4]);
            self.cache[count as usize] = values;
        }
        values
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Adaptive {
    /// For the count of a cell, by variable and state.
    of_state: Vec<Vec<LnRisings>>,
    /// For the count of a configuration of the parents.
    of_configuration: LnRisings,
    /// The logarithm of the prior's centre, by variable and state.
    ln_shares: Vec<Vec<f64>>,
}

impl Adaptive {
    /// From the count of each state of each variable.
    pub(crate) fn new(counts: &[Vec<u32>]) -> Self {
        let mut of_state = Vec::new();
        let mut ln_shares = Vec::new();
        for counts in counts {
            // The centre is the frequencies with a pseudocount of 1.
            let total = f64::from(counts.iter().sum::<u32>()) + counts.len() as f64;
            let shares = counts.iter().map(|&count| f64::from(count + 1) / total);
            of_state.push(shares.clone().map(LnRisings::new).collect());
            ln_shares.push(shares.map(libm::log).collect());
        }
        Self { of_state, of_configuration: LnRisings::new(1.0), ln_shares }
    }

    /// The score without parents, from each state and its count.
    pub(crate) fn of_parentless(
        &self,
        child: usize,
        cells: impl Iterator<Item = (usize, u32)>,
    ) -> f64 {
        cells.map(|(state, count)| f64::from(count) * self.ln_shares[child][state]).sum()
    }

    /// The score from each cell's state and count, and the count of each configuration of the
    /// parents.
    #[inline]
    pub(crate) fn of_counts(
        &mut self,
        child: usize,
        cells: impl Iterator<Item = (usize, u32)>,
        configurations: impl Iterator<Item = u32>,
    ) -> f64 {
        let of_state = &mut self.of_state[child];
        let mut numerators = [0.0; 4];
        let mut denominators = [0.0; 4];
        // These iterators are flattened, and `for_each` runs them as nested loops, which `for` does
        // not.
        cells.for_each(|(state, count)| of_state[state].add(count, &mut numerators));
        configurations.for_each(|count| self.of_configuration.add(count, &mut denominators));
        let ln_likelihoods: PerSampleSize =
            std::array::from_fn(|size| numerators[size] - denominators[size]);
        ln_sum_exp(&ln_likelihoods) - LN_SAMPLE_SIZE_COUNT
    }

    /// The same from a tally of one more parent, split by the other parents and then the child.
    pub(crate) fn of_extended(&mut self, child: usize, tally: Tally<'_>) -> f64 {
        let cells = tally
            .states()
            .zip(tally.cells())
            .flat_map(|(state, counts)| counts.iter().map(move |&count| (state, count)));
        self.of_counts(child, cells, state_totals(tally))
    }
}
