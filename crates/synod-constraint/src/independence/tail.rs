//! The tail of the χ² distribution, in logarithms.

const PRECISION: f64 = 1e-16;
/// Enough for a statistic at the mean of billions of degrees of freedom.
const MAX_TERMS: u32 = 1_000_000;
/// Not far past this, the complementary error function of the root underflows.
const MOST_FOR_ERFC: f64 = 600.0;

/// ln Q(a, x), the regularised upper incomplete gamma function, for positive arguments.
pub(super) fn ln_upper_gamma(a: f64, x: f64) -> f64 {
    // One degree of freedom is the usual case, and has a closed form.
    if a == 0.5 && (0.5..MOST_FOR_ERFC).contains(&x) {
        return libm::log(libm::erfc(x.sqrt()));
    }
    let ln_prefactor = a * libm::log(x) - x - libm::lgamma(a);
    if x < a + 1.0 {
        let lower_tail = (libm::exp(ln_prefactor) * lower_series(a, x)).min(1.0 - PRECISION);
        // Adding zero turns −0 into 0.
        libm::log1p(-lower_tail) + 0.0
    } else {
        ln_prefactor + libm::log(upper_fraction(a, x))
    }
}

/// The power series of the lower incomplete gamma function, without its prefactor.
fn lower_series(a: f64, x: f64) -> f64 {
    let (mut term, mut sum) = (1.0 / a, 1.0 / a);
    for step in 1..MAX_TERMS {
        term *= x / (a + f64::from(step));
        sum += term;
        if term < PRECISION * sum {
            break;
        }
    }
    sum
}

/// Legendre's continued fraction, summed as the series of the differences of its convergents.
fn upper_fraction(a: f64, x: f64) -> f64 {
    let mut denominator = x + 1.0 - a;
    let mut ratio = 1.0 / denominator;
    let (mut change, mut sum) = (ratio, ratio);
    for step in (1..MAX_TERMS).map(f64::from) {
        denominator += 2.0;
        let scaled = step * (a - step) * ratio;
        ratio = 1.0 / (denominator + scaled);
        change *= -scaled * ratio;
        sum += change;
        if change.abs() < PRECISION * sum {
            break;
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use statrs::function::gamma::gamma_ur;

    use super::*;

    #[test]
    fn the_tail_equals_statrs_where_that_is_not_zero() {
        for a in [0.5, 1.0, 1.5, 4.0, 30.5, 400.0] {
            for x in [0.001, 0.3, 1.4, 1.6, 5.0, 29.0, 33.0, 390.0, 420.0, 600.0] {
                assert!(
                    (ln_upper_gamma(a, x) - libm::log(gamma_ur(a, x))).abs() < 1e-10,
                    "{a} {x}"
                );
            }
        }
    }

    #[test]
    fn far_tails_equal_their_closed_form() {
        assert!((ln_upper_gamma(2.0, 1e5) - (libm::log(1e5 + 1.0) - 1e5)).abs() < 1e-9);
    }
}
