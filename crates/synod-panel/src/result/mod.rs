//! What `panel` returns. The fields are the keys of its JSON, which calls a school a cluster.

mod agreement;
mod answers;
mod experts;
mod items;
mod labels;
mod schools;

use indexmap::IndexMap;
use serde::Serialize;
use synod_infer::Model;
use synod_learn::{Marginals, NamedEdge};

pub use self::agreement::{AgreementCoefficients, AttributeAgreement, MeasurementLevel};
pub use self::answers::{
    AnswerIntervals, DefiningAnswer, DefiningSign, StateDefinition, TargetDefinitions,
};
pub use self::experts::{
    ExpertArcFrequency, ExpertComponents, PanelExpert, RatingLoading, SelfAgreement,
};
pub use self::items::{ItemConsensus, ItemVerdict, SplittingItem};
pub use self::labels::{ItemLabel, RaterConfusion, RaterLeaning, RaterReliability};
pub use self::schools::{
    AssociationMeasure, Cluster, CovariateAssociation, SchoolDistinction, SchoolEvidence,
};
use crate::options::PanelOptions;
use crate::warning::PanelWarning;

/// The schools of a panel and their consensus. It displays as a summary.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PanelResult {
    /// The version of Synod.
    pub version: String,
    /// Whether these are the demo's simulated ratings.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    /// The options used.
    pub settings: PanelOptions,
    /// The number of experts.
    pub experts: usize,
    /// The attributes, by name.
    pub variables: Vec<String>,
    /// The number of complete ratings that the skip logic allows, if they were listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub admissible: Option<usize>,
    /// If they were too many and a sample stood for them, the standard error of a divergence, in bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampling_error: Option<f64>,
    /// The summed divergence of the experts from the centres of their schools, in bits.
    pub objective: f64,
    /// The main findings, in sentences.
    pub findings: Vec<String>,
    /// The experts who are far from every school.
    pub outliers: Vec<String>,
    /// The share of the differences between experts that the schools explain, outliers aside. `None` for
    /// the published method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explained: Option<f64>,
    /// The schools, largest first.
    pub clusters: Vec<Cluster>,
    /// The distribution of each attribute in the whole panel.
    pub marginals: Marginals,
    /// The name of the model's variable whose states are the schools.
    pub selector: String,
    /// For each attribute with skip logic, its state where it does not apply.
    pub not_applicable: IndexMap<String, String>,
    /// The experts, in the order of their names.
    pub by_expert: Vec<PanelExpert>,
    /// The Jensen–Shannon divergence between each two experts, in bits and in the order of `by_expert`.
    /// It is empty in a very large panel.
    pub divergences: Vec<Vec<f64>>,
    /// The share of resamples that put each two experts in one school, in the same order. It is empty in a
    /// very large panel, and without resamples.
    pub together: Vec<Vec<f64>>,
    /// What speaks for each number of schools, from 1. It is empty for the published method.
    pub evidence: Vec<SchoolEvidence>,
    /// The other numbers of schools that the evidence supports nearly as well as its favourite.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rival_counts: Vec<usize>,
    /// The intervals on the probabilities of answers; none without resamples.
    pub intervals: Vec<AnswerIntervals>,
    /// For each attribute, how far the experts agree on the items. It is empty if the items are not known.
    pub agreement: IndexMap<String, AttributeAgreement>,
    /// The consensus on each item.
    pub items: Vec<ItemConsensus>,
    /// The most probable true answer to each attribute on each item. It is empty if no item has two raters.
    pub labels: Vec<ItemLabel>,
    /// How far each rater can be relied on, those in no school too.
    pub raters: Vec<RaterReliability>,
    /// The items on which the schools' commonest answers differ most.
    pub splitting_items: Vec<SplittingItem>,
    /// The experts who rated an item more than once, whichever of those ratings were kept.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub self_agreement: Vec<SelfAgreement>,
    /// Each arc that the network of some expert has.
    pub edge_frequencies: Vec<ExpertArcFrequency>,
    /// The edges that every school has. One is directed if all schools direct it alike.
    pub shared_edges: Vec<NamedEdge>,
    /// The principal components of the experts' joint distributions.
    pub pca: ExpertComponents,
    /// What defines each state of the target, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<TargetDefinitions>,
    /// How each given fact about the experts goes with their schools.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covariates: Vec<CovariateAssociation>,
    /// What the user should know: how the input was read, and then the `warnings` as sentences.
    pub notes: Vec<String>,
    /// The notes on the analysis itself, for a program to match.
    #[serde(skip)]
    pub warnings: Vec<PanelWarning>,
    /// What the report calls the ratings.
    #[serde(skip)]
    pub(crate) data_name: String,
    /// The number of ratings, unless the experts gave networks.
    #[serde(skip)]
    pub(crate) ratings: Option<usize>,
    /// The text of the study file, which the report quotes.
    #[serde(skip)]
    pub(crate) study: String,
    #[serde(skip)]
    pub(crate) model: Model,
}

impl PanelResult {
    /// The consensus multinet.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The intervals in one school or in all, given one state of the target or none.
    pub(crate) fn intervals_of(
        &self,
        cluster: Option<&str>,
        target: Option<&str>,
    ) -> Option<&AnswerIntervals> {
        self.intervals.iter().find(|intervals| {
            intervals.cluster.as_deref() == cluster && intervals.target.as_deref() == target
        })
    }
}
