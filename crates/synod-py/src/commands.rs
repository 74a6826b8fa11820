//! One function for each command. `keywords` is a JSON object of options.

use std::path::PathBuf;

use pyo3::prelude::*;
use synod::{
    Dialect, Error, LearnOptions, NeighborsOptions, PanelOptions, PosteriorOptions, ReviewOptions,
    Scope, Source,
};

use crate::inputs::{Content, Reading, Table};
use crate::model::Model;
use crate::options::with_keywords;
use crate::outcome::{Kind, Outcome};
use crate::run::Runner;

fn source(content: Option<Content>) -> Result<Option<Source>, Error> {
    content.map(|own| own.source()).transpose()
}

fn opened(paths: Vec<PathBuf>) -> Result<Vec<Source>, Error> {
    Ok(paths.iter().map(Source::open).collect::<Result<_, _>>()?)
}

#[derive(FromPyObject)]
pub(crate) enum Ratings {
    Places(Vec<PathBuf>),
    Networks(Vec<(String, Model)>),
    Frame(Table),
}

#[pyfunction]
pub(crate) fn demo(runner: Runner<'_>, keywords: &str) -> PyResult<Outcome> {
    let seed = with_keywords(LearnOptions::default(), keywords)?.seed;
    runner.run(move |monitor| {
        Ok(Outcome::new(Kind::Panel(synod::demo(seed, monitor)?.panel.into()), Vec::new()))
    })
}

#[pyfunction]
pub(crate) fn panel(
    runner: Runner<'_>,
    ratings: Ratings,
    reading: Reading,
    covariates: Option<Table>,
    keywords: &str,
) -> PyResult<Outcome> {
    let options = with_keywords(PanelOptions::new("expert"), keywords)?;
    runner.run(move |monitor| {
        let (study, mut notes) = (reading.study()?, Vec::new());
        let covariates =
            covariates.map(|table| table.sheet(&Dialect::default(), &mut notes)).transpose()?;
        let analyse = |sheet| synod::panel(&sheet, &study, covariates.as_ref(), &options, monitor);
        let result = match ratings {
            Ratings::Frame(table) => analyse(table.sheet(&reading.dialect(), &mut notes)?),
            Ratings::Places(places) => {
                let sources = opened(synod::rating_files(&places)?)?;
                analyse(synod::join_ratings(
                    &sources,
                    &reading.dialect(),
                    &options.expert,
                    &mut notes,
                )?)
            }
            Ratings::Networks(models) => {
                let models: Vec<_> =
                    models.into_iter().map(|(name, model)| (name, model.inner().clone())).collect();
                synod::panel_of_networks(&models, &study, covariates.as_ref(), &options, monitor)
            }
        };
        Ok(Outcome::new(Kind::Panel(result?.into()), notes))
    })
}

/// The models in some files or folders, each with its expert's name.
#[pyfunction]
pub(crate) fn named_models(
    runner: Runner<'_>,
    places: Vec<PathBuf>,
) -> PyResult<Vec<(String, Model)>> {
    runner.run(move |_| {
        Ok(synod::named_models(&opened(synod::model_files(&places)?)?)?
            .into_iter()
            .map(|(name, model)| (name, model.into()))
            .collect())
    })
}

#[pyfunction]
pub(crate) fn learn(
    runner: Runner<'_>,
    table: Table,
    reading: Reading,
    prior: Option<Content>,
    keywords: &str,
) -> PyResult<Outcome> {
    let mut options = with_keywords(LearnOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let (sheet, study, notes) = reading.open(&table)?;
        options.beliefs.prior = source(prior)?;
        Ok(Outcome::new(
            Kind::Learn(synod::learn(&sheet, &study, &options, monitor)?.into()),
            notes,
        ))
    })
}

/// The content of a shard file, and the notes on reading the table.
#[pyfunction]
pub(crate) fn learn_shard(
    runner: Runner<'_>,
    table: Table,
    reading: Reading,
    prior: Option<Content>,
    keywords: &str,
    part: (usize, usize),
) -> PyResult<(Vec<u8>, Vec<String>)> {
    let mut options = with_keywords(LearnOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let (sheet, study, notes) = reading.open(&table)?;
        options.beliefs.prior = source(prior)?;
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
        Ok(Outcome::new(Kind::Learn(synod::merge(&shards, None, monitor)?.into()), notes))
    })
}

#[pyfunction]
pub(crate) fn neighbors(
    runner: Runner<'_>,
    table: Table,
    reading: Reading,
    keywords: &str,
) -> PyResult<Outcome> {
    let options = with_keywords(NeighborsOptions::new(""), keywords)?;
    runner.run(move |monitor| {
        let (sheet, study, notes) = reading.open(&table)?;
        Ok(Outcome::new(
            Kind::Neighbors(synod::neighbors(&sheet, &study, &options, monitor)?.into()),
            notes,
        ))
    })
}

#[pyfunction]
pub(crate) fn posterior(
    runner: Runner<'_>,
    table: Table,
    reading: Reading,
    prior: Option<Content>,
    keywords: &str,
) -> PyResult<Outcome> {
    let mut options = with_keywords(PosteriorOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let (sheet, study, notes) = reading.open(&table)?;
        options.beliefs.prior = source(prior)?;
        Ok(Outcome::new(
            Kind::Posterior(synod::posterior(&sheet, &study, &options, monitor)?.into()),
            notes,
        ))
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
        let (study, mut notes) = (reading.study()?, Vec::new());
        let sheet = table.map(|table| table.sheet(&reading.dialect(), &mut notes)).transpose()?;
        let result = synod::review_prior(
            &prior.source()?,
            Scope::new(sheet.as_ref(), &study),
            &options,
            monitor,
        )?;
        Ok(Outcome::new(Kind::Review(result.into()), notes))
    })
}
