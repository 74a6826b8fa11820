//! The log likelihood of each family of regression, with its first two derivatives.

use synod_data::dot;
use synod_infer::logistic;

use super::matrix::Symmetric;

/// How a response depends on the linear predictor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// A number with normal noise.
    Normal,
    /// So many unordered states, each with its log odds against the first. With two it is logistic.
    Multinomial(usize),
    /// So many ordered states: P(state ≤ k) = logistic(threshold k − predictor).
    CumulativeLogit(usize),
}

impl Family {
    /// The number of intercepts, or of thresholds.
    pub fn intercept_count(self) -> usize {
        match self {
            Self::Normal => 1,
            Self::Multinomial(states) | Self::CumulativeLogit(states) => states - 1,
        }
    }

    /// The number of linear predictors, and so of slopes for each term.
    pub fn outputs(self) -> usize {
        match self {
            Self::Multinomial(states) => states - 1,
            Self::Normal | Self::CumulativeLogit(_) => 1,
        }
    }

    /// The intercepts come first, and then each term's slopes.
    pub fn slope_index(self, term: usize, output: usize) -> usize {
        self.intercept_count() + term * self.outputs() + output
    }

    pub(crate) fn parameter_count(self, terms: usize) -> usize {
        self.slope_index(terms, 0)
    }
}

/// The log likelihood near some parameters. For the normal family, the noise has variance 1.
pub(crate) struct Quadratic {
    pub(crate) gradient: Vec<f64>,
    /// The negative of the second derivatives.
    pub(crate) information: Symmetric,
}

/// Weighted rows to regress.
pub(super) struct Rows {
    pub(super) family: Family,
    /// A column for each term.
    pub(super) terms: Vec<Vec<f64>>,
    /// A number, or the code of a state.
    pub(super) response: Vec<f64>,
    pub(super) weights: Vec<f64>,
}

impl Rows {
    /// For each output, the terms times their slopes in each row.
    pub(super) fn predictors(&self, parameters: &[f64]) -> Vec<Vec<f64>> {
        let mut predictors = vec![vec![0.0; self.response.len()]; self.family.outputs()];
        for (output, sums) in predictors.iter_mut().enumerate() {
            for (term, column) in self.terms.iter().enumerate() {
                let slope = parameters[self.family.slope_index(term, output)];
                for (sum, value) in sums.iter_mut().zip(column) {
                    *sum += slope * value;
                }
            }
        }
        predictors
    }

    /// For the normal family, −½ times the sum of squared residuals.
    pub(super) fn ln_likelihood(&self, parameters: &[f64]) -> f64 {
        let predictors = self.predictors(parameters);
        let intercepts = &parameters[..self.family.intercept_count()];
        let mut shares = Vec::new();
        let mut sum = 0.0;
        for (row, (&response, weight)) in self.response.iter().zip(&self.weights).enumerate() {
            let ln_row = match self.family {
                Family::Normal => -0.5 * (response - intercepts[0] - predictors[0][row]).powi(2),
                Family::Multinomial(_) => {
                    softmax(intercepts, &predictors, row, &mut shares);
                    libm::log(shares[response as usize])
                }
                Family::CumulativeLogit(_) => {
                    let [below, up_to] = cumulative(intercepts, predictors[0][row], response);
                    // Thresholds out of order give NaN, which no search accepts.
                    libm::log(up_to - below)
                }
            };
            sum += weight * ln_row;
        }
        sum
    }

    pub(super) fn quadratic(&self, parameters: &[f64]) -> Quadratic {
        let size = parameters.len();
        let mut quadratic =
            Quadratic { gradient: vec![0.0; size], information: Symmetric::zeros(size) };
        let predictors = self.predictors(parameters);
        let intercepts = &parameters[..self.family.intercept_count()];
        match self.family {
            Family::Normal => self.add_normal(intercepts[0], &predictors[0], &mut quadratic),
            Family::Multinomial(_) => self.add_multinomial(intercepts, &predictors, &mut quadratic),
            Family::CumulativeLogit(_) => {
                self.add_cumulative(intercepts, &predictors[0], &mut quadratic);
            }
        }
        quadratic
    }

    fn add_normal(&self, intercept: f64, predictor: &[f64], quadratic: &mut Quadratic) {
        let scores = self.weighted(|row| self.response[row] - intercept - predictor[row]);
        self.add_gradient(0, &scores, quadratic);
        self.add_block([0, 0], &self.weights, quadratic);
    }

    fn add_multinomial(
        &self,
        intercepts: &[f64],
        predictors: &[Vec<f64>],
        quadratic: &mut Quadratic,
    ) {
        // For each state but the first, its probability in each row.
        let mut probabilities = vec![Vec::new(); intercepts.len()];
        let mut shares = Vec::new();
        for row in 0..self.response.len() {
            softmax(intercepts, predictors, row, &mut shares);
            for (column, &share) in probabilities.iter_mut().zip(&shares[1..]) {
                column.push(share);
            }
        }
        for (a, of_a) in probabilities.iter().enumerate() {
            let is_seen = |row: usize| f64::from(self.response[row] as usize == a + 1);
            self.add_gradient(a, &self.weighted(|row| is_seen(row) - of_a[row]), quadratic);
            for (b, of_b) in probabilities[..=a].iter().enumerate() {
                let covariances = self.weighted(|row| of_a[row] * (f64::from(a == b) - of_b[row]));
                self.add_block([a, b], &covariances, quadratic);
            }
        }
    }

    /// Each row involves the thresholds on either side of its state, and the slopes through both.
    fn add_cumulative(&self, thresholds: &[f64], predictor: &[f64], quadratic: &mut Quadratic) {
        let rows = self.response.len();
        let mut scores = vec![0.0; rows];
        let mut curvatures = vec![0.0; rows];
        let mut with_threshold = vec![vec![0.0; rows]; thresholds.len()];
        for (row, (&response, &weight)) in self.response.iter().zip(&self.weights).enumerate() {
            let ends = cumulative(thresholds, predictor[row], response);
            let probability = (ends[1] - ends[0]).max(f64::MIN_POSITIVE);
            let slopes =
                [-ends[0] * (1.0 - ends[0]), ends[1] * (1.0 - ends[1])].map(|s| s / probability);
            let between = weight * slopes[0] * slopes[1];
            let state = response as usize;
            let sides =
                [state.checked_sub(1), Some(state).filter(|&above| above < thresholds.len())];
            for (side, threshold) in sides.into_iter().enumerate() {
                let Some(threshold) = threshold else { continue };
                let curvature = weight * slopes[side] * (slopes[side] - 1.0 + 2.0 * ends[side]);
                quadratic.gradient[threshold] += weight * slopes[side];
                quadratic.information.add(threshold, threshold, curvature);
                scores[row] -= weight * slopes[side];
                curvatures[row] += curvature + between;
                with_threshold[threshold][row] = -(curvature + between);
            }
            if let [Some(below), Some(above)] = sides {
                quadratic.information.add(below, above, between);
            }
        }
        for (term, column) in self.terms.iter().enumerate() {
            let slope = self.family.slope_index(term, 0);
            quadratic.gradient[slope] = dot(column, &scores);
            for (threshold, mixed) in with_threshold.iter().enumerate() {
                quadratic.information.add(slope, threshold, dot(column, mixed));
            }
        }
        self.add_slope_block([0, 0], &curvatures, quadratic);
    }

    fn weighted(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        self.weights.iter().enumerate().map(|(row, weight)| weight * value(row)).collect()
    }

    /// `scores` has each row's derivative by the predictor of this `output`.
    fn add_gradient(&self, output: usize, scores: &[f64], quadratic: &mut Quadratic) {
        quadratic.gradient[output] = scores.iter().sum();
        for (term, column) in self.terms.iter().enumerate() {
            quadratic.gradient[self.family.slope_index(term, output)] = dot(column, scores);
        }
    }

    /// The information between the parameters of outputs `a` and `b`, from each row's `curvatures`.
    fn add_block(&self, [a, b]: [usize; 2], curvatures: &[f64], quadratic: &mut Quadratic) {
        quadratic.information.add(a, b, curvatures.iter().sum());
        for (term, column) in self.terms.iter().enumerate() {
            let sum = dot(column, curvatures);
            quadratic.information.add(self.family.slope_index(term, a), b, sum);
            if a != b {
                quadratic.information.add(self.family.slope_index(term, b), a, sum);
            }
        }
        self.add_slope_block([a, b], curvatures, quadratic);
    }

    fn add_slope_block(&self, [a, b]: [usize; 2], curvatures: &[f64], quadratic: &mut Quadratic) {
        let index = |term, output| self.family.slope_index(term, output);
        let mut scaled = Vec::new();
        for (first, column) in self.terms.iter().enumerate() {
            scaled.clear();
            scaled
                .extend(column.iter().zip(curvatures).map(|(value, curvature)| value * curvature));
            for (second, other) in self.terms[..=first].iter().enumerate() {
                let sum = dot(&scaled, other);
                quadratic.information.add(index(first, a), index(second, b), sum);
                if a != b && first != second {
                    quadratic.information.add(index(first, b), index(second, a), sum);
                }
            }
        }
    }
}

/// Fills `shares` with the probability of each state in one `row`.
fn softmax(intercepts: &[f64], predictors: &[Vec<f64>], row: usize, shares: &mut Vec<f64>) {
    shares.clear();
    shares.push(0.0);
    shares.extend(intercepts.iter().zip(predictors).map(|(intercept, sums)| intercept + sums[row]));
    synod_infer::softmax(shares);
}

/// The probability of the states below `state`, and of those up to it.
fn cumulative(thresholds: &[f64], predictor: f64, state: f64) -> [f64; 2] {
    let up_to =
        |state: usize| thresholds.get(state).map_or(1.0, |limit| logistic(limit - predictor));
    let state = state as usize;
    [state.checked_sub(1).map_or(0.0, up_to), up_to(state)]
}
