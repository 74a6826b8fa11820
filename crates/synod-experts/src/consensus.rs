//! What the analysis of a panel yields.

use std::collections::BTreeMap;

use rayon::prelude::*;
use synod_data::{Table, Variable};
use synod_graph::{Dag, Edge};
use synod_infer::{Model, ModelError, Network};

use crate::{Distribution, Evidence, School, Uncertainty};

/// The experts' networks, their schools, and the multinet of the schools.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Consensus {
    /// Each expert's network.
    pub networks: Vec<Network>,
    /// The combinations of answers on which experts were compared, one a row.
    pub outcomes: Table,
    /// Each expert's distribution over the outcomes.
    pub joints: Vec<Distribution>,
    /// If the outcomes are a sample and not all there are, the standard error of a divergence, in
    /// bits.
    pub sampling_error: Option<f64>,
    /// The schools, largest first.
    pub schools: Vec<School>,
    /// One network for each school, weighted by its share of the experts.
    pub model: Model,
    /// The evidence for each number of groups, from 1. Empty for the published method.
    pub evidence: Vec<Evidence>,
    /// The experts who are far from every school.
    pub outliers: Vec<usize>,
    /// The share of the differences between experts that the schools explain, outliers aside. `None`
    /// for the published method.
    pub explained: Option<f64>,
    /// The other numbers of schools that the evidence supports nearly as well as its favourite.
    pub rival_counts: Vec<usize>,
    /// What resampling the items showed, if it was done.
    pub uncertainty: Option<Uncertainty>,
    /// False if K-means stopped at its limit of sweeps, on the ratings or on a resample.
    pub clustering_converged: bool,
}

impl Consensus {
    /// The summed divergence of the experts from the centres of their schools, in bits.
    pub fn objective(&self) -> f64 {
        self.schools.iter().map(School::objective).sum()
    }

    /// The schools as they are described: without their outliers, unless they have no other member.
    #[doc(hidden)]
    pub fn schools_without_outliers(&self) -> Vec<School> {
        self.schools.iter().map(|school| school.without(&self.outliers)).collect()
    }

    /// The divergence between every two experts, in bits.
    pub fn divergences(&self) -> Vec<Vec<f64>> {
        let to_earlier_experts = |(expert, joint): (usize, &Distribution)| {
            self.joints[..=expert].iter().map(|other| joint.divergence(other)).collect()
        };
        let lower_triangle: Vec<Vec<_>> =
            self.joints.par_iter().enumerate().map(to_earlier_experts).collect();
        let experts = self.joints.len();
        let row = |a: usize| (0..experts).map(|b| lower_triangle[a.max(b)][a.min(b)]).collect();
        (0..experts).map(row).collect()
    }

    /// How many experts have each `(from, to)` arc.
    pub fn arc_counts(&self) -> BTreeMap<(usize, usize), usize> {
        let mut counts = BTreeMap::new();
        for arc in self.networks.iter().flat_map(|network| network.dag().arcs()) {
            *counts.entry(arc).or_default() += 1;
        }
        counts
    }

    /// The pairs that every school joins, directed as in the largest school, and whether all
    /// schools direct them so.
    pub fn shared_edges(&self) -> Vec<Edge> {
        let dags: Vec<&Dag> = self.model.networks().iter().map(Network::dag).collect();
        let mut shared = Vec::new();
        for (from, to) in dags[0].arcs() {
            if dags.iter().all(|dag| dag.adjacent(from, to)) {
                let directed = dags.iter().all(|dag| dag.has_arc(from, to));
                shared.push(Edge { from, to, directed });
            }
        }
        shared
    }
}

/// The mixture of the schools' networks, with a selector named `cluster` unless that is taken.
pub(crate) fn multinet(
    schools: &[School],
    networks: Vec<Network>,
    variables: &[Variable],
) -> Result<Model, ModelError> {
    let experts: usize = schools.iter().map(|school| school.members.len()).sum();
    let weights = schools.iter().map(|school| school.members.len() as f64 / experts as f64);
    let mut selector = "cluster".to_owned();
    while variables.iter().any(|variable| variable.name() == selector) {
        selector.insert_str(0, "expert_");
    }
    Model::multinet(&selector, weights.zip(networks).collect())
}
