//! Putting names on the numbers of a consensus.

use indexmap::IndexMap;
use synod_data::{Column, Table, Values, Variable};
use synod_experts::{
    Component, Consensus, Contrast, MOST_PAIRED_EXPERTS, Profile, Ratings, SkipLogic, association,
    contrasts, principal_components, profiles,
};
use synod_graph::Edge;

use super::result::{
    Covariate, DefiningTrait, Distinction, EdgeFrequency, Evidence, Expert, Intervals, Loading,
    Pca, Target, TargetState,
};
use super::sentences;
use crate::NamedEdge;
use crate::output::{Marginals, name_marginals, name_states};
use crate::{Cluster, Error, PanelOptions, PanelResult, VERSION};

const COMPONENTS: usize = 3;
const LOADINGS_LISTED: usize = 10;

pub(super) struct Describer<'a> {
    pub(super) study: &'a synod_io::Study,
    pub(super) experts: &'a [String],
    pub(super) skip_logic: &'a SkipLogic,
    pub(super) ratings: Option<&'a Ratings>,
    pub(super) consensus: &'a Consensus,
}

pub(super) fn cluster_id(school: usize) -> String {
    (school + 1).to_string()
}

impl Describer<'_> {
    pub(super) fn describe(
        &self,
        options: &PanelOptions,
        target: Option<usize>,
        covariates: Option<&Table>,
        mut notes: Vec<String>,
    ) -> Result<PanelResult, Error> {
        let Consensus { model, schools, outcomes, .. } = self.consensus;
        let facts = covariates.map_or(&[][..], Table::columns);
        notes.extend(self.warnings());
        let (contrasts, uncertainty) = (
            contrasts(model, self.skip_logic, self.ratings.map(|ratings| (ratings, &schools[..])))?,
            self.consensus.uncertainty.as_ref(),
        );
        let mut result = PanelResult {
            version: VERSION.to_owned(),
            simulated: false,
            settings: options.clone(),
            experts: self.experts.len(),
            variables: self.attributes().into_iter().map(|node| self.name(node)).collect(),
            admissible: self.consensus.sampling_error.is_none().then(|| outcomes.row_count()),
            sampling_error: self.consensus.sampling_error,
            findings: Vec::new(),
            outliers: self.consensus.outliers.iter().map(|&expert| self.expert(expert)).collect(),
            together: uncertainty.map(|own| own.together.clone()).unwrap_or_default(),
            evidence: self
                .consensus
                .evidence
                .iter()
                .map(|own| Evidence {
                    groups: own.groups,
                    schools: own.schools,
                    explained: own.explained,
                    separation: own.separation,
                    excess: own.excess,
                    rest_is_chance: own.rest_is_chance,
                    distinct: own.is_distinct,
                    best: own.is_best,
                })
                .collect(),
            intervals: uncertainty
                .iter()
                .flat_map(|own| &own.intervals)
                .map(|own| self.intervals(own, target))
                .collect(),
            items: self.items(target),
            objective: self.consensus.objective(),
            clusters: (0..schools.len())
                .map(|school| self.cluster(school, &contrasts[school]))
                .collect::<Result<_, _>>()?,
            marginals: self.marginals(&[])?,
            selector: model.variables()[self.selector()].name().to_owned(),
            not_applicable: name_states(self.variables().iter().enumerate().filter_map(
                |(node, variable)| Some((variable, self.skip_logic.rule(node)?.not_applicable)),
            )),
            by_expert: self.experts(),
            divergences: if self.experts.len() <= MOST_PAIRED_EXPERTS {
                self.consensus.divergences()
            } else {
                Vec::new()
            },
            edge_frequencies: self.edge_frequencies(),
            shared_edges: self
                .consensus
                .shared_edges()
                .into_iter()
                .map(|edge| self.edge(edge))
                .collect(),
            pca: self.pca(&mut notes)?,
            target: target.map(|target| self.target(target)).transpose()?,
            covariates: facts.iter().map(|fact| self.covariate(fact, options.seed)).collect(),
            notes,
            study: self.study.text().to_owned(),
            model: model.clone(),
        };
        result.findings = result.findings();
        Ok(result)
    }

    fn intervals(&self, own: &synod_experts::Intervals, target: Option<usize>) -> Intervals {
        let ends = self.variables().iter().zip(&own.ends).map(|(variable, ends)| {
            (
                variable.name().to_owned(),
                variable.states().iter().cloned().zip(ends.iter().copied()).collect(),
            )
        });
        Intervals {
            target: target.zip(own.given).map(|(target, state)| self.state(target, state)),
            cluster: own.school.map(cluster_id),
            ends: ends.collect(),
        }
    }

    fn stability(&self, experts: &[usize]) -> Option<f64> {
        let own = &self.consensus.uncertainty.as_ref()?.stability;
        Some(experts.iter().map(|&expert| own[expert]).sum::<f64>() / experts.len() as f64)
    }

    fn variables(&self) -> &[Variable] {
        self.consensus.model.networks()[0].variables()
    }

    fn selector(&self) -> usize {
        self.variables().len()
    }

    fn attributes(&self) -> Vec<usize> {
        (0..self.variables().len()).collect()
    }

    fn name(&self, node: usize) -> String {
        self.variables()[node].name().to_owned()
    }

    fn state(&self, node: usize, state: u8) -> String {
        self.variables()[node].states()[usize::from(state)].clone()
    }

    fn expert(&self, expert: usize) -> String {
        self.experts[expert].clone()
    }

    fn edge(&self, Edge { from, to, directed }: Edge) -> NamedEdge {
        NamedEdge { from: self.name(from), to: self.name(to), directed }
    }

    fn marginals(&self, evidence: &[(usize, u8)]) -> Result<Marginals, Error> {
        Ok(name_marginals(
            self.variables()
                .iter()
                .zip(&self.consensus.model.marginals(&self.attributes(), evidence)?.value),
        ))
    }

    fn cluster(&self, school: usize, contrasts: &[Contrast]) -> Result<Cluster, Error> {
        let model = &self.consensus.model;
        let within = [(self.selector(), school as u8)];
        let (mode, ln_probability) = model.most_probable(&self.attributes(), &within)?.value;
        let distinction =
            |&Contrast { answer: (node, state), given, own, others, .. }: &Contrast| {
                let given =
                    name_states(given.map(|(node, state)| (&self.variables()[node], state)));
                Distinction {
                    variable: self.name(node),
                    state: self.state(node, state),
                    given,
                    probability: own,
                    others,
                    sentence: String::new(),
                }
                .spelt(&cluster_id(school))
            };
        Ok(Cluster {
            stability: self.stability(&self.consensus.schools[school].members),
            distinctions: contrasts.iter().map(distinction).collect(),
            id: cluster_id(school),
            weight: model.weights()[school],
            members: self.consensus.schools[school]
                .members
                .iter()
                .map(|&member| self.expert(member))
                .collect(),
            marginals: self.marginals(&within)?,
            mode: name_states(self.variables().iter().zip(mode)),
            mode_probability: libm::exp(ln_probability),
            edges: model.networks()[school]
                .dag()
                .arcs()
                .map(|(from, to)| self.edge(Edge { from, to, directed: true }))
                .collect(),
        })
    }

    fn experts(&self) -> Vec<Expert> {
        let mut places = vec![(0, 0.0); self.experts.len()];
        for (number, school) in self.consensus.schools.iter().enumerate() {
            school
                .members
                .iter()
                .zip(&school.divergences)
                .for_each(|(&member, &divergence)| places[member] = (number, divergence));
        }
        let describe = |(expert, (school, divergence)): (usize, (usize, f64))| {
            let dag = self.consensus.networks[expert].dag();
            let family = |node| {
                (
                    self.name(node),
                    dag.parents(node).iter().map(|&parent| self.name(parent)).collect(),
                )
            };
            let parents = self.attributes().into_iter().map(family).collect();
            Expert {
                name: self.expert(expert),
                cluster: cluster_id(school),
                ratings: self.ratings.map(|ratings| ratings.rows_of(expert).len()),
                stability: self.stability(&[expert]),
                outlier: self.consensus.outliers.contains(&expert),
                divergence,
                parents,
            }
        };
        places.into_iter().enumerate().map(describe).collect()
    }

    fn edge_frequencies(&self) -> Vec<EdgeFrequency> {
        let counts = self.consensus.arc_counts();
        let frequency = |(&(from, to), &experts): (&(usize, usize), &usize)| EdgeFrequency {
            from: self.name(from),
            to: self.name(to),
            experts,
            share: experts as f64 / self.experts.len() as f64,
            adjacent: experts + counts.get(&(to, from)).unwrap_or(&0),
        };
        counts.iter().map(frequency).collect()
    }

    fn pca(&self, notes: &mut Vec<String>) -> Result<Pca, Error> {
        let joints = &self.consensus.joints;
        // Among sampled outcomes, a few that one expert favours would take up the components.
        let roots = |joint: &synod_experts::Distribution| {
            joint.probabilities().iter().map(|p| p.sqrt()).collect::<Vec<_>>()
        };
        let components = match self.consensus.sampling_error {
            Some(_) => {
                principal_components(&joints.iter().map(roots).collect::<Vec<_>>(), COMPONENTS)
            }
            None => principal_components(joints, COMPONENTS),
        };
        if components.iter().any(|component| !component.converged) {
            notes.push("the principal components did not converge, so the map of the experts is approximate; the schools do not depend on it".to_owned());
        }
        let codes = self.consensus.outcomes.codes()?;
        let heaviest = |component: &Component| {
            let mut outcomes: Vec<_> = component.loadings.iter().copied().enumerate().collect();
            outcomes.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            let states = |outcome: usize| {
                name_states(self.variables().iter().zip(codes.iter().map(|codes| codes[outcome])))
            };
            outcomes
                .into_iter()
                .take(LOADINGS_LISTED)
                .map(|(outcome, loading)| Loading { states: states(outcome), loading })
                .collect()
        };
        let by_state = |component: &Component| {
            let mut sums: Vec<_> =
                self.variables().iter().map(|variable| vec![0.0; variable.state_count()]).collect();
            for (sums, codes) in sums.iter_mut().zip(&codes) {
                codes
                    .iter()
                    .zip(&component.loadings)
                    .for_each(|(&code, loading)| sums[usize::from(code)] += loading);
            }
            name_marginals(self.variables().iter().zip(&sums))
        };
        let position = |expert: usize| {
            (
                self.expert(expert),
                components.iter().map(|component| component.scores[expert]).collect(),
            )
        };
        Ok(Pca {
            variance: components.iter().map(|component| component.variance).collect(),
            coordinates: (0..self.experts.len()).map(position).collect(),
            loadings: components.iter().map(heaviest).collect(),
            state_loadings: components.iter().map(by_state).collect(),
        })
    }

    fn target(&self, target: usize) -> Result<Target, Error> {
        let others = |marginals: &[Vec<f64>]| {
            name_marginals(
                self.variables()
                    .iter()
                    .zip(marginals)
                    .enumerate()
                    .filter(|&(node, _)| node != target)
                    .map(|(_, pair)| pair),
            )
        };
        let describe = |profile: Profile| {
            let definition = profile.traits.iter().map(|part| DefiningTrait {
                variable: self.name(part.variable),
                state: self.state(part.variable, part.state),
                probability: part.probability,
                clusters: part.schools,
            });
            let by_cluster =
                profile.by_school.iter().enumerate().filter_map(|(school, given)| {
                    Some((cluster_id(school), others(given.as_ref()?)))
                });
            let definition: Vec<_> = definition.collect();
            let sentence = sentences::definition(
                &self.name(target),
                &self.state(target, profile.state),
                &definition,
                self.consensus.schools.len(),
            );
            let state = TargetState {
                probability: profile.probability,
                definition,
                sentence,
                overall: others(&profile.overall),
                by_cluster: by_cluster.collect(),
            };
            (self.state(target, profile.state), state)
        };
        let profiles = profiles(&self.consensus.model, target, self.skip_logic)?;
        Ok(Target {
            variable: self.name(target),
            states: profiles.into_iter().map(describe).collect(),
        })
    }

    fn covariate(&self, fact: &Column, seed: u64) -> Covariate {
        let found = association(fact, &self.consensus.schools, seed);
        let within = |school: usize| match fact.values() {
            Values::Categorical(variable, _) => variable
                .states()
                .iter()
                .cloned()
                .zip(found.totals[school].iter().copied())
                .collect(),
            Values::Numeric(_) if found.known[school] == 0 => IndexMap::new(),
            Values::Numeric(_) => IndexMap::from([(
                "mean".to_owned(),
                found.totals[school][0] / found.known[school] as f64,
            )]),
        };
        Covariate {
            name: fact.name().to_owned(),
            measure: if matches!(fact.values(), Values::Numeric(_)) { "eta" } else { "cramers_v" },
            strength: found.strength,
            p: found.p,
            by_cluster: (0..found.known.len())
                .map(|school| (cluster_id(school), within(school)))
                .collect(),
        }
    }
}
