//! The steps from a table to a learned graph: check, resample, conclude.

pub(crate) mod doubts;
mod learned;
mod orient;

use synod_constraint::Votes;
use synod_data::{Index, Monitor, Table};
use synod_graph::{Edge, Pdag};
use synod_score::Scorer;

pub use self::learned::Learned;
use crate::diagnose::{convergence_note, dependent_roots_note, diagnose, normality_note};
use crate::jobs::Jobs;
use crate::network::list_as_in;
use crate::plan::Plan;
use crate::relations::{EdgeStrengths, higher_states, relations_of};
use crate::validation::{Validation, blanket, cross_validate};
use crate::{
    Background, JoinedPair, LearnError, LearnedEdge, LearnerOptions, Note, PreparedTable,
    UnfittedNetwork, threshold,
};

/// A result also lists its consensus at this threshold, so that a reader can explore the weaker edges.
pub const WEAKEST_THRESHOLD: f64 = 0.1;
/// An automatic threshold is chosen on so many simulated tables.
const SIMULATED_TABLES: usize = 8;

/// Learns which columns of `table` depend directly on which.
pub fn learn(
    table: &Table,
    options: &LearnerOptions,
    monitor: Monitor<'_>,
) -> Result<Learned, LearnError> {
    learn_with(table, options, &Background::none(table), monitor)
}

/// As [`learn`], within what is known beforehand.
pub fn learn_with(
    table: &Table,
    options: &LearnerOptions,
    background: &Background,
    monitor: Monitor<'_>,
) -> Result<Learned, LearnError> {
    background.check_columns(table)?;
    let options = options.clone().with_usual_resamples();
    let prepared = PreparedTable::new(table.clone(), Vec::new(), &options)?;
    let learner = Learner::new(prepared, &options, background, monitor)?;
    let votes = learner.resample(monitor)?;
    learner.conclude(votes, monitor)
}

/// A learner whose options are checked. Its steps are apart so that a bootstrap can be split among jobs.
#[derive(Debug)]
pub struct Learner {
    plan: Plan,
    prepared: PreparedTable,
    /// The prepared rows, with the column types that the score and the test need.
    converted: Table,
    background: Background,
    notes: Vec<Note>,
}

/// A graph before the user's orientations, and the votes behind it if there were any.
struct Consensus {
    edges: Vec<Edge>,
    votes: Option<Votes>,
    threshold: Option<f64>,
}

impl Learner {
    /// Checks everything that can be checked before the long work.
    pub fn new(
        prepared: PreparedTable,
        options: &LearnerOptions,
        background: &Background,
        monitor: Monitor<'_>,
    ) -> Result<Self, LearnError> {
        options.check(background.beliefs.is_some())?;
        background.check_columns(&prepared.table)?;
        monitor.report("checking the columns", 0, None)?;
        let mut notes = Vec::new();
        let (plan, converted) = Plan::new(prepared.table.clone(), options, background, &mut notes)?;
        let settings = &plan.settings;
        notes.extend_from_slice(&background.notes_on_beliefs);
        notes.extend(diagnose(&converted));
        notes.extend(normality_note(&converted, settings.scoring.score, settings.testing.test));
        notes.extend(dependent_roots_note(&prepared.table, &background.roots)?);
        Ok(Self { plan, prepared, converted, background: background.clone(), notes })
    }

    /// The options, with their defaults filled in.
    pub fn settings(&self) -> &LearnerOptions {
        &self.plan.settings
    }

    /// Makes the threshold apply to each direction even with a score, as the first shards were run for.
    pub fn count_votes_by_direction(&mut self) {
        self.plan.votes_by_direction = true;
    }

    /// The votes of the whole bootstrap, if the options ask for one.
    pub fn resample(&self, monitor: Monitor<'_>) -> Result<Option<Votes>, LearnError> {
        self.plan.settings.bootstrap.map(|replicates| self.vote(0..replicates, monitor)).transpose()
    }

    /// Learns a graph from each of the numbered resamples.
    pub fn vote(
        &self,
        replicates: impl ExactSizeIterator<Item = usize>,
        monitor: Monitor<'_>,
    ) -> Result<Votes, LearnError> {
        let count = replicates.len();
        monitor.report("resampling", 0, Some(count))?;
        self.plan.vote(&self.converted, replicates, &Jobs::new(monitor, "resampling", count))
    }

    /// The result from the votes of all resamples or, without a bootstrap, from one run.
    pub fn conclude(
        self,
        resampled: Option<Votes>,
        monitor: Monitor<'_>,
    ) -> Result<Learned, LearnError> {
        let Self { plan, prepared, .. } = &self;
        let settings = &plan.settings;
        let names = prepared.table.names();
        let mut notes = self.notes.clone();

        let of_resamples = match resampled {
            Some(votes) => Some(self.consensus_of_resamples(votes, &mut notes, monitor)?),
            None => None,
        };
        let bootstrap_threshold = of_resamples.as_ref().and_then(|found| found.threshold);
        monitor.report("indexing", 0, None)?;
        let index = Index::new(&self.converted);
        let Consensus { mut edges, votes, threshold } = match of_resamples {
            Some(consensus) => consensus,
            None => self.learn_once(&index, &mut notes, monitor)?,
        };
        let votes = votes.as_ref();

        monitor.report("concluding", 0, None)?;
        notes.extend(convergence_note(&index, settings.scoring.score, settings.testing.test));
        notes.extend(votes.and_then(|votes| doubts::split_votes_note(votes, &edges, &names)));
        let max_parents = plan.constraints.max_parents();
        let by_user = orient::orient(
            &mut edges,
            &self.background.orientations,
            max_parents,
            &names,
            &mut notes,
        );
        let confidence = |edge: &Edge| votes.map(|votes| votes.adjacency(edge.from, edge.to));
        let network = UnfittedNetwork::new(
            &edges,
            confidence,
            &self.background,
            &prepared.table,
            settings.seed,
        );
        list_as_in(network.dag(), &mut edges);
        let score = match plan.scoring {
            Some(scoring) if settings.bootstrap.is_none() => {
                Some(Scorer::new(&index, scoring.score)?.graph(network.dag()))
            }
            _ => None,
        };

        let mut members = Vec::new();
        let mut relations = Vec::new();
        let mut prediction = None;
        if let Some(target) = plan.target {
            let graph = Pdag::from_edges(names.len(), &edges);
            members = blanket(&graph, target, votes, &names);
            relations = relations_of(&prepared.table, &graph, target);
            let validation = Validation { plan, prepared, target, threshold: bootstrap_threshold };
            prediction = cross_validate(&validation, &mut notes, monitor)?;
        }

        let weaker = votes.map_or_else(Vec::new, |votes| plan.consensus(votes, WEAKEST_THRESHOLD));
        let strengths = EdgeStrengths::measure(
            &prepared.table,
            &index,
            network.dag(),
            edges.iter().chain(&weaker),
        );
        let describe = |edge @ &Edge { from, to, directed }: &Edge| LearnedEdge {
            from: names[from].to_owned(),
            to: names[to].to_owned(),
            directed,
            confidence: votes.map(|votes| votes.adjacency(from, to)),
            forward: votes.map(|votes| votes.direction(from, to)),
            backward: votes.map(|votes| votes.direction(to, from)),
            required: plan.constraints.required().has_arc(from, to),
            oriented_by_user: by_user.contains(&(from, to)),
            strength: strengths.of(edge).size,
            sign: strengths.of(edge).sign,
        };
        let edges: Vec<_> = edges.iter().map(describe).collect();
        let weaker_edges: Vec<_> = weaker.iter().map(describe).collect();
        let pairs = |votes: &Votes| {
            votes.pairs.keys().map(|&(a, b)| JoinedPair::new(votes, a, b, &names)).collect()
        };
        let features = plan.prior.as_ref().map(|prior| prior.levels_in(network.dag()));
        Ok(Learned {
            settings: settings.clone(),
            higher_states: higher_states(&prepared.table, edges.iter().chain(&weaker_edges)),
            edges,
            pairs: votes.map(pairs),
            threshold,
            network,
            score,
            features: features.unwrap_or_default(),
            blanket: members,
            relations,
            prediction,
            notes,
            weaker_edges,
            votes_by_direction: plan.votes_by_direction,
        })
    }

    fn learn_once(
        &self,
        index: &Index,
        notes: &mut Vec<Note>,
        monitor: Monitor<'_>,
    ) -> Result<Consensus, LearnError> {
        let found = self.plan.run(index, monitor)?;
        notes.extend(doubts::of_one_run(&found, &self.plan, &self.converted.names()));
        let threshold = found.votes.is_some().then(|| self.plan.averaging_threshold());
        Ok(Consensus { edges: found.edges, votes: found.votes, threshold })
    }

    fn consensus_of_resamples(
        &self,
        votes: Votes,
        notes: &mut Vec<Note>,
        monitor: Monitor<'_>,
    ) -> Result<Consensus, LearnError> {
        let Self { plan, converted, .. } = self;
        let threshold = match plan.fixed_threshold() {
            Some(threshold) => threshold,
            None => {
                let replicates = votes.graphs;
                let chosen = threshold::by_simulation(
                    plan,
                    converted,
                    SIMULATED_TABLES,
                    replicates,
                    monitor,
                )?;
                if !chosen.converged {
                    notes.push(Note::ThresholdUnconverged);
                }
                chosen.threshold
            }
        };
        let mut edges = plan.consensus(&votes, threshold);
        let dropped = plan.constraints.trim_parents(&mut edges);
        notes.extend(doubts::of_resamples(&votes, threshold, &dropped, plan, &converted.names()));
        Ok(Consensus { edges, votes: Some(votes), threshold: Some(threshold) })
    }
}
