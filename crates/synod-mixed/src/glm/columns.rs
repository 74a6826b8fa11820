//! Arithmetic on whole columns, which is where a fit spends its time.

use synod_data::bounded_exp;

/// The product of two probabilities above this cannot underflow.
const SMALLEST_FACTOR: f64 = 1e-150;

/// The sum of each weight times the logarithm of its probability. Neighbours of equal weight share a logarithm.
pub(super) fn weighted_ln_sum(probabilities: impl Iterator<Item = f64>, weights: &[f64]) -> f64 {
    let mut sum = 0.0;
    let mut product = 1.0;
    let mut shared_weight = 0.0;
    for (probability, &weight) in probabilities.zip(weights) {
        if weight == shared_weight && product > SMALLEST_FACTOR && probability > SMALLEST_FACTOR {
            product *= probability;
        } else {
            sum += shared_weight * libm::log(product);
            (product, shared_weight) = (probability, weight);
        }
    }
    sum + shared_weight * libm::log(product)
}

/// For each state, its probability in each row. Each state but the first has an intercept and `predictors`.
pub(super) fn softmax_of_columns(intercepts: &[f64], predictors: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let rows = predictors[0].len();
    let mut columns = predictors;
    let mut totals = vec![1.0; rows];
    for (column, intercept) in columns.iter_mut().zip(intercepts) {
        for (value, total) in column.iter_mut().zip(&mut totals) {
            *value = bounded_exp(intercept + *value);
            *total += *value;
        }
    }
    let of_first: Vec<_> = totals.into_iter().map(|total| 1.0 / total).collect();
    for column in &mut columns {
        for (odds, first) in column.iter_mut().zip(&of_first) {
            *odds *= first;
        }
    }
    columns.insert(0, of_first);
    columns
}

/// For each row, the probability of the states below its own, and of those up to it.
pub(super) fn cumulative(thresholds: &[f64], predictor: &[f64], states: &[f64]) -> Vec<[f64; 2]> {
    // The odds of being above a threshold are a factor for the row times one for the threshold.
    let mut factors = vec![f64::INFINITY];
    factors.extend(thresholds.iter().map(|threshold| bounded_exp(-threshold)));
    factors.push(0.0);
    let of_rows: Vec<_> = predictor.iter().map(|&sum| bounded_exp(sum)).collect();
    let ends = |(of_row, &state): (&f64, &f64)| {
        let state = usize::from(state as u8);
        [factors[state], factors[state + 1]].map(|factor| 1.0 / (1.0 + of_row * factor))
    };
    of_rows.iter().zip(states).map(ends).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_logarithms_neither_underflow_nor_hide_a_negative_probability() {
        let probabilities: Vec<_> = (0..900).map(|row| 0.1_f64.powi(row % 290)).collect();
        let weights: Vec<_> = (0..900).map(|row| f64::from(1 + row / 200)).collect();
        let plain: f64 = probabilities.iter().zip(&weights).map(|(&p, w)| w * libm::log(p)).sum();
        assert!((weighted_ln_sum(probabilities.into_iter(), &weights) / plain - 1.0).abs() < 1e-12);
        assert!(weighted_ln_sum([0.5, -0.1, -0.1].into_iter(), &[1.0; 3]).is_nan());
    }
}
