//! Inputs that come as many files.

use std::path::PathBuf;

use crate::Error;

/// The files among `places`, and those in its folders whose names, in lower case, are `wanted`. A folder
/// without any is an error, which says that it holds no `what`.
pub fn files_in(
    places: &[PathBuf],
    what: &str,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for place in places {
        let Ok(entries) = place.read_dir() else {
            files.push(place.clone());
            continue;
        };
        let mut found = Vec::new();
        for entry in entries.flatten() {
            if wanted(&entry.file_name().to_string_lossy().to_lowercase()) {
                found.push(entry.path());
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
