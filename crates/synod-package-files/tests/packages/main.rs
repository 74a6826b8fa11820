//! Reads files that pandas, pyreadstat, pyarrow and R wrote. `fixtures/packages` has their scripts.

mod arff;
mod damage;
mod parquet;
mod r;
mod same_table;
mod sas;
mod spss;
mod stata;

use std::path::{Path, PathBuf};

use synod_files::Source;
use synod_package_files::{StoredColumn, StoredTable, read};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/packages")
}

/// The fixtures whose names start with `prefix`, but for scripts and CSV.
fn fixtures(prefix: &str) -> Vec<String> {
    let entries = folder().read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| {
        name.starts_with(prefix)
            && !name.starts_with("make.")
            && !name.starts_with('.')
            && name != "same.csv"
    });
    names.sort();
    names
}

fn source(name: &str) -> Source {
    Source::open(folder().join(name)).unwrap()
}

fn table(name: &str) -> StoredTable {
    read(&source(name), None).unwrap()
}

fn parse(name: &str, bytes: impl Into<Vec<u8>>) -> Result<StoredTable, String> {
    let table = Source::new(name, bytes).and_then(|source| read(&source, None));
    table.map_err(|error| error.to_string())
}

fn column<'a>(table: &'a StoredTable, name: &str) -> &'a StoredColumn {
    table.columns.iter().find(|column| column.name == name).expect(name)
}

fn cells<'a>(table: &'a StoredTable, name: &str) -> Vec<&'a str> {
    column(table, name).cells().collect()
}

fn names(table: &StoredTable) -> Vec<&str> {
    table.columns.iter().map(|column| column.name.as_str()).collect()
}

/// `bytes` with the first occurrence of `old` replaced.
fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..start], new, &bytes[start + old.len()..]].concat()
}

/// The text that the scripts store where a long one is needed.
fn long_text() -> String {
    (0..120).map(|number| format!("{number:03}é")).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_note(table: &StoredTable, part: &str) {
    assert!(table.notes.iter().any(|note| note.contains(part)), "{:#?}", table.notes);
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl Into<Vec<u8>>, part: &str) {
    let message = parse(name, bytes).unwrap_err();
    assert!(message.contains(part), "{message}");
}
