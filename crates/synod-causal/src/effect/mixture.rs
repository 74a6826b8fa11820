//! Estimates with their errors, and pooling them over imputed copies and over graphs.

use std::f64::consts::FRAC_1_SQRT_2;

use synod_data::student_quantile;

use super::Interval;

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub(super) value: f64,
    /// The standard error, and its degrees of freedom.
    pub(super) error: f64,
    pub(super) freedom: f64,
}

impl Estimate {
    /// No effect, for certain.
    pub(super) const ZERO: Self = Self { value: 0.0, error: 0.0, freedom: f64::INFINITY };

    pub(super) fn times(self, unit: f64) -> Self {
        Self { value: unit * self.value, error: unit * self.error, ..self }
    }

    pub(super) fn by_rubins_rules(copies: &[Self]) -> Self {
        let count = copies.len() as f64;
        // In units of the largest error, so that the squares of huge numbers stay finite.
        let unit = copies.iter().map(|copy| copy.error).fold(0.0, f64::max);
        if copies.len() == 1 || unit == 0.0 {
            return copies[0];
        }
        let mean_of =
            |part: &dyn Fn(&Self) -> f64| copies.iter().map(|copy| part(copy) / count).sum::<f64>();
        let value = mean_of(&|copy| copy.value);
        let within = mean_of(&|copy| (copy.error / unit).powi(2));
        let between =
            mean_of(&|copy| ((copy.value - value) / unit).powi(2)) * (count + 1.0) / (count - 1.0);
        let total = within + between;
        let inverse_freedom =
            (between / total).powi(2) / (count - 1.0) + mean_of(&|copy| 1.0 / copy.freedom);
        Self { value, error: unit * total.sqrt(), freedom: 1.0 / inverse_freedom }
    }

    /// The deviation of a normal distribution with the same 95% interval as Student's.
    fn deviation(self) -> f64 {
        self.error * student_quantile(self.freedom) / Z
    }

    pub(super) fn interval(self) -> Interval {
        let half_width = Z * self.deviation();
        Interval {
            estimate: self.value,
            low: self.value - half_width,
            high: self.value + half_width,
        }
    }
}

/// Estimates with weights that sum to 1.
pub(super) struct Mixture(Vec<(f64, Estimate)>);

impl Mixture {
    /// One of the weights must be positive.
    pub(super) fn new(parts: impl Iterator<Item = (f64, Estimate)>) -> Self {
        let parts: Vec<_> = parts.filter(|&(weight, _)| weight > 0.0).collect();
        let total: f64 = parts.iter().map(|(weight, _)| weight).sum();
        Self(parts.into_iter().map(|(weight, part)| (weight / total, part)).collect())
    }

    pub(super) fn mean(&self) -> f64 {
        self.0.iter().map(|(weight, part)| weight * part.value).sum()
    }

    /// The mean error of the parts.
    pub(super) fn typical_error(&self) -> f64 {
        self.0.iter().map(|(weight, part)| weight * part.error).sum()
    }

    /// The mean, and the central 95%.
    pub(super) fn interval(&self) -> Interval {
        self.interval_holding(self.mean())
    }

    /// A few graphs that are far off can pull an `estimate` out of the central 95%, which then stretch to it.
    pub(super) fn interval_holding(&self, estimate: f64) -> Interval {
        Interval {
            estimate,
            low: self.quantile(0.025).min(estimate),
            high: self.quantile(0.975).max(estimate),
        }
    }

    fn share_up_to(&self, limit: f64) -> f64 {
        let of_part = |part: &Estimate| match part.deviation() {
            0.0 => f64::from(part.value <= limit),
            deviation => 0.5 * libm::erfc((part.value - limit) / deviation * FRAC_1_SQRT_2),
        };
        self.0.iter().map(|(weight, part)| weight * of_part(part)).sum()
    }

    /// By bisection, between the ends of the parts' own intervals.
    fn quantile(&self, share: f64) -> f64 {
        if (self.share_up_to(-f64::MIN_POSITIVE)..self.share_up_to(0.0)).contains(&share) {
            return 0.0;
        }
        let intervals = || self.0.iter().map(|(_, part)| part.interval());
        let mut low = intervals().map(|interval| interval.low).fold(f64::MAX, f64::min);
        let mut high = intervals().map(|interval| interval.high).fold(f64::MIN, f64::max);
        for _ in 0..60 {
            let middle = 0.5 * low + 0.5 * high;
            *(if self.share_up_to(middle) < share { &mut low } else { &mut high }) = middle;
        }
        high
    }
}

#[cfg(test)]
mod tests {
    use synod_testkit::{assert_all_close, assert_close};

    use super::*;

    fn normal(value: f64, error: f64) -> Estimate {
        Estimate { value, error, freedom: f64::INFINITY }
    }

    #[test]
    fn a_share_without_effect_pins_one_end_at_zero() {
        let mixture = Mixture::new([(1.0, Estimate::ZERO), (1.0, normal(10.0, 1.0))].into_iter());
        let Interval { estimate, low, high } = mixture.interval();
        assert_eq!([estimate, low], [5.0, 0.0]);
        assert_close(high, 11.644_854, 1e-6);
    }

    #[test]
    fn rubins_rules_add_the_variance_between_copies() {
        let pooled = Estimate::by_rubins_rules(&[1.0, 2.0, 3.0].map(|value| normal(value, 2.0)));
        assert_all_close(
            &[pooled.value, pooled.error.powi(2), pooled.freedom],
            &[2.0, 16.0 / 3.0, 32.0],
            1e-9,
        );
    }
}
