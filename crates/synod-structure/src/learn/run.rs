//! From a sheet, a study and a belief file to a learner, and from its graph to a result.

use indexmap::IndexMap;
use synod_analysis::{Error, VERSION, background_of, knowledge_in_words, meanings_in, sentences};
use synod_constraint::Votes;
use synod_data::{Monitor, Table};
use synod_io::{Sheet, Study};
use synod_learn::{Learner, PreparedTable};

use super::{LatentVariable, LearnOptions, LearnResult, TargetReport};
use crate::background::with_orientations;

/// Learns which columns of `sheet` depend directly on which.
pub fn learn(
    sheet: &Sheet,
    study: &Study,
    options: &LearnOptions,
    monitor: Monitor<'_>,
) -> Result<LearnResult, Error> {
    let options = &options.with_usual_resamples();
    let job = Job::new(Input::read(sheet, study, options)?, study, options, monitor)?;
    let votes = job.learner.resample(monitor)?;
    job.conclude(votes, monitor)
}

/// What `learn` reads, and what a shard carries to `merge`.
#[derive(Clone)]
pub(super) struct Input {
    pub(super) prepared: PreparedTable,
    /// What the report calls it.
    pub(super) data_name: String,
    /// The notes on how it was read.
    pub(super) notes: Vec<String>,
}

impl Input {
    pub(super) fn read(
        sheet: &Sheet,
        study: &Study,
        options: &LearnOptions,
    ) -> Result<Self, Error> {
        let reading = sheet.table_with(study, options.target.as_deref().as_slice(), &[])?;
        let prepared = PreparedTable::new(reading.table, reading.unbinned, &options.for_learner())?;
        Ok(Self { prepared, data_name: sheet.title(), notes: reading.notes })
    }
}

/// A learner that is ready to run, with all else that its result will hold.
pub(super) struct Job {
    pub(super) learner: Learner,
    /// The options, with their defaults filled in.
    pub(super) settings: LearnOptions,
    rows: usize,
    variables: Vec<String>,
    latent: Vec<LatentVariable>,
    reading_notes: Vec<String>,
    data_name: String,
    knowledge: Option<String>,
    meanings: IndexMap<String, String>,
    study: String,
}

impl Job {
    /// Checks everything that can be checked before the long work.
    pub(super) fn new(
        Input { prepared, data_name, notes }: Input,
        study: &Study,
        options: &LearnOptions,
        monitor: Monitor<'_>,
    ) -> Result<Self, Error> {
        let learner_options = options.for_learner();
        // Building a prior can take a while, so the options are checked first.
        learner_options.check(options.beliefs.prior.is_some())?;

        let table = &prepared.table;
        let background = background_of(study, table, options.max_parents)?;
        let usual = learner_options.usual_reference();
        let background = options.beliefs.add_to(background, table, usual, options.seed, monitor)?;
        let background = with_orientations(background, study, table)?;

        let rows = table.row_count();
        let variables = table.names().into_iter().map(str::to_owned).collect();
        let latent = latent_variables(study, table)?;
        let learner = Learner::new(prepared, &learner_options, &background, monitor)?;
        Ok(Self {
            settings: options.filled_in(learner.settings()),
            learner,
            rows,
            variables,
            latent,
            reading_notes: notes,
            data_name,
            knowledge: knowledge_in_words(background.constraints(), options.max_parents),
            meanings: meanings_in(&background),
            study: study.quotation(),
        })
    }

    /// The result from the `votes` of all resamples or, without a bootstrap, from one run.
    pub(super) fn conclude(
        self,
        votes: Option<Votes>,
        monitor: Monitor<'_>,
    ) -> Result<LearnResult, Error> {
        let learned = self.learner.conclude(votes, monitor)?;
        let target = learned.settings.target.map(|variable| TargetReport {
            variable,
            blanket: learned.blanket,
            relations: learned.relations,
            prediction: learned.prediction,
        });
        Ok(LearnResult {
            version: VERSION.to_owned(),
            settings: self.settings,
            rows: self.rows,
            variables: self.variables,
            edges: learned.edges,
            higher_states: learned.higher_states,
            latent: self.latent,
            score: learned.score,
            features: learned.features,
            threshold: learned.threshold,
            target,
            pairs: learned.pairs,
            model_changes: sentences(learned.network.changes()),
            notes: [self.reading_notes, sentences(&learned.notes)].concat(),
            warnings: learned.notes,
            weaker_edges: learned.weaker_edges,
            votes_by_direction: learned.votes_by_direction,
            data_name: self.data_name,
            knowledge: self.knowledge,
            meanings: self.meanings,
            study: self.study,
            network: learned.network,
        })
    }
}

fn latent_variables(study: &Study, table: &Table) -> Result<Vec<LatentVariable>, Error> {
    let names = table.names();
    let mut latent = Vec::new();
    for (name, children) in study.latents(table)? {
        let children = children.into_iter().map(|child| names[child].to_owned()).collect();
        latent.push(LatentVariable { name, children });
    }
    Ok(latent)
}
