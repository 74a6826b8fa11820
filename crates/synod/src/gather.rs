//! Inputs that come as many files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use synod_io::{Dialect, Sheet, Source, parse_model};

use crate::{Error, Model};

/// The given files, and the tables in the given folders.
pub fn rating_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    // Office programs leave hidden files and locks beside an open workbook.
    let is_table = |name: &str| {
        !name.starts_with(['.', '~'])
            && [".csv", ".tsv", ".xlsx"]
                .iter()
                .any(|end| name.trim_end_matches(".gz").ends_with(end))
    };
    files_in(places, "CSV, TSV or xlsx file", is_table)
}

/// The given files, and all that are not hidden in the given folders.
pub fn model_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    files_in(places, "model", |name| !name.starts_with('.'))
}

/// The given files, and the shard files in the given folders.
pub fn shard_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    files_in(places, "shard; give a folder that `synod learn --shard` wrote", |name| {
        name.starts_with("shard-") && name.contains(".json")
    })
}

fn files_in(
    places: &[PathBuf],
    what: &str,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<PathBuf>, Error> {
    let within = |place: &PathBuf| {
        let Ok(entries) = place.read_dir() else { return Ok(vec![place.clone()]) };
        let entries = entries
            .flatten()
            .filter(|entry| wanted(&entry.file_name().to_string_lossy().to_lowercase()));
        let mut found: Vec<_> = entries.map(|entry| entry.path()).collect();
        found.sort();
        if found.is_empty() {
            Err(Error::request(format!("{} holds no {what}", place.display())))
        } else {
            Ok(found)
        }
    };
    Ok(places.iter().map(within).collect::<Result<Vec<_>, _>>()?.concat())
}

/// The name of a file without its folder and its extensions.
fn short(source: &Source) -> String {
    Path::new(source.name().trim_end_matches(".gz"))
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// One table of ratings from a file or sheet for each expert, who is named after it in the column `expert`.
/// Adds what was skipped to `notes`.
pub fn join_ratings(
    sources: &[Source],
    dialect: &Dialect,
    expert: &str,
    notes: &mut Vec<String>,
) -> Result<Sheet, Error> {
    let mut parts = Vec::new();
    for source in sources {
        let mut sheets = Sheet::parse_all(source, dialect)?;
        // The ratings are on the sheets with the commonest columns; others hold notes or a key.
        let is_like = |a: &Sheet, b: &Sheet| {
            2 * a.headers().filter(|header| b.header_like(header).is_some()).count()
                > a.headers().count()
        };
        let likes = |(_, own): &&(String, Sheet)| {
            sheets.iter().filter(|(_, other)| is_like(own, other)).count()
        };
        let usual = sheets
            .iter()
            .rev()
            .max_by_key(likes)
            .filter(|_| sheets.len() > 1)
            .map(|(_, own)| own.clone());
        let others = sheets
            .extract_if(.., |(_, own)| usual.as_ref().is_some_and(|usual| !is_like(usual, own)));
        notes.extend(others.map(|(name, _)| format!("the sheet `{name}` has other columns and was not read; --sheet names the one to read")));
        if let [(name, _)] = &mut sheets[..] {
            *name = short(source);
        }
        parts.append(&mut sheets);
    }
    notes.extend(
        parts.iter().flat_map(|(name, sheet)| {
            sheet.notes().iter().map(move |note| format!("{name}: {note}"))
        }),
    );
    Ok(if parts.len() == 1 { parts.remove(0).1 } else { Sheet::stack(&parts, expert)? })
}

/// Each model with its expert's name: that of its file, or its whole path where that is needed.
pub fn named_models(sources: &[Source]) -> Result<Vec<(String, Model)>, Error> {
    let is_enough = sources.iter().map(short).collect::<BTreeSet<_>>().len() == sources.len();
    sources
        .iter()
        .map(|source| {
            Ok((
                if is_enough { short(source) } else { source.name().to_owned() },
                parse_model(source)?,
            ))
        })
        .collect()
}
