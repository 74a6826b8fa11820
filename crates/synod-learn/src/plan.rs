//! One learner, fully chosen, and running it on a table or on its resamples.

use std::sync::Arc;

use rayon::prelude::*;
use synod_constraint::{Bootstrap, Oriented, Votes};
use synod_data::{Index, Monitor, Table};
use synod_graph::{Constraints, Dag, Edge, Pdag};
use synod_score::{Score, Scorer};
use synod_search::{Averaged, Averaging, Search, TabuOptions, essential_graphs};

use crate::diagnose::treatment_note;
use crate::jobs::Jobs;
use crate::options::Phases;
use crate::prepare::convert_for;
use crate::prior::{reference_of, scorer_under, structure_of};
use crate::scoring::Scoring;
use crate::testing::Testing;
use crate::{
    Background, LearnError, LearnMethod, LearnerOptions, Note, Prior, Purpose, ReferenceName,
    ScoreName, SearchName, TestName, ThresholdRule,
};

/// The share of graphs that must join a pair, unless a threshold is given.
const USUAL_PAIR_THRESHOLD: f64 = 0.4;
/// The share of graphs that must have a direction, as in Aussem et al. (2010).
const USUAL_DIRECTION_THRESHOLD: f64 = 0.25;
/// A thread counts the votes of so many drawn graphs at a time.
const DRAWS_PER_JOB: usize = 25;

/// A phase of tests, a phase of search, or the one and then the other.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// The options with their defaults filled in.
    pub(crate) settings: LearnerOptions,
    phases: Phases,
    pub(crate) testing: Option<Testing>,
    pub(crate) scoring: Option<Scoring>,
    /// `None` is the uniform prior.
    pub(crate) prior: Option<Arc<Prior>>,
    pub(crate) constraints: Constraints,
    pub(crate) target: Option<usize>,
    /// Whether a threshold applies to each direction, and not to the pair.
    pub(crate) votes_by_direction: bool,
    /// Whether chains are kept short, as in one of many resamples or folds, whose errors average out.
    is_brief: bool,
}

/// What one run found.
#[derive(Default)]
pub(crate) struct Found {
    /// An undirected edge is listed in the direction that a search gave it.
    pub(crate) edges: Vec<Edge>,
    /// The votes of the graphs that were averaged, if any were.
    pub(crate) votes: Option<Votes>,
    /// Those graphs.
    pub(crate) dags: Vec<Dag>,
    /// The pairs on which the Markov chains did not agree.
    pub(crate) disputed: Vec<(usize, usize)>,
    /// Whether the limit on the size of separating sets was met.
    pub(crate) met_conditioning_limit: bool,
    pub(crate) overruled_colliders: Vec<[usize; 3]>,
    /// The edges that were left out to keep to the constraints.
    pub(crate) dropped: Vec<Edge>,
}

impl Plan {
    /// Also returns `table` with the column types that the plan needs.
    pub(crate) fn new(
        mut table: Table,
        options: &LearnerOptions,
        background: &Background,
        notes: &mut Vec<Note>,
    ) -> Result<(Self, Table), LearnError> {
        let phases = options.phases();
        let mut scoring = None;
        if phases.search.is_some() {
            let chosen = options.scoring.resolve(usual_score(options, &table))?;
            table = convert_for(Purpose::Score(chosen.name), table, notes)?;
            scoring = Some(chosen);
        }
        let mut testing = None;
        if phases.has_tests() {
            let chosen = options.testing.resolve(TestName::usual_for(&table))?;
            if let Some(Scoring { name: score, .. }) = scoring
                && !Purpose::Score(score).needs().agrees_with(Purpose::Test(chosen.name).needs())
            {
                return Err(LearnError::ScoreAndTestDisagree { score, test: chosen.name });
            }
            table = convert_for(Purpose::Test(chosen.name), table, notes)?;
            testing = Some(chosen);
        }

        let prior = background.prior_or(options.reference.unwrap_or(options.usual_reference()));
        let settings = LearnerOptions {
            scoring: scoring.map(Scoring::settings).unwrap_or_default(),
            testing: testing.map(Testing::settings).unwrap_or_default(),
            reference: scoring.map(|_| reference_of(prior.as_deref())),
            ..options.clone()
        };
        notes.extend(treatment_note(&table, settings.scoring.score, settings.testing.test));
        let plan = Self {
            settings,
            phases,
            testing,
            scoring,
            prior,
            constraints: background.constraints.clone(),
            target: options.target.as_ref().map(|name| table.position(name)).transpose()?,
            votes_by_direction: scoring.is_none(),
            is_brief: false,
        };
        Ok((plan, table))
    }

    /// The same plan for one of many resamples or folds.
    pub(crate) fn brief(&self) -> Self {
        Self { is_brief: true, ..self.clone() }
    }

    /// The threshold of a consensus, or `None` if it is to be chosen by simulation.
    pub(crate) fn fixed_threshold(&self) -> Option<f64> {
        match self.settings.threshold {
            None if self.votes_by_direction => Some(USUAL_DIRECTION_THRESHOLD),
            None => Some(USUAL_PAIR_THRESHOLD),
            Some(ThresholdRule::Share(share)) => Some(share),
            Some(ThresholdRule::BySimulation) => None,
        }
    }

    /// The share of the graphs of `auto` that must join a pair. In a bootstrap, a given threshold is for
    /// the resamples and not for these.
    pub(crate) fn averaging_threshold(&self) -> f64 {
        match self.settings.threshold {
            Some(ThresholdRule::Share(share)) if self.settings.bootstrap.is_none() => share,
            _ => USUAL_PAIR_THRESHOLD,
        }
    }

    /// The edges that pass `threshold`, the most confident first.
    pub(crate) fn consensus(&self, votes: &Votes, threshold: f64) -> Vec<Edge> {
        if self.votes_by_direction {
            return votes.consensus(threshold);
        }
        let constraints = &self.constraints;
        let mut edges = votes.well_supported(constraints.required().node_count(), threshold);
        // An edge that closed a cycle has lost its direction, which the constraints may not allow.
        edges.retain(|&Edge { from, to, directed }| {
            directed || constraints.allows(from, to) && constraints.allows(to, from)
        });
        edges
    }

    /// Learns one graph from the rows of `index`.
    pub(crate) fn run(&self, index: &Index, monitor: Monitor<'_>) -> Result<Found, LearnError> {
        let score = self.scoring.map(|scoring| scoring.score);
        match (self.testing, score) {
            (Some(testing), Some(score)) => self.test_and_search(index, testing, score, monitor),
            (Some(testing), None) => self.test(index, testing, monitor),
            (None, Some(score)) if self.settings.method == LearnMethod::Auto => {
                self.average(index, score, monitor)
            }
            (None, Some(score)) => self.search(index, score, &self.constraints, monitor),
            (None, None) => unreachable!("every method has tests or a score"),
        }
    }

    /// The votes of the numbered `replicates` of `table`. Each is one of `jobs`.
    pub(crate) fn vote(
        &self,
        table: &Table,
        replicates: impl Iterator<Item = usize>,
        jobs: &Jobs<'_>,
    ) -> Result<Votes, LearnError> {
        let mut bootstrap = Bootstrap::new(self.settings.seed);
        bootstrap.subsample = self.settings.subsample;
        let mut plan = self.brief();
        if let Some(testing) = &mut plan.testing {
            testing.resampled = bootstrap.subsample.is_none();
        }
        bootstrap.run(table, &replicates.collect::<Vec<_>>(), |index| {
            let found = jobs.run(|monitor| plan.run(index, monitor))?;
            let graph = Pdag::from_edges(index.variable_count(), &found.edges);
            let mut votes = Votes::of(&graph, self.target);
            votes.bounded = found.met_conditioning_limit.into();
            votes.conflicted = (!found.overruled_colliders.is_empty()).into();
            Ok(votes)
        })
    }

    /// The default learner: the consensus of posterior samples.
    fn average(
        &self,
        index: &Index,
        score: Score,
        monitor: Monitor<'_>,
    ) -> Result<Found, LearnError> {
        let prior = structure_of(self.prior.as_deref());
        let mut averaging = Averaging::new(self.settings.seed);
        averaging.prior_is_sparse = reference_of(self.prior.as_deref()) == ReferenceName::Sparse;
        averaging.brief = self.is_brief;
        let scorer = Scorer::new(index, score)?;
        let averaged = averaging.run(&scorer, prior, &self.constraints, monitor)?;

        let votes_of = |dags| {
            let graphs = essential_graphs(dags, prior, &self.constraints);
            graphs.map(|graph| Votes::of(&graph, self.target)).fold(Votes::default(), Votes::joined)
        };
        let votes = averaged
            .dags
            .par_chunks(DRAWS_PER_JOB)
            .map(votes_of)
            .reduce(Votes::default, Votes::joined);
        let mut edges = self.consensus(&votes, self.averaging_threshold());
        let dropped = self.constraints.trim_parents(&mut edges);
        let Averaged { dags, disputed, .. } = averaged;
        Ok(Found { edges, votes: Some(votes), dags, dropped, disputed, ..Found::default() })
    }

    /// A constraint-based learner: RHPC or PC-stable.
    fn test(
        &self,
        index: &Index,
        testing: Testing,
        monitor: Monitor<'_>,
    ) -> Result<Found, LearnError> {
        let mut learner = testing.learner(index, &self.constraints)?;
        let Oriented { graph, conflicts, dropped, .. } = match self.phases.local {
            Some(method) => {
                let skeleton = learner.skeleton(method.local_method(), monitor)?;
                learner.orient(&skeleton)
            }
            None => learner.pc_stable(monitor)?,
        };
        Ok(Found {
            edges: graph.edges(),
            met_conditioning_limit: learner.met_bound(),
            overruled_colliders: conflicts,
            dropped,
            ..Found::default()
        })
    }

    /// A hybrid learner: a search among the edges that the tests leave.
    fn test_and_search(
        &self,
        index: &Index,
        testing: Testing,
        score: Score,
        monitor: Monitor<'_>,
    ) -> Result<Found, LearnError> {
        let local = self.phases.local.unwrap_or_default().local_method();
        let mut learner = testing.learner(index, &self.constraints)?;
        let mut skeleton = learner.skeleton(local, monitor)?;
        let met_conditioning_limit = learner.met_bound();
        // The cache of tests is large, and the search has no use for it.
        drop(learner);
        if let Some(prior) = &self.prior {
            prior.add_favoured_edges(&mut skeleton);
        }
        let found = self.search(index, score, &self.constraints.within(&skeleton), monitor)?;
        Ok(Found { met_conditioning_limit, ..found })
    }

    /// A score-based learner, on the graphs that `allowed` admits.
    fn search(
        &self,
        index: &Index,
        score: Score,
        allowed: &Constraints,
        monitor: Monitor<'_>,
    ) -> Result<Found, LearnError> {
        let search = match self.phases.search.unwrap_or_default() {
            SearchName::Gtt => Search::ThickThinning,
            SearchName::Hc => Search::HillClimbing,
            SearchName::Tabu => Search::Tabu(TabuOptions::default()),
        };
        let prior = self.prior.as_deref();
        let mut scorer = scorer_under(prior, index, score)?;
        let dag = search.run_with_prior(&mut scorer, structure_of(prior), allowed, monitor)?.dag;

        let mut class = dag.essential_graph_under(&self.constraints);
        if let Some(prior) = prior {
            prior.direct_preferred_edges(&dag, &mut class);
        }
        let edges =
            dag.arcs().map(|(from, to)| Edge { from, to, directed: class.has_arc(from, to) });
        Ok(Found { edges: edges.collect(), ..Found::default() })
    }
}

fn usual_score(options: &LearnerOptions, table: &Table) -> ScoreName {
    if table.has_numbers() {
        ScoreName::Additive
    } else if options.phases().search == Some(SearchName::Gtt) {
        ScoreName::K2
    } else if options.method == LearnMethod::Auto {
        ScoreName::Adaptive
    } else {
        ScoreName::Bic
    }
}
