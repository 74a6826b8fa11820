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
    let mut classes: Vec<_> =
        (0..header.len()).map(|column| kind_of(body, column).to_owned()).collect();
    for column in columns_to_break(header, body) {
        classes[column] += " breakable";
    }
    let row = |cell_name: &'static str, texts: &[String]| {
        let cell = |(text, class): (&String, &String)| {
            fill_cell(tag(cell_name).set_if(!class.is_empty(), "class", class), text)
        };
        let cells = texts.iter().zip(&classes).map(cell);
        tag("tr").children(cells)
    };
    let body_rows =
        body.iter().enumerate().map(|(number, texts)| annotate(number, row("td", texts)));
    // A screen reader needs a name for each column.
    let titles: Vec<_> = header
        .iter()
        .map(|title| if title.is_empty() { "note".to_owned() } else { title.clone() })
        .collect();
    tag("table")
        .set_if(header.len() > MOST_SPACIOUS_COLUMNS, "class", "dense")
        .child(tag("thead").child(row("th", &titles)))
        .child(tag("tbody").children(body_rows))
}

/// The class of the cells of a column, if it has one.
fn kind_of(body: &[Vec<String>], column: usize) -> &'static str {
    // The first column names the rows, even if with numbers.
    if column > 0 && body.iter().all(|row| is_number_or_blank(&row[column])) {
        "number"
    } else if body.iter().any(|row| row[column].len() > LONGEST_SHORT_CELL) {
        "prose"
    } else {
        ""
    }
}

/// The fewest columns whose words must be broken for the table to fit on paper.
fn columns_to_break(header: &[String], body: &[Vec<String>]) -> Vec<usize> {
    let longest_word = |column: usize| {
        let cells = body.iter().map(|row| &row[column]).chain([&header[column]]);
        let words = cells.flat_map(|cell| cell.split_inclusive([' ', '_', '–']));
        words.map(UnicodeWidthStr::width).max().unwrap_or(0)
    };
    let mut columns: Vec<_> =
        (0..header.len()).map(|column| (longest_word(column), column)).collect();
    columns.sort_unstable();
    let width = |kept: &[(usize, usize)]| {
        kept.iter().map(|(word, _)| word).sum::<usize>() + CHARACTERS_BETWEEN_COLUMNS * header.len()
    };
    let mut broken = Vec::new();
    while width(&columns) + broken.len() > CHARACTERS_ON_PAPER
        && let Some((_, column)) = columns.pop()
    {
        broken.push(column);
    }
    broken
}

/// Looks only at what comes before the first space or percent sign.
fn is_number_or_blank(text: &str) -> bool {
    let start = text.trim_start_matches('<').split([' ', '%']).next().unwrap_or_default();
    start.is_empty() || start.parse::<f64>().is_ok()
}

/// An interval in brackets after a number gets a span, which the style sheet keeps on one line. A name
/// may wrap after an underscore.
fn fill_cell(cell: Tag, text: &str) -> Tag {
    match text.split_once(" (") {
        Some((value, interval)) if value.parse::<f64>().is_ok() => {
            cell.text(format!("{value} ")).child(tag("span").text(format!("({interval}")))
        }
        _ => {
            let mut parts = text.split_inclusive('_');
            let first = cell.text(parts.next().unwrap_or_default());
            parts.fold(first, |cell, part| cell.child(tag("wbr")).text(part))
        }
    }
}
