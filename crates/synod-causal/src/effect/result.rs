//! An estimated effect. The fields are the keys of its JSON.

use serde::Serialize;
use synod_graph::Edge;

use super::EffectNote;

/// Chinn's (2000) factor from a standardised difference to a log odds ratio, halved for a log risk ratio.
const LN_RATIO_PER_DEVIATION: f64 = 0.91;

/// By how much the outcome would change.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The exposure's value before.
    pub from: String,
    /// Its value after.
    pub to: String,
    /// The state of the outcome whose risk is measured. `None` for a difference of means.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    /// The change in the mean or the risk. Its interval holds the doubt about the graph and about the fit.
    #[serde(flatten)]
    pub difference: Interval,
    /// The difference without adjustment, in the rows that have both variables.
    pub crude: f64,
    /// The lower end of its 95% interval.
    pub crude_low: f64,
    /// The upper end.
    pub crude_high: f64,
    /// The mean or the risk if all had the first value.
    pub baseline: f64,
    /// For an event, the risk after divided by the risk before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk_ratio: Option<Interval>,
    /// How strongly, as a risk ratio, an unmeasured confounder must be tied to both variables to explain the
    /// estimate away (VanderWeele and Ding 2017).
    pub e_value: f64,
    /// The same for the end of the interval nearer to no effect; 1 if it holds that.
    pub e_value_of_interval: f64,
    /// The share of the graphs with a directed path from the exposure to the outcome.
    pub path_probability: f64,
    /// The sets that were adjusted for, the likeliest first.
    pub adjustment_sets: Vec<AdjustmentSet>,
    /// The directions that matter and are not settled.
    pub unsettled: Vec<Unsettled>,
    /// The dose-response curve of a number, or each of three or more states.
    pub levels: Vec<Level>,
    /// Whether the exposure is a number.
    #[serde(skip)]
    pub has_numeric_exposure: bool,
    /// The given graph, or the consensus of the learned ones.
    #[serde(skip)]
    pub edges: Vec<Edge>,
    /// What the user should know.
    #[serde(skip)]
    pub notes: Vec<EffectNote>,
}

/// An estimate with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The estimate.
    pub estimate: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    pub(super) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { estimate: rising(self.estimate), low: rising(self.low), high: rising(self.high) }
    }

    pub(super) fn exp(self) -> Self {
        self.map(|ln| libm::exp(ln).min(f64::MAX))
    }
}

/// One set of variables to adjust for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AdjustmentSet {
    /// The variables.
    pub variables: Vec<String>,
    /// Its share among the graphs in which the exposure can act on the outcome.
    pub share: f64,
    /// The effect under this set alone.
    #[serde(flatten)]
    pub difference: Interval,
}

/// A variable that may come before the exposure or after it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unsettled {
    /// The outcome, or a variable that is either a confounder or a mediator. The readings of the latter take
    /// the outcome to be no cause of the exposure.
    pub variable: String,
    /// If it comes before.
    pub before: UnsettledReading,
    /// If it comes after.
    pub after: UnsettledReading,
}

/// The effect if one direction is the true one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnsettledReading {
    /// The share of the graphs with that direction.
    pub share: f64,
    /// The effect in them.
    #[serde(flatten)]
    pub difference: Interval,
}

/// The effect of another value of the exposure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Level {
    /// The state or the number.
    pub value: String,
    /// Against the first value.
    #[serde(flatten)]
    pub difference: Interval,
}

/// The E-value of the estimate and of its interval. A mean's is approximate, by way of the outcome's `spread`.
pub(super) fn e_values(difference: Interval, ratio: Option<Interval>, spread: f64) -> (f64, f64) {
    let ratio =
        ratio.unwrap_or_else(|| difference.map(|end| LN_RATIO_PER_DEVIATION * end / spread).exp());
    let e_value = |ratio: f64| {
        let away = ratio.max(1.0 / ratio).min(1e100);
        away + (away * (away - 1.0)).sqrt()
    };
    (e_value(ratio.estimate), e_value(ratio.low.max(ratio.high.min(1.0))))
}

#[cfg(test)]
mod tests {
    use synod_testkit::assert_all_close;

    use super::*;

    #[test]
    fn e_values_match_the_papers_example() {
        let of = |estimate, low, high| {
            let ratio = Interval { estimate, low, high };
            <[f64; 2]>::from(e_values(ratio, Some(ratio), 1.0))
        };
        assert_all_close(&of(3.9, 1.8, 8.7), &[7.26, 3.0], 0.005);
        assert_all_close(&of(1.0 / 3.9, 1.0 / 8.7, 1.0 / 1.8), &[7.26, 3.0], 0.005);
        assert_eq!(of(1.5, 0.9, 2.5)[1], 1.0);
    }
}
