//! `synod fit`: a model with a given graph.

use std::fmt;

use serde::Serialize;
use synod_analysis::{
    CommandResult, Error, Matched, convergence_notes, latents_of, match_graph, match_graph_with,
    sentences,
};
use synod_data::{Monitor, Table};
use synod_graph::Edge;
use synod_infer::{GraphRecord, Model};
use synod_io::{NamedGraph, Sheet, Study};
use synod_learn::{FitOptions, fit_network, fit_network_to};

use crate::show::{ModelDescription, show};

/// A fitted network.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FitResult {
    /// The network.
    #[serde(skip)]
    pub model: Model,
    /// Its variables and arcs, without the tables of probabilities.
    #[serde(flatten)]
    pub description: ModelDescription,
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
    let (model, notes_on_table) = if graph.numbers.is_empty() || options.bins.is_some() {
        fit_network(&table, &dag, options, monitor)?
    } else {
        // A model that is fitted anew keeps both its numbers and its bins.
        let numbers: Vec<_> = graph.numbers.iter().map(String::as_str).collect();
        let unbinned = match_graph_with(graph, sheet, study, &numbers)?.table;
        fit_network_to(&unbinned, Some(&table), &dag, options, monitor)?
    };
    let model = model.with_graph_record(record_of(graph, &table, study)?)?;
    notes.extend(sentences(&notes_on_table));
    notes.extend(convergence_notes(&model));
    Ok(FitResult {
        description: show(&model, false),
        model,
        rows: table.row_count(),
        settings: *options,
        notes,
    })
}

/// The edges of `graph` on the columns of `table`, and what `study` says of those columns.
fn record_of(graph: &NamedGraph, table: &Table, study: &Study) -> Result<GraphRecord, Error> {
    let mut record = GraphRecord::default();
    for (edge, confidence) in graph.stated_edges() {
        let from = table.position(&graph.names[edge.from])?;
        let to = table.position(&graph.names[edge.to])?;
        record
            .edges
            .push((Edge { from, to, ..edge }, confidence.filter(|share| share.is_finite())));
    }
    // The study may also be about columns that the graph leaves out.
    record.knowledge = study.knowledge(table, None).unwrap_or_default();
    record.latent = latents_of(graph, study, table).unwrap_or_default();
    Ok(record)
}

impl fmt::Display for FitResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.description.fmt(f)
    }
}

impl CommandResult for FitResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }

    fn model(&self, _: Monitor<'_>) -> Result<Option<Model>, Error> {
        Ok(Some(self.model.clone()))
    }
}
