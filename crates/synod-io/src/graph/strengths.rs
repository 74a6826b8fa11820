//! The table of bnlearn's `boot.strength`, which lists every pair, joined or not.

use std::collections::BTreeSet;

use synod_files::{ReadError, Source, unescape_cell};
use synod_graph::Edge;
use synod_table_files::Sheet;
use synod_words::counted;

use super::builder::GraphBuilder;
use super::named::NamedGraph;

/// A strength above this joins a pair, and a direction above it directs the edge.
const HALF: f64 = 0.5;

/// The cells under `from`, `to`, `strength` and `direction`.
pub(super) type Columns<'a> = [Vec<&'a str>; 4];

pub(super) fn parse(
    source: &Source,
    sheet: &Sheet,
    [from, to, strength, direction]: &Columns<'_>,
) -> Result<NamedGraph, ReadError> {
    let mut builder = GraphBuilder::new(source);
    let mut weak_pairs = BTreeSet::new();
    for row in 0..sheet.row_count() {
        let line = Some(sheet.line(row));
        let share = |header: &str, cell: &str| {
            let share = cell.replace(',', ".").parse().ok();
            share.filter(|share| (0.0..=1.0).contains(share)).ok_or_else(|| {
                let message = format!("`{header}` is `{cell}`; give a share from 0 to 1");
                sheet.error(Some(row), message)
            })
        };
        let a = builder.node(unescape_cell(from[row]), line)?;
        let b = builder.node(unescape_cell(to[row]), line)?;
        let strength: f64 = share("strength", strength[row])?;
        if strength <= HALF {
            weak_pairs.insert((a.min(b), a.max(b)));
            continue;
        }
        let direction = share("direction", direction[row])?;
        let (from, to) = if direction < HALF { (b, a) } else { (a, b) };
        builder.add_between(Edge { from, to, directed: direction != HALF }, line)?;
        builder.set_confidence(a, b, strength);
    }

    let mut graph = builder.finish(false)?;
    let count = graph.names.len();
    // A table from which rows were removed may have lost variables too.
    graph.lists_all_nodes = sheet.row_count() == count * count.saturating_sub(1);
    graph.is_learned = true;
    if !weak_pairs.is_empty() {
        graph.notes.push(format!(
            "in {}, `strength` was read as a confidence, and {} at {HALF} or less stayed unjoined",
            source.name(),
            counted(weak_pairs.len(), "pair")
        ));
    }
    Ok(graph)
}

/// Whether the column `direction` holds shares. In an edge list it may hold signs or arrows.
pub(super) fn holds_shares(direction: &[&str]) -> bool {
    direction.iter().any(|cell| cell.replace(',', ".").parse::<f64>().is_ok())
}
