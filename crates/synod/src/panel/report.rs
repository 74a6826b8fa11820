//! A panel's report.

use rayon::prelude::*;
use synod_data::{MAX_STATES, Monitor};
use synod_infer::QueryError;
use synod_report::{Belief, Page, Report};

use super::PanelResult;
use super::figures::is_open;
use crate::output::{Grid, Marginals, counted, row};
use crate::report::{self, LOPEZ_CRUZ, graph_of};
use crate::{Error, PanelMethod, PoolName};

/// The most probabilities that a report holds for its clicks, at about four bytes each.
const MOST_ANSWERS: usize = 1_000_000;

impl PanelResult {
    /// The report that `-o` saves, with its figures.
    pub fn report(&self, monitor: Monitor<'_>) -> Result<Page, Error> {
        let simulated = self
            .simulated
            .then(|| "These ratings are simulated: no real expert gave them.".to_owned());
        let strongest = self
            .clusters
            .iter()
            .take(6)
            .filter_map(|cluster| Some(cluster.distinctions.first()?.sentence.clone()));
        let mut report = Report::new(
            "Schools of thought and their consensus",
            &simulated
                .into_iter()
                .chain(self.findings.clone())
                .chain(strongest)
                .collect::<Vec<_>>(),
        );
        let mut notes = self.notes.clone();

        report.section("The schools");
        let stability = if self.clusters[0].stability.is_some() {
            " Stability, from 0 to 1, is how well that survives resampling the items."
        } else {
            ""
        };
        report.table(
            &format!(
                "The members of each school, which the model calls {}.{stability}",
                self.selector
            ),
            self.school_table(usize::MAX).rows(),
        );
        let network = |(cluster, network): (&super::Cluster, _)| {
            let marginals =
                cluster.marginals.values().map(|states| states.values().copied().collect());
            let caption = format!(
                "The network of school {} ({}).",
                cluster.id,
                counted(cluster.members.len(), "expert")
            );
            (
                format!("school-{}", cluster.id),
                caption,
                cluster.weight,
                graph_of(network, marginals),
            )
        };
        report.mixture(
            &self.clusters.iter().zip(self.model.networks()).map(network).collect::<Vec<_>>(),
            &self.beliefs(&mut notes, monitor)?,
        );
        (self.clusters.len() + 1..=MAX_STATES)
            .for_each(|unused| report.figure(&format!("school-{unused}"), "", None));
        self.draw_distinctions(&mut report);
        self.draw_experts(&mut report);
        self.draw_structure(&mut report);

        report.section("The consensus");
        let with_intervals = if self.intervals.is_empty() { "" } else { ", with 95% intervals" };
        if let Some(target) = &self.target {
            report.list(
                target
                    .states
                    .values()
                    .filter(|_| self.variables.len() > 1)
                    .map(|state| &state.sentence),
            );
            let columns = target
                .states
                .iter()
                .map(|(state, own)| (state.clone(), &own.overall, None, Some(&**state)));
            report.table(
                &format!(
                    "The probability of each answer given {}, in the whole panel{with_intervals}.",
                    target.variable
                ),
                self.probability_table(columns.collect()).rows(),
            );
        }
        self.draw_conditionals(&mut report);
        let schools = self
            .clusters
            .iter()
            .filter(|_| self.clusters.len() > 1)
            .map(|own| (format!("school {}", own.id), &own.marginals, Some(&*own.id), None));
        let columns = [("all".to_owned(), &self.marginals, None, None)].into_iter().chain(schools);
        report.table(
            &format!("The probability of each answer{with_intervals}."),
            self.probability_table(columns.collect()).rows(),
        );
        report.table(
            "Agreement on the items, overall and within each school.",
            self.agreement_table().rows(),
        );
        let splitting = self.items.splitting_items.iter().map(|item| {
            let labels = self.clusters.iter().map(|own| {
                item.by_cluster
                    .get(&own.id)
                    .map_or_else(String::new, |verdict| verdict.label.clone())
            });
            row![item.item, item.variable].into_iter().chain(labels).collect()
        });
        let header = row!["item", "attribute"]
            .into_iter()
            .chain(self.clusters.iter().map(|own| format!("school {}", own.id)));
        report.table(
            "The items on which the schools differ most, with each school's commonest answer.",
            Grid::new(header, splitting).rows(),
        );
        report.table(
            "Facts about the experts, each tested against the schools by shuffling.",
            self.covariate_table().rows(),
        );
        report::quote_inputs(&mut report, &self.study, None);
        Ok(report::finish(report, &notes, &self.methods(), &self.settings, &[LOPEZ_CRUZ]))
    }

    /// For each state of each attribute, what every school holds given it.
    fn beliefs(
        &self,
        notes: &mut Vec<String>,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Vec<Belief>>, Error> {
        let (selector, schools) = (self.variables.len(), self.clusters.len());
        let states: Vec<_> = (0..selector)
            .flat_map(|node| {
                (0..self.model.variables()[node].state_count())
                    .map(move |state| (node, state as u8))
            })
            .collect();
        let is_whole = states.len() * states.len() * schools <= MOST_ANSWERS;
        notes.extend((!is_whole).then(|| "the form has so many states that only the target's can be clicked; `synod query` takes any".to_owned()));
        let (attributes, tick) =
            (Vec::from_iter(0..selector), monitor.ticker("answering for the report", states.len()));
        let given = |&state: &(usize, u8)| -> Result<Vec<Belief>, Error> {
            tick()?;
            if !is_whole && self.settings.target.as_ref() != Some(&self.variables[state.0]) {
                return Ok(Vec::new());
            }
            let within = |school: usize| match self
                .model
                .marginals(&attributes, &[state, (selector, school as u8)])
            {
                Ok(answer) => Ok(Belief {
                    weight: libm::exp(answer.ln_evidence),
                    states: answer.value.concat(),
                }),
                Err(QueryError::ImpossibleEvidence(_)) => {
                    Ok(Belief { weight: 0.0, states: Vec::new() })
                }
                Err(cause) => Err(cause),
            };
            let mut beliefs = (0..schools).map(within).collect::<Result<Vec<_>, _>>()?;
            let total = beliefs.iter().map(|own| own.weight).sum::<f64>().max(f64::MIN_POSITIVE);
            beliefs.iter_mut().for_each(|own| own.weight /= total);
            Ok(beliefs)
        };
        states.par_iter().map(given).collect()
    }

    /// A row for each answer. A column has its title, its probabilities, and its school and state of the target.
    fn probability_table(
        &self,
        columns: Vec<(String, &Marginals, Option<&str>, Option<&str>)>,
    ) -> Grid {
        let cells = |variable: &String, state: &String| {
            let cell = |&(_, marginals, cluster, target): &(
                String,
                &Marginals,
                Option<&str>,
                Option<&str>,
            )| {
                let ends = self.intervals_of(cluster, target).map(|own| own.ends[variable][state]);
                format!(
                    "{:.2}{}",
                    marginals[variable][state],
                    ends.map(|[low, high]| format!(" ({low:.2}–{high:.2})")).unwrap_or_default()
                )
            };
            row![variable, state].into_iter().chain(columns.iter().map(cell)).collect()
        };
        let answers = columns
            .iter()
            .take(1)
            .flat_map(|first| first.1)
            .flat_map(|(variable, states)| states.keys().map(move |state| (variable, state)));
        Grid::new(
            ["attribute", "answer"].into_iter().chain(columns.iter().map(|column| &*column.0)),
            answers
                .filter(|(variable, state)| {
                    is_open(columns.iter().map(|own| own.1), variable, state)
                })
                .map(|(variable, state)| cells(variable, state)),
        )
    }

    fn methods(&self) -> Vec<String> {
        let (settings, has_ratings) =
            (&self.settings, self.by_expert.iter().any(|own| own.ratings.is_some()));
        let mean =
            if settings.pool == PoolName::Linear { "arithmetic" } else { "normalised geometric" };
        let mut sentences = vec![match settings.method {
            _ if !has_ratings => "Each expert gave a Bayesian network. The experts were grouped by K-means on the distributions of those networks, and each school got a network of its own.".to_owned(),
            PanelMethod::Published => format!("A Bayesian network was learned for each expert by greedy thick thinning with the K2 score. The experts were grouped by K-means on the Jensen–Shannon divergence between their joint distributions, with the {mean} mean as centre, and a network was learned to represent each school."),
            PanelMethod::Refined => "A Bayesian network was learned for each expert by hill climbing with the BDeu score. The experts were grouped by K-means on their counts in the families of those networks, scaled as in Pearson's χ². Each school's network was learned from its members' ratings by tabu search.".to_owned(),
        }];
        sentences.push(match settings.clusters {
 _ if self.experts == 1 => "With one expert there was nothing to group.".to_owned(),
            Some(_) => "The number of schools was given.".to_owned(),
            None => "The number of schools was chosen by comparing what each further group explains with the differences that remain within the groups.".to_owned(),
        });
        sentences.push("The schools' networks, weighted by their shares of the experts, form a consensus multinet (López-Cruz et al. 2014), in which inference is exact.".to_owned());
        let resamples =
            settings.bootstrap.unwrap_or(synod_experts::RefinedOptions::default().resamples);
        sentences.extend((!self.intervals.is_empty()).then(|| {
            format!(
                "Stability and intervals are from {} of the items.",
                counted(resamples, "resample")
            )
        }));
        sentences.extend(self.sampling_error.map(|error| {
            format!(
                "Divergences were estimated from draws, with a standard error of {error:.3} bits."
            )
        }));
        sentences
    }
}
