//! Student's distribution, for 95% intervals.

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// The 97.5th percentile of Student's distribution, by Cornish and Fisher's expansion. Its last term is fitted
/// so that it also holds at one degree of freedom.
pub fn student_quantile(freedom: f64) -> f64 {
    let coefficients = [Z, 2.372_27, 2.822_50, 2.555_85, 1.589_53, 0.733, 0.673];
    coefficients.into_iter().rfold(0.0, |sum, coefficient| sum / freedom + coefficient)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_quantiles_match_the_printed_table() {
        let table = [(1, 12.706), (2, 4.303), (3, 3.182), (5, 2.571), (10, 2.228), (30, 2.042)];
        for (freedom, printed) in table {
            assert!((student_quantile(f64::from(freedom)) - printed).abs() < 0.004);
        }
    }
}
