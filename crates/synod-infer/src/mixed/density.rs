//! A product of the densities of many nodes, at the cost of one logarithm.

use synod_data::bounded_exp;

/// The product of two factors above this cannot underflow.
const SMALLEST_FACTOR: f64 = 1e-150;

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

    /// Multiplies by 1 / (1 + exp(−x)), however small that is.
    #[inline]
    fn times_logistic(&mut self, x: f64) {
        self.times_exp(x.min(0.0));
        self.times(1.0 / (1.0 + bounded_exp(-x.abs())));
    }

    /// Multiplies by the probability of `state`, if the others have these log odds against the first.
    #[inline]
    pub(super) fn times_logit(&mut self, ln_odds: &[f64], state: usize) {
        if let &[only] = ln_odds {
            return self.times_logistic(if state == 0 { -only } else { only });
        }
        let of_state = state.checked_sub(1).map_or(0.0, |output| ln_odds[output]);
        let largest = ln_odds.iter().copied().fold(0.0, f64::max);
        let others: f64 = ln_odds.iter().map(|odds| bounded_exp(odds - largest)).sum();
        self.times_exp(of_state - largest);
        self.times(1.0 / (bounded_exp(-largest) + others));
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
        if let Some(below) = state.checked_sub(1) {
            self.times_logistic(predictor - thresholds[below]);
        }
        if let Some(high) = thresholds.get(state) {
            self.times_logistic(high - predictor);
        }
        self.times(widths[state]);
    }
}

/// For each state between the thresholds a and b, 1 − exp(a − b). It is 1 for the first and the last.
pub(super) fn state_widths(thresholds: &[f64]) -> Vec<f64> {
    let inner = thresholds.array_windows().map(|[low, high]| -libm::expm1(low - high));
    [1.0].into_iter().chain(inner).chain([1.0]).collect()
}
