//! Opening files, and remembering them so that saving a result never removes its input.
//!
//! A result does not know which paths its inputs came from, so the memory is that of the process.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use synod::{Files, ReadError, Source, WriteError};

static OPENED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub(crate) fn open(path: &Path) -> Result<Source, ReadError> {
    let canonical = path.canonicalize();
    OPENED.lock().unwrap_or_else(PoisonError::into_inner).extend(canonical);
    Source::open(path)
}

/// Writes the files of a result. Returns the notes on what its folder held before.
pub(crate) fn write_keeping_inputs(mut files: Files) -> Result<Vec<String>, WriteError> {
    let opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner).clone();
    for path in opened {
        files.keep(&path);
    }
    files.write_with_notes()
}
