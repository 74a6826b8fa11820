//! How a target relates to each of its neighbours, in the units of the table.

mod design;
#[cfg(test)]
mod tests;

use serde::Serialize;
use synod_data::{Column, Table};
use synod_graph::Pdag;
use synod_mixed::{Family, Glm, GlmFit};

use self::design::{Contrast, Predictor, Response};
use super::{complete_rows, is_clear};

/// The prior variance of a slope, for a standard deviation or a state. It only keeps estimates finite.
const PRIOR_VARIANCE: f64 = 100.0;
/// A slope with a larger variance is held by its prior. A single row against it would leave about 1.
pub(crate) const UNBOUNDED_VARIANCE: f64 = 3.5;
/// A regression needs so many more rows than it has parameters.
const SPARE_ROWS: usize = 5;
/// A larger regression would take long, and nobody would read it.
const MOST_PARAMETERS: usize = 300;
/// A curve is worth a remark if it adds this share to what the straight line explains.
const NOTABLE_CURVE: f64 = 0.1;
/// The normal score that leaves 2.5% in each tail.
const INTERVAL_SCORE: f64 = 1.959_963_984_540_054;

/// What the estimate of a [`Relation`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RelationMeasure {
    /// The change in the mean of a numeric target.
    MeanChange,
    /// The odds ratio of one state of the target against another.
    OddsRatio,
    /// The odds ratio of being higher in an ordered target, taken to be the same at every cut.
    CumulativeOddsRatio,
}

/// How the target differs with a step in one neighbour, or between two of its states. It is an association.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Relation {
    /// The neighbour.
    pub variable: String,
    /// For a number, the rise that the estimate is for: a round one near its standard deviation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f64>,
    /// For a category, the state that the estimate is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// The state that it is compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// What the estimate is.
    pub measure: RelationMeasure,
    /// For an odds ratio that is not cumulative, the state of the target that the odds are of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_state: Option<String>,
    /// The state of the target that the odds are against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_reference: Option<String>,
    /// The change in the mean, or the odds ratio.
    pub estimate: f64,
    /// The lower end of its 95% interval, which ignores that the neighbours were chosen on the same rows.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The other neighbours in the regression. There are none if too few rows have them all.
    pub adjusted_for: Vec<String>,
    /// The rows of the regression: those that have the target and all its predictors.
    pub rows: usize,
    /// Whether the relation is clearly curved, so that one slope describes it badly.
    pub curved: bool,
    /// Whether the data hardly bound the estimate, because the neighbour separates the states of the target
    /// or repeats other neighbours. Its size then means little.
    pub separated: bool,
}

/// The relations of `target` to its neighbours, from one regression on all or, failing that, one on each.
pub(crate) fn relations_of(table: &Table, graph: &Pdag, target: usize) -> Vec<Relation> {
    let nodes = (0..graph.node_count()).filter(|&node| graph.adjacent(node, target));
    let neighbors: Vec<_> = nodes.map(|node| &table.columns()[node]).collect();
    let target = &table.columns()[target];
    let regressions = match Regression::fit(target, &neighbors) {
        Some(on_all) => vec![on_all],
        None => neighbors.iter().filter_map(|&one| Regression::fit(target, &[one])).collect(),
    };
    regressions.iter().flat_map(Regression::relations).collect()
}

struct Regression<'a> {
    response: Response<'a>,
    predictors: Vec<Predictor<'a>>,
    fit: GlmFit,
}

impl<'a> Regression<'a> {
    /// `None` if the complete rows are too few for it, or have one value of the target.
    fn fit(target: &'a Column, neighbors: &[&'a Column]) -> Option<Self> {
        let rows = complete_rows(&[neighbors, &[target]].concat(), 0..target.row_count());
        let response = Response::new(target, &rows)?;
        let predictors: Vec<_> =
            neighbors.iter().filter_map(|column| Predictor::new(column, &rows)).collect();
        let term_count = predictors.iter().map(|predictor| predictor.contrasts.len()).sum();
        let parameters = response.family.slope_index(term_count, 0);
        if term_count == 0 || parameters > MOST_PARAMETERS || rows.len() < parameters + SPARE_ROWS {
            return None;
        }
        let fit = fit_to(&response, predictors.iter().flat_map(Predictor::terms).collect());
        Some(Self { response, predictors, fit })
    }

    fn relations(&self) -> Vec<Relation> {
        let mut relations = Vec::new();
        let mut term = 0;
        for predictor in &self.predictors {
            let curved = self.is_curved(predictor, term);
            for contrast in &predictor.contrasts {
                for output in 0..self.response.family.outputs() {
                    let relation = self.relation(predictor, contrast, term, output);
                    relations.push(Relation { curved, ..relation });
                }
                term += 1;
            }
        }
        relations
    }

    fn relation(
        &self,
        predictor: &Predictor<'_>,
        contrast: &Contrast<'_>,
        term: usize,
        output: usize,
    ) -> Relation {
        let (slope, variance) = self.slope(term, output);
        let margin = self.interval_factor() * variance.sqrt();
        let [estimate, low, high] = [slope, slope - margin, slope + margin]
            .map(|slope| self.response.in_units(slope * contrast.size_in_term()));
        let (step, state, reference) = match *contrast {
            Contrast::Step { step, .. } => (Some(step), None, None),
            Contrast::States { state, reference, .. } => (None, Some(state), Some(reference)),
        };
        let (target_state, target_reference) = self.response.states_compared(output).unzip();
        let names = self.predictors.iter().map(|other| other.name);
        Relation {
            variable: predictor.name.to_owned(),
            step,
            state: state.map(str::to_owned),
            reference: reference.map(str::to_owned),
            measure: self.response.measure(),
            target_state: target_state.map(str::to_owned),
            target_reference: target_reference.map(str::to_owned),
            estimate,
            low,
            high,
            adjusted_for: names.filter(|&name| name != predictor.name).map(str::to_owned).collect(),
            rows: self.response.values.len(),
            curved: false,
            separated: variance > UNBOUNDED_VARIANCE,
        }
    }

    /// A slope and its variance.
    fn slope(&self, term: usize, output: usize) -> (f64, f64) {
        let index = self.response.family.slope_index(term, output);
        (self.fit.parameters[index], self.fit.covariance.get(index, index).max(0.0))
    }

    /// The standard errors from an estimate to the ends of its interval: Student's t for a numeric target, by
    /// Fisher's expansion.
    fn interval_factor(&self) -> f64 {
        let z = INTERVAL_SCORE;
        if self.response.family != Family::Normal {
            return z;
        }
        let free = (self.response.values.len() - self.fit.parameters.len()) as f64;
        let square = z * z;
        let first = (square + 1.0) / 4.0;
        let second = ((5.0 * square + 16.0) * square + 3.0) / 96.0;
        let third = (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
        z * (1.0 + (first + (second + third / free) / free) / free)
    }

    /// Whether letting a number bend improves the fit clearly, and by enough to matter. `term` is its own.
    fn is_curved(&self, predictor: &Predictor<'_>, term: usize) -> bool {
        let bends = predictor.bends();
        if bends.is_empty() {
            return false;
        }
        let outputs = self.response.family.outputs();
        let degrees = (bends.len() * outputs) as f64;
        let terms = self.predictors.iter().flat_map(Predictor::terms).chain(bends).collect();
        let bent = fit_to(&self.response, terms);
        let noise = bent.deviation * bent.deviation;
        let by_curve = 2.0 * (bent.ln_likelihood - self.fit.ln_likelihood) / noise;
        let slopes = (0..outputs).map(|output| self.slope(term, output));
        let by_line: f64 = slopes.map(|(slope, variance)| slope * slope / variance).sum();
        is_clear(by_curve, degrees) && by_curve > NOTABLE_CURVE * by_line
    }
}

fn fit_to(response: &Response<'_>, terms: Vec<Vec<f64>>) -> GlmFit {
    let variances = vec![PRIOR_VARIANCE; terms.len()];
    let weights = vec![1.0; response.values.len()];
    Glm::new(response.family, terms, response.values.clone(), weights).fit(&variances, None)
}
