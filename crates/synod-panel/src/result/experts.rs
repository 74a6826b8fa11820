//! What a result says about the single experts and their networks.

use indexmap::IndexMap;
use serde::Serialize;
use synod_learn::Marginals;

/// One expert of a panel.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PanelExpert {
    /// The name.
    pub name: String,
    /// The id of their school.
    pub cluster: String,
    /// The number of their ratings; `None` if they gave a network.
    pub ratings: Option<usize>,
    /// How well their place survives resampling the items, from 0 to 1.
    pub stability: Option<f64>,
    /// Whether they are far from every school.
    pub outlier: bool,
    /// Their divergence from the centre of their school, in bits.
    pub divergence: f64,
    /// The parents of each attribute in their network.
    pub parents: IndexMap<String, Vec<String>>,
}

/// How far one expert agrees with themselves, on the items that they rated more than once.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SelfAgreement {
    /// The expert.
    pub name: String,
    /// The number of those items.
    pub items: usize,
    /// The number of pairs of their answers to one attribute of one item.
    pub pairs: usize,
    /// The share of those pairs in which both answers are the same.
    pub agreement: f64,
    /// For comparison, how often those answers equal another expert's; `None` if there is none.
    pub with_others: Option<f64>,
}

/// How many experts have one arc in their network.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExpertArcFrequency {
    /// The tail of the arc.
    pub from: String,
    /// Its head.
    pub to: String,
    /// How many experts have it.
    pub experts: usize,
    /// Their share of all experts.
    pub share: f64,
    /// How many join the two attributes in either direction.
    pub adjacent: usize,
}

/// The leading principal components of the experts' joint distributions, which make a map of the experts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExpertComponents {
    /// Each component's share of the variance, from 0 to 1.
    pub variance: Vec<f64>,
    /// For each expert, their position along each component.
    pub coordinates: IndexMap<String, Vec<f64>>,
    /// For each component, the complete ratings that weigh most in it.
    pub loadings: Vec<Vec<RatingLoading>>,
    /// For each component, the loadings summed over the ratings with each state.
    pub state_loadings: Vec<Marginals>,
}

/// The weight of one complete rating in a principal component.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatingLoading {
    /// The state of each attribute.
    pub states: IndexMap<String, String>,
    /// The weight, from −1 to 1.
    pub loading: f64,
}
