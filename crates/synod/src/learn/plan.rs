//! One learner, fully chosen, and running it on rows or on their resamples.

use std::sync::Arc;

use synod_constraint::{Bootstrap, Votes};
use synod_data::{Index, Monitor, Table};
use synod_graph::{Constraints, Edge, Pdag};
use synod_io::Study;
use synod_score::{Score, Scorer, Uniform};
use synod_search::{Averaging, Search, TabuOptions};

use super::Threshold;
use crate::gaps::treatment_note;
use crate::prepare::Needs;
use crate::prior::{Prior, scorer_under};
use crate::testing::Testing;
use crate::{
    Choice, Error, LearnMethod, LearnOptions, NeighborMethod, ReferenceName, ScoreName,
    ScoreOptions, SearchName, TestingOptions,
};

/// `auto` keeps the pairs that more than this share of its graphs join.
const LIKELY: f64 = 0.4;

/// A phase of tests, a phase of search, or the one and then the other.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The options with their defaults filled in.
    pub(super) settings: LearnOptions,
    pub(super) testing: Option<Testing>,
    pub(super) searching: Option<(Search, Score)>,
    /// `None` for PC, and where there are no tests.
    local: Option<NeighborMethod>,
    pub(super) prior: Option<Arc<Prior>>,
    pub(super) constraints: Constraints,
    pub(super) target: Option<usize>,
    /// Whether a threshold applies to each direction, as in Aussem et al. (2010), and not to the pair.
    pub(super) votes_by_direction: bool,
    is_brief: bool,
}

/// What one run found.
#[derive(Default)]
pub(super) struct Learned {
    /// An undirected edge is listed in the direction that a search gave it.
    pub(super) edges: Vec<Edge>,
    /// The votes of the graphs that were averaged, if any were.
    pub(super) votes: Option<Votes>,
    /// The pairs on which their chains did not agree.
    pub(super) disputed: Vec<(usize, usize)>,
    pub(super) met_bound: bool,
    pub(super) conflicts: Vec<[usize; 3]>,
    pub(super) dropped: Vec<Edge>,
}

impl Plan {
    /// Also returns `table` with the column types that the plan needs.
    pub(super) fn new(
        mut table: Table,
        study: &Study,
        options: &LearnOptions,
        notes: &mut Vec<String>,
        monitor: Monitor<'_>,
    ) -> Result<(Self, Table), Error> {
        let (local, search) = phases(options)?;
        let usual = match search {
            _ if table.has_numbers() => ScoreName::Additive,
            Some(SearchName::Gtt) => ScoreName::K2,
            _ if options.method == LearnMethod::Auto => ScoreName::Adaptive,
            _ => ScoreName::Bic,
        };
        let scoring = search.map(|_| options.scoring.resolve(usual)).transpose()?;
        let score_name = scoring.and_then(|(_, scoring)| scoring.score);
        if let Some(name) = score_name {
            table = name.adapt(table, notes)?;
        }
        let has_tests = local.is_some() || options.method == LearnMethod::Pc;
        let testing = has_tests.then(|| options.testing.resolve(&table)).transpose()?;
        if let Some(Testing { name, .. }) = testing {
            if let Some(score) = score_name.filter(|score| {
                ![score.needs(), name.needs()].contains(&Needs::Anything)
                    && score.needs() != name.needs()
            }) {
                return Err(Error::request(format!(
                    "the {} score and the {} test need different types of column; drop --test",
                    score.name(),
                    name.name()
                )));
            }
            table = name.adapt(table, notes)?;
        }
        notes.extend(treatment_note(&table, score_name, testing.map(|testing| testing.name)));

        let search = search.map(|name| match name {
            SearchName::Gtt => Search::ThickThinning,
            SearchName::Hc => Search::HillClimbing,
            SearchName::Tabu => Search::Tabu(TabuOptions::default()),
        });
        let mut constraints = study.constraints(&table, options.max_parents)?;
        let usual_reference = match options.method {
            LearnMethod::Auto => ReferenceName::Sparse,
            _ => ReferenceName::Uniform,
        };
        let prior = options.beliefs.load(
            usual_reference,
            &table.names(),
            &mut constraints,
            options.seed,
            notes,
            monitor,
        )?;
        let plan = Self {
            settings: LearnOptions {
                scoring: scoring.map(|(_, scoring)| scoring).unwrap_or_default(),
                testing: testing.map(Testing::settings).unwrap_or_default(),
                beliefs: search
                    .map(|_| options.beliefs.settings(prior.as_ref()))
                    .unwrap_or_default(),
                ..options.clone()
            },
            testing,
            searching: search.zip(scoring.map(|(score, _)| score)),
            local,
            prior: prior.map(Arc::new),
            constraints,
            target: options.target.as_ref().map(|name| table.position(name)).transpose()?,
            votes_by_direction: search.is_none(),
            is_brief: false,
        };
        Ok((plan, table))
    }

    fn averages(&self) -> bool {
        self.settings.method == LearnMethod::Auto
    }

    /// The same plan for one of many resamples or folds, whose errors average out.
    pub(super) fn brief(&self) -> Self {
        Self { is_brief: true, ..self.clone() }
    }

    /// The edges that pass `threshold`, the most confident first.
    pub(super) fn consensus(&self, votes: &Votes, threshold: f64) -> Vec<Edge> {
        if self.votes_by_direction {
            return votes.consensus(threshold);
        }
        let mut edges = votes.well_supported(self.constraints.required().node_count(), threshold);
        // An edge that closed a cycle has lost its direction, which the constraints may not allow.
        edges.retain(|edge| {
            edge.directed
                || self.constraints.allows(edge.from, edge.to)
                    && self.constraints.allows(edge.to, edge.from)
        });
        edges
    }

    /// The share of the averaged graphs that a pair must pass.
    pub(super) fn likely(&self) -> f64 {
        match self.settings.threshold {
            Some(Threshold::Share(share)) if self.settings.bootstrap.is_none() => share,
            _ => LIKELY,
        }
    }

    fn average(&self, scorer: &Scorer<'_>, monitor: Monitor<'_>) -> Result<Learned, Error> {
        let prior = self.prior.as_deref().map_or(&Uniform as _, Prior::structure);
        let mut averaging = Averaging::new(self.settings.seed);
        averaging.prior_is_sparse = self.prior.as_deref().is_some_and(Prior::is_sparse);
        averaging.brief = self.is_brief;
        let averaged = averaging.run(scorer, prior, &self.constraints, monitor)?;
        let votes = averaged
            .essential_graphs(prior, &self.constraints)
            .map(|graph| Votes::of(&graph, self.target))
            .fold(Votes::default(), Votes::joined);
        let mut edges = self.consensus(&votes, self.likely());
        let (dropped, disputed) = (self.constraints.trim_parents(&mut edges), averaged.disputed);
        Ok(Learned { edges, votes: Some(votes), dropped, disputed, ..Learned::default() })
    }

    pub(super) fn run(&self, index: &Index, monitor: Monitor<'_>) -> Result<Learned, Error> {
        if let Some((_, score)) = self.searching.filter(|_| self.averages()) {
            return self.average(&Scorer::new(index, score)?, monitor);
        }
        let mut learned = Learned::default();
        let mut narrowed = None;
        if let Some(testing) = self.testing {
            let mut learner = testing.learner(index, &self.constraints)?;
            let skeleton =
                self.local.map(|method| learner.skeleton(method.local(), monitor)).transpose()?;
            let oriented = match (skeleton, self.searching) {
                (Some(mut skeleton), Some(_)) => {
                    self.prior.iter().for_each(|prior| prior.widen(&mut skeleton));
                    narrowed = Some(self.constraints.within(&skeleton));
                    None
                }
                (Some(skeleton), None) => Some(learner.orient(&skeleton)),
                (None, _) => Some(learner.pc_stable(monitor)?),
            };
            if let Some(oriented) = oriented {
                (learned.edges, learned.conflicts, learned.dropped) =
                    (oriented.graph.edges(), oriented.conflicts, oriented.dropped);
            }
            learned.met_bound = learner.met_bound();
        }
        if let Some((search, score)) = self.searching {
            let dag = search
                .run_with_prior(
                    &mut scorer_under(self.prior.as_deref(), index, score)?,
                    self.prior.as_deref().map_or(&Uniform, Prior::structure),
                    narrowed.as_ref().unwrap_or(&self.constraints),
                    monitor,
                )?
                .dag;
            let mut graph = dag.essential_graph_under(&self.constraints);
            self.prior.iter().for_each(|prior| prior.direct(&dag, &mut graph));
            learned.edges = dag
                .arcs()
                .map(|(from, to)| Edge { from, to, directed: graph.has_arc(from, to) })
                .collect();
        }
        Ok(learned)
    }

    /// The votes of the numbered `replicates` of `table`. `tick` hears of each as it ends.
    pub(super) fn vote(
        &self,
        table: &Table,
        replicates: impl Iterator<Item = usize>,
        tick: impl Fn() -> Result<(), synod_data::Cancelled> + Sync,
    ) -> Result<Votes, Error> {
        let mut bootstrap = Bootstrap::new(self.settings.seed);
        bootstrap.subsample = self.settings.subsample;
        let mut plan = self.brief();
        plan.testing
            .iter_mut()
            .for_each(|testing| testing.resampled = bootstrap.subsample.is_none());
        bootstrap.run(table, &replicates.collect::<Vec<_>>(), |index| {
            let learned = plan.run(index, Monitor::default())?;
            let mut votes =
                Votes::of(&Pdag::from_edges(index.variable_count(), &learned.edges), self.target);
            (votes.bounded, votes.conflicted) =
                (learned.met_bound.into(), (!learned.conflicts.is_empty()).into());
            tick()?;
            Ok(votes)
        })
    }
}

/// The local method and the search that the options name. An option that neither uses is an error.
fn phases(options: &LearnOptions) -> Result<(Option<NeighborMethod>, Option<SearchName>), Error> {
    let hybrid = |usual| (Some(usual), Some(options.maximize.unwrap_or_default()));
    let (local, search) = match options.method {
        LearnMethod::Rhpc => (Some(options.restrict.unwrap_or_default()), None),
        LearnMethod::Pc => (None, None),
        LearnMethod::Gtt => (None, Some(SearchName::Gtt)),
        LearnMethod::Hc => (None, Some(SearchName::Hc)),
        LearnMethod::Tabu | LearnMethod::Auto => (None, Some(SearchName::Tabu)),
        LearnMethod::Mmhc => hybrid(NeighborMethod::Mmpc),
        LearnMethod::H2pc => hybrid(options.restrict.unwrap_or_default()),
        LearnMethod::Rsmax2 => hybrid(options.restrict.unwrap_or(NeighborMethod::Hiton)),
    };
    let unused = [
        (
            search.is_none() && options.beliefs.prior.is_some(),
            "uses no score, and so no prior; drop --prior, or use --method h2pc",
        ),
        (
            search.is_none() && options.beliefs.reference.is_some(),
            "uses no score, and so no prior; drop --reference, or use --method h2pc",
        ),
        (
            search.is_none() && options.scoring != ScoreOptions::default(),
            "uses no score; drop --score and --ess, or use --method h2pc",
        ),
        (
            local.is_none() && search.is_some() && options.testing != TestingOptions::default(),
            "uses no tests; drop --test, --alpha and their like, or use --method rhpc",
        ),
        (
            options.restrict.is_some() && options.restrict != local,
            "takes no --restrict; use --method rsmax2",
        ),
        (
            options.maximize.is_some() && options.maximize != search,
            "takes no --maximize; use --method rsmax2",
        ),
    ];
    match unused.into_iter().find(|&(applies, _)| applies) {
        Some((_, advice)) => {
            Err(Error::request(format!("the method {} {advice}", options.method.name())))
        }
        None => Ok((local, search)),
    }
}
