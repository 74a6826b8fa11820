//! The plain regression that a network's predictions are measured against.

use synod_data::{Column, Values};

use crate::minimise::minimise;

/// The precision of a normal prior on each coefficient. It keeps separable and wide tables solvable.
const RIDGE: f64 = 1.0;

/// Linear regression of a number, or multinomial logistic regression of a category, on main effects.
///
/// Numbers are standardised, and a missing number stands at the mean. A missing category has a
/// coefficient of its own.
#[derive(Clone, Debug)]
pub struct Regressor {
    target: Option<Scale>,
    outputs: usize,
    /// For each predictor, its first feature and its scale if it is numeric.
    predictors: Vec<(usize, Option<Scale>)>,
    /// For each feature, the intercept first, a weight for each output.
    weights: Vec<f64>,
    converged: bool,
}

#[derive(Clone, Copy, Debug)]
struct Scale {
    mean: f64,
    spread: f64,
}

impl Scale {
    fn of(column: &Column, rows: &[usize]) -> Option<Self> {
        let Values::Numeric(_) = column.values() else { return None };
        let values: Vec<_> = rows.iter().filter_map(|&row| column.get(row)).collect();
        let count = values.len().max(1) as f64;
        let mean = values.iter().map(|value| value / count).sum();
        let spread =
            values.iter().fold(0.0, |sum, value| libm::hypot(sum, value - mean)) / count.sqrt();
        Some(Self { mean, spread: spread.max(1e-12 * f64::abs(mean)).max(f64::MIN_POSITIVE) })
    }

    fn standardise(self, value: f64) -> f64 {
        // A column that was constant in training must not send a new value to infinity.
        ((value - self.mean) / self.spread).clamp(-1e6, 1e6)
    }
}

fn state_count(column: &Column) -> Option<usize> {
    Some(column.categories().ok()?.0.state_count())
}

impl Regressor {
    /// Fits to those of `rows` where `target` is present.
    pub fn fit(target: &Column, predictors: &[&Column], rows: &[usize]) -> Self {
        let (rows, answers): (Vec<_>, Vec<_>) =
            rows.iter().filter_map(|&row| Some((row, target.get(row)?))).unzip();
        let mut features = 1;
        let place = |column: &&Column| {
            let first = features;
            features += state_count(column).map_or(1, |states| states + 1);
            (first, Scale::of(column, &rows))
        };
        let layout = predictors.iter().map(place).collect();
        let outputs = state_count(target).unwrap_or(1);
        let mut model = Self {
            target: Scale::of(target, &rows),
            outputs,
            predictors: layout,
            weights: Vec::new(),
            converged: false,
        };
        let design: Vec<_> = rows.iter().flat_map(|&row| model.features(predictors, row)).collect();
        let minimum =
            minimise(features * outputs, |weights| model.loss(weights, &design, &answers));
        (model.weights, model.converged) = (minimum.point, minimum.converged);
        model
    }

    /// False if the search for the coefficients stopped before it had found the best ones.
    pub fn converged(&self) -> bool {
        self.converged
    }

    /// For one row of columns like those fitted: the expected number, or the probability of each state.
    pub fn predict(&self, predictors: &[&Column], row: usize) -> Vec<f64> {
        let mut outputs = vec![0.0; self.outputs];
        self.forward(
            &self.weights,
            &self.features(predictors, row).collect::<Vec<_>>(),
            &mut outputs,
        );
        self.target.map_or(outputs.clone(), |scale| vec![scale.mean + scale.spread * outputs[0]])
    }

    /// The one feature that each predictor sets in `row`, with its value.
    fn features(&self, predictors: &[&Column], row: usize) -> impl Iterator<Item = (usize, f64)> {
        let feature =
            move |(&(first, scale), column): (&(usize, Option<Scale>), &&Column)| match scale {
                Some(scale) => {
                    (first, column.get(row).map_or(0.0, |value| scale.standardise(value)))
                }
                None => (first + column.get(row).map_or(0, |state| state as usize + 1), 1.0),
            };
        [(0, 1.0)].into_iter().chain(self.predictors.iter().zip(predictors).map(feature))
    }

    fn forward(&self, weights: &[f64], features: &[(usize, f64)], outputs: &mut [f64]) {
        for (place, output) in outputs.iter_mut().enumerate() {
            *output = features
                .iter()
                .map(|&(feature, value)| weights[feature * self.outputs + place] * value)
                .sum();
        }
        if self.target.is_none() {
            let largest = outputs.iter().copied().fold(f64::MIN, f64::max);
            outputs.iter_mut().for_each(|output| *output = libm::exp(*output - largest));
            let total: f64 = outputs.iter().sum();
            outputs.iter_mut().for_each(|output| *output /= total);
        }
    }

    fn loss(&self, weights: &[f64], design: &[(usize, f64)], answers: &[f64]) -> (f64, Vec<f64>) {
        // The intercept is all but free. Its slight penalty keeps a state that was never seen possible.
        let penalty = |place: usize| if place < self.outputs { 0.01 } else { RIDGE };
        let mut gradient: Vec<_> =
            weights.iter().enumerate().map(|(place, weight)| penalty(place) * weight).collect();
        let mut loss = 0.5 * gradient.iter().zip(weights).map(|(a, b)| a * b).sum::<f64>();
        let mut errors = vec![0.0; self.outputs];
        for (features, &answer) in design.chunks_exact(self.predictors.len() + 1).zip(answers) {
            self.forward(weights, features, &mut errors);
            if let Some(scale) = self.target {
                errors[0] -= scale.standardise(answer);
                loss += 0.5 * errors[0] * errors[0];
            } else {
                loss -= libm::log(errors[answer as usize]);
                errors[answer as usize] -= 1.0;
            }
            for &(feature, value) in features {
                gradient[feature * self.outputs..]
                    .iter_mut()
                    .zip(&errors)
                    .for_each(|(sum, error)| *sum += error * value);
            }
        }
        (loss, gradient)
    }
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
