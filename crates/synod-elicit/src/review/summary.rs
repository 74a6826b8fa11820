//! A review as the terminal shows it.

use std::fmt;

use synod_analysis::Grid;
use synod_words::counted;

use super::result::{DrawnGraph, ReviewResult};
use super::tables::{detail_tables, feature_table, loss_sentence};

/// The summary shows so many pairs, clashes, classes and arcs.
const MOST_SHOWN: usize = 12;

impl fmt::Display for ReviewResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, feature_table(self).grid, usize::MAX)?;
        for table in detail_tables(self) {
            write_table(f, table.grid, MOST_SHOWN)?;
        }
        if let Some(loss) = loss_sentence(self) {
            writeln!(f, "{loss}")?;
        }
        for graph in &self.samples {
            write_drawn_graph(f, graph)?;
        }
        Ok(())
    }
}

/// Writes the first rows of `grid` and an empty line, or nothing if it has no rows.
fn write_table(f: &mut fmt::Formatter<'_>, grid: Grid, most_rows: usize) -> fmt::Result {
    if !grid.has_rows() {
        return Ok(());
    }
    let rows_below_header = grid.rows().len() - 1;
    write!(f, "{}", grid.first(most_rows))?;
    if rows_below_header > most_rows {
        writeln!(f, "and {} more, which the JSON lists", rows_below_header - most_rows)?;
    }
    writeln!(f)
}

fn write_drawn_graph(f: &mut fmt::Formatter<'_>, graph: &DrawnGraph) -> fmt::Result {
    let first_arcs = graph.arcs.iter().take(MOST_SHOWN);
    let mut shown: Vec<_> = first_arcs.map(|[from, to]| format!("{from} -> {to}")).collect();
    if graph.arcs.len() > MOST_SHOWN {
        shown.push("…".to_owned());
    }
    let arcs = counted(graph.arcs.len(), "arc");
    writeln!(f, "A DAG drawn from the prior has {arcs}: {}", shown.join(", "))
}
