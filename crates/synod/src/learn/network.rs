//! From a learned graph to one that a discrete model can be fitted to.

use synod_data::Table;
use synod_graph::{Constraints, Dag, Edge};

use crate::NamedEdge;
use crate::prepare::USUAL_BINS;
use crate::structure::choose_dag;

/// Numeric variables can have more parents than a table of bins can hold.
const MOST_CELLS: f64 = (1 << 20) as f64;

pub(crate) fn discretise(table: &Table) -> Table {
    table.binned(USUAL_BINS).expect("quantiles are valid cuts")
}

/// One DAG for `edges`, the most trusted first, over a categorical table. Every change gets a note.
pub(crate) fn fittable_dag(
    edges: &[Edge],
    constraints: &Constraints,
    table: &Table,
    notes: &mut Vec<String>,
) -> Dag {
    let names = table.names();
    let mut dag = choose_dag(edges, constraints, &names, notes);
    let states = |&node: &usize| {
        table.columns()[node]
            .categories()
            .map_or(1.0, |(variable, _)| variable.state_count() as f64)
    };
    for &edge in edges.iter().rev() {
        let (from, to) = if dag.has_arc(edge.from, edge.to) {
            (edge.from, edge.to)
        } else {
            (edge.to, edge.from)
        };
        let cells: f64 = dag.parents(to).iter().chain([&to]).map(states).product();
        if cells > MOST_CELLS && dag.has_arc(from, to) && !constraints.required().has_arc(from, to)
        {
            dag.remove_arc(from, to);
            notes.push(format!(
                "to get a network, {} was dropped, as the table of `{}` would be too large",
                NamedEdge::new(edge, &names),
                names[to]
            ));
        }
    }
    dag
}
