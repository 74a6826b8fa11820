//! Whether a column of numbers is plainly not normal.
//!
//! Each rule needs a departure that is both large and far beyond chance. So normal data pass at any
//! size, as do the mild departures that a test of normality would find in any large table.

use crate::binning::sorted_without_gaps;

/// Skewness is heavy if it exceeds both this value and this many standard errors.
const HEAVY_SKEWNESS: f64 = 1.25;
const SKEWNESS_ERRORS: f64 = 5.0;
/// Tails are heavy if the excess kurtosis exceeds `HEAVY_KURTOSIS + KURTOSIS_MARGIN / √n`. The
/// margin is about seven standard errors, as the kurtosis of a normal sample has a long tail
/// itself.
const HEAVY_KURTOSIS: f64 = 2.0;
const KURTOSIS_MARGIN: f64 = 35.0;
/// With less skew than this between the outer deciles (Kelly's measure), a few outliers are the
/// cause.
const SKEWED_BODY: f64 = 0.2;
/// A point mass is one value in more than half of the rows, or in this share of them and this many
/// times as often as any other. Rounding makes ties too, but of about equal size.
const POINT_MASS_SHARE: f64 = 0.25;
const POINT_MASS_RATIO: usize = 3;
const MIN_POINT_MASS_ROWS: usize = 10;

/// The plainest way in which numbers depart from a normal distribution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NonNormality {
    /// Many rows have the very same value, such as zero.
    Ties,
    /// One tail is much longer than the other.
    Skew,
    /// Outliers, or heavy tails.
    Outliers,
}

impl NonNormality {
    /// `None` if `values` may pass for normal, or are an indicator with two values. NaN is a gap.
    pub fn of(values: &[f64]) -> Option<Self> {
        let sorted = sorted_without_gaps(values);
        let mut frequencies: Vec<_> = sorted.chunk_by(|a, b| a == b).map(<[f64]>::len).collect();
        frequencies.sort_unstable();
        let [_, .., runner_up, commonest] = frequencies[..] else { return None };
        let share = commonest as f64 / sorted.len() as f64;
        let stands_out = share >= POINT_MASS_SHARE && commonest >= POINT_MASS_RATIO * runner_up;
        if commonest >= MIN_POINT_MASS_ROWS && (share > 0.5 || stands_out) {
            return Some(Self::Ties);
        }
        Self::of_shape(sorted)
    }

    /// Judges ascending values by their skewness and kurtosis.
    fn of_shape(mut sorted: Vec<f64>) -> Option<Self> {
        // On this scale no power overflows.
        let largest = sorted[0].abs().max(sorted[sorted.len() - 1].abs());
        for value in &mut sorted {
            *value /= largest;
        }
        let count = sorted.len() as f64;
        let mean = sorted.iter().sum::<f64>() / count;
        let moment =
            |power| sorted.iter().map(|value| (value - mean).powi(power)).sum::<f64>() / count;
        let variance = moment(2);
        let skewness = moment(3) / (variance * variance.sqrt());
        let kurtosis = moment(4) / (variance * variance) - 3.0;
        let skewness_error = (6.0 * (count - 2.0) / ((count + 1.0) * (count + 3.0))).sqrt();
        let is_skewed = skewness.abs() > HEAVY_SKEWNESS.max(SKEWNESS_ERRORS * skewness_error);
        let has_heavy_tails = kurtosis > HEAVY_KURTOSIS + KURTOSIS_MARGIN / count.sqrt();

        let [low, median, high] = [1, 5, 9].map(|tenths| sorted[sorted.len() * tenths / 10]);
        let has_skewed_body = (high + low - 2.0 * median).abs() > SKEWED_BODY * (high - low);
        if is_skewed && has_skewed_body {
            Some(Self::Skew)
        } else if is_skewed || has_heavy_tails {
            Some(Self::Outliers)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random_stream;

    /// By the method of Box and Muller.
    fn normal(rows: usize, seed: usize) -> Vec<f64> {
        let mut rng = random_stream(1, "normal", seed);
        let draw = |_| {
            let radius = (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt();
            radius * libm::cos(std::f64::consts::TAU * rng.random::<f64>())
        };
        (0..rows).map(draw).collect()
    }

    fn verdict(rows: usize, seed: usize, change: impl Fn(f64) -> f64) -> Option<NonNormality> {
        NonNormality::of(&normal(rows, seed).into_iter().map(change).collect::<Vec<_>>())
    }

    #[test]
    fn normal_numbers_pass_at_any_size_scale_and_rounding() {
        for rows in [0, 1, 3, 10, 20, 50, 100, 1000, 20_000] {
            for seed in 0..(20_000 / rows.max(50)) {
                assert_eq!(verdict(rows, seed, |z| z), None, "{rows} {seed}");
                assert_eq!(verdict(rows, seed, |z| 1e300 * z), None, "{rows} {seed}");
                assert_eq!(verdict(rows, seed, |z| (3.0 * z).round()), None, "{rows} {seed}");
            }
        }
    }

    #[test]
    fn each_departure_gets_its_name() {
        for seed in 0..50 {
            assert_eq!(verdict(200, seed, libm::exp), Some(NonNormality::Skew));
            assert_eq!(verdict(200, seed, |z| -libm::exp(z)), Some(NonNormality::Skew));
            assert_eq!(verdict(200, seed, |z| z.max(0.0)), Some(NonNormality::Ties));
            let with_outlier = [normal(500, seed), vec![f64::NAN, 30.0]].concat();
            assert_eq!(NonNormality::of(&with_outlier), Some(NonNormality::Outliers));
            let both_tails = [normal(500, seed), vec![-10.0, 10.0]].concat();
            assert_eq!(NonNormality::of(&both_tails), Some(NonNormality::Outliers));
        }
    }
}
