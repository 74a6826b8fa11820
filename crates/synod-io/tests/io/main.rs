//! Files in and out, through the public interface.

mod foreign_models;
mod graphs;
mod models;
mod studies;
mod tables;

use synod_io::{Dialect, ReadError, Reading, Sheet, Source, Study};

fn source(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source::new(name, bytes.as_ref()).unwrap()
}

fn read(table: impl AsRef<[u8]>, study: &str) -> Result<Reading, ReadError> {
    Sheet::parse(&source("t.csv", table), &Dialect::default())?
        .table(&Study::parse(&source("s.toml", study))?)
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: Result<T, ReadError>, parts: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}
