//! Entropies of long distributions, the inner loop of every divergence.
//!
//! The logarithm is plain arithmetic, so that the compiler can vectorise it. Sums run in eight
//! fixed lanes without fused multiplication, so every CPU gives the same bits.

use fearless_simd::{Level, dispatch};

const LANES: usize = 8;

/// The entropy, in nats, of the mean of two distributions over the same outcomes.
pub fn entropy_of_mean(p: &[f64], q: &[f64]) -> f64 {
    assert_eq!(p.len(), q.len(), "the outcomes must be the same");
    dispatch!(Level::new(), _simd => sum_in_lanes(p, q))
}

#[inline(always)]
fn sum_in_lanes(p: &[f64], q: &[f64]) -> f64 {
    // The smallest positive number makes 0 ln 0 equal 0 without a branch.
    let term = |p: f64, q: f64| 0.5 * (p + q) * ln(0.5 * (p + q) + f64::MIN_POSITIVE);
    let (p, p_rest) = p.as_chunks::<LANES>();
    let (q, q_rest) = q.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (p, q) in p.iter().zip(q) {
        for lane in 0..LANES {
            sums[lane] -= term(p[lane], q[lane]);
        }
    }
    for ((sum, &p), &q) in sums.iter_mut().zip(p_rest).zip(q_rest) {
        *sum -= term(p, q);
    }
    sums.iter().sum()
}

/// The logarithm of a positive normal number, as 2^e m with m near 1 and a series in (m−1)/(m+1).
#[inline(always)]
fn ln(x: f64) -> f64 {
    const MIN_MANTISSA_BITS: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    const FRACTION_MASK: u64 = (1 << 52) - 1;
    const TWO_TO_52: f64 = (1_u64 << 52) as f64;
    // The offset puts the mantissa between 1/√2 and √2.
    let shifted = x.to_bits() + (1.0_f64.to_bits() - MIN_MANTISSA_BITS);
    // The exponent becomes a float as the low bits of 2^52, since few CPUs convert 64-bit integers
    // in vectors.
    let exponent = f64::from_bits(shifted >> 52 | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0);
    let mantissa = f64::from_bits((shifted & FRACTION_MASK) + MIN_MANTISSA_BITS);
    // ln m = 2 (s + s³/3 + s⁵/5 + …), with alternate terms summed apart to shorten the chain.
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let z = s * s;
    let w = z * z;
    let even = 2.0 + w * (2.0 / 5.0 + w * (2.0 / 9.0 + w * (2.0 / 13.0 + w * (2.0 / 17.0))));
    let odd = 2.0 / 3.0 + w * (2.0 / 7.0 + w * (2.0 / 11.0 + w * (2.0 / 15.0 + w * (2.0 / 19.0))));
    exponent * std::f64::consts::LN_2 + s * (even + z * odd)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_logarithm_equals_libm() {
        let mut rng = crate::random_stream(1, "ln", 0);
        for x in (0..10_000).map(|_| libm::exp(-700.0 * rng.random::<f64>().powi(5))).chain([1.0]) {
            assert!((ln(x) - libm::log(x)).abs() <= 1e-15 * libm::log(x).abs(), "{x}");
        }
    }

    #[test]
    fn vectors_give_the_same_bits_as_plain_code() {
        let mut rng = crate::random_stream(1, "entropy", 0);
        for length in 0..40 {
            let p: Vec<f64> = (0..length).map(|_| rng.random()).chain([0.0]).collect();
            let q: Vec<f64> = (0..length).map(|_| rng.random()).chain([0.0]).collect();
            assert_eq!(entropy_of_mean(&p, &q), sum_in_lanes(&p, &q));
        }
    }
}
