//! Inputs that come as many files.

use std::path::{Path, PathBuf};

use crate::Error;

/// What file managers and archivers put into folders, in lower case.
const LITTER_NAMES: [&str; 5] = ["desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r", "__macosx"];
/// How backups, shortcuts, unfinished downloads and Windows' marks on downloads end.
const LITTER_ENDS: [&str; 7] =
    ["~", ".bak", ".tmp", ".lnk", ".part", ".crdownload", "zone.identifier"];

/// The files among `places`, and those in its folders whose names, in lower case, are `wanted`. A folder
/// without any is an error, which says that it holds no `what`. Litter such as `desktop.ini` is skipped.
pub fn files_in(
    places: &[PathBuf],
    what: &str,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for place in places {
        // A shell's `*` brings these along.
        if places.len() > 1 && is_never_an_input(&lower_case_name(place)) {
            continue;
        }
        let Ok(entries) = place.read_dir() else {
            files.push(place.clone());
            continue;
        };
        let mut found = Vec::new();
        for path in entries.flatten().map(|entry| entry.path()) {
            let name = lower_case_name(&path);
            if wanted(&name) && !is_litter(&name) && !path.is_dir() {
                found.push(path);
            }
        }
        if found.is_empty() {
            return Err(Error::request(format!("{} holds no {what}", place.display())));
        }
        found.sort();
        files.append(&mut found);
    }
    Ok(files)
}

fn lower_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_never_an_input(name: &str) -> bool {
    LITTER_NAMES.contains(&name) || name.starts_with("~$")
}

fn is_litter(name: &str) -> bool {
    // An editor saves a copy of an open file under its name between two hashes.
    let is_autosave = name.starts_with('#') && name.ends_with('#');
    is_never_an_input(name)
        || is_autosave
        || name.starts_with('.')
        || LITTER_ENDS.iter().any(|end| name.ends_with(end))
}
