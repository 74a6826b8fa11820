//! Describing the schools, the evidence for their number, and the facts that go with them.

use indexmap::IndexMap;
use synod_analysis::{Error, name_states};
use synod_data::{Column, Table, Values};
use synod_experts::{Association, Contrast, Evidence, association, contrasts};
use synod_graph::Edge;

use super::analysed::{AnalysedPanel, cluster_id};
use super::sentences;
use crate::result::{
    AssociationMeasure, Cluster, CovariateAssociation, SchoolDistinction, SchoolEvidence,
};

pub(super) fn clusters(panel: &AnalysedPanel<'_>) -> Result<Vec<Cluster>, Error> {
    let schools = panel.consensus.schools_without_outliers();
    let ratings = panel.ratings.map(|ratings| (ratings, schools.as_slice()));
    let contrasts = contrasts(&panel.consensus.model, panel.skip_logic, ratings)?;
    (0..schools.len()).map(|school| cluster(panel, school, &contrasts[school])).collect()
}

fn cluster(
    panel: &AnalysedPanel<'_>,
    school: usize,
    contrasts: &[Contrast],
) -> Result<Cluster, Error> {
    let model = &panel.consensus.model;
    let members = &panel.consensus.schools[school].members;
    let in_school = [(panel.selector(), school as u8)];
    let (mode, ln_probability) = model.most_probable(&panel.nodes(), &in_school)?.value;
    let arcs = model.networks()[school].dag().arcs();
    Ok(Cluster {
        id: cluster_id(school),
        weight: model.weights()[school],
        members: panel.expert_names(members),
        marginals: panel.marginals(&in_school)?,
        mode: name_states(panel.variables().iter().zip(mode)),
        mode_probability: libm::exp(ln_probability),
        stability: panel.stability(members),
        distinctions: contrasts.iter().map(|found| distinction(panel, school, found)).collect(),
        edges: panel.named_edges(arcs.map(|(from, to)| Edge { from, to, directed: true })),
    })
}

fn distinction(panel: &AnalysedPanel<'_>, school: usize, contrast: &Contrast) -> SchoolDistinction {
    let (node, state) = contrast.answer;
    let given = contrast.given.map(|(node, state)| (&panel.variables()[node], state));
    let mut distinction = SchoolDistinction {
        variable: panel.variable_name(node),
        state: panel.state_name(node, state),
        given: name_states(given),
        probability: contrast.own,
        others: contrast.others,
        probability_of_all: contrast.own_of_all,
        sentence: String::new(),
    };
    distinction.sentence = sentences::distinction(&cluster_id(school), &distinction);
    distinction
}

pub(super) fn evidence(evidence: &Evidence) -> SchoolEvidence {
    SchoolEvidence {
        groups: evidence.groups,
        schools: evidence.schools,
        explained: evidence.explained,
        separation: evidence.separation,
        excess: evidence.excess,
        rest_is_chance: evidence.rest_is_chance,
        distinct: evidence.is_distinct,
        best: evidence.is_best,
    }
}

/// Tests each column of `facts`, which has one row for each expert, against the schools.
pub(super) fn covariates(
    panel: &AnalysedPanel<'_>,
    facts: &Table,
    seed: u64,
) -> Vec<CovariateAssociation> {
    let schools = &panel.consensus.schools;
    let mut covariates = Vec::new();
    for fact in facts.columns() {
        let found = association(fact, schools, seed);
        covariates.push(CovariateAssociation {
            name: fact.name().to_owned(),
            measure: match fact.values() {
                Values::Categorical(..) => AssociationMeasure::CramersV,
                Values::Numeric(_) => AssociationMeasure::CorrelationRatio,
            },
            strength: found.strength,
            p: found.p,
            by_cluster: (0..schools.len())
                .map(|school| (cluster_id(school), fact_in_school(fact, &found, school)))
                .collect(),
        });
    }
    covariates
}

/// The count of each state of a categorical fact, or the mean of a numeric one.
fn fact_in_school(fact: &Column, found: &Association, school: usize) -> IndexMap<String, f64> {
    let totals = &found.totals[school];
    let known = found.known[school];
    match fact.values() {
        Values::Categorical(variable, _) => {
            variable.states().iter().cloned().zip(totals.iter().copied()).collect()
        }
        Values::Numeric(_) if known == 0 => IndexMap::new(),
        Values::Numeric(_) => IndexMap::from([("mean".to_owned(), totals[0] / known as f64)]),
    }
}
