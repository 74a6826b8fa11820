//! Generalised linear models with a normal prior on each slope, fitted by Newton's method.

mod columns;
mod likelihood;
mod matrix;

use synod_data::dot;

pub use self::likelihood::Family;
pub(crate) use self::likelihood::Quadratic;
use self::likelihood::Rows;
pub use self::matrix::Symmetric;

const MOST_STEPS: usize = 100;
/// The fit ends when a step promises to raise the log posterior by less than this.
const TOLERANCE: f64 = 1e-9;
/// A step is short if it moves no parameter further than this, and promises no more than this for each row.
const SHORT_STEP: f64 = 0.2;
const SHORT_PROMISE: f64 = 1e-3;
/// Each state gets this pseudocount at the centre of the terms, so that one never seen stays possible.
const PSEUDOCOUNT: f64 = 0.1;
/// A numeric response should be standardised. Its noise is then at least this, even if the fit is exact.
const LEAST_DEVIATION: f64 = 0.002;

/// How close to the mode a fit must come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Accuracy {
    Full,
    /// It ends with the first short step, unchecked. What that leaves is far less than the noise of drawn rows.
    Rough,
}

/// A regression to be fitted.
pub struct Glm {
    rows: Rows,
}

/// The mode of the posterior of a [`Glm`].
#[derive(Clone, Debug)]
pub struct GlmFit {
    /// The intercepts and then the slopes, as [`Family::slope_index`] lays them out.
    pub parameters: Vec<f64>,
    /// Their posterior covariance, in the normal approximation.
    pub covariance: Symmetric,
    /// The standard deviation of the noise; 1 for states.
    pub deviation: f64,
    /// The log likelihood of states; for numbers, −½ times the sum of squared residuals.
    pub ln_likelihood: f64,
    /// The number of parameters, less what their priors hold back.
    pub effective_parameters: f64,
    /// False if the steps ran out.
    pub converged: bool,
}

impl Glm {
    /// `terms` has a column for each term, which should be centred. `response` has numbers, which should be
    /// standardised, or the codes of two or more states. Nothing may be missing.
    pub fn new(
        family: Family,
        mut terms: Vec<Vec<f64>>,
        mut response: Vec<f64>,
        mut weights: Vec<f64>,
    ) -> Self {
        if let Family::Multinomial(states) | Family::CumulativeLogit(states) = family {
            response.extend((0..states).map(|state| state as f64));
            weights.resize(response.len(), PSEUDOCOUNT);
            for column in &mut terms {
                column.resize(response.len(), 0.0);
            }
        }
        Self { rows: Rows { family, terms, response, weights } }
    }

    /// Fits with these prior `variances`, one for each term's slope, from the parameters `start` if given.
    pub fn fit(&self, variances: &[f64], start: Option<&[f64]>) -> GlmFit {
        self.fit_to(Accuracy::Full, variances, start)
    }

    pub(crate) fn fit_to(
        &self,
        accuracy: Accuracy,
        variances: &[f64],
        start: Option<&[f64]>,
    ) -> GlmFit {
        let prior = prior_precision(self.rows.family, variances);
        let start = start.map_or_else(|| self.without_slopes(), <[f64]>::to_vec);
        if self.rows.family == Family::Normal {
            return self.fit_normal(&prior, start);
        }
        let point_at = |parameters: Vec<f64>| {
            let likelihood = self.rows.quadratic(&parameters);
            let height =
                likelihood.ln_likelihood - 0.5 * dot(&parameters, &prior.times(&parameters));
            Point { parameters, likelihood, height }
        };
        let mut point = point_at(start);
        for steps in 0.. {
            let mut gradient = point.likelihood.gradient.clone();
            for (slope, pull) in gradient.iter_mut().zip(prior.times(&point.parameters)) {
                *slope -= pull;
            }
            let factor = point.likelihood.information.plus(&prior).factor();
            let step = factor.solve(&gradient);
            let promise = 0.5 * dot(&step, &gradient);
            let tolerance = TOLERANCE * point.height.abs().max(1.0);
            let is_last = accuracy == Accuracy::Rough && self.is_short(&point, &step, promise);
            let is_done = is_last || promise < tolerance || steps == MOST_STEPS;
            if !is_done && let Some(higher) = climb(&point, &step, point_at) {
                point = higher;
                continue;
            }
            let (parameters, ln_likelihood) = if is_last {
                (point.moved(&step, 1.0), point.likelihood.ln_likelihood_after(&step))
            } else {
                (point.parameters, point.likelihood.ln_likelihood)
            };
            let covariance = factor.inverse();
            return GlmFit {
                ln_likelihood,
                effective_parameters: effective_parameters(&covariance, &prior, parameters.len()),
                converged: is_last || promise < 1e3 * tolerance,
                deviation: 1.0,
                covariance,
                parameters,
            };
        }
        unreachable!("the steps are limited")
    }

    /// Whether the likelihood is as good as quadratic along a `step` from `point`.
    fn is_short(&self, point: &Point, step: &[f64], promise: f64) -> bool {
        let keeps_order = match self.rows.family {
            Family::CumulativeLogit(states) => {
                point.moved(step, 2.0)[..states - 1].is_sorted_by(|a, b| a < b)
            }
            _ => true,
        };
        keeps_order
            && step.iter().all(|part| part.abs() < SHORT_STEP)
            && promise < SHORT_PROMISE * self.rows.weights.iter().sum::<f64>()
    }

    /// The noise and the slopes depend on each other through the prior, so each is estimated in turn.
    fn fit_normal(&self, prior: &Symmetric, mut parameters: Vec<f64>) -> GlmFit {
        parameters.fill(0.0);
        let Quadratic { gradient, information, .. } = self.rows.quadratic(&parameters);
        let rows: f64 = self.rows.weights.iter().sum();
        let mut variance = 0.5;
        let mut fit = None;
        for _ in 0..3 {
            let factor = information.scaled(1.0 / variance).plus(prior).factor();
            let scaled: Vec<_> = gradient.iter().map(|slope| slope / variance).collect();
            parameters = factor.solve(&scaled);
            let covariance = factor.inverse();
            let effective_parameters = effective_parameters(&covariance, prior, parameters.len());
            let ln_likelihood = -0.5 * self.rows.squared_residuals(&parameters);
            let free_rows = (rows - effective_parameters).max(0.5);
            variance = (-2.0 * ln_likelihood / free_rows).max(LEAST_DEVIATION * LEAST_DEVIATION);
            fit = Some(GlmFit {
                parameters: parameters.clone(),
                covariance,
                deviation: variance.sqrt(),
                ln_likelihood,
                effective_parameters,
                converged: true,
            });
        }
        fit.expect("there was a round")
    }

    /// The log likelihood near `parameters`, for noise with this standard `deviation`.
    pub(crate) fn quadratic(&self, parameters: &[f64], deviation: f64) -> Quadratic {
        let Quadratic { ln_likelihood, gradient, information } = self.rows.quadratic(parameters);
        let precision = 1.0 / (deviation * deviation);
        Quadratic {
            ln_likelihood: ln_likelihood * precision,
            gradient: gradient.into_iter().map(|slope| slope * precision).collect(),
            information: information.scaled(precision),
        }
    }

    /// The parameters that give each state its overall frequency.
    fn without_slopes(&self) -> Vec<f64> {
        let Rows { family, terms, response, weights } = &self.rows;
        let mut parameters = vec![0.0; family.parameter_count(terms.len())];
        if *family == Family::Normal {
            return parameters;
        }
        let mut counts = vec![0.0; family.intercept_count() + 1];
        for (&state, weight) in response.iter().zip(weights) {
            counts[state as usize] += weight;
        }
        for (state, intercept) in parameters[..counts.len() - 1].iter_mut().enumerate() {
            let (up_to, above) = counts.split_at(state + 1);
            *intercept = libm::log(match family {
                Family::CumulativeLogit(_) => up_to.iter().sum::<f64>() / above.iter().sum::<f64>(),
                _ => above[0] / counts[0],
            });
        }
        parameters
    }
}

/// Some parameters, with the likelihood near them and their log posterior.
struct Point {
    parameters: Vec<f64>,
    likelihood: Quadratic,
    height: f64,
}

impl Point {
    /// The parameters after `length` times the `step`.
    fn moved(&self, step: &[f64], length: f64) -> Vec<f64> {
        self.parameters.iter().zip(step).map(|(at, step)| at + length * step).collect()
    }
}

/// The first higher point after `step`, half of it, a quarter and so on.
fn climb(from: &Point, step: &[f64], point_at: impl Fn(Vec<f64>) -> Point) -> Option<Point> {
    let mut points = (0..30).map(|halvings| point_at(from.moved(step, 0.5_f64.powi(halvings))));
    points.find(|point| point.height > from.height)
}

/// The prior's precision matrix. The log odds between any two states get a term's variance, so that it does
/// not matter which state is first.
pub(crate) fn prior_precision(family: Family, variances: &[f64]) -> Symmetric {
    let mut precision = Symmetric::zeros(family.parameter_count(variances.len()));
    let states = (family.outputs() + 1) as f64;
    for (term, variance) in variances.iter().enumerate() {
        for a in 0..family.outputs() {
            for b in 0..=a {
                let entry = 2.0 * (f64::from(a == b) - 1.0 / states) / variance;
                precision.add(family.slope_index(term, a), family.slope_index(term, b), entry);
            }
        }
    }
    precision
}

/// The trace of the smoother: the parameters less the trace of `covariance` times the `prior`'s precision.
fn effective_parameters(covariance: &Symmetric, prior: &Symmetric, size: usize) -> f64 {
    let pairs = (0..size).flat_map(|a| (0..size).map(move |b| (a, b)));
    size as f64 - pairs.map(|(a, b)| covariance.get(a, b) * prior.get(a, b)).sum::<f64>()
}
