//! A table with a row for each edge.

use std::io;

use synod_files::{CsvWriter, ReadError, Source, unescape_cell};
use synod_graph::Edge;
use synod_table_files::{Dialect, Sheet};
use synod_words::all_digits;

use super::builder::{GraphBuilder, ListedEdge};
use super::named::{Encoded, NamedGraph};
use super::{matrix, strengths};

const HEADERS: [&str; 4] = ["from", "to", "directed", "confidence"];

/// What a mark such as `-->` says of the edge in its row.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Forward,
    Backward,
    Undirected,
    Bidirected,
}

impl Mark {
    fn parse(cell: &str) -> Option<Self> {
        match unescape_cell(cell).to_lowercase().as_str() {
            "-->" | "->" | "→" | "directed" => Some(Self::Forward),
            "<--" | "<-" | "←" => Some(Self::Backward),
            "---" | "--" | "undirected" => Some(Self::Undirected),
            "<->" | "<-->" | "↔" | "bidirected" => Some(Self::Bidirected),
            _ => None,
        }
    }
}

/// `text` is that of `source`, if it has one.
pub(super) fn parse(source: &Source, text: &str) -> Result<NamedGraph, ReadError> {
    if is_header_alone(text) {
        return GraphBuilder::new(source).finish(false);
    }
    let sheet = Sheet::parse(source, &Dialect::of_list())?;
    let mut graph = parse_sheet(source, &sheet, text.is_empty())?;
    // A line that was skipped may have been meant as an edge.
    graph.notes.extend(sheet.notes().iter().map(|note| format!("{}: {note}", source.name())));
    Ok(graph)
}

fn parse_sheet(source: &Source, sheet: &Sheet, is_workbook: bool) -> Result<NamedGraph, ReadError> {
    let [from, to, directed, confidence] = HEADERS.map(|header| column(sheet, header));
    let (Some(from), Some(to)) = (from, to) else {
        let message = "this is no graph; give a model file, a result.json, a table with the columns \
                       `from` and `to`, an adjacency matrix, a graph of dagitty or Tetrad, or a string \
                       such as [A][B|A]";
        let in_workbook = is_workbook.then(|| matrix::parse_sheet(source, sheet)).flatten();
        return in_workbook.unwrap_or_else(|| Err(source.error(None, message)));
    };
    if let [Some(strength), Some(direction)] = ["strength", "direction"].map(|it| column(sheet, it))
        && directed.is_none()
        && strengths::holds_shares(&direction)
    {
        return strengths::parse(source, sheet, &[from, to, strength, direction]);
    }
    let marks = marks(sheet)?;
    let mut builder = GraphBuilder::new(source);
    for row in 0..sheet.row_count() {
        let line = Some(sheet.line(row));
        let stated = directed.as_ref().map(|cells| parse_directed(cells[row])).transpose();
        let stated = stated.map_err(|message| sheet.error(Some(row), message))?;
        let mark = marks.as_ref().map(|marks| marks[row]);
        let (mut from, mut to) = (unescape_cell(from[row]), unescape_cell(to[row]));
        let is_directed = match mark {
            Some(Mark::Bidirected) => {
                let (a, b) = (builder.node(from, line)?, builder.node(to, line)?);
                builder.add_bidirected(a, b, line)?;
                continue;
            }
            Some(mark) => mark != Mark::Undirected,
            None => stated.unwrap_or(true),
        };
        if stated.is_some_and(|stated| stated != is_directed) {
            let message =
                "`directed` contradicts the mark of the edge; keep one of the two columns";
            return Err(sheet.error(Some(row), message));
        }
        if mark == Some(Mark::Backward) {
            (from, to) = (to, from);
        }
        let edge = ListedEdge {
            from: from.to_owned(),
            to: to.to_owned(),
            directed: is_directed,
            confidence: confidence.as_ref().and_then(|cells| parse_confidence(cells[row])),
        };
        builder.add_edge(edge, line)?;
    }
    builder.finish(false)
}

/// The mark of each row, if a column holds marks, whatever its name.
fn marks(sheet: &Sheet) -> Result<Option<Vec<Mark>>, ReadError> {
    // Dashes alone may also fill the gaps in a column of remarks.
    let is_sure_mark = |cell: &str| {
        let has_circle = ["o->", "<-o", "o-o", "--o", "o--"].contains(&unescape_cell(cell));
        has_circle
            || (Mark::parse(cell).is_some() && !unescape_cell(cell).trim_matches('-').is_empty())
    };
    for (position, header) in sheet.headers().enumerate() {
        let cells = || sheet.texts(position);
        let holds_marks =
            cells().any(is_sure_mark) || cells().all(|cell| Mark::parse(cell).is_some());
        if !holds_marks || HEADERS.iter().any(|known| known.eq_ignore_ascii_case(header)) {
            continue;
        }
        let parse = |(row, cell): (usize, &str)| {
            Mark::parse(cell).ok_or_else(|| {
                let message = format!(
                    "`{header}` holds marks of edges, and `{cell}` cannot be read as one; write \
                     -->, <--, --- or <->"
                );
                sheet.error(Some(row), message)
            })
        };
        return cells().enumerate().map(parse).collect::<Result<_, _>>().map(Some);
    }
    Ok(None)
}

/// The list of a graph without edges, which is too short to be read as a table.
fn is_header_alone(text: &str) -> bool {
    let mut lines = text.trim().lines();
    lines.next().is_some_and(|header| header.contains("from") && header.contains("to"))
        && lines.next().is_none()
}

/// The cells under `header`, whatever its case.
fn column<'a>(sheet: &'a Sheet, header: &str) -> Option<Vec<&'a str>> {
    let position = sheet.headers().position(|known| known.eq_ignore_ascii_case(header))?;
    Some(sheet.texts(position).collect())
}

fn parse_directed(cell: &str) -> Result<bool, String> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        other => Err(format!("`directed` is `{other}`; write true or false")),
    }
}

fn parse_confidence(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}

pub(super) fn encode(graph: &NamedGraph) -> Encoded {
    let notes = unjoined_notes(&graph.names, &graph.edges);
    (to_csv(graph).expect("the rows are equally long"), notes)
}

pub(super) fn unjoined_notes(names: &[String], edges: &[Edge]) -> Vec<String> {
    let mut has_edge = vec![false; names.len()];
    for edge in edges {
        has_edge[edge.from] = true;
        has_edge[edge.to] = true;
    }
    let mut notes = Vec::new();
    for (name, has_edge) in names.iter().zip(has_edge) {
        if !has_edge {
            notes.push(format!("`{name}` has no edge, and an edge list cannot hold it"));
        }
    }
    notes
}

fn to_csv(graph: &NamedGraph) -> io::Result<Vec<u8>> {
    // The last columns are left out if they would say nothing.
    let width = if graph.is_ranked() {
        4
    } else if graph.has_undirected_edge() {
        3
    } else {
        2
    };
    let mut writer = CsvWriter::new(Vec::new());
    writer.row(&HEADERS[..width])?;
    for (edge, confidence) in graph.edges_with_confidence() {
        let directed = edge.directed.to_string();
        let confidence = all_digits(confidence);
        let cells = [&graph.names[edge.from], &graph.names[edge.to], &directed, &confidence];
        writer.row(&cells[..width])?;
    }
    writer.finish()
}
