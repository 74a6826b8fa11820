//! `synod learn --shard` and `synod merge`: one bootstrap over many jobs.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Serialize;
use synod_constraint::Votes;
use synod_data::{Column, Monitor};
use synod_io::{Files, Shard, Sheet, Source, Study};

use super::input::Input;
use super::run::Run;
use crate::output::counted;
use crate::{Error, LearnOptions, LearnResult, ReferenceName, Threshold, VERSION};

/// One job's part of a bootstrap.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ShardResult {
    /// Which part this is, from 1.
    pub shard: usize,
    /// How many parts there are.
    pub shards: usize,
    /// The replicates in this part.
    pub replicates: usize,
    #[serde(skip)]
    content: Vec<u8>,
}

impl ShardResult {
    /// What [`merge`] takes. It holds the table.
    pub fn bytes(&self) -> &[u8] {
        &self.content
    }

    /// The one file that `-o` writes into `folder`. Jobs may share a folder.
    pub fn files(&self, folder: &Path) -> Files {
        let mut files = Files::default();
        files.add(
            folder.join(format!("shard-{}-of-{}.json", self.shard, self.shards)),
            self.bytes(),
        );
        files
    }
}

impl fmt::Display for ShardResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Shard {} of {} holds {}. Join all shards with `synod merge`.",
            self.shard,
            self.shards,
            counted(self.replicates, "replicate")
        )
    }
}

fn replicates_of(
    (shard, shards): (usize, usize),
    all: usize,
) -> impl ExactSizeIterator<Item = usize> {
    (shard - 1..all).step_by(shards)
}

/// Runs part `shard`, counting from 1, of the bootstrap that `options` describe.
pub fn learn_shard(
    sheet: &Sheet,
    study: &Study,
    options: &LearnOptions,
    (shard, shards): (usize, usize),
    monitor: Monitor<'_>,
) -> Result<ShardResult, Error> {
    let all = options
        .bootstrap
        .ok_or_else(|| Error::request("--shard splits a bootstrap; add --bootstrap 200"))?;
    if !(1..=shards).contains(&shard) {
        return Err(Error::request(format!(
            "there is no shard {shard} of {shards}; shards are counted from 1"
        )));
    }
    let options = &options.with_usual_resamples();
    let input = Input::read(sheet, study, options)?;
    let run = Run::new(input.clone(), study, options, monitor)?;
    let votes = run.vote(replicates_of((shard, shards), all), monitor)?;
    let (replicates, settings) =
        (votes.graphs, serde_json::to_value(&run.plan.settings).expect("options are plain data"));
    let content = Shard {
        part: (shard, shards),
        written_by: VERSION.to_owned(),
        settings,
        study: study.clone(),
        prior: options.beliefs.prior.clone(),
        table: input.table,
        unbinned: input.unbinned,
        notes: input.notes,
        votes,
    }
    .encode();
    Ok(ShardResult { shard, shards, replicates, content })
}

/// Gives exactly what the unsplit run would have given, at another `threshold` if one is given.
pub fn merge(
    shards: &[Source],
    threshold: Option<Threshold>,
    monitor: Monitor<'_>,
) -> Result<LearnResult, Error> {
    let origin = shards.first().ok_or_else(|| Error::request("there is no shard to merge"))?;
    let first = Shard::parse(origin)?;
    let mut options: LearnOptions =
        serde_json::from_value(first.settings.clone()).map_err(|cause| {
            Error::request(format!("the settings in {} cannot be read: {cause}", origin.name()))
        })?;
    options.beliefs.prior.clone_from(&first.prior);
    options.threshold = threshold.or(options.threshold);
    let input = Input {
        table: first.table.clone(),
        unbinned: first.unbinned.clone(),
        notes: first.notes.clone(),
    };
    // A shard that records a score and no reference keeps the prior and the consensus that it was run for.
    let is_before_references =
        options.scoring.score.is_some() && options.beliefs.reference.is_none();
    if is_before_references && first.prior.is_some() {
        options.beliefs.reference = Some(ReferenceName::Uniform);
    }
    let mut run = Run::new(input, &first.study, &options, monitor)?;
    run.plan.votes_by_direction |= is_before_references;
    let (mut votes, mut seen) = (Votes::default(), BTreeMap::new());
    for source in shards {
        let shard = Shard::parse(source)?;
        if let Some(what) = difference(&first, &shard, &run) {
            return Err(Error::request(format!(
                "{} and {} are from different runs: they differ in {what}; merge only the shards of one run",
                origin.name(),
                source.name()
            )));
        }
        if let Some(earlier) = seen.insert(shard.part.0, source.name()) {
            return Err(Error::request(format!(
                "{earlier} and {} are both shard {}; give each shard once",
                source.name(),
                shard.part.0
            )));
        }
        if options
            .bootstrap
            .is_none_or(|all| replicates_of(shard.part, all).len() != shard.votes.graphs)
        {
            return Err(Error::request(format!(
                "{} does not hold its share of the replicates; run its job again",
                source.name()
            )));
        }
        votes = votes.joined(shard.votes);
    }
    let missing: Vec<_> = (1..=first.part.1)
        .filter(|part| !seen.contains_key(part))
        .take(20)
        .map(|part| part.to_string())
        .collect();
    if !missing.is_empty() {
        return Err(Error::request(format!(
            "only {} of {} shards were given; missing: {}",
            seen.len(),
            first.part.1,
            missing.join(", ")
        )));
    }
    run.conclude(Some(votes), monitor)
}

fn difference(first: &Shard, other: &Shard, run: &Run) -> Option<String> {
    let keys = [first, other]
        .into_iter()
        .filter_map(|shard| shard.settings.as_object())
        .flat_map(|settings| settings.keys());
    let setting = keys.into_iter().find(|&key| first.settings.get(key) != other.settings.get(key));
    if let Some(key) = setting {
        return Some(format!("--{}", key.replace('_', "-")));
    }
    // What a study says about reading shows in the table. The rest is compared by its meaning, not its text.
    let shards = [first, other];
    let constraints =
        |shard: &Shard| shard.study.constraints(&shard.table, run.plan.settings.max_parents).ok();
    let orientations =
        |shard: &Shard| shard.study.orientations(&shard.table, &constraints(shard)?).ok();
    let facts = [
        (first.written_by == other.written_by, "the version of Synod"),
        (first.part.1 == other.part.1, "the number of shards"),
        (agree(shards, ordinal_columns), "the study's ordinal columns"),
        (first.has_table_of(other), "the table"),
        (first.has_prior_of(other), "the belief file"),
        (agree(shards, |shard| shard.study.roots(&shard.table)), "the study's `roots`"),
        (agree(shards, constraints), "the study's `max_parents`, `tiers`, `require` or `forbid`"),
        (agree(shards, orientations), "the study's `orient`"),
        (
            agree(shards, |shard| shard.study.latents(&shard.table).ok()),
            "the study's `latent` variables",
        ),
    ];
    facts.into_iter().find(|&(same, _)| !same).map(|(_, what)| what.to_owned())
}

fn agree<'a, T: PartialEq>([first, other]: [&'a Shard; 2], part: impl Fn(&'a Shard) -> T) -> bool {
    part(first) == part(other)
}

/// The names of the columns that are ordinal by the study's word, and not as bins.
fn ordinal_columns(shard: &Shard) -> Vec<&str> {
    let is_unbinned =
        |column: &Column| column.categories().is_ok_and(|(variable, _)| variable.cuts().is_empty());
    let columns = shard.table.columns().iter();
    columns.filter(|column| column.is_ordinal() && is_unbinned(column)).map(Column::name).collect()
}
