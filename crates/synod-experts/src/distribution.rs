//! Distributions over one list of outcomes: how far apart they are, and their pools.

use std::f64::consts::LN_2;

/// Stands for ln 0, so that a pool of experts who rule out each other's outcomes is still defined.
const LN_ZERO: f64 = -1000.0;

/// Probabilities of a list of outcomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    probabilities: Vec<f64>,
    logarithms: Vec<f64>,
    /// In nats.
    entropy: f64,
}

/// An opinion pool: a way to merge several distributions with equal weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pool {
    /// The normalised geometric mean, which favours what all find plausible.
    #[default]
    Logarithmic,
    /// The arithmetic mean.
    Linear,
}

impl AsRef<[f64]> for Distribution {
    fn as_ref(&self) -> &[f64] {
        self.probabilities()
    }
}

impl Distribution {
    /// Normalises non-negative weights.
    pub fn from_weights(weights: &[f64]) -> Self {
        Self::from_ln_weights(weights.iter().map(|&weight| libm::log(weight)).collect())
    }

    /// Normalises weights given as natural logarithms. If all are zero the result is uniform.
    pub fn from_ln_weights(mut logarithms: Vec<f64>) -> Self {
        let largest = logarithms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        for ln in &mut logarithms {
            *ln = (*ln - largest).max(LN_ZERO);
        }
        if largest == f64::NEG_INFINITY {
            logarithms.fill(0.0);
        }
        let mut probabilities: Vec<_> = logarithms.iter().map(|&ln| libm::exp(ln)).collect();
        let total: f64 = probabilities.iter().sum();
        let ln_total = libm::log(total);
        let mut entropy = 0.0;
        for (p, ln) in probabilities.iter_mut().zip(&mut logarithms) {
            *p /= total;
            *ln -= ln_total;
            entropy -= *p * *ln;
        }
        Self { probabilities, logarithms, entropy }
    }

    /// The probability of each outcome.
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    /// The Jensen-Shannon divergence in bits: 0 for equals, 1 for distributions that share nothing.
    pub fn divergence(&self, other: &Self) -> f64 {
        let entropy_of_mean =
            synod_data::entropy_of_mean(&self.probabilities, &other.probabilities);
        let bits = (entropy_of_mean - 0.5 * (self.entropy + other.entropy)) / LN_2;
        // The entropies cancel only to rounding, and equals should read as exactly 0.
        if bits < 1e-13 { 0.0 } else { bits.min(1.0) }
    }
}

impl Pool {
    /// The pool of one or more distributions.
    pub fn of<'a>(self, members: impl IntoIterator<Item = &'a Distribution>) -> Distribution {
        let mut sums = Vec::new();
        let mut count = 0.0;
        for member in members {
            let terms =
                if self == Self::Linear { &member.probabilities } else { &member.logarithms };
            sums.resize(terms.len(), 0.0);
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum += term;
            }
            count += 1.0;
        }
        match self {
            Self::Linear => Distribution::from_weights(&sums),
            Self::Logarithmic => {
                Distribution::from_ln_weights(sums.into_iter().map(|sum| sum / count).collect())
            }
        }
    }
}
