//! `synod fit`: tables of probabilities for a given graph.

use std::fmt;

use serde::Serialize;
use synod_data::{Monitor, Table};
use synod_graph::Dag;
use synod_infer::{Model, Network, Smoothing};
use synod_io::{NamedGraph, Sheet, Study};

use crate::prepare::{Needs, adapt, with_bins};
use crate::structure::{Matched, gap_note, match_graph};
use crate::{Error, ModelDescription, show};

/// How probabilities are estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FitOptions {
    /// Imaginary rows spread evenly over each table; 0 gives maximum likelihood. By default there is
    /// one, and a sparse table is also drawn towards a regression on its parents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ess: Option<f64>,
    /// The bins of equal size for each numeric column; three if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<usize>,
}

/// A fitted network.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FitResult {
    /// The network.
    #[serde(skip)]
    pub model: Model,
    #[serde(flatten)]
    description: ModelDescription,
    /// The rows of the table.
    pub rows: usize,
    /// The options used.
    pub settings: FitOptions,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Fits `graph` to the columns of `sheet` that it is about.
pub fn fit(
    graph: &NamedGraph,
    sheet: &Sheet,
    study: &Study,
    options: &FitOptions,
    monitor: Monitor<'_>,
) -> Result<FitResult, Error> {
    let Matched { table, dag, mut notes } = match_graph(graph, sheet, study)?;
    let table = adapt(with_bins(table, options.bins)?, Needs::Categories, "the model", &mut notes)?;
    notes.extend(gap_note(&table, "they were filled in by expectation maximisation"));
    let model = fit_model(&table, &dag, options, monitor)?;
    notes.extend(convergence_notes(&model));
    Ok(FitResult {
        description: show(&model, false),
        model,
        rows: table.row_count(),
        settings: *options,
        notes,
    })
}

pub(crate) fn fit_model(
    table: &Table,
    dag: &Dag,
    options: &FitOptions,
    monitor: Monitor<'_>,
) -> Result<Model, Error> {
    monitor.report("fitting", 0, None)?;
    Ok(synod_infer::fit(
        table,
        dag,
        options.ess.map_or(Smoothing::Guided, Smoothing::PerTable),
        monitor,
    )?
    .into())
}

/// A note for each iteration that stopped at its limit while `model` was fitted.
pub(crate) fn convergence_notes(model: &Model) -> Vec<String> {
    model.networks().iter().flat_map(Network::unconverged).map(ToString::to_string).collect()
}

impl fmt::Display for FitResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.description.fmt(f)
    }
}
