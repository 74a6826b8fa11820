//! Rows of text as an HTML table.

use unicode_width::UnicodeWidthStr;

use crate::markup::{Tag, tag};

/// A table too wide for paper is set in parts. Each repeats the first columns, which name the rows.
const NAMING_COLUMNS: usize = 2;
const MOST_FURTHER_COLUMNS: usize = 10;
/// A table with more columns is set more densely.
const MOST_SPACIOUS_COLUMNS: usize = 7;
/// A column with a longer cell is kept wide enough to read.
const LONGEST_SHORT_CELL: usize = 50;
/// Paper has room for so many characters across, of which each column loses a few. Past that, words are broken.
const CHARACTERS_ON_PAPER: usize = 95;
const CHARACTERS_BETWEEN_COLUMNS: usize = 3;

/// The rows of each part of a table, from left to right. A narrow table has one part.
pub(crate) fn split_columns(rows: &[Vec<String>]) -> Vec<Vec<Vec<String>>> {
    let columns = rows.first().map_or(0, Vec::len).max(NAMING_COLUMNS + 1);
    let mut parts = Vec::new();
    for start in (NAMING_COLUMNS..columns).step_by(MOST_FURTHER_COLUMNS) {
        let cells_in_part = |row: &Vec<String>| {
            let further = row.iter().skip(start).take(MOST_FURTHER_COLUMNS);
            row.iter().take(NAMING_COLUMNS).chain(further).cloned().collect()
        };
        parts.push(rows.iter().map(cells_in_part).collect());
    }
    parts
}

/// `annotate` may add to the element of each row of the `body`, given its number.
pub(crate) fn table_element(
    header: &[String],
    body: &[Vec<String>],
    annotate: impl Fn(usize, Tag) -> Tag,
) -> Tag {
    // The first column names the rows, even if with numbers.
    let class_of = |column: usize| {
        if column > 0 && body.iter().all(|row| is_number_or_blank(&row[column])) {
            Some("number")
        } else {
            body.iter().any(|row| row[column].len() > LONGEST_SHORT_CELL).then_some("prose")
        }
    };
    let classes: Vec<_> = (0..header.len()).map(class_of).collect();
    let row = |cell_name: &'static str, texts: &[String]| {
        let cells = texts.iter().zip(&classes).map(|(text, class)| {
            fill_cell(
                tag(cell_name).set_if(class.is_some(), "class", class.unwrap_or_default()),
                text,
            )
        });
        tag("tr").children(cells)
    };
    let body_rows =
        body.iter().enumerate().map(|(number, texts)| annotate(number, row("td", texts)));
    // A screen reader needs a name for each column.
    let titles: Vec<_> = header
        .iter()
        .map(|title| if title.is_empty() { "note".to_owned() } else { title.clone() })
        .collect();
    let spacing = if header.len() > MOST_SPACIOUS_COLUMNS { "dense" } else { "spacious" };
    let fit = if least_width(header, body) > CHARACTERS_ON_PAPER { "tight" } else { "loose" };
    tag("table")
        .set("class", format!("{spacing} {fit}"))
        .child(tag("thead").child(row("th", &titles)))
        .child(tag("tbody").children(body_rows))
}

/// In characters, if no word is broken.
fn least_width(header: &[String], body: &[Vec<String>]) -> usize {
    let of_column = |column: usize| {
        let cells = body.iter().map(|row| &row[column]).chain([&header[column]]);
        let longest = cells.flat_map(|cell| cell.split(' ')).map(UnicodeWidthStr::width).max();
        longest.unwrap_or(0) + CHARACTERS_BETWEEN_COLUMNS
    };
    (0..header.len()).map(of_column).sum()
}

/// Looks only at what comes before the first space or percent sign.
fn is_number_or_blank(text: &str) -> bool {
    let start = text.split([' ', '%']).next().unwrap_or_default();
    start.is_empty() || start.parse::<f64>().is_ok()
}

/// An interval in brackets after a number gets a span, which the style sheet keeps on one line.
fn fill_cell(cell: Tag, text: &str) -> Tag {
    match text.split_once(" (") {
        Some((value, interval)) if value.parse::<f64>().is_ok() => {
            cell.text(format!("{value} ")).child(tag("span").text(format!("({interval}")))
        }
        _ => cell.text(text),
    }
}
