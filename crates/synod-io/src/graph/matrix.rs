//! An adjacency matrix, in which a 1 in row A and column B is the arc A -> B.
//!
//! Text is not read as a [`Sheet`], which would drop the names of the rows.

use csv::StringRecord;
use synod_files::{ReadError, Source, unescape_cell};
use synod_graph::Edge;
use synod_table_files::Sheet;

use super::builder::{GraphBuilder, MAX_NODES};
use super::named::NamedGraph;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b' '];

struct Row {
    line: usize,
    cells: StringRecord,
}

/// `None` if `text` does not start as a matrix does.
pub(super) fn parse_text(source: &Source, text: &str) -> Option<Result<NamedGraph, ReadError>> {
    SEPARATORS.into_iter().find_map(|separator| {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_blank(line));
        parse(source, lines.map(|(line, text)| Row { line, cells: split(text, separator) }))
    })
}

/// The same for the sheet of a workbook.
pub(super) fn parse_sheet(source: &Source, sheet: &Sheet) -> Option<Result<NamedGraph, ReadError>> {
    let header = Row { line: 1, cells: sheet.headers().collect() };
    let mut columns: Vec<_> = (0..header.cells.len()).map(|column| sheet.texts(column)).collect();
    let rows = (0..sheet.row_count()).map(|row| Row {
        line: sheet.line(row),
        cells: columns.iter_mut().filter_map(Iterator::next).collect(),
    });
    parse(source, [header].into_iter().chain(rows))
}

fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| SEPARATORS.contains(&byte))
}

fn split(line: &str, separator: u8) -> StringRecord {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).trim(csv::Trim::All);
    let cells = builder.from_reader(line.as_bytes()).records().next().and_then(Result::ok);
    // Spaces may be repeated to align the columns.
    let cells = cells.iter().flatten().filter(|cell| separator != b' ' || !cell.is_empty());
    // One more than a row can have is enough to refuse it.
    cells.take(MAX_NODES + 2).collect()
}

/// The number of cells up to the last that is not empty. A spreadsheet may add empty columns.
fn filled_width(cells: &StringRecord) -> usize {
    cells.len() - cells.iter().rev().take_while(|cell| cell.is_empty()).count()
}

/// What a cell says about its arc, if it is 0, 1 or the like.
fn is_marked(cell: &str) -> Option<bool> {
    if cell.is_empty() || cell.eq_ignore_ascii_case("false") {
        return Some(false);
    }
    if cell.eq_ignore_ascii_case("true") {
        return Some(true);
    }
    let number = cell.parse::<f64>().ok()?;
    (number == 0.0 || number == 1.0).then_some(number == 1.0)
}

/// Where the names are.
#[derive(Clone, Copy)]
struct Shape {
    /// Whether the header starts with a cell above the names of the rows.
    has_corner: bool,
    has_row_names: bool,
}

impl Shape {
    /// `None` unless `first` can be the first row of a matrix below `header`.
    fn of(header: &StringRecord, first: &StringRecord) -> Option<Self> {
        let is_number = |cell: &str| is_marked(cell).is_some() || cell.parse::<f64>().is_ok();
        if header.len() < 2 || !first.iter().skip(1).all(is_number) {
            return None;
        }
        if first.len() == header.len() + 1 {
            // R's `write.table` leaves out the corner.
            return Some(Self { has_corner: false, has_row_names: true });
        }
        if first.len() != header.len() {
            return None;
        }
        let names_a_column = header.iter().skip(1).any(|name| name == &first[0]);
        if header[0].is_empty() || (names_a_column && !is_number(&first[0])) {
            return Some(Self { has_corner: true, has_row_names: true });
        }
        let is_all_marks = first.iter().all(|cell| is_marked(cell).is_some());
        is_all_marks.then_some(Self { has_corner: false, has_row_names: false })
    }
}

fn parse(
    source: &Source,
    mut rows: impl Iterator<Item = Row>,
) -> Option<Result<NamedGraph, ReadError>> {
    let (header, first) = (rows.next()?, rows.next()?);
    let shape = Shape::of(&header.cells, &first.cells)?;
    let is_edge_list = ["from", "to"]
        .iter()
        .all(|column| header.cells.iter().any(|name| name.eq_ignore_ascii_case(column)));
    (!is_edge_list).then(|| read(source, &header, shape, [first].into_iter().chain(rows)))
}

fn read(
    source: &Source,
    header: &Row,
    shape: Shape,
    rows: impl Iterator<Item = Row>,
) -> Result<NamedGraph, ReadError> {
    let mut matrix = Matrix::new(source, header, shape)?;
    for (position, row) in rows.enumerate() {
        matrix.add_row(position, &row)?;
    }
    matrix.finish()
}

struct Matrix<'a> {
    source: &'a Source,
    shape: Shape,
    builder: GraphBuilder<'a>,
    /// Whether each node has had its row.
    has_row: Vec<bool>,
    /// Whether the rows are numbered, as R and pandas do where they have no names.
    is_numbered: bool,
}

impl<'a> Matrix<'a> {
    fn new(source: &'a Source, header: &Row, shape: Shape) -> Result<Self, ReadError> {
        let line = Some(header.line);
        let mut builder = GraphBuilder::new(source);
        let mut has_row = Vec::new();
        let names = header.cells.iter().take(filled_width(&header.cells));
        for name in names.skip(shape.has_corner.into()).map(unescape_cell) {
            if builder.node(name, line)? != has_row.len() {
                let message = format!(
                    "two columns are named `{name}`; an adjacency matrix needs the names of its \
                     variables in the first row"
                );
                return Err(source.error(line, message));
            }
            has_row.push(false);
        }
        Ok(Self { source, shape, builder, has_row, is_numbered: false })
    }

    fn add_row(&mut self, position: usize, row: &Row) -> Result<(), ReadError> {
        let error = |message: String| self.source.error(Some(row.line), message);
        let count = self.has_row.len();
        let first_mark = usize::from(self.shape.has_row_names);
        let width = first_mark + count;
        if position >= count || row.cells.len() < width || filled_width(&row.cells) > width {
            return Err(error(format!(
                "this is neither an edge list with the columns `from` and `to`, nor a whole \
                 adjacency matrix of {count} rows and columns"
            )));
        }
        let from = self.node_of_row(position, row)?;
        for (to, cell) in row.cells.iter().skip(first_mark).enumerate() {
            match is_marked(cell) {
                Some(false) => {}
                Some(true) => {
                    self.builder.add_between(Edge { from, to, directed: true }, Some(row.line))?;
                }
                None if from == to && matches!(cell, "NA" | "-") => {}
                None => {
                    let message = format!(
                        "the adjacency matrix has `{cell}` in column `{}`, and programs differ in \
                         what weights and codes mean; write 1 where the row causes the column, and \
                         0 elsewhere",
                        self.builder.name(to)
                    );
                    return Err(self.source.error(Some(row.line), message));
                }
            }
        }
        Ok(())
    }

    fn node_of_row(&mut self, position: usize, row: &Row) -> Result<usize, ReadError> {
        let name = unescape_cell(&row.cells[0]);
        let named = self.builder.position(name);
        if position == 0 {
            self.is_numbered = named.is_none() && matches!(name, "0" | "1");
        }
        let node = if self.goes_by_names() { named } else { Some(position) };
        let Some(node) = node.filter(|&node| !self.has_row[node]) else {
            let message = format!(
                "the row `{name}` is repeated or names no column; an adjacency matrix has the same \
                 names on both sides"
            );
            return Err(self.source.error(Some(row.line), message));
        };
        self.has_row[node] = true;
        Ok(node)
    }

    fn goes_by_names(&self) -> bool {
        self.shape.has_row_names && !self.is_numbered
    }

    fn finish(self) -> Result<NamedGraph, ReadError> {
        if let Some(absent) = self.has_row.iter().position(|&has_row| !has_row) {
            let message = format!(
                "the adjacency matrix has no row for `{}`; it may be cut off",
                self.builder.name(absent)
            );
            return Err(self.source.error(None, message));
        }
        let mut note =
            format!("in {}, a 1 was read as an arc from its row to its column", self.source.name());
        if !self.goes_by_names() {
            note += ", with the rows in the order of the columns";
        }
        let mut graph = self.builder.finish(true)?;
        graph.notes.push(note);
        Ok(graph)
    }
}
