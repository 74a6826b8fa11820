//! Panels that come as a file or a sheet for each expert.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use synod_analysis::{Error, files_in};
use synod_infer::Model;
use synod_io::{Dialect, Sheet, Source, parse_model};
use synod_words::Setting;

const TABLE_EXTENSIONS: [&str; 13] = [
    ".csv",
    ".tsv",
    ".xlsx",
    ".sav",
    ".zsav",
    ".dta",
    ".sas7bdat",
    ".xpt",
    ".rds",
    ".rda",
    ".rdata",
    ".arff",
    ".parquet",
];

/// The given files, and the tables in the given folders.
pub fn rating_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    files_in(places, "CSV, TSV, xlsx or statistical package's file", is_table_file)
}

fn is_table_file(name: &str) -> bool {
    // Office programs leave hidden files and locks beside an open workbook.
    if name.starts_with(['.', '~']) {
        return false;
    }
    let uncompressed = name.trim_end_matches(".gz");
    TABLE_EXTENSIONS.iter().any(|extension| uncompressed.ends_with(extension))
}

/// The given files, and all in the given folders but for litter such as `desktop.ini`.
pub fn model_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    files_in(places, "model", |_| true)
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
        keep_rating_sheets(&mut sheets, notes);
        if let [(name, _)] = &mut sheets[..] {
            *name = file_stem(source);
        }
        parts.append(&mut sheets);
    }
    for (name, sheet) in &parts {
        notes.extend(sheet.notes().iter().map(|note| format!("{name}: {note}")));
    }
    if parts.len() == 1 {
        let (_, only_sheet) = parts.remove(0);
        return Ok(only_sheet);
    }
    Ok(Sheet::stack(&parts, expert)?)
}

/// Keeps the sheets of a workbook that have the commonest columns, as the others hold remarks or a key.
/// Adds those to `notes`.
fn keep_rating_sheets(sheets: &mut Vec<(String, Sheet)>, notes: &mut Vec<String>) {
    if sheets.len() < 2 {
        return;
    }
    let typical = most_typical(sheets).clone();
    for (name, _) in sheets.extract_if(.., |(_, sheet)| !has_most_columns_of(sheet, &typical)) {
        notes.push(format!(
            "the sheet `{name}` has other columns and was not read; {} names the one to read",
            Setting::Sheet
        ));
    }
}

/// The sheet whose columns the most sheets have; the first of them in a tie.
fn most_typical(sheets: &[(String, Sheet)]) -> &Sheet {
    let all = || sheets.iter().map(|(_, sheet)| sheet);
    let count_alike =
        |pattern: &Sheet| all().filter(|sheet| has_most_columns_of(sheet, pattern)).count();
    // Of equals `max_by_key` takes the last, hence the reversal.
    all().rev().max_by_key(|pattern| count_alike(pattern)).expect("there is a sheet")
}

fn has_most_columns_of(sheet: &Sheet, pattern: &Sheet) -> bool {
    let shared = pattern.headers().filter(|header| sheet.header_like(header).is_some()).count();
    2 * shared > pattern.headers().count()
}

/// Each model with its expert's name: that of its file, or its whole path where that is needed.
pub fn named_models(sources: &[Source]) -> Result<Vec<(String, Model)>, Error> {
    let stems: BTreeSet<_> = sources.iter().map(file_stem).collect();
    let stems_are_unique = stems.len() == sources.len();
    let mut models = Vec::new();
    for source in sources {
        let name = if stems_are_unique { file_stem(source) } else { source.name().to_owned() };
        models.push((name, parse_model(source)?));
    }
    Ok(models)
}

/// The name of a file without its folder and its extensions.
fn file_stem(source: &Source) -> String {
    let uncompressed = Path::new(source.name().trim_end_matches(".gz"));
    uncompressed.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
