//! From a sheet, a study and perhaps a graph to an effect.

use serde::Serialize;
use synod_analysis::{Error, VERSION, sentences};
use synod_causal::{Assumptions, Effect, EffectError, EffectOptions, estimate_effect};
use synod_data::{Monitor, Table, position_of};
use synod_io::{NamedGraph, Sheet, Study};

use crate::stated::stated_graph;

/// The effect of an exposure on an outcome.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EffectResult {
    /// The version of Synod.
    pub version: String,
    /// The options used.
    pub settings: EffectOptions,
    /// The rows of the table.
    pub rows: usize,
    /// The estimate, and all that goes with it.
    #[serde(flatten)]
    pub effect: Effect,
    /// What the user should know.
    pub notes: Vec<String>,
    /// The names of the graph's nodes.
    #[serde(skip)]
    pub(super) variables: Vec<String>,
    #[serde(skip)]
    pub(super) assumptions: Assumptions,
    /// What the report calls the table.
    #[serde(skip)]
    pub(super) data_name: String,
    /// The text of the study file.
    #[serde(skip)]
    pub(super) study: String,
}

/// Estimates an effect from the rows of `sheet`, by `graph` if one is given, and otherwise by the plausible graphs.
pub fn effect(
    sheet: &Sheet,
    study: &Study,
    graph: Option<&NamedGraph>,
    options: &EffectOptions,
    monitor: Monitor<'_>,
) -> Result<EffectResult, Error> {
    // Holding only a bin fixed would leave a part of the confounding.
    let unbinned = study.without_bins(&asked_in_bins(options));
    let (table, assumptions, mut notes) = match graph {
        Some(graph) => with_graph(sheet, &unbinned, graph, options)?,
        None => without_graph(sheet, &unbinned, options)?,
    };
    let effect =
        estimate_effect(&table, options, &assumptions, monitor).map_err(|cause| match cause {
            EffectError::Learning(cause) => cause.into(),
            other => Error::request(other),
        })?;
    notes.extend(sentences(&effect.notes));
    Ok(EffectResult {
        version: VERSION.to_owned(),
        settings: options.clone(),
        rows: table.row_count(),
        effect,
        notes,
        variables: table.names().into_iter().map(str::to_owned).collect(),
        assumptions,
        data_name: sheet.title(),
        study: study.quotation(),
    })
}

/// The variables that keep any bins that the study gives them.
fn asked_in_bins(options: &EffectOptions) -> Vec<&str> {
    let mut values = options.from.iter().chain(&options.to);
    let is_by_number = values.any(|value| value.parse::<f64>().is_ok());
    let exposure = (!is_by_number).then_some(options.exposure.as_str());
    exposure.into_iter().chain(options.event.as_ref().map(|_| options.outcome.as_str())).collect()
}

fn without_graph(
    sheet: &Sheet,
    study: &Study,
    options: &EffectOptions,
) -> Result<(Table, Assumptions, Vec<String>), Error> {
    let reading = sheet.table_with(study, &[&options.exposure, &options.outcome], &[])?;
    let table = reading.table;
    let mut assumptions = Assumptions::default();
    assumptions.orientations = study.orientations(&table, &study.constraints(&table, None)?)?;
    assumptions.knowledge = study.knowledge(&table, None)?;
    assumptions.latent = study.latents(&table)?;
    Ok((table, assumptions, reading.notes))
}

fn with_graph(
    sheet: &Sheet,
    study: &Study,
    graph: &NamedGraph,
    options: &EffectOptions,
) -> Result<(Table, Assumptions, Vec<String>), Error> {
    let stated = stated_graph(graph, study)?;
    let names: Vec<_> = stated.names.iter().map(String::as_str).collect();
    for name in [&options.exposure, &options.outcome] {
        position_of("variable of the graph", name, names.iter().copied())?;
    }
    let others = sheet.headers().filter(|header| !names.contains(header));
    let reading = sheet.table_with(&study.clone().ignoring(others), &names, &[])?;
    let mut assumptions = Assumptions::default();
    assumptions.graph = Some(stated.graph);
    assumptions.is_learned = stated.is_learned;
    assumptions.knowledge = stated.knowledge;
    assumptions.orientations = stated.orientations;
    assumptions.latent = stated.latent;
    Ok((reading.table, assumptions, [stated.notes, reading.notes].concat()))
}
