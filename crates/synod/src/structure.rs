//! Bringing a given graph and a table together.

use std::fmt;

use serde::Serialize;
use synod_data::Table;
use synod_graph::{Constraints, Dag, Edge, Repair, resolve};
use synod_io::{NamedGraph, Sheet, Study};

use crate::Error;

/// An edge between two variables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NamedEdge {
    /// The tail of an arc, or one end of an undirected edge.
    pub from: String,
    /// The other end.
    pub to: String,
    /// Whether the edge is an arc.
    pub directed: bool,
}

impl NamedEdge {
    pub(crate) fn new(Edge { from, to, directed }: Edge, names: &[&str]) -> Self {
        Self { from: names[from].to_owned(), to: names[to].to_owned(), directed }
    }
}

impl fmt::Display for NamedEdge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.from, arrow(self.directed), self.to)
    }
}

/// A table, a DAG over its columns, and what it took to get them.
pub(crate) struct Matched {
    pub(crate) table: Table,
    pub(crate) dag: Dag,
    pub(crate) notes: Vec<String>,
}

/// Reads the columns of `sheet` that `graph` is about. A model's variables keep their states, in the
/// study's order if it calls them ordinal.
pub(crate) fn match_graph(
    graph: &NamedGraph,
    sheet: &Sheet,
    study: &Study,
) -> Result<Matched, Error> {
    let names: Vec<_> = graph.names.iter().map(String::as_str).collect();
    // Learned edges may contradict each other, but a cycle that someone typed is a slip.
    let typed = graph.edges.iter().filter(|edge| edge.directed && !graph.is_ranked());
    if let Err(cycle) = Dag::from_arcs(names.len(), typed.map(|edge| (edge.from, edge.to))) {
        return Err(Error::request(format!(
            "the graph has the cycle {}; remove one of its arcs",
            cycle.describe(&names)
        )));
    }
    let others = sheet.headers().filter(|header| graph.lists_all_nodes && !names.contains(header));
    let variables: Vec<_> = graph
        .variables
        .iter()
        .map(|variable| study.ordered(variable).unwrap_or_else(|| variable.clone()))
        .collect();
    let reading = sheet.table_with(&study.clone().ignoring(others), &names, &variables)?;
    let (table, mut notes) = (reading.table, reading.notes);
    let nodes = names.iter().map(|name| table.position(name)).collect::<Result<Vec<_>, _>>()?;
    let edges: Vec<_> = graph
        .edges
        .iter()
        .map(|edge| Edge { from: nodes[edge.from], to: nodes[edge.to], ..*edge })
        .collect();
    let dag =
        choose_dag(&edges, &Constraints::none(table.columns().len()), &table.names(), &mut notes);
    let is_admitted =
        study.constraints(&table, None).is_ok_and(|constraints| constraints.admits(&dag));
    notes.extend(
        (!is_admitted).then(|| {
            "the graph breaks the study's `[structure]`, and was used as it is".to_owned()
        }),
    );
    Ok(Matched { table, dag, notes })
}

/// One DAG for `edges`, the most trusted first, with a note for every change.
pub(crate) fn choose_dag(
    edges: &[Edge],
    constraints: &Constraints,
    names: &[&str],
    notes: &mut Vec<String>,
) -> Dag {
    let (dag, repairs) = resolve(edges, constraints);
    for (edge, repair) in repairs {
        let edge = NamedEdge::new(edge, names);
        notes.push(match repair {
            Repair::Reversed => format!("to get a network, {edge} was reversed, as it closed a cycle or passed the parent limit"),
            Repair::Dropped => format!("to get a network, {edge} was dropped, as neither direction was possible"),
            _ => format!("to get a network, {edge} was directed into a collider that the graph does not have"),
        });
    }
    dag
}

pub(crate) fn arrow(directed: bool) -> &'static str {
    if directed { "->" } else { "--" }
}

/// Says how gaps were treated, if there are any.
pub(crate) fn gap_note(table: &Table, treatment: &str) -> Option<String> {
    let gaps: usize = table.columns().iter().map(|column| column.gap_count()).sum();
    (gaps > 0)
        .then(|| format!("the table has {}; {treatment}", crate::output::counted(gaps, "gap")))
}
