//! Bringing a given graph and a table together.

use synod_data::{Table, Variable};
use synod_graph::{Constraints, Dag, Edge};
use synod_io::{NamedGraph, Sheet, Study};
use synod_learn::choose_dag;

use crate::{Error, sentences};

/// A table, and a DAG over its columns.
#[derive(Debug)]
pub struct Matched {
    /// The columns that the graph is about.
    pub table: Table,
    /// The graph, with any undirected edge directed.
    pub dag: Dag,
    /// What it took to get them.
    pub notes: Vec<String>,
}

/// Reads the columns of `sheet` that `graph` is about. A model's variables keep their states, in the
/// study's order if it calls them ordinal.
pub fn match_graph(graph: &NamedGraph, sheet: &Sheet, study: &Study) -> Result<Matched, Error> {
    match_graph_with(graph, sheet, study, &[])
}

/// As [`match_graph`], but the variables named in `as_numbers` are read as numbers, and not in the
/// model's bins. One keeps its bins if the study makes categories of it, or its cells name bins.
pub fn match_graph_with(
    graph: &NamedGraph,
    sheet: &Sheet,
    study: &Study,
    as_numbers: &[&str],
) -> Result<Matched, Error> {
    let names: Vec<_> = graph.names.iter().map(String::as_str).collect();
    // Learned edges may contradict each other, but a cycle that someone typed is a slip.
    if !graph.is_ranked() {
        check_acyclic(&graph.edges, &names)?;
    }
    let others = sheet.headers().filter(|header| graph.lists_all_nodes && !names.contains(header));
    let mut numbers = Vec::new();
    let mut with_states = Vec::new();
    for variable in &graph.variables {
        if as_numbers.contains(&variable.name()) && holds_numbers(variable, sheet, study)? {
            numbers.push(variable.name());
        } else {
            with_states.push(study.ordered(sheet, variable).unwrap_or_else(|| variable.clone()));
        }
    }
    let for_graph = study.clone().ignoring(others).with_numbers(&numbers);
    let reading = sheet.table_with(&for_graph, &names, &with_states)?;
    let table = reading.table;
    let mut notes = [graph.notes.clone(), reading.notes].concat();

    let columns = names.iter().map(|name| table.position(name)).collect::<Result<Vec<_>, _>>()?;
    let on_columns = |edge: &Edge| Edge { from: columns[edge.from], to: columns[edge.to], ..*edge };
    let edges: Vec<_> = graph.edges.iter().map(on_columns).collect();
    let unconstrained = Constraints::none(table.columns().len());
    let (dag, repairs) = choose_dag(&edges, &unconstrained, &table.names());
    notes.extend(sentences(&repairs));
    if !study.constraints(&table, None).is_ok_and(|constraints| constraints.admits(&dag)) {
        notes.push("the graph breaks the study's `[structure]`, and was used as it is".to_owned());
    }
    Ok(Matched { table, dag, notes })
}

/// Whether the column of `variable` can be read as numbers.
fn holds_numbers(variable: &Variable, sheet: &Sheet, study: &Study) -> Result<bool, Error> {
    // A bin that starts with a minus sign is saved behind an apostrophe, to be safe in spreadsheets.
    let is_bin = |cell: &&str| {
        let label = cell.trim_start_matches('\'');
        !variable.cuts().is_empty() && variable.states().iter().any(|bin| bin == label)
    };
    Ok(study.allows_numbers(variable.name()) && !sheet.cells(variable.name())?.iter().any(is_bin))
}

/// Fails with the cycle, if the arcs among `edges` have one.
pub fn check_acyclic(edges: &[Edge], names: &[&str]) -> Result<(), Error> {
    let arcs = edges.iter().filter(|edge| edge.directed).map(|edge| (edge.from, edge.to));
    match Dag::from_arcs(names.len(), arcs) {
        Ok(_) => Ok(()),
        Err(cycle) => Err(Error::request(format!(
            "the graph has the cycle {}; remove one of its arcs",
            cycle.describe(names)
        ))),
    }
}
