//! An exponential for inner loops.

/// The exponential of `x`, which is first held within ±700 so that sums of such stay finite. Unlike
/// `libm::exp` it has no branches, so the compiler can vectorise it. It too is the same on every CPU.
#[inline(always)]
pub fn bounded_exp(x: f64) -> f64 {
    /// Adding this rounds to a whole number, which is left in the lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    /// ln 2 in two parts. The first is short, so that its multiples are exact.
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const TAYLOR: [f64; 14] = {
        let mut coefficients = [1.0; 14];
        let mut power = 1;
        while power < 14 {
            coefficients[power] = coefficients[power - 1] / power as f64;
            power += 1;
        }
        coefficients
    };

    let x = x.clamp(-700.0, 700.0);
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let doublings = rounded - ROUNDER;
    let rest = x - doublings * LN_2[0] - doublings * LN_2[1];
    // The even and the odd powers are summed apart, so that neither waits for the other.
    let square = rest * rest;
    let (mut even, mut odd) = (TAYLOR[12], TAYLOR[13]);
    for pair in (0..6).rev() {
        even = even * square + TAYLOR[2 * pair];
        odd = odd * square + TAYLOR[2 * pair + 1];
    }
    let power_of_two = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    (even + odd * rest) * power_of_two
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_agrees_with_libm() {
        for x in (-5000..=5000).map(|step| 0.139_99 * f64::from(step)) {
            assert!((bounded_exp(x) / libm::exp(x) - 1.0).abs() < 1e-15, "{x}");
        }
        assert!(bounded_exp(1e300).is_finite() && bounded_exp(-1e300) > 0.0);
    }
}
