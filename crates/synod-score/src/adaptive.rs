//! A marginal likelihood that learns from each family how much its rows differ.
//!
//! Each row of a table has a Dirichlet prior centred on the child's overall frequencies, so a rare state
//! stays rare unless the parents say otherwise. The prior's weight is one of a few, each equally likely: a
//! light one suits nearly deterministic tables, and a heavy one weak effects. A sparse table gets the fit of
//! that centre for nothing, so the child without parents must too: its score is the likelihood at the centre.

use synod_data::{Tally, ln_sum_exp};

type Terms = [f64; 4];

const WEIGHTS: Terms = [0.5, 2.0, 8.0, 32.0];
const MOST_TABULATED: usize = 2048;

/// ln Γ(α + n) − ln Γ(α) for each weight.
#[derive(Clone, Debug)]
struct Rising {
    alphas: Terms,
    known: Vec<Terms>,
}

impl Rising {
    fn new(share: f64) -> Self {
        Self { alphas: WEIGHTS.map(|weight| weight * share), known: vec![[0.0; 4]] }
    }

    #[inline(always)]
    fn add(&mut self, count: u32, sums: &mut Terms) {
        let terms = match self.known.get(count as usize) {
            Some(terms) if !terms[0].is_nan() => *terms,
            _ => self.learn(count),
        };
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }

    #[cold]
    fn learn(&mut self, count: u32) -> Terms {
        let terms =
            self.alphas.map(|alpha| libm::lgamma(alpha + f64::from(count)) - libm::lgamma(alpha));
        if (count as usize) < MOST_TABULATED {
            self.known.resize(self.known.len().max(count as usize + 1), [f64::NAN; 4]);
            self.known[count as usize] = terms;
        }
        terms
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Adaptive {
    /// For each variable and state.
    states: Vec<Vec<Rising>>,
    rows: Rising,
    /// The logarithm of each variable's centre.
    ln_shares: Vec<Vec<f64>>,
}

impl Adaptive {
    /// From the count of each state of each variable.
    pub(crate) fn new(counts: &[Vec<u32>]) -> Self {
        let shares = |counts: &Vec<u32>| {
            let total = f64::from(counts.iter().sum::<u32>()) + counts.len() as f64;
            counts.iter().map(|&count| f64::from(count + 1) / total).collect::<Vec<_>>().into_iter()
        };
        Self {
            states: counts.iter().map(|own| shares(own).map(Rising::new).collect()).collect(),
            rows: Rising::new(1.0),
            ln_shares: counts.iter().map(|own| shares(own).map(libm::log).collect()).collect(),
        }
    }

    /// The score without parents, from each state and its count.
    pub(crate) fn of_parentless(
        &self,
        child: usize,
        cells: impl Iterator<Item = (usize, u32)>,
    ) -> f64 {
        cells.map(|(state, count)| f64::from(count) * self.ln_shares[child][state]).sum()
    }

    /// The score from each cell's state and count, and the count of each configuration of the parents.
    #[inline]
    pub(crate) fn of(
        &mut self,
        child: usize,
        cells: impl Iterator<Item = (usize, u32)>,
        configurations: impl Iterator<Item = u32>,
    ) -> f64 {
        let (mut above, mut below, states) = ([0.0; 4], [0.0; 4], &mut self.states[child]);
        cells.for_each(|(state, count)| states[state].add(count, &mut above));
        configurations.for_each(|count| self.rows.add(count, &mut below));
        ln_sum_exp(&[0, 1, 2, 3].map(|weight| above[weight] - below[weight]))
            - 2.0 * std::f64::consts::LN_2
    }

    /// The same from one more parent counted within the others and then the child.
    pub(crate) fn of_extended(&mut self, child: usize, tally: Tally<'_>) -> f64 {
        let cells = tally
            .states()
            .zip(tally.cells())
            .flat_map(|(state, counts)| counts.iter().map(move |&count| (state, count)));
        self.of(child, cells, tally.strata().flat_map(|stratum| stratum.state_totals()))
    }
}
