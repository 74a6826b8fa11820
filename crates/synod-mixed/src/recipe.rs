//! The form of one node, and estimating its parameters.

use synod_data::{dot, sum_of};
use synod_infer::{CURVE_TERMS, Link, Node, ParentEffect, RegressionNode, curve_term};

use crate::coding::Coding;
use crate::glm::{Accuracy, Family, Glm, GlmFit};
use crate::rows::Rows;
use crate::table_node::FamilyCounts;

/// One column of a regression, as a function of a parent's value.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(crate) parent: usize,
    pub(crate) shape: Shape,
    /// The prior variance of its slope.
    pub(crate) variance: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// One of a number's [`CURVE_TERMS`]. The first is its normal score.
    OfNumber(usize),
    /// A value for each state.
    OfState(Vec<f64>),
}

impl Term {
    /// Its value in each row less its mean, and that mean.
    pub(crate) fn centred(&self, codings: &[Coding], rows: &Rows) -> (Vec<f64>, f64) {
        let values = &rows.columns[self.parent];
        let mut column: Vec<_> = match (&self.shape, &codings[self.parent].scale) {
            (Shape::OfState(by_state), _) => {
                values.iter().map(|&state| by_state[usize::from(state as u8)]).collect()
            }
            (&Shape::OfNumber(term @ 1..), Some(scale)) => {
                values.iter().map(|&score| curve_term(term, scale, score)).collect()
            }
            (Shape::OfNumber(_), _) => values.clone(),
        };
        let mean = dot(&column, &rows.weights) / sum_of(&rows.weights, |weight| weight);
        for value in &mut column {
            *value -= mean;
        }
        (column, mean)
    }
}

/// What kind of node a variable gets, and on which terms.
#[derive(Clone, Debug)]
pub(crate) enum Recipe {
    /// A table over these parents.
    Table(Vec<usize>),
    Regression {
        family: Family,
        terms: Vec<Term>,
    },
}

/// A node with its parameters.
pub(crate) struct Estimate {
    pub(crate) node: Node,
    /// `None` for a table.
    pub(crate) fit: Option<GlmFit>,
}

impl Recipe {
    /// `rows` are complete. `start` has the parameters of an earlier estimate, if there was one.
    pub(crate) fn estimate(
        &self,
        child: usize,
        codings: &[Coding],
        rows: &Rows,
        start: Option<&[f64]>,
        accuracy: Accuracy,
    ) -> Estimate {
        match self {
            Self::Table(parents) => {
                let counts = FamilyCounts::new(child, parents, codings, rows);
                Estimate {
                    node: counts.expect("it was counted when chosen").into_node(),
                    fit: None,
                }
            }
            Self::Regression { family, terms } => {
                let (glm, means) = regression_of(child, *family, terms, codings, rows);
                let fit = glm.fit_to(accuracy, &variances(terms), start);
                let mut node = uncentred(*family, terms, &means, &fit, codings);
                if let Link::Normal(deviation) = &mut node.link {
                    *deviation = predictive_deviation(&fit, &codings[child], rows);
                }
                Estimate { node: Node::Regression(node), fit: Some(fit) }
            }
        }
    }
}

pub(crate) fn variances(terms: &[Term]) -> Vec<f64> {
    terms.iter().map(|term| term.variance).collect()
}

/// The regression of `child` on the centred `terms`, and their means.
pub(crate) fn regression_of(
    child: usize,
    family: Family,
    terms: &[Term],
    codings: &[Coding],
    rows: &Rows,
) -> (Glm, Vec<f64>) {
    let (columns, means) = terms.iter().map(|term| term.centred(codings, rows)).unzip();
    (Glm::new(family, columns, rows.columns[child].clone(), rows.weights.clone()), means)
}

/// A new row also errs by the error of the slopes, which matters in a small table.
fn predictive_deviation(fit: &GlmFit, child: &Coding, rows: &Rows) -> f64 {
    if child.scale.as_ref().is_some_and(|scale| scale.deviation() == 0.0) {
        // Every score stands for the same number.
        return 1.0;
    }
    let observed = child.observed_share * rows.weights.iter().sum::<f64>();
    fit.deviation * (1.0 + fit.effective_parameters / observed.max(1.0)).sqrt()
}

/// The node of a fit, with the terms gathered by parent and their means moved into the intercepts.
fn uncentred(
    family: Family,
    terms: &[Term],
    means: &[f64],
    fit: &GlmFit,
    codings: &[Coding],
) -> RegressionNode {
    let outputs = family.outputs();
    let mut intercepts = fit.parameters[..family.intercept_count()].to_vec();
    let mut effects = Vec::<ParentEffect>::new();
    for (index, (term, mean)) in terms.iter().zip(means).enumerate() {
        let known = effects.iter().position(|effect| effect.parent == term.parent);
        let place = known.unwrap_or_else(|| {
            effects.push(ParentEffect { parent: term.parent, slopes: Vec::new() });
            effects.len() - 1
        });
        let slopes = &mut effects[place].slopes;
        let needed = match term.shape {
            Shape::OfNumber(0) => 1,
            Shape::OfNumber(_) => CURVE_TERMS,
            Shape::OfState(_) => codings[term.parent].state_count(),
        };
        slopes.resize(slopes.len().max(needed * outputs), 0.0);

        for output in 0..outputs {
            let slope = fit.parameters[family.slope_index(index, output)];
            match &term.shape {
                Shape::OfNumber(at) => slopes[at * outputs + output] += slope,
                Shape::OfState(by_state) => {
                    for (state, value) in by_state.iter().enumerate() {
                        slopes[state * outputs + output] += slope * value;
                    }
                }
            }
            if let Family::CumulativeLogit(_) = family {
                for threshold in &mut intercepts {
                    *threshold += slope * mean;
                }
            } else {
                intercepts[output] -= slope * mean;
            }
        }
    }
    effects.sort_by_key(|effect| effect.parent);
    let link = match family {
        Family::Normal => Link::Normal(fit.deviation),
        Family::Multinomial(_) => Link::Logit,
        Family::CumulativeLogit(_) => Link::CumulativeLogit,
    };
    RegressionNode { link, intercepts, effects }
}
