//! The commands that ask a model: `query`, `predict` and `impute`.

use pyo3::prelude::*;
use synod::{Choice, ImputeOptions, Likelihood, PredictOptions, QueryKind, QueryOptions};

use crate::inputs::{Opened, TableInput};
use crate::keywords::with_keywords;
use crate::messages::raised;
use crate::model::Model;
use crate::outcome::Outcome;
use crate::run::Runner;

/// The arguments of `Model.query`.
#[derive(FromPyObject)]
pub(crate) struct Question {
    variables: Vec<String>,
    given: Vec<(String, String)>,
    interventions: Vec<(String, String)>,
    likelihoods: Vec<(String, Vec<(String, f64)>)>,
    kind: String,
    binned: bool,
    draws: Option<usize>,
    seed: u64,
}

#[pyfunction]
pub(crate) fn query(runner: Runner<'_>, model: Model, question: Question) -> PyResult<Outcome> {
    let mut options = QueryOptions::default();
    options.variables = question.variables;
    options.given = question.given;
    options.interventions = question.interventions;
    for (variable, weights) in question.likelihoods {
        options.likelihoods.push(Likelihood::new(variable, weights));
    }
    options.kind = QueryKind::from_name(&question.kind).map_err(raised)?;
    options.binned = question.binned;
    options.draws = question.draws;
    options.seed = question.seed;
    runner.run(move |_| Ok(Outcome::new(synod::query(model.inner(), &options)?, &[])))
}

/// The prediction, and the header of its CSV.
#[pyfunction]
pub(crate) fn predict(
    runner: Runner<'_>,
    model: Model,
    given: TableInput,
    keywords: &str,
) -> PyResult<(Outcome, Vec<String>)> {
    let options = with_keywords(PredictOptions::new(""), keywords)?;
    runner.run(move |monitor| {
        let Opened { sheet, study, notes, .. } = given.open_row_for_row()?;
        let result = synod::predict(model.inner(), &sheet, &study, &options, monitor)?;
        let header = result.header();
        Ok((Outcome::new(result, &notes), header))
    })
}

#[pyfunction]
pub(crate) fn impute(
    runner: Runner<'_>,
    model: Option<Model>,
    given: TableInput,
    keywords: &str,
) -> PyResult<Outcome> {
    let options = with_keywords(ImputeOptions::default(), keywords)?;
    runner.run(move |monitor| {
        let Opened { sheet, study, notes, .. } = given.open_row_for_row()?;
        let model = model.as_ref().map(Model::inner);
        Ok(Outcome::new(synod::impute(&sheet, &study, model, &options, monitor)?, &notes))
    })
}
