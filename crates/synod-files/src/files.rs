//! Writing results so that a failure leaves earlier ones whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::error::WriteError;

/// Files to be written together. None replaces an earlier file until all are safely on disk.
#[derive(Clone, Debug, Default)]
pub struct Files {
    files: Vec<OutputFile>,
    notes: Vec<String>,
}

#[derive(Clone, Debug)]
struct OutputFile {
    path: PathBuf,
    /// `None` if the file must not exist afterwards.
    content: Option<Vec<u8>>,
}

impl Files {
    /// Adds a file.
    pub fn add(&mut self, path: impl Into<PathBuf>, content: impl Into<Vec<u8>>) {
        self.files.push(OutputFile { path: path.into(), content: Some(content.into()) });
    }

    /// Marks a file that this result lacks, so that one left by an earlier run is removed.
    pub fn add_absent(&mut self, path: impl Into<PathBuf>) {
        self.files.push(OutputFile { path: path.into(), content: None });
    }

    /// Adds notes that arose only in making the files.
    #[doc(hidden)]
    pub fn add_notes(&mut self, notes: impl IntoIterator<Item = String>) {
        self.notes.extend(notes);
    }

    /// What the user should know beyond the result's own notes, such as that the fit of the saved
    /// model did not converge.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether writing would replace or remove the existing file at `path`.
    pub fn would_replace(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        let is_same_file =
            |file: &OutputFile| file.path.canonicalize().is_ok_and(|resolved| resolved == path);
        path.is_file() && self.files.iter().any(is_same_file)
    }

    /// Writes the files, creating their folders.
    pub fn write(&self) -> Result<(), WriteError> {
        let mut staged = Vec::new();
        for OutputFile { path, content } in &self.files {
            let Some(content) = content else { continue };
            let file = stage(path, |file| file.write_all(content))
                .map_err(|cause| WriteError::new(path, cause))?;
            staged.push((path, file));
        }
        for (path, file) in staged {
            commit(file).map_err(|cause| WriteError::new(path, cause))?;
        }
        for OutputFile { path, content } in &self.files {
            if content.is_none() && path.is_file() {
                fs::remove_file(path).map_err(|cause| WriteError::new(path, cause))?;
            }
        }
        Ok(())
    }

    /// Writes one file that is too large to hold in memory, as safely.
    pub fn stream(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        stage(path, fill).and_then(commit).map_err(|cause| WriteError::new(path, cause))
    }
}

/// Writes a temporary file beside `path`, for [`commit`] to move into place. A device or a pipe cannot
/// be replaced, so it is written at once and the result is `None`.
fn stage(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<AtomicWriteFile>> {
    if path.exists() && !path.is_file() {
        fill(&mut File::create(path)?)?;
        return Ok(None);
    }
    if let Some(folder) = path.parent() {
        if folder.is_file() {
            let message = format!("{} is a file, and a folder is needed", folder.display());
            return Err(io::Error::other(message));
        }
        fs::create_dir_all(folder)?;
    }
    // Resolving the path writes through a symbolic link instead of replacing it.
    let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
    fill(&mut file)?;
    file.sync_all()?;
    Ok(Some(file))
}

fn commit(staged: Option<AtomicWriteFile>) -> io::Result<()> {
    staged.map_or(Ok(()), AtomicWriteFile::commit)
}
