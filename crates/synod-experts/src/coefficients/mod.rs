//! Coefficients of agreement at an attribute's own level of measurement, with intervals over the items.
//!
//! The work grows with the number of answers, never with the pairs of raters or of distinct numbers.

mod chance_corrected;
mod distance;
mod intraclass;
mod tallies;

use synod_data::student_quantile;

use self::chance_corrected::{fleiss_kappa, gwet_ac, krippendorff_alpha};
use self::distance::Distance;
use self::intraclass::intraclass_correlation;
use self::tallies::{ScaledAnswers, Tallies};
use crate::{Ratings, Scale, School};

/// A smaller standard error is rounding error.
const LEAST_ERROR: f64 = 1e-12;
/// Fewer items with an uncommon answer cannot show how a coefficient that rests on them varies.
const LEAST_VARIED_ITEMS: usize = 5;

/// One coefficient: 1 is perfect agreement and 0 is chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coefficient {
    /// The estimate.
    pub value: f64,
    /// The ends of its 95% interval. `None` if the items are too few or too alike to show how it varies.
    pub interval: Option<[f64; 2]>,
}

impl Coefficient {
    /// With Student's interval, for a standard `error` that was estimated from so many `items`.
    fn new(value: f64, error: f64, items: usize) -> Self {
        // An interval without width would claim certainty, however few the items.
        if items < 2 || !error.is_finite() || error < LEAST_ERROR {
            return Self { value, interval: None };
        }
        let half_width = student_quantile(items as f64 - 1.0) * error;
        let low = (value - half_width).max(value.min(-1.0));
        let high = (value + half_width).min(1.0);
        Self { value, interval: Some([low, high]) }
    }
}

/// Why agreement cannot be told from chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndefinedAgreement {
    /// No item has two answers.
    NothingToCompare,
    /// All answers on the items that have two or more are the same.
    NoVariation,
}

/// The agreement of some experts on one attribute. "Not applicable" is no answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coefficients {
    /// Krippendorff's α.
    pub alpha: Option<Coefficient>,
    /// Fleiss' κ as Gwet generalises it, with his ordinal or quadratic weights on an ordered scale.
    pub kappa: Option<Coefficient>,
    /// Gwet's AC1, for which only equal answers agree.
    pub ac1: Option<Coefficient>,
    /// Gwet's AC2, with the weights of κ. A nominal scale has none.
    pub ac2: Option<Coefficient>,
    /// The one-way intraclass correlation of a single rating. Only an interval scale has it.
    pub icc: Option<Coefficient>,
    /// Why there is no α, if there is none.
    pub undefined: Option<UndefinedAgreement>,
}

/// What [`agreement_on_scale`] finds.
#[derive(Clone, Debug)]
pub struct ScaleAgreement {
    /// In the whole panel.
    pub overall: Coefficients,
    /// Within each school.
    pub by_school: Vec<Coefficients>,
}

/// The agreement on `variable`, on the [scale](Ratings::scale) on which it was answered.
pub fn agreement_on_scale(
    ratings: &Ratings,
    schools: &[School],
    variable: usize,
) -> ScaleAgreement {
    let scale = ratings.scale(variable);
    let answers = ScaledAnswers::new(ratings, variable);
    let mut by_school = Vec::new();
    for school in schools {
        let tallies = answers.tallies(|expert| school.members.binary_search(&expert).is_ok());
        by_school.push(coefficients(&tallies, scale, answers.points()));
    }
    let mut overall = coefficients(&answers.tallies(|_| true), scale, answers.points());

    // Gwet takes the points of the scale as fixed, but those of open-ended measurements change with the
    // sample, by far more than his interval allows.
    if matches!(scale, Scale::Interval(_)) && !answers.repeats_both_ends() {
        for found in by_school.iter_mut().chain([&mut overall]) {
            withhold_intervals([&mut found.ac1, &mut found.ac2]);
        }
    }
    ScaleAgreement { overall, by_school }
}

fn withhold_intervals<const N: usize>(coefficients: [&mut Option<Coefficient>; N]) {
    for coefficient in coefficients.into_iter().flatten() {
        coefficient.interval = None;
    }
}

/// `points` has the position of each point of the `scale`.
fn coefficients(tallies: &Tallies, scale: &Scale, points: &[f64]) -> Coefficients {
    let mut found = Coefficients::default();
    let paired_totals = tallies.paired_totals();
    let points_in_use = paired_totals.iter().filter(|&&total| total > 0.0).count();
    if points_in_use == 0 {
        found.undefined = Some(UndefinedAgreement::NothingToCompare);
        return found;
    }

    let (alpha_distance, gwet_distance) = match scale {
        Scale::Nominal => (Distance::Nominal, Distance::Nominal),
        Scale::Ordinal => (Distance::between_midranks(&paired_totals), Distance::Steps),
        Scale::Interval(_) => {
            (Distance::Squared(points.to_vec()), Distance::Squared(points.to_vec()))
        }
    };
    // Gwet's chance needs only a scale with a choice, and not that the experts made use of it.
    if points.len() > 1 {
        found.ac1 = Some(gwet_ac(tallies, &Distance::Nominal));
        if !matches!(scale, Scale::Nominal) {
            found.ac2 = Some(gwet_ac(tallies, &gwet_distance));
        }
    }
    if points_in_use == 1 {
        found.undefined = Some(UndefinedAgreement::NoVariation);
        return found;
    }
    found.alpha = Some(krippendorff_alpha(tallies, &alpha_distance));
    found.kappa = Some(fleiss_kappa(tallies, &gwet_distance));
    if matches!(scale, Scale::Interval(_)) {
        found.icc = intraclass_correlation(tallies, points);
    }
    if tallies.varied_items() < LEAST_VARIED_ITEMS {
        withhold_intervals([&mut found.alpha, &mut found.kappa, &mut found.icc]);
    }
    found
}
