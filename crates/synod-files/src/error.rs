//! Errors that name their place.

use std::fmt;
use std::path::{Path, PathBuf};

/// An input that cannot be used, with its place and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    file: String,
    line: Option<usize>,
    message: String,
}

impl ReadError {
    #[doc(hidden)]
    pub fn new(file: &str, line: Option<usize>, message: impl ToString) -> Self {
        Self { file: file.to_owned(), line, message: message.to_string() }
    }

    /// The name of the input.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counting from 1, if the fault has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

/// An output that could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {message}", path.display())]
pub struct WriteError {
    path: PathBuf,
    message: String,
}

impl WriteError {
    #[doc(hidden)]
    pub fn new(path: &Path, message: impl ToString) -> Self {
        Self { path: path.to_owned(), message: message.to_string() }
    }
}
