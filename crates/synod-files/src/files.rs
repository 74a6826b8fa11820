//! Writing results so that a failure leaves earlier ones whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::WriteError;

/// Files to be written together. None replaces an earlier file until all are safely on disk.
#[derive(Clone, Debug, Default)]
pub struct Files {
    files: Vec<(PathBuf, Option<Vec<u8>>)>,
    notes: Vec<String>,
}

impl Files {
    /// Adds a file.
    pub fn add(&mut self, path: impl Into<PathBuf>, content: impl Into<Vec<u8>>) {
        self.files.push((path.into(), Some(content.into())));
    }

    /// Marks a file that this result lacks, so that one left by an earlier run is not taken for its.
    pub fn add_absent(&mut self, path: impl Into<PathBuf>) {
        self.files.push((path.into(), None));
    }

    /// Adds what came to light only in making the files.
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
        path.is_file()
            && self.files.iter().any(|(own, _)| own.canonicalize().is_ok_and(|own| own == path))
    }

    /// Writes the files, creating their folders.
    pub fn write(&self) -> Result<(), WriteError> {
        let mut staged = Vec::new();
        for (path, content) in &self.files {
            if let Some(content) = content {
                staged.push((
                    path,
                    stage(path, |file| file.write_all(content))
                        .map_err(|cause| WriteError::new(path, cause))?,
                ));
            }
        }
        for (path, file) in staged {
            file.map_or(Ok(()), AtomicWriteFile::commit)
                .map_err(|cause| WriteError::new(path, cause))?;
        }
        for (path, _) in
            self.files.iter().filter(|(path, content)| content.is_none() && path.is_file())
        {
            fs::remove_file(path).map_err(|cause| WriteError::new(path, cause))?;
        }
        Ok(())
    }

    /// Writes one file that is too large to hold in memory, as safely.
    pub fn stream(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        stage(path, fill)
            .and_then(|file| file.map_or(Ok(()), AtomicWriteFile::commit))
            .map_err(|cause| WriteError::new(path, cause))
    }
}

/// Writes beside `path`, to be committed later. A device or pipe cannot be replaced, and is written now.
fn stage(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Option<AtomicWriteFile>> {
    if path.exists() && !path.is_file() {
        return fill(&mut File::create(path)?).map(|()| None);
    }
    if let Some(folder) = path.parent() {
        if folder.is_file() {
            return Err(io::Error::other(format!(
                "{} is a file, and a folder is needed",
                folder.display()
            )));
        }
        fs::create_dir_all(folder)?;
    }
    // Resolving the path writes through a symbolic link instead of replacing it.
    let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
    fill(&mut file)?;
    file.sync_all()?;
    Ok(Some(file))
}
