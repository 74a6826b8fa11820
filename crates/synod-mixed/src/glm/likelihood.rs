//! The log likelihood of each family of regression, with its first two derivatives.

use synod_data::{dot, sum_of, weighted_gram_matrix};

use super::columns::{cumulative, softmax_of_columns, weighted_ln_sum};
use super::matrix::Symmetric;

/// The rows are taken so many at a time, so that their terms stay in the cache.
const BLOCK_ROWS: usize = 512;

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
    /// Its value there. For the normal family, −½ times the sum of squared residuals.
    pub(crate) ln_likelihood: f64,
    pub(crate) gradient: Vec<f64>,
    /// The negative of the second derivatives.
    pub(crate) information: Symmetric,
}

impl Quadratic {
    pub(super) fn ln_likelihood_after(&self, step: &[f64]) -> f64 {
        self.ln_likelihood + dot(step, &self.gradient)
            - 0.5 * dot(step, &self.information.times(step))
    }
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
    /// The sum of squared residuals, for the normal family.
    pub(super) fn squared_residuals(&self, parameters: &[f64]) -> f64 {
        let of_block = |block: Block<'_>| {
            let residuals = block.residuals(parameters[0], &block.predictors(parameters)[0]);
            dot(&residuals, &block.weighted(&residuals))
        };
        self.blocks().map(of_block).sum()
    }

    pub(super) fn quadratic(&self, parameters: &[f64]) -> Quadratic {
        let size = parameters.len();
        let mut sums = Quadratic {
            ln_likelihood: 0.0,
            gradient: vec![0.0; size],
            information: Symmetric::zeros(size),
        };
        let intercepts = &parameters[..self.family.intercept_count()];
        for block in self.blocks() {
            let predictors = block.predictors(parameters);
            match self.family {
                Family::Normal => block.add_normal(intercepts[0], &predictors[0], &mut sums),
                Family::Multinomial(_) => block.add_multinomial(intercepts, predictors, &mut sums),
                Family::CumulativeLogit(_) => {
                    block.add_cumulative(intercepts, &predictors[0], &mut sums);
                }
            }
        }
        sums
    }

    fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        (0..self.response.len()).step_by(BLOCK_ROWS).map(|first| {
            let rows = first..self.response.len().min(first + BLOCK_ROWS);
            Block {
                family: self.family,
                terms: self.terms.iter().map(|column| &column[rows.clone()]).collect(),
                response: &self.response[rows.clone()],
                weights: &self.weights[rows],
            }
        })
    }
}

/// Some consecutive ones of the [`Rows`].
struct Block<'r> {
    family: Family,
    terms: Vec<&'r [f64]>,
    response: &'r [f64],
    weights: &'r [f64],
}

impl Block<'_> {
    /// For each output, the terms times their slopes in each row.
    fn predictors(&self, parameters: &[f64]) -> Vec<Vec<f64>> {
        let mut predictors = vec![vec![0.0; self.response.len()]; self.family.outputs()];
        for (output, sums) in predictors.iter_mut().enumerate() {
            for (term, &column) in self.terms.iter().enumerate() {
                let slope = parameters[self.family.slope_index(term, output)];
                if slope == 0.0 {
                    continue;
                }
                for (sum, value) in sums.iter_mut().zip(column) {
                    *sum += slope * value;
                }
            }
        }
        predictors
    }

    fn residuals(&self, intercept: f64, predictor: &[f64]) -> Vec<f64> {
        self.response.iter().zip(predictor).map(|(seen, sum)| seen - intercept - sum).collect()
    }

    fn add_normal(&self, intercept: f64, predictor: &[f64], quadratic: &mut Quadratic) {
        let residuals = self.residuals(intercept, predictor);
        let scores = self.weighted(&residuals);
        quadratic.ln_likelihood -= 0.5 * dot(&residuals, &scores);
        self.add_gradient(0, &scores, quadratic);
        self.add_block([0, 0], self.weights, quadratic);
    }

    fn add_multinomial(
        &self,
        intercepts: &[f64],
        predictors: Vec<Vec<f64>>,
        quadratic: &mut Quadratic,
    ) {
        let probabilities = softmax_of_columns(intercepts, predictors);
        let states = self.response.iter().map(|&state| state as u8).enumerate();
        let of_seen = states.map(|(row, state)| probabilities[usize::from(state)][row]);
        quadratic.ln_likelihood += weighted_ln_sum(of_seen, self.weights);

        let of_outputs = &probabilities[1..];
        for (a, of_a) in of_outputs.iter().enumerate() {
            let state = (a + 1) as f64;
            let rows = self.response.iter().zip(of_a);
            let errors: Vec<_> = rows.map(|(&seen, p)| f64::from(seen == state) - p).collect();
            self.add_gradient(a, &self.weighted(&errors), quadratic);
            let weighted = self.weighted(of_a);
            for (b, of_b) in of_outputs[..=a].iter().enumerate() {
                let rows = weighted.iter().zip(of_b);
                let covariances: Vec<_> = rows.map(|(p, q)| p * (f64::from(a == b) - q)).collect();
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
        let all_ends = cumulative(thresholds, predictor, self.response);
        let of_seen = all_ends.iter().map(|[below, up_to]| up_to - below);
        // Thresholds out of order give NaN, which no search accepts.
        quadratic.ln_likelihood += weighted_ln_sum(of_seen, self.weights);
        for (row, (&response, &weight)) in self.response.iter().zip(self.weights).enumerate() {
            let ends = all_ends[row];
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
            quadratic.gradient[slope] += dot(column, &scores);
            for (threshold, mixed) in with_threshold.iter().enumerate() {
                quadratic.information.add(slope, threshold, dot(column, mixed));
            }
        }
        self.add_slope_block([0, 0], &curvatures, quadratic);
    }

    fn weighted(&self, values: &[f64]) -> Vec<f64> {
        self.weights.iter().zip(values).map(|(weight, value)| weight * value).collect()
    }

    /// `scores` has each row's derivative by the predictor of this `output`.
    fn add_gradient(&self, output: usize, scores: &[f64], quadratic: &mut Quadratic) {
        quadratic.gradient[output] += sum_of(scores, |score| score);
        for (term, column) in self.terms.iter().enumerate() {
            quadratic.gradient[self.family.slope_index(term, output)] += dot(column, scores);
        }
    }

    /// The information between the parameters of outputs `a` and `b`, from each row's `curvatures`.
    fn add_block(&self, [a, b]: [usize; 2], curvatures: &[f64], quadratic: &mut Quadratic) {
        quadratic.information.add(a, b, sum_of(curvatures, |curvature| curvature));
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
        for (first, sums) in weighted_gram_matrix(&self.terms, curvatures).iter().enumerate() {
            for (second, &sum) in sums[..=first].iter().enumerate() {
                quadratic.information.add(index(first, a), index(second, b), sum);
                if a != b && first != second {
                    quadratic.information.add(index(first, b), index(second, a), sum);
                }
            }
        }
    }
}
