//! Probabilities as plain numbers or as logarithms.

/// How probabilities are held. Plain numbers are fast; logarithms take over where those might
/// underflow.
pub(super) trait Arithmetic {
    const IS_PLAIN: bool;
    const ONE: f64;
    const ZERO: f64;
    /// The smallest product of factors that is safe from underflow.
    const UNDERFLOW_LIMIT: f64;
    fn from_probability(probability: f64) -> f64;
    /// The logarithm of the probability that `value` stands for.
    fn ln(value: f64) -> f64;
    fn times(a: f64, b: f64) -> f64;
    fn over(a: f64, b: f64) -> f64;
    fn plus(a: f64, b: f64) -> f64;
    fn to_probability(value: f64) -> f64;
}

pub(super) struct Plain;

impl Arithmetic for Plain {
    const IS_PLAIN: bool = true;
    const ONE: f64 = 1.0;
    const ZERO: f64 = 0.0;
    const UNDERFLOW_LIMIT: f64 = 1e-280;
    fn from_probability(probability: f64) -> f64 {
        probability
    }
    fn ln(value: f64) -> f64 {
        libm::log(value)
    }
    fn times(a: f64, b: f64) -> f64 {
        a * b
    }
    fn over(a: f64, b: f64) -> f64 {
        a / b
    }
    fn plus(a: f64, b: f64) -> f64 {
        a + b
    }
    fn to_probability(value: f64) -> f64 {
        value
    }
}

pub(super) struct Logarithmic;

impl Arithmetic for Logarithmic {
    const IS_PLAIN: bool = false;
    const ONE: f64 = 0.0;
    const ZERO: f64 = f64::NEG_INFINITY;
    const UNDERFLOW_LIMIT: f64 = f64::NEG_INFINITY;
    fn from_probability(probability: f64) -> f64 {
        libm::log(probability)
    }
    fn ln(value: f64) -> f64 {
        value
    }
    fn times(a: f64, b: f64) -> f64 {
        a + b
    }
    fn over(a: f64, b: f64) -> f64 {
        a - b
    }
    fn plus(a: f64, b: f64) -> f64 {
        synod_data::ln_sum_exp(&[a, b])
    }
    fn to_probability(value: f64) -> f64 {
        libm::exp(value)
    }
}
