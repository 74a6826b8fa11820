//! One function for each command that analyses a table. `keywords` is a JSON object of options.

use std::path::PathBuf;

use pyo3::prelude::*;
use synod::{
    AdjustOptions, CheckOptions, ConvertOptions, Dialect, EffectOptions, Error, LearnOptions,
    NamedGraph, NeighborsOptions, PanelOptions, PosteriorOptions, ReviewOptions, Scope, Source,
};

use crate::inputs::{Content, Knowledge, Opened, Reading, Table, TableInput};
use crate::keywords::with_keywords;
use crate::messages::for_python;
use crate::model::Model;
use crate::opened::open;
use crate::outcome::Outcome;
use crate::run::Runner;

fn open_all(paths: Vec<PathBuf>) -> Result<Vec<Source>, Error> {
    Ok(paths.iter().map(|path| open(path)).collect::<Result<_, _>>()?)
}

/// What the experts of a panel gave.
#[derive(FromPyObject)]
pub(crate) enum Opinions {
    /// Files of ratings, or their folders.
    Places(Vec<PathBuf>),
    /// A network from each expert, after their name.
    Networks(Vec<(String, Model)>),
    /// A frame of ratings.
    Frame(Table),
}

#[pyfunction]
pub(crate) fn demo(runner: Runner<'_>, keywords: &str) -> PyResult<Outcome> {
    let seed = with_keywords(PanelOptions::default(), keywords)?.seed;
    runner.run(move |monitor| Ok(Outcome::new(synod::demo(seed, monitor)?.panel, &[])))
}

#[pyfunction]
pub(crate) fn panel(
    runner: Runner<'_>,
    opinions: Opinions,
    reading: Reading,
    covariates: Option<Table>,
    keywords: &str,
) -> PyResult<Outcome> {
    let options = with_keywords(PanelOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let study = reading.study()?;
        let dialect = reading.dialect();
        let mut notes = Vec::new();
        let covariates = covariates.map(|table| table.sheet(&Dialect::default(), &mut notes));
        let covariates = covariates.transpose()?;
        let of_ratings =
            |sheet| synod::panel(&sheet, &study, covariates.as_ref(), &options, monitor);
        let result = match opinions {
            Opinions::Frame(table) => of_ratings(table.sheet(&dialect, &mut notes)?)?,
            Opinions::Places(places) => {
                let sources = open_all(synod::rating_files(&places)?)?;
                of_ratings(synod::join_ratings(&sources, &dialect, &options.expert, &mut notes)?)?
            }
            Opinions::Networks(models) => {
                let models: Vec<_> =
                    models.into_iter().map(|(name, model)| (name, model.inner().clone())).collect();
                synod::panel_of_networks(&models, &study, covariates.as_ref(), &options, monitor)?
            }
        };
        Ok(Outcome::new(result, &notes))
    })
}

/// The models in some files or folders, each with its expert's name.
#[pyfunction]
pub(crate) fn named_models(
    runner: Runner<'_>,
    places: Vec<PathBuf>,
) -> PyResult<Vec<(String, Model)>> {
    runner.run(move |_| {
        let models = synod::named_models(&open_all(synod::model_files(&places)?)?)?;
        Ok(models.into_iter().map(|(name, model)| (name, model.into())).collect())
    })
}

#[pyfunction]
pub(crate) fn learn(runner: Runner<'_>, given: TableInput, keywords: &str) -> PyResult<Outcome> {
    let mut options = with_keywords(LearnOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let Opened { sheet, study, prior, notes } = given.open()?;
        options.beliefs.prior = prior;
        Ok(Outcome::new(synod::learn(&sheet, &study, &options, monitor)?, &notes))
    })
}

/// The content of a shard file, and the notes on reading the table.
#[pyfunction]
pub(crate) fn learn_shard(
    runner: Runner<'_>,
    given: TableInput,
    keywords: &str,
    part: (usize, usize),
) -> PyResult<(Vec<u8>, Vec<String>)> {
    let mut options = with_keywords(LearnOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let Opened { sheet, study, prior, notes } = given.open()?;
        options.beliefs.prior = prior;
        Ok((synod::learn_shard(&sheet, &study, &options, part, monitor)?.bytes().to_vec(), notes))
    })
}

#[pyfunction]
pub(crate) fn merge(
    runner: Runner<'_>,
    shards: Vec<Content>,
    notes: Vec<String>,
) -> PyResult<Outcome> {
    runner.run(move |monitor| {
        let shards = shards.iter().map(Content::source).collect::<Result<Vec<_>, _>>()?;
        Ok(Outcome::new(synod::merge(&shards, None, monitor)?, &notes))
    })
}

#[pyfunction]
pub(crate) fn inspect(
    runner: Runner<'_>,
    given: TableInput,
    write_study: Option<PathBuf>,
) -> PyResult<Outcome> {
    runner.run(move |_| {
        let Opened { sheet, study, mut notes, .. } = given.open()?;
        let result = synod::inspect(&sheet, &study)?;
        if let Some(path) = write_study {
            result.study_file(&path)?.write()?;
            notes.extend(sheet.note_on_given_options());
        }
        Ok(Outcome::new(result, &notes))
    })
}

#[pyfunction]
pub(crate) fn neighbors(
    runner: Runner<'_>,
    given: TableInput,
    keywords: &str,
) -> PyResult<Outcome> {
    let options = with_keywords(NeighborsOptions::new(""), keywords)?;
    runner.run(move |monitor| {
        let Opened { sheet, study, notes, .. } = given.open()?;
        Ok(Outcome::new(synod::neighbors(&sheet, &study, &options, monitor)?, &notes))
    })
}

#[pyfunction]
pub(crate) fn check(
    runner: Runner<'_>,
    graph: Content,
    given: TableInput,
    keywords: &str,
) -> PyResult<Outcome> {
    let options = with_keywords(CheckOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let graph = NamedGraph::parse(&graph.source()?)?;
        let Opened { sheet, study, notes, .. } = given.open()?;
        Ok(Outcome::new(synod::check(&graph, &sheet, &study, &options, monitor)?, &notes))
    })
}

#[pyfunction]
pub(crate) fn effect(
    runner: Runner<'_>,
    graph: Option<Content>,
    given: TableInput,
    keywords: &str,
) -> PyResult<Outcome> {
    let options = with_keywords(EffectOptions::new("", ""), keywords)?;
    runner.run(move |monitor| {
        let graph = match graph {
            Some(content) => Some(NamedGraph::parse(&content.source()?)?),
            None => None,
        };
        let Opened { sheet, study, notes, .. } = given.open()?;
        Ok(Outcome::new(synod::effect(&sheet, &study, graph.as_ref(), &options, monitor)?, &notes))
    })
}

#[pyfunction]
pub(crate) fn adjust(
    runner: Runner<'_>,
    graph: Content,
    knowledge: Knowledge,
    exposure: String,
    outcome: String,
) -> PyResult<Outcome> {
    let options = AdjustOptions::new(exposure, outcome);
    runner.run(move |_| {
        let graph = NamedGraph::parse(&graph.source()?)?;
        let study = knowledge.study()?;
        Ok(Outcome::new(synod::adjust(&graph, &study, &options)?, &[]))
    })
}

/// Returns the paths written, and the notes.
#[pyfunction]
pub(crate) fn convert(
    runner: Runner<'_>,
    input: Content,
    output: PathBuf,
    keywords: &str,
) -> PyResult<(Vec<String>, Vec<String>)> {
    let options = with_keywords(ConvertOptions::default(), keywords)?;
    runner.run(move |_| {
        let result = synod::convert(&input.source()?, &output, &options)?;
        result.files.write()?;
        Ok((result.written, for_python(&result.notes)))
    })
}

#[pyfunction]
pub(crate) fn posterior(
    runner: Runner<'_>,
    given: TableInput,
    keywords: &str,
) -> PyResult<Outcome> {
    let mut options = with_keywords(PosteriorOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let Opened { sheet, study, prior, notes } = given.open()?;
        options.beliefs.prior = prior;
        Ok(Outcome::new(synod::posterior(&sheet, &study, &options, monitor)?, &notes))
    })
}

#[pyfunction]
pub(crate) fn review_prior(
    runner: Runner<'_>,
    table: Option<Table>,
    reading: Reading,
    prior: Content,
    keywords: &str,
) -> PyResult<Outcome> {
    let options = with_keywords(ReviewOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let study = reading.study()?;
        let mut notes = Vec::new();
        let sheet = table.map(|table| table.sheet(&reading.dialect(), &mut notes)).transpose()?;
        let scope = Scope::new(sheet.as_ref(), &study);
        Ok(Outcome::new(synod::review_prior(&prior.source()?, scope, &options, monitor)?, &notes))
    })
}
