//! The plain regression that a network's predictions are measured against.

mod design;

use synod_data::{Column, Values, bounded_exp, dot};

use self::design::{Design, Feature, INTERCEPT, Predictor};
use crate::minimise::{Precision, add_scaled, minimise};
use crate::softmax;

/// The precision of a normal prior on each coefficient. It keeps separable and wide tables
/// solvable.
const RIDGE: f64 = 1.0;
/// The same for an intercept. It is slight, and only keeps a state that was never seen possible.
const INTERCEPT_RIDGE: f64 = 0.01;

/// Linear regression of a number, or multinomial logistic regression of a category, on main
/// effects.
///
/// Numbers are standardised, and a missing number stands at the mean. A missing category has a
/// coefficient of its own.
#[derive(Clone, Debug)]
pub struct Regressor {
    /// `None` for a categorical target.
    target_scale: Option<Scale>,
    /// The states of a categorical target, or 1.
    output_count: usize,
    encodings: Vec<Encoding>,
    /// For each feature, the intercept first, a weight for each output.
    weights: Vec<f64>,
    converged: bool,
}

/// How one predictor becomes features: a number is one, and a category is an indicator for
/// "missing" followed by one for each state.
#[derive(Clone, Copy, Debug)]
struct Encoding {
    first_feature: usize,
    /// `None` for a category.
    scale: Option<Scale>,
}

impl Encoding {
    /// The one feature that a value sets.
    fn feature(self, value: Option<f64>) -> Feature {
        match self.scale {
            Some(scale) => {
                let value = value.map_or(0.0, |value| scale.standardise(value));
                Feature { index: self.first_feature, value }
            }
            None => {
                let indicator = value.map_or(0, |state| state as usize + 1);
                Feature { index: self.first_feature + indicator, value: 1.0 }
            }
        }
    }

    fn predictor(self, column: &Column, rows: &[usize]) -> Predictor {
        let features = rows.iter().map(|&row| self.feature(column.get(row)));
        match self.scale {
            Some(_) => {
                Predictor::Number(self.first_feature, features.map(|set| set.value).collect())
            }
            None => Predictor::Category(features.map(|set| set.index).collect()),
        }
    }
}

/// The mean and the standard deviation of a numeric column.
#[derive(Clone, Copy, Debug)]
struct Scale {
    mean: f64,
    deviation: f64,
}

impl Scale {
    /// `None` for a categorical column.
    fn of(column: &Column, rows: &[usize]) -> Option<Self> {
        let Values::Numeric(_) = column.values() else { return None };
        let values: Vec<_> = rows.iter().filter_map(|&row| column.get(row)).collect();
        let count = values.len().max(1) as f64;
        let mean = values.iter().map(|value| value / count).sum();
        // `hypot` avoids the overflow of squaring huge values.
        let norm = values.iter().fold(0.0, |norm, value| libm::hypot(norm, value - mean));
        let deviation = (norm / count.sqrt()).max(1e-12 * f64::abs(mean)).max(f64::MIN_POSITIVE);
        Some(Self { mean, deviation })
    }

    fn standardise(self, value: f64) -> f64 {
        // A column that was constant in training must not send a new value to infinity.
        ((value - self.mean) / self.deviation).clamp(-1e6, 1e6)
    }
}

fn state_count(column: &Column) -> Option<usize> {
    let (variable, _) = column.categories().ok()?;
    Some(variable.state_count())
}

impl Regressor {
    /// Fits to those of `rows` where `target` is present.
    pub fn fit(target: &Column, predictors: &[&Column], rows: &[usize]) -> Self {
        Self::fit_with(Precision::Full, target, predictors, rows)
    }

    /// The same, as exactly as a comparison of held-out losses needs.
    #[doc(hidden)]
    pub fn fit_roughly(target: &Column, predictors: &[&Column], rows: &[usize]) -> Self {
        Self::fit_with(Precision::Rough, target, predictors, rows)
    }

    fn fit_with(
        precision: Precision,
        target: &Column,
        predictors: &[&Column],
        rows: &[usize],
    ) -> Self {
        let (rows, targets): (Vec<_>, Vec<_>) =
            rows.iter().filter_map(|&row| Some((row, target.get(row)?))).unzip();
        // Feature 0 is the intercept.
        let mut feature_count = 1;
        let mut encodings = Vec::new();
        for column in predictors {
            encodings
                .push(Encoding { first_feature: feature_count, scale: Scale::of(column, &rows) });
            feature_count += state_count(column).map_or(1, |states| states + 1);
        }
        let mut model = Self {
            target_scale: Scale::of(target, &rows),
            output_count: state_count(target).unwrap_or(1),
            encodings,
            weights: Vec::new(),
            converged: false,
        };
        let encoded = model.encodings.iter().zip(predictors);
        let design = Design::new(
            encoded.map(|(encoding, column)| encoding.predictor(column, &rows)),
            rows.len(),
        );
        let loss = |weights: &[f64]| model.loss_and_gradient(weights, &design, &targets);
        let minimum = minimise(feature_count * model.output_count, precision, loss);
        model.weights = minimum.point;
        model.converged = minimum.converged;
        model
    }

    /// False if the search for the coefficients stopped before it had found the best ones.
    pub fn converged(&self) -> bool {
        self.converged
    }

    /// For one row of columns like those fitted: the expected number, or the probability of each
    /// state.
    pub fn predict(&self, predictors: &[&Column], row: usize) -> Vec<f64> {
        let features: Vec<_> = self.features(predictors, row).collect();
        let mut outputs = vec![0.0; self.output_count];
        add_weighted(&self.weights, &features, &mut outputs);
        match self.target_scale {
            Some(scale) => outputs[0] = scale.mean + scale.deviation * outputs[0],
            None => softmax(&mut outputs),
        }
        outputs
    }

    /// The intercept, and the one feature that each predictor sets in `row`.
    fn features(&self, predictors: &[&Column], row: usize) -> impl Iterator<Item = Feature> {
        let encoded = self.encodings.iter().zip(predictors);
        let features = encoded.map(move |(encoding, column)| encoding.feature(column.get(row)));
        [INTERCEPT].into_iter().chain(features)
    }

    /// The negative log posterior of the `weights`.
    fn loss_and_gradient(
        &self,
        weights: &[f64],
        design: &Design,
        targets: &[f64],
    ) -> (f64, Vec<f64>) {
        let ridge = |index: usize| if index < self.output_count { INTERCEPT_RIDGE } else { RIDGE };
        let mut gradient: Vec<_> =
            weights.iter().enumerate().map(|(index, weight)| ridge(index) * weight).collect();
        let of_prior = 0.5 * gradient.iter().zip(weights).map(|(a, b)| a * b).sum::<f64>();
        // A constant number of outputs unrolls the inner loops.
        let of_rows = match self.output_count {
            1 => self.add_rows(1, weights, design, targets, &mut gradient),
            2 => self.add_rows(2, weights, design, targets, &mut gradient),
            3 => self.add_rows(3, weights, design, targets, &mut gradient),
            4 => self.add_rows(4, weights, design, targets, &mut gradient),
            outputs => self.add_rows(outputs, weights, design, targets, &mut gradient),
        };
        (of_prior + of_rows, gradient)
    }

    /// Returns the loss of the rows, and adds its slopes to `gradient`.
    #[inline(always)]
    fn add_rows(
        &self,
        outputs: usize,
        weights: &[f64],
        design: &Design,
        targets: &[f64],
        gradient: &mut [f64],
    ) -> f64 {
        let bundled = design.bundled(weights, outputs);
        let mut errors = vec![0.0; targets.len() * outputs];
        for (features, sums) in design.rows().zip(errors.chunks_exact_mut(outputs)) {
            add_weighted(&bundled, features, sums);
        }
        let loss = match self.target_scale {
            Some(scale) => squared_loss(&mut errors, targets, scale),
            None => log_loss(&mut errors, targets, outputs),
        };
        let mut slopes = vec![0.0; bundled.len()];
        for (features, errors) in design.rows().zip(errors.chunks_exact(outputs)) {
            for feature in features {
                add_scaled(
                    &mut slopes[feature.index * outputs..][..outputs],
                    feature.value,
                    errors,
                );
            }
        }
        design.add_unbundled(&slopes, outputs, gradient);
        loss
    }
}

/// Adds to each of `outputs` its weighted sum of the `features`.
#[inline(always)]
fn add_weighted(weights: &[f64], features: &[Feature], outputs: &mut [f64]) {
    let count = outputs.len();
    for feature in features {
        add_scaled(outputs, feature.value, &weights[feature.index * count..][..count]);
    }
}

/// Also turns the standardised `predictions` into their errors.
fn squared_loss(predictions: &mut [f64], targets: &[f64], scale: Scale) -> f64 {
    for (prediction, &target) in predictions.iter_mut().zip(targets) {
        *prediction -= scale.standardise(target);
    }
    0.5 * dot(predictions, predictions)
}

/// `values` has the log odds of each row's `states`, and is left with the errors of their probabilities.
#[inline(always)]
fn log_loss(values: &mut [f64], targets: &[f64], states: usize) -> f64 {
    // Each total is from 1 to 255, so the product of so many is finite, and needs only one logarithm.
    const ROWS_PER_LOGARITHM: usize = 100;
    let mut loss = 0.0;
    let blocks = values.chunks_mut(ROWS_PER_LOGARITHM * states);
    for (values, targets) in blocks.zip(targets.chunks(ROWS_PER_LOGARITHM)) {
        for (ln_odds, &target) in values.chunks_exact_mut(states).zip(targets) {
            let largest = ln_odds.iter().copied().fold(f64::MIN, f64::max);
            ln_odds.iter_mut().for_each(|value| *value -= largest);
            loss -= ln_odds[usize::from(target as u8)];
        }
        values.iter_mut().for_each(|value| *value = bounded_exp(*value));
        let mut product = 1.0;
        for (odds, &target) in values.chunks_exact_mut(states).zip(targets) {
            let total: f64 = odds.iter().sum();
            product *= total;
            odds.iter_mut().for_each(|value| *value /= total);
            odds[usize::from(target as u8)] -= 1.0;
        }
        loss += libm::log(product);
    }
    loss
}

#[cfg(test)]
mod tests {
    use synod_data::Variable;

    use super::*;

    #[test]
    fn a_line_is_shrunk_as_the_closed_form_says() {
        let x = Column::numeric("x", (0..9).map(f64::from).collect()).unwrap();
        let y = Column::numeric("y", (0..9).map(|x| 5.0 + 2.0 * f64::from(x)).collect()).unwrap();
        let predicted = Regressor::fit(&y, &[&x], &Vec::from_iter(0..9)).predict(&[&x], 8)[0];
        assert!((predicted - (13.0 + 8.0 * 9.0 / (9.0 + RIDGE))).abs() < 1e-6, "{predicted}");
    }

    #[test]
    fn many_rows_give_each_group_its_frequency() {
        let column = |code: fn(usize) -> bool| {
            Column::categorical(
                Variable::new("v", ["a", "b"]).unwrap(),
                (0..4000).map(|row| code(row).into()).collect(),
            )
            .unwrap()
        };
        let (group, answer) =
            (column(|row| row < 2000), column(|row| row % 10 < if row < 2000 { 8 } else { 3 }));
        let model = Regressor::fit(&answer, &[&group], &Vec::from_iter(0..4000));
        for (row, share) in [(0, 0.8), (3999, 0.3)] {
            assert!((model.predict(&[&group], row)[1] - share).abs() < 1e-3);
        }
    }
}
