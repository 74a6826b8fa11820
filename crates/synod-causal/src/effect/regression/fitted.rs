//! Standardisation: a fitted regression's prediction for every row at one dose, averaged, with its error.

use synod_data::dot;
use synod_infer::logistic;
use synod_mixed::{Family, Glm, GlmFit};

use super::{Contrasts, Form};
use crate::effect::basis::{centred, mean};
use crate::effect::completed::Columns;
use crate::effect::mixture::Estimate;
use crate::effect::selection::add_multiple;

/// The prior variance of a slope, for a standardised number or for log odds. It only keeps the fit finite.
const PRIOR_VARIANCE: f64 = 100.0;

pub(super) struct Fitted<'a> {
    form: &'a Form<'a>,
    /// 1 for the intercept, and then each term less its mean. A row without the outcome is all 0.
    design: Vec<Vec<f64>>,
    means: Vec<f64>,
    covariate_parts: Vec<Vec<f64>>,
    /// Standardised, or 0 and 1.
    response: Vec<f64>,
    fit: GlmFit,
}

/// A function of the parameters that is a mean over the rows.
struct Average {
    value: f64,
    by_row: Vec<f64>,
    gradient: Vec<f64>,
}

impl Average {
    /// To first order, `a` times this less `b` times the `other`, which has the given `value`.
    fn less(&self, other: &Self, [a, b]: [f64; 2], value: f64) -> Self {
        let combine = |own: &[f64], others: &[f64]| {
            own.iter().zip(others).map(|(own, other)| a * own - b * other).collect()
        };
        Self {
            value,
            by_row: combine(&self.by_row, &other.by_row),
            gradient: combine(&self.gradient, &other.gradient),
        }
    }
}

impl<'a> Fitted<'a> {
    pub(super) fn new(form: &'a Form<'a>, data: &Columns) -> Self {
        let question = form.question;
        let (family, origin, unit) = match question.event {
            Some(_) => (Family::Multinomial(2), 0.0, 1.0),
            None => (Family::Normal, question.mean, question.spread),
        };
        let outcomes = &data[question.outcome];
        let weights: Vec<_> = outcomes.iter().map(|value| f64::from(!value.is_nan())).collect();
        let respond = |&value: &f64| {
            if value.is_nan() { 0.0 } else { question.response(value) / unit - origin / unit }
        };
        let response: Vec<_> = outcomes.iter().map(respond).collect();
        let (mut design, means): (Vec<_>, Vec<_>) =
            form.terms.iter().map(|term| centred(form.column(term, data))).unzip();
        for (value, weight) in design.iter_mut().flat_map(|column| column.iter_mut().zip(&weights))
        {
            *value *= weight;
        }
        let glm = Glm::new(family, design.clone(), response.clone(), weights.clone());
        let fit = glm.fit(&vec![PRIOR_VARIANCE; design.len()], None);
        design.insert(0, weights);
        let covariate_parts =
            form.terms.iter().map(|term| form.covariate_part(term, data)).collect();
        Self { form, design, means, covariate_parts, response, fit }
    }

    fn is_of_event(&self) -> bool {
        self.form.question.event.is_some()
    }

    /// The expected response for this linear `predictor`, and its slope in that.
    fn expected(&self, predictor: f64) -> (f64, f64) {
        if !self.is_of_event() {
            return (predictor, 1.0);
        }
        let risk = logistic(predictor).clamp(1e-12, 1.0 - 1e-12);
        (risk, risk * (1.0 - risk))
    }

    /// The design times a vector of `parameters`.
    fn predictors(&self, parameters: &[f64]) -> Vec<f64> {
        let mut predictors = vec![0.0; self.response.len()];
        for (column, &parameter) in self.design.iter().zip(parameters) {
            add_multiple(&mut predictors, parameter, column);
        }
        predictors
    }

    /// The root of each row's weight in the fit, and its residual divided by that.
    pub(super) fn pearson_residuals(&self) -> (Vec<f64>, Vec<f64>) {
        let of_row = |(row, predictor): (usize, f64)| {
            let (expected, weight) = self.expected(predictor);
            let counts = self.design[0][row];
            (counts * weight.sqrt(), counts * (self.response[row] - expected) / weight.sqrt())
        };
        self.predictors(&self.fit.parameters).into_iter().enumerate().map(of_row).unzip()
    }

    pub(super) fn contrasts(&self) -> Contrasts {
        let question = self.form.question;
        let row_variances = if self.is_of_event() { Vec::new() } else { self.row_variances() };
        let unit = if self.is_of_event() { 1.0 } else { question.spread };
        let before = self.average_at(question.from);
        let mut differences = Vec::new();
        let mut ln_ratio = Estimate::ZERO;
        for &dose in &question.doses {
            let after = self.average_at(dose);
            if differences.is_empty() && self.is_of_event() {
                let slopes = [1.0 / after.value, 1.0 / before.value];
                let value = libm::log(after.value / before.value);
                ln_ratio = self.estimate(&after.less(&before, slopes, value), &row_variances);
            }
            let difference = after.less(&before, [1.0; 2], after.value - before.value);
            differences.push(self.estimate(&difference, &row_variances).times(unit));
        }
        let origin = if self.is_of_event() { 0.0 } else { question.mean };
        Contrasts { baseline: origin + unit * before.value, differences, ln_ratio }
    }

    /// The mean response if every row had this `dose`.
    fn average_at(&self, dose: f64) -> Average {
        let factors: Vec<_> =
            self.form.terms.iter().map(|term| self.form.exposure_part(term, dose)).collect();
        let (intercept, slopes) = self.fit.parameters.split_first().expect("there is an intercept");
        let mut predictors = vec![intercept - dot(slopes, &self.means); self.response.len()];
        for (term, part) in self.covariate_parts.iter().enumerate() {
            add_multiple(&mut predictors, slopes[term] * factors[term], part);
        }
        let (by_row, rises): (Vec<_>, Vec<_>) =
            predictors.into_iter().map(|predictor| self.expected(predictor)).unzip();
        let mean_rise = mean(&rises);
        let mut gradient = vec![mean_rise];
        for (term, part) in self.covariate_parts.iter().enumerate() {
            let of_part = dot(part, &rises) / rises.len() as f64;
            gradient.push(factors[term] * of_part - self.means[term] * mean_rise);
        }
        Average { value: mean(&by_row), by_row, gradient }
    }

    /// By the delta method. The error has a part from the parameters, and one from which rows were sampled.
    fn estimate(&self, average: &Average, row_variances: &[f64]) -> Estimate {
        let rows = self.response.len() as f64;
        let (deviations, _) = centred(average.by_row.clone());
        let of_rows = dot(&deviations, &deviations) / (rows * rows);
        let direction = self.fit.covariance.times(&average.gradient);
        if self.is_of_event() {
            let variance = of_rows + dot(&direction, &average.gradient);
            return Estimate {
                value: average.value,
                error: variance.max(0.0).sqrt(),
                freedom: f64::INFINITY,
            };
        }
        // The estimate is a weighted sum of the responses. Few large weights leave few degrees of freedom.
        let noise = self.fit.deviation.powi(2);
        let squares: Vec<_> =
            self.predictors(&direction).iter().map(|w| (w / noise).powi(2)).collect();
        let freedom = squares.iter().sum::<f64>().powi(2) / dot(&squares, &squares);
        // What the rows cannot tell apart, as when a covariate repeats the exposure, is left to the prior.
        let of_prior = dot(&direction[1..], &direction[1..]) / PRIOR_VARIANCE;
        Estimate {
            value: average.value,
            error: (of_rows + dot(&squares, row_variances) + of_prior).sqrt(),
            freedom: freedom
                .min(self.design[0].iter().sum::<f64>() - self.fit.effective_parameters)
                .max(1.0),
        }
    }

    /// Each row's own variance, from its residual and its leverage (HC2), as the noise may differ between rows.
    fn row_variances(&self) -> Vec<f64> {
        let noise = self.fit.deviation.powi(2);
        let mut leverages = vec![0.0; self.response.len()];
        for (a, column) in self.design.iter().enumerate() {
            let of_term: Vec<_> =
                (0..self.design.len()).map(|b| self.fit.covariance.get(a, b)).collect();
            for ((leverage, value), other) in
                leverages.iter_mut().zip(column).zip(self.predictors(&of_term))
            {
                *leverage += value * other / noise;
            }
        }
        // A row that has a parameter to itself has no residual to judge by.
        let variance = |(residual, leverage): (f64, f64)| {
            if leverage > 0.95 { noise } else { residual * residual / (1.0 - leverage) }
        };
        self.pearson_residuals().1.into_iter().zip(leverages).map(variance).collect()
    }
}
