//! The terms that a regression may have, in groups that share a prior variance.

use synod_infer::CURVE_TERMS;

use crate::coding::Coding;
use crate::glm::Family;
use crate::recipe::{Shape, Term};

/// Prior standard deviations of a slope, for a standardised term and response. `WIDE` is light shrinkage.
const WIDE: f64 = 2.0;
const OF_CONTRASTS: &[f64] = &[WIDE, 0.5, 0.2];
const OF_CURVES: &[f64] = &[0.0, 0.05, 0.15, 0.5, WIDE];
const OF_WEAK_ARCS: &[f64] = &[0.0, 0.015, 0.03, 0.06, 0.12, 0.25];
/// The standard deviation of the logistic distribution, by which a slope in log odds is larger.
const LOGIT_SCALE: f64 = 1.8;
/// What a curve must gain, in nats. Each parent gets a try, so some would pass by chance.
const CURVE_HURDLE: f64 = 1.5;

/// Terms whose slopes are shrunk alike, by an amount that the data choose.
pub(super) struct Group {
    /// Their variances are not set yet.
    terms: Vec<Term>,
    /// The prior variances to choose from, the first of which it starts with. 0 leaves the terms out.
    pub(super) variances: Vec<f64>,
    /// What it must gain to have any but the first.
    pub(super) hurdle: f64,
}

impl Group {
    fn new(terms: Vec<Term>, deviations: &[f64], hurdle: f64, family: Family) -> Self {
        let unit = if family == Family::Normal { 1.0 } else { LOGIT_SCALE };
        let variances = deviations.iter().map(|deviation| (unit * deviation).powi(2)).collect();
        Self { terms, variances, hurdle }
    }

    pub(super) fn term_count(&self) -> usize {
        self.terms.len()
    }

    pub(super) fn with_variance(&self, variance: f64) -> impl Iterator<Item = Term> {
        self.terms.iter().map(move |term| Term { variance, ..term.clone() })
    }

    /// What a parent of the graph always adds.
    pub(super) fn main(parent: usize, coding: &Coding, family: Family) -> Self {
        let terms = main_terms(parent, coding);
        let deviations = if terms.len() > 1 { OF_CONTRASTS } else { &[WIDE] };
        Self::new(terms, deviations, 0.0, family)
    }

    /// What a parent of the graph adds if its effect is not a straight line.
    pub(super) fn curves(parent: usize, coding: &Coding, family: Family) -> Vec<Self> {
        let of_number = |term| Term { parent, shape: Shape::OfNumber(term), variance: 0.0 };
        let term_lists = match (&coding.scale, &coding.state_scores) {
            // The number itself differs from its normal score unless the scale is linear.
            (Some(scale), _) if scale.knots().len() > 4 => {
                vec![vec![of_number(1)], (2..CURVE_TERMS).map(of_number).collect()]
            }
            (Some(_), _) => vec![(2..CURVE_TERMS).map(of_number).collect()],
            (None, Some(_)) => vec![indicators(parent, coding.state_count())],
            (None, None) => Vec::new(),
        };
        term_lists
            .into_iter()
            .map(|terms| Self::new(terms, OF_CURVES, CURVE_HURDLE, family))
            .collect()
    }

    /// All the further `parents` as one group, so that together they say how much any of them matters.
    pub(super) fn weak(parents: &[usize], codings: &[Coding], family: Family) -> Self {
        let terms = parents.iter().flat_map(|&parent| main_terms(parent, &codings[parent]));
        Self::new(terms.collect(), OF_WEAK_ARCS, 0.0, family)
    }
}

pub(super) fn main_terms(parent: usize, coding: &Coding) -> Vec<Term> {
    let shape = match (&coding.scale, &coding.state_scores, coding.state_count()) {
        (Some(_), ..) => Shape::OfNumber(0),
        (None, Some(scores), _) => Shape::OfState(scores.clone()),
        // Two equally common states are two standard deviations apart.
        (None, None, 2) => Shape::OfState(vec![-1.0, 1.0]),
        (None, None, states) => return indicators(parent, states),
    };
    vec![Term { parent, shape, variance: 0.0 }]
}

/// One for every state, so that the prior treats all alike. Two states then differ as those of a binary do.
fn indicators(parent: usize, states: usize) -> Vec<Term> {
    let indicator = |state| {
        let by_state =
            (0..states).map(|other| f64::from(other == state) * std::f64::consts::SQRT_2);
        Term { parent, shape: Shape::OfState(by_state.collect()), variance: 0.0 }
    };
    (0..states).map(indicator).collect()
}
