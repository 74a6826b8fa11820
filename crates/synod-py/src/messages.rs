//! The library's notes and errors as Python's users read them: with keywords, and as exceptions.

use pyo3::PyErr;
use synod::{Error, Hint, Setting, reword};

pyo3::import_exception!(synod.errors, InputError);
pyo3::import_exception!(synod.errors, QueryError);
pyo3::import_exception!(synod.errors, ReadError);
pyo3::import_exception!(synod.errors, WriteError);

/// `` `bootstrap=200` `` or `` `method="hc"` ``.
pub(crate) fn as_keyword(hint: &Hint) -> String {
    // `from` and `as` are words of Python's own.
    let keyword = match hint.setting {
        Setting::From => "from_",
        Setting::As => "as_",
        other => other.key(),
    };
    match &hint.value {
        // Any function that reads or writes a multinet may advise it.
        _ if hint.setting == Setting::PerCluster => "`synod.convert(per_cluster=True)`".to_owned(),
        // Any other value is a number, or a capital that stands for one.
        Some(name) if name.starts_with(char::is_lowercase) => format!("`{keyword}=\"{name}\"`"),
        Some(number) => format!("`{keyword}={number}`"),
        None => format!("`{keyword}`"),
    }
}

/// `notes`, with each option that they mention as a keyword.
pub(crate) fn for_python(notes: &[String]) -> Vec<String> {
    notes.iter().map(|note| reword(note, as_keyword)).collect()
}

/// The exception for `error`.
pub(crate) fn raised(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = reword(&error.to_string(), as_keyword);
    match error {
        Error::Read(_) => ReadError::new_err(message),
        Error::Query(_) => QueryError::new_err(message),
        Error::Write(_) => WriteError::new_err(message),
        _ => InputError::new_err(message),
    }
}
