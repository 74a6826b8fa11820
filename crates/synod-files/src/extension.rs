//! What the name of a file says about its format.

use std::path::Path;

/// The extension of `path` in lower case, not counting `.gz`.
pub fn format_of(path: &Path) -> String {
    if ends_in_gz(path) {
        return format_of(&path.with_extension(""));
    }
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn ends_in_gz(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}
