//! Describing the experts' agreement on one attribute.

use indexmap::IndexMap;
use synod_experts::{
    Agreement, AttributeVerdicts, Coefficient, Coefficients, Ratings, Scale, School,
    UndefinedAgreement, agreement_on_scale,
};

use super::analysed::cluster_id;
use crate::result::{AgreementCoefficients, AttributeAgreement, MeasurementLevel};

/// `verdicts` are those on the attribute at `node`.
pub(super) fn agreement(
    ratings: &Ratings,
    schools: &[School],
    node: usize,
    verdicts: &AttributeVerdicts,
) -> AttributeAgreement {
    let on_scale = agreement_on_scale(ratings, schools, node);
    let mut by_cluster = IndexMap::new();
    for (school, nominal) in verdicts.agreement_by_school.iter().enumerate() {
        by_cluster.insert(cluster_id(school), named(nominal, &on_scale.by_school[school]));
    }
    let level = match ratings.scale(node) {
        Scale::Nominal => MeasurementLevel::Nominal,
        Scale::Ordinal => MeasurementLevel::Ordinal,
        Scale::Interval(_) => MeasurementLevel::Interval,
    };
    AttributeAgreement { level, overall: named(&verdicts.agreement, &on_scale.overall), by_cluster }
}

fn named(nominal: &Agreement, on_scale: &Coefficients) -> AgreementCoefficients {
    let [alpha, alpha_low, alpha_high] = value_and_ends(on_scale.alpha);
    let [kappa, kappa_low, kappa_high] = value_and_ends(on_scale.kappa);
    let [ac1, ac1_low, ac1_high] = value_and_ends(on_scale.ac1);
    let [ac2, ac2_low, ac2_high] = value_and_ends(on_scale.ac2);
    let [icc, icc_low, icc_high] = value_and_ends(on_scale.icc);
    AgreementCoefficients {
        fleiss_kappa: nominal.kappa,
        krippendorff_alpha: nominal.alpha,
        alpha,
        alpha_low,
        alpha_high,
        kappa,
        kappa_low,
        kappa_high,
        ac1,
        ac1_low,
        ac1_high,
        ac2,
        ac2_low,
        ac2_high,
        icc,
        icc_low,
        icc_high,
        undefined: on_scale.undefined.map(reason),
    }
}

fn value_and_ends(coefficient: Option<Coefficient>) -> [Option<f64>; 3] {
    match coefficient {
        Some(Coefficient { value, interval: Some([low, high]) }) => [value, low, high].map(Some),
        Some(Coefficient { value, interval: None }) => [Some(value), None, None],
        None => [None; 3],
    }
}

fn reason(undefined: UndefinedAgreement) -> &'static str {
    match undefined {
        UndefinedAgreement::NothingToCompare => "no item has answers from two experts",
        UndefinedAgreement::NoVariation => {
            "all answers that can be compared are the same, so chance alone would agree as well"
        }
    }
}
