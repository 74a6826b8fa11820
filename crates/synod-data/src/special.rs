//! Functions of counts, from tables where that is faster.

/// Larger counts are rare in a contingency table, and a longer table would leave the cache.
const MAX_TABULATED: usize = 8192;

/// n ln n, with 0 ln 0 = 0.
#[derive(Clone, Debug)]
pub struct XLnX(Vec<f64>);

impl XLnX {
    /// Prepares for counts of up to `largest`; larger ones are merely slower.
    pub fn new(largest: usize) -> Self {
        Self((0..=largest.min(MAX_TABULATED) as u32).map(Self::compute).collect())
    }

    /// The value at `count`.
    #[inline]
    pub fn of(&self, count: u32) -> f64 {
        self.0.get(count as usize).copied().unwrap_or_else(|| Self::compute(count))
    }

    fn compute(count: u32) -> f64 {
        f64::from(count) * libm::log(f64::from(count.max(1)))
    }
}

/// The log rising factorial ln Γ(α + n) − ln Γ(α) for one α, cached by count.
#[derive(Clone, Debug)]
pub struct LnRising {
    alpha: f64,
    ln_gamma_alpha: f64,
    /// NaN where the value has not been computed yet.
    cache: Vec<f64>,
}

impl LnRising {
    /// Prepares for a positive `alpha` and counts of up to `largest`; larger ones are merely
    /// slower.
    pub fn new(alpha: f64, largest: usize) -> Self {
        Self {
            alpha,
            ln_gamma_alpha: libm::lgamma(alpha),
            cache: vec![f64::NAN; largest.min(MAX_TABULATED) + 1],
        }
    }

    /// The value at `count`.
    #[inline]
    pub fn of(&mut self, count: u32) -> f64 {
        match self.cache.get(count as usize) {
            Some(&value) if !value.is_nan() => value,
            _ => self.compute_and_cache(count),
        }
    }

    #[cold]
    fn compute_and_cache(&mut self, count: u32) -> f64 {
        let value = libm::lgamma(self.alpha + f64::from(count)) - self.ln_gamma_alpha;
        if let Some(slot) = self.cache.get_mut(count as usize) {
            *slot = value;
        }
        value
    }
}

/// ln Σ exp(x), without overflow or underflow; −∞ for no terms.
pub fn ln_sum_exp(terms: &[f64]) -> f64 {
    let largest = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if largest.is_infinite() {
        return largest;
    }
    largest + libm::log(terms.iter().map(|term| libm::exp(term - largest)).sum())
}

#[cfg(test)]
mod tests {
    use statrs::function::gamma::ln_gamma;

    use super::*;

    #[test]
    fn rising_factorials_equal_statrs_inside_and_beyond_the_table() {
        for alpha in [1e-6, 0.25, 1.0, 11.0] {
            let mut rising = LnRising::new(alpha, 100);
            for count in [0, 1, 2, 100, 101, 50_000, 2] {
                let expected = ln_gamma(alpha + f64::from(count)) - ln_gamma(alpha);
                assert!((rising.of(count) - expected).abs() < 1e-9, "{alpha} {count}");
            }
        }
    }

    #[test]
    fn sums_of_tiny_terms_do_not_underflow() {
        assert_eq!(ln_sum_exp(&[-1e4, -1e4]), -1e4 + std::f64::consts::LN_2);
        assert_eq!(ln_sum_exp(&[f64::NEG_INFINITY]), f64::NEG_INFINITY);
    }
}
