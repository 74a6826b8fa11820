//! One bootstrap over many jobs: running a shard of it, and merging the shards.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use synod_analysis::{CommandResult, Error, VERSION, files_in};
use synod_constraint::Votes;
use synod_data::{Column, Monitor};
use synod_io::{Files, Shard, Sheet, Source, Study};
use synod_learn::{PreparedTable, ReferenceName};
use synod_words::{Setting, counted};

use super::run::{Input, Job};
use super::{LearnOptions, LearnResult, Threshold};

/// An error lists at most so many missing shards.
const MOST_MISSING_LISTED: usize = 20;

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

    /// The one file that is saved into `folder`. Jobs may share a folder.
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

impl CommandResult for ShardResult {
    fn notes(&self) -> &[String] {
        &[]
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        Vec::new()
    }

    fn files(&self, folder: &Path, _: Monitor<'_>) -> Result<Files, Error> {
        Ok(self.files(folder))
    }
}

/// The given files, and the shard files in the given folders.
pub fn shard_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let what = format!("shard; give a folder that `synod learn` wrote with {}", Setting::Shard);
    files_in(places, &what, |name| name.starts_with("shard-") && name.contains(".json"))
}

/// The replicates, of `all`, that fall to one shard: every `shards`-th, from its own number on.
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
    let Some(all) = options.bootstrap else {
        let advice = Setting::Bootstrap.to(200);
        return Err(Error::request(format!("{} splits a bootstrap; add {advice}", Setting::Shard)));
    };
    if !(1..=shards).contains(&shard) {
        return Err(Error::request(format!(
            "there is no shard {shard} of {shards}; shards are counted from 1"
        )));
    }
    let options = &options.with_usual_resamples();
    let input = Input::read(sheet, study, options)?;
    let job = Job::new(input.clone(), study, options, monitor)?;
    let votes = job.learner.vote(replicates_of((shard, shards), all), monitor)?;
    let replicates = votes.graphs;
    let stored = Shard {
        part: (shard, shards),
        written_by: VERSION.to_owned(),
        settings: serde_json::to_value(&job.settings).expect("options are plain data"),
        study: study.clone(),
        prior: options.beliefs.prior.clone(),
        table: input.prepared.table,
        unbinned: input.prepared.unbinned,
        data_name: Some(input.data_name),
        notes: input.notes,
        votes,
    };
    Ok(ShardResult { shard, shards, replicates, content: stored.encode() })
}

/// Gives exactly what the unsplit run would have given, at another `threshold` if one is given.
pub fn merge(
    shards: &[Source],
    threshold: Option<Threshold>,
    monitor: Monitor<'_>,
) -> Result<LearnResult, Error> {
    let first_source =
        shards.first().ok_or_else(|| Error::request("there is no shard to merge"))?;
    let first = Shard::parse(first_source)?;
    let job = job_of(&first, first_source.name(), threshold, monitor)?;

    let mut votes = Votes::default();
    let mut file_of_shard = BTreeMap::new();
    for source in shards {
        let shard = Shard::parse(source)?;
        let name = source.name();
        let (number, _) = shard.part;
        if let Some(what) = difference(&first, &shard, job.settings.max_parents) {
            return Err(Error::request(format!(
                "{} and {name} are from different runs: they differ in {what}; merge only the shards \
                 of one run",
                first_source.name()
            )));
        }
        if let Some(earlier) = file_of_shard.insert(number, name) {
            return Err(Error::request(format!(
                "{earlier} and {name} are both shard {number}; give each shard once"
            )));
        }
        let its_share = job.settings.bootstrap.map(|all| replicates_of(shard.part, all).len());
        if its_share != Some(shard.votes.graphs) {
            return Err(Error::request(format!(
                "{name} does not hold its share of the replicates; run its job again"
            )));
        }
        votes = votes.joined(shard.votes);
    }

    let (_, expected) = first.part;
    let absent = (1..=expected).filter(|number| !file_of_shard.contains_key(number));
    let missing: Vec<_> =
        absent.take(MOST_MISSING_LISTED).map(|number| number.to_string()).collect();
    if !missing.is_empty() {
        return Err(Error::request(format!(
            "only {} of {expected} shards were given; missing: {}",
            file_of_shard.len(),
            missing.join(", ")
        )));
    }
    job.conclude(Some(votes), monitor)
}

/// The job that `shard`, from the file called `name`, is a part of.
fn job_of(
    shard: &Shard,
    name: &str,
    threshold: Option<Threshold>,
    monitor: Monitor<'_>,
) -> Result<Job, Error> {
    let mut options: LearnOptions =
        serde_json::from_value(shard.settings.clone()).map_err(|cause| {
            Error::request(format!("the settings in {name} cannot be read: {cause}"))
        })?;
    options.beliefs.prior.clone_from(&shard.prior);
    options.threshold = threshold.or(options.threshold);

    // A shard that records a score and no reference keeps the prior and the consensus that it was run for.
    let is_before_references =
        options.scoring.score.is_some() && options.beliefs.reference.is_none();
    if is_before_references && shard.prior.is_some() {
        options.beliefs.reference = Some(ReferenceName::Uniform);
    }
    let prepared = PreparedTable { table: shard.table.clone(), unbinned: shard.unbinned.clone() };
    let data_name = shard.data_name.clone().unwrap_or_else(|| "the table".to_owned());
    let input = Input { prepared, data_name, notes: shard.notes.clone() };
    let mut job = Job::new(input, &shard.study, &options, monitor)?;
    if is_before_references {
        job.learner.count_votes_by_direction();
    }
    Ok(job)
}

/// The first thing in which two shards are not of one run.
fn difference(first: &Shard, other: &Shard, max_parents: Option<usize>) -> Option<String> {
    let shards = [first, other];
    let mut keys = shards.iter().filter_map(|shard| shard.settings.as_object()).flatten();
    if let Some((key, _)) = keys.find(|(key, _)| first.settings.get(key) != other.settings.get(key))
    {
        return Some(
            Setting::from_key(key).map_or_else(|| format!("`{key}`"), |it| it.to_string()),
        );
    }
    // What a study says about reading shows in the table. The rest is compared by its meaning, not its text.
    let constraints = |shard: &Shard| shard.study.constraints(&shard.table, max_parents).ok();
    let orientations =
        |shard: &Shard| shard.study.orientations(&shard.table, &constraints(shard)?).ok();
    let latents = |shard: &Shard| shard.study.latents(&shard.table).ok();
    let agreements = [
        (first.written_by == other.written_by, "the version of Synod"),
        (agree(shards, |&Shard { part: (_, shards), .. }| shards), "the number of shards"),
        (agree(shards, ordinal_columns), "the study's ordinal columns"),
        (first.has_table_of(other), "the table"),
        (first.has_prior_of(other), "the belief file"),
        (agree(shards, |shard| shard.study.roots(&shard.table)), "the study's `roots`"),
        (agree(shards, constraints), "the study's `max_parents`, `tiers`, `require` or `forbid`"),
        (agree(shards, orientations), "the study's `orient`"),
        (agree(shards, latents), "the study's `latent` variables"),
    ];
    agreements.into_iter().find(|&(agrees, _)| !agrees).map(|(_, what)| what.to_owned())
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
