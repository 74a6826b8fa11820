//! Files in and out, through the public interface.

mod foreign_models;
mod graphs;
mod headers;
mod long_files;
mod models;
mod studies;
mod tables;
mod values;

use synod_data::Values;
use synod_io::{Dialect, ReadError, Reading, Sheet, Source, Study};

fn source(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source::new(name, bytes.as_ref()).unwrap()
}

fn read(table: impl AsRef<[u8]>, study: &str) -> Result<Reading, ReadError> {
    Sheet::parse(&source("t.csv", table), &Dialect::default())?
        .table(&Study::parse(&source("s.toml", study))?)
}

/// A table with one column `x`, which holds `cells`.
fn column_of(cells: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let rows =
        cells.into_iter().enumerate().map(|(row, cell)| format!("\"{cell}\",g{}\n", row % 2));
    format!("x,group\n{}", String::from_iter(rows))
}

/// The cells of one column as they were understood, with an empty one for a gap.
#[track_caller]
fn values(reading: &Reading, name: &str) -> Vec<String> {
    let column = &reading.table.columns()[reading.table.position(name).unwrap()];
    let text = |row| match (column.get(row), column.values()) {
        (None, _) => String::new(),
        (_, Values::Numeric(numbers)) => numbers[row].to_string(),
        (_, Values::Categorical(variable, codes)) => {
            variable.states()[usize::from(codes[row])].clone()
        }
    };
    (0..reading.table.row_count()).map(text).collect()
}

#[track_caller]
fn assert_noted(notes: &[String], parts: &[&str]) {
    assert!(notes.iter().any(|note| parts.iter().all(|part| note.contains(part))), "{notes:?}");
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: Result<T, ReadError>, parts: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}
