//! The experts' agreement, as the summary, the report and `agreement.csv` give it.

use indexmap::IndexMap;
use synod_analysis::{Grid, row};
use synod_words::{all_digits, listed, two_places};

use super::files::ALL;
use super::tables::compared_schools;
use crate::result::{AgreementCoefficients, MeasurementLevel, PanelResult};

/// What the report says of how agreement was measured.
pub(super) fn method(result: &PanelResult) -> String {
    let has_level = |level| result.agreement.values().any(|agreement| agreement.level == level);
    let mut text = "Agreement was measured at each attribute's level, with 95% intervals by Gwet's linearisation, \
                    which takes the items as a sample."
        .to_owned();
    if has_level(MeasurementLevel::Interval) {
        text += " Numbers were not binned for this, and their one-way intraclass correlation has a jackknife interval.";
    }
    text
}

/// The key and the title of each coefficient, in the order of [`estimates`].
const COEFFICIENTS: [(&str, &str); 5] = [
    ("alpha", "Krippendorff α"),
    ("kappa", "Fleiss κ"),
    ("ac1", "AC1"),
    ("ac2", "AC2"),
    ("icc", "ICC"),
];

/// A coefficient, and the lower and the upper end of its interval.
type Estimate = [Option<f64>; 3];

fn estimates(of: &AgreementCoefficients) -> [Estimate; 5] {
    [
        [of.alpha, of.alpha_low, of.alpha_high],
        [of.kappa, of.kappa_low, of.kappa_high],
        [of.ac1, of.ac1_low, of.ac1_high],
        [of.ac2, of.ac2_low, of.ac2_high],
        [of.icc, of.icc_low, of.icc_high],
    ]
}

/// Which coefficients of the whole panel a table gives with their intervals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intervals {
    /// All of them would be too wide for a terminal.
    OfAlpha,
    OfAll,
}

/// A rounded row for each attribute on which agreement is defined.
pub(super) fn table(result: &PanelResult, intervals: Intervals) -> Grid {
    let schools = compared_schools(result);
    let mut header = row!["agreement", "level"];
    header.extend(COEFFICIENTS.map(|(_, title)| title.to_owned()));
    header.extend(schools.iter().map(|school| format!("α in {}", school.id)));

    let mut rows = Vec::new();
    for (attribute, agreement) in &result.agreement {
        if agreement.overall.undefined.is_some() {
            continue;
        }
        let [alpha, kappa, mut ac1, ac2, icc] = estimates(&agreement.overall);
        // Measurements are seldom exactly equal, however well they agree.
        if agreement.level == MeasurementLevel::Interval {
            ac1 = [None; 3];
        }
        let mut row = row![attribute, agreement.level, with_interval(alpha)];
        row.extend([kappa, ac1, ac2, icc].map(|estimate| match intervals {
            Intervals::OfAlpha => rounded(estimate[0]),
            Intervals::OfAll => with_interval(estimate),
        }));
        row.extend(schools.iter().map(|school| rounded(agreement.by_cluster[&school.id].alpha)));
        rows.push(row);
    }
    Grid::new(header, rows).without_empty_columns()
}

/// `0.42 (0.38 to 0.47)`. A dash between the ends could be taken for a minus.
fn with_interval(estimate: Estimate) -> String {
    let [value, low, high] = estimate.map(rounded);
    if low.is_empty() { value } else { format!("{value} ({low} to {high})") }
}

fn rounded(value: Option<f64>) -> String {
    two_places(value).replace("-0.00", "0.00")
}

/// A sentence for each reason why agreement is undefined on some attributes.
pub(super) fn why_undefined(result: &PanelResult) -> Vec<String> {
    let mut attributes_by_reason = IndexMap::<_, Vec<_>>::new();
    for (attribute, agreement) in &result.agreement {
        if let Some(reason) = agreement.overall.undefined {
            attributes_by_reason.entry(reason).or_default().push(attribute);
        }
    }
    let mut sentences = Vec::new();
    for (reason, attributes) in attributes_by_reason {
        sentences.push(format!("Agreement on {} is undefined: {reason}.", listed(attributes)));
    }
    sentences
}

/// Every digit, for the whole panel and for each school.
pub(super) fn saved_table(result: &PanelResult) -> Grid {
    let mut header = row!["variable", "cluster", "fleiss_kappa", "krippendorff_alpha", "level"];
    for (key, _) in COEFFICIENTS {
        header.extend(["", "_low", "_high"].map(|ending| format!("{key}{ending}")));
    }

    let mut rows = Vec::new();
    for (attribute, agreement) in &result.agreement {
        let schools = agreement.by_cluster.iter().map(|(id, within)| (id.as_str(), within));
        for (cluster, coefficients) in std::iter::once((ALL, &agreement.overall)).chain(schools) {
            let kappa = all_digits(coefficients.fleiss_kappa);
            let alpha = all_digits(coefficients.krippendorff_alpha);
            let mut row = row![attribute, cluster, kappa, alpha, agreement.level];
            row.extend(estimates(coefficients).into_iter().flatten().map(all_digits));
            rows.push(row);
        }
    }
    Grid::new(header, rows)
}
