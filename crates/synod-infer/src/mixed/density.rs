//! A product of the densities of many nodes, at the cost of one logarithm.

use synod_data::bounded_exp;

/// The product of two factors above this cannot underflow.
const SMALLEST_FACTOR: f64 = 1e-150;
/// Below this, odds are added up as they are.
const LARGEST_LN_ODDS: f64 = 30.0;

/// The number exp(`exponent`) × `factor`.
pub(super) struct Density {
    exponent: f64,
    factor: f64,
}

impl Density {
    pub(super) const ONE: Self = Self { exponent: 0.0, factor: 1.0 };

    #[inline]
    pub(super) fn ln(self) -> f64 {
        if self.factor == 1.0 { self.exponent } else { self.exponent + libm::log(self.factor) }
    }

    #[inline]
    pub(super) fn times_exp(&mut self, exponent: f64) {
        self.exponent += exponent;
    }

    #[inline]
    pub(super) fn times(&mut self, probability: f64) {
        if self.factor > SMALLEST_FACTOR && probability > SMALLEST_FACTOR {
            self.factor *= probability;
        } else {
            self.exponent += libm::log(self.factor);
            self.factor = probability;
        }
    }

    /// Multiplies by the probability of `state`, if the others have these log odds against the first.
    #[inline]
    pub(super) fn times_logit(&mut self, ln_odds: &[f64], state: usize) {
        let of_state = state.checked_sub(1).map_or(0.0, |output| ln_odds[output]);
        // Most odds are far from overflowing, and the first state then needs no exponential.
        let (shift, first) = if ln_odds.iter().all(|&odds| odds < LARGEST_LN_ODDS) {
            (0.0, 1.0)
        } else {
            let largest = ln_odds.iter().copied().fold(0.0, f64::max);
            (largest, bounded_exp(-largest))
        };
        let mut total = first;
        // The CPU takes two exponentials in the time of one.
        let (pairs, last) = ln_odds.as_chunks();
        for &[a, b] in pairs {
            total += bounded_exp(a - shift) + bounded_exp(b - shift);
        }
        if let [odds] = last {
            total += bounded_exp(odds - shift);
        }
        self.times_exp(of_state - shift);
        self.times(1.0 / total);
    }

    /// Multiplies by the probability of `state` in a cumulative logit with these [`state_widths`].
    ///
    /// logistic(b) − logistic(a) is logistic(b) × logistic(−a) × (1 − exp(a − b)), which never cancels to 0.
    #[inline]
    pub(super) fn times_cumulative(
        &mut self,
        thresholds: &[f64],
        widths: &[f64],
        predictor: f64,
        state: usize,
    ) {
        // Past the outer thresholds a logistic is 1. Taking both at once lets the CPU do so too.
        let below = state.checked_sub(1).map_or(f64::NEG_INFINITY, |below| thresholds[below]);
        let above = thresholds.get(state).copied().unwrap_or(f64::INFINITY);
        let [a, b] = [predictor - below, above - predictor];
        self.times_exp(a.min(0.0) + b.min(0.0));
        let odds = |x: f64| bounded_exp(-x.abs());
        self.times(widths[state] / ((1.0 + odds(a)) * (1.0 + odds(b))));
    }
}

/// For each state between the thresholds a and b, 1 − exp(a − b). It is 1 for the first and the last.
pub(super) fn state_widths(thresholds: &[f64]) -> Vec<f64> {
    let inner = thresholds.array_windows().map(|[low, high]| -libm::expm1(low - high));
    [1.0].into_iter().chain(inner).chain([1.0]).collect()
}
