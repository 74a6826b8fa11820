//! What a result says about the experts' agreement on the items.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

/// How far the experts give the same answer to one attribute on the same items.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AttributeAgreement {
    /// The attribute's level of measurement.
    pub level: MeasurementLevel,
    /// In the whole panel.
    #[serde(flatten)]
    pub overall: AgreementCoefficients,
    /// Within each school.
    pub by_cluster: IndexMap<String, AgreementCoefficients>,
}

/// What decides how far apart two answers are. It displays as in the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MeasurementLevel {
    /// Only whether they are the same.
    Nominal,
    /// Their order.
    Ordinal,
    /// Their difference as numbers, before any binning.
    Interval,
}

impl fmt::Display for MeasurementLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Nominal => "nominal",
            Self::Ordinal => "ordinal",
            Self::Interval => "interval",
        })
    }
}

/// Agreement beyond chance: 1 is perfect and 0 is chance.
///
/// The fields that end in `_low` and `_high` are the ends of a 95% interval over the items. They are `None`
/// where the items are too few or too alike to show how the coefficient varies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the ends of the intervals are described above")]
pub struct AgreementCoefficients {
    /// Fleiss' κ at the nominal level, on the states or bins of the model.
    pub fleiss_kappa: Option<f64>,
    /// Krippendorff's α at the nominal level, on the same.
    pub krippendorff_alpha: Option<f64>,
    /// Krippendorff's α at the attribute's level.
    pub alpha: Option<f64>,
    pub alpha_low: Option<f64>,
    pub alpha_high: Option<f64>,
    /// Fleiss' κ at that level: with Gwet's ordinal weights for an order, and quadratic ones for numbers.
    pub kappa: Option<f64>,
    pub kappa_low: Option<f64>,
    pub kappa_high: Option<f64>,
    /// Gwet's AC1, for which only equal answers agree.
    pub ac1: Option<f64>,
    pub ac1_low: Option<f64>,
    pub ac1_high: Option<f64>,
    /// Gwet's AC2, with the weights of `kappa`; `None` at the nominal level.
    pub ac2: Option<f64>,
    pub ac2_low: Option<f64>,
    pub ac2_high: Option<f64>,
    /// The one-way intraclass correlation of a single rating, at the interval level only.
    pub icc: Option<f64>,
    pub icc_low: Option<f64>,
    pub icc_high: Option<f64>,
    /// If α and κ are undefined, the reason in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undefined: Option<&'static str>,
}
