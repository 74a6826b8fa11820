//! Writing results so that a failure leaves earlier ones whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use synod_words::listed;

use crate::destination::{check_file, is_stream};
use crate::error::WriteError;
use crate::manifest::{Manifest, Record};
use crate::model_guard::{FILES_OF_A_LOOK, refuse_folder_with_model};
use crate::staging::Staged;

/// Files to be written together. None replaces an earlier file until all are safely on disk.
///
/// The files of an analysis also take the place of any earlier analysis in their folder. Of
/// its other files, those that Synod wrote and nobody has changed are removed. Only `check` and `effect`
/// refuse a folder whose analysis has a model.
#[derive(Clone, Debug, Default)]
pub struct Files {
    files: Vec<OutputFile>,
    notes: Vec<String>,
    /// The folder in which these files are the whole result.
    folder: Option<PathBuf>,
    /// Files of an earlier result that must stay, by their canonical paths.
    kept: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
struct OutputFile {
    path: PathBuf,
    /// `None` if this result lacks the file.
    content: Option<Vec<u8>>,
}

impl Files {
    /// No files yet, for the result that takes the place of any earlier one in `folder`.
    #[doc(hidden)]
    pub fn of_result(folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..Self::default() }
    }

    /// Adds a file.
    pub fn add(&mut self, path: impl Into<PathBuf>, content: impl Into<Vec<u8>>) {
        self.files.push(OutputFile { path: path.into(), content: Some(content.into()) });
    }

    /// Marks a file that this result lacks, so that one left by an earlier run is removed.
    pub fn add_absent(&mut self, path: impl Into<PathBuf>) {
        self.files.push(OutputFile { path: path.into(), content: None });
    }

    /// Keeps a file of an earlier result from being removed, such as an input of this one.
    pub fn keep(&mut self, path: &Path) {
        self.kept.extend(path.canonicalize());
    }

    /// Each path with its content, or with `None` if it is absent.
    #[doc(hidden)]
    pub fn contents(&self) -> impl Iterator<Item = (&Path, Option<&[u8]>)> {
        self.files.iter().map(|file| (file.path.as_path(), file.content.as_deref()))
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

    /// Fails if no file can be written at `path`, so that long work need not be done in vain.
    /// Leaves nothing behind.
    pub fn check_file(path: &Path) -> Result<(), WriteError> {
        check_file(path).map_err(|cause| WriteError::new(path, cause))
    }

    /// The same for the folder of an analysis.
    pub fn check_folder(folder: &Path) -> Result<(), WriteError> {
        if is_stream(folder) {
            return Err(WriteError::new(
                folder,
                "this result is several files, and needs a folder",
            ));
        }
        check_file(&folder.join("result.json")).map_err(|cause| WriteError::new(folder, cause))
    }

    /// The same, and it must hold no result with a model.
    #[doc(hidden)]
    pub fn check_folder_without_model(folder: &Path) -> Result<(), WriteError> {
        Self::check_folder(folder)?;
        refuse_folder_with_model(folder, &Manifest::peek(folder))
    }

    /// Whether writing would replace or remove the existing file at `path`.
    pub fn would_replace(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        let is_it = |other: &Path| other.canonicalize().is_ok_and(|resolved| resolved == path);
        let is_listed = self.files.iter().any(|file| {
            (file.content.is_some() || !self.is_in_folder(&file.path)) && is_it(&file.path)
        });
        let is_stale = |folder: &PathBuf| {
            let mut records = Manifest::peek(folder).into_iter();
            records.any(|record| is_it(&folder.join(&record.name)) && record.is_unchanged(folder))
        };
        let is_kept = self.kept.contains(&path);
        path.is_file() && (is_listed || (!is_kept && self.folder.iter().any(is_stale)))
    }

    /// Writes the files, creating their folders.
    pub fn write(&self) -> Result<(), WriteError> {
        self.write_with_notes().map(drop)
    }

    /// The same, with notes on what became of an earlier result's files.
    #[doc(hidden)]
    pub fn write_with_notes(&self) -> Result<Vec<String>, WriteError> {
        let mut staged = Vec::new();
        for (path, content) in self.contents() {
            let Some(content) = content else { continue };
            let file = Staged::new(path, |file| file.write_all(content))
                .map_err(|cause| WriteError::new(path, cause))?;
            staged.push((path, file));
        }
        let Some(folder) = &self.folder else {
            self.commit(staged)?;
            return Ok(Vec::new());
        };
        let in_folder = |cause| WriteError::new(folder, cause);
        let manifest = Manifest::lock(folder).map_err(in_folder)?;
        let earlier = manifest.records().map_err(in_folder)?;
        if self.are_of_a_look(folder) {
            refuse_folder_with_model(folder, &earlier)?;
        }
        let mut notes = Vec::from_iter(self.note_on_own_work(folder, &earlier));
        self.commit(staged)?;
        notes.extend(self.succeed_earlier_result(folder, earlier, manifest).map_err(in_folder)?);
        Ok(notes)
    }

    fn are_of_a_look(&self, folder: &Path) -> bool {
        let has_file = |name: &str| {
            self.contents().any(|(path, content)| content.is_some() && path == folder.join(name))
        };
        FILES_OF_A_LOOK.into_iter().any(has_file)
    }

    /// Names the files that are about to change, and that are not as an `earlier` run wrote them.
    fn note_on_own_work(&self, folder: &Path, earlier: &[Record]) -> Option<String> {
        let mut names = Vec::new();
        for (path, content) in self.contents().filter(|(path, _)| self.is_in_folder(path)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_as_written =
                |record: &Record| record.name == name && record.is_unchanged(folder);
            if let Some(content) = content
                && path.is_file()
                && !earlier.iter().any(is_as_written)
                && !fs::read(path).is_ok_and(|old| old == content)
            {
                names.push(name.into_owned());
            }
        }
        (!names.is_empty()).then(|| {
            format!("replaced what you had put in the folder or changed: {}", listed(names))
        })
    }

    /// Writes one file that is too large to hold in memory, as safely.
    pub fn stream(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let written = Staged::new(path, fill).and_then(Staged::commit);
        written.map_err(|cause| WriteError::new(path, cause))
    }

    /// Moves the files into place, and removes the absent ones that no manifest decides on.
    fn commit(&self, staged: Vec<(&Path, Staged)>) -> Result<(), WriteError> {
        for (path, file) in staged {
            file.commit().map_err(|cause| WriteError::new(path, cause))?;
        }
        for (path, content) in self.contents() {
            if content.is_none() && !self.is_in_folder(path) && path.is_file() {
                fs::remove_file(path).map_err(|cause| WriteError::new(path, cause))?;
            }
        }
        Ok(())
    }

    fn is_in_folder(&self, path: &Path) -> bool {
        self.folder.is_some() && path.parent() == self.folder.as_deref()
    }

    /// Removes what an earlier result left in `folder`, and records this one. Returns notes.
    fn succeed_earlier_result(
        &self,
        folder: &Path,
        earlier: Vec<Record>,
        manifest: Manifest,
    ) -> io::Result<Vec<String>> {
        let mut records = Vec::new();
        let mut left = Vec::new();
        for (path, content) in self.contents().filter(|(path, _)| self.is_in_folder(path)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            match content {
                Some(content) => records.push(Record::new(&name, content)),
                None => left.push(name.into_owned()),
            }
        }

        let mut removed = Vec::new();
        for record in earlier {
            if records.iter().any(|new| new.name == record.name) {
                continue;
            }
            let path = folder.join(&record.name);
            let is_kept = path.canonicalize().is_ok_and(|path| self.kept.contains(&path));
            if !record.is_unchanged(folder) {
                left.push(record.name);
            } else if is_kept {
                left.push(record.name.clone());
                records.push(record);
            } else {
                fs::remove_file(path)?;
                removed.push(record.name);
            }
        }
        manifest.replace(&records)?;

        left.retain(|name| folder.join(name).exists());
        left.sort();
        left.dedup();
        Ok(succession_notes(&removed, &left))
    }
}

fn succession_notes(removed: &[String], left: &[String]) -> Vec<String> {
    let mut notes = Vec::new();
    if !removed.is_empty() {
        notes.push(format!("removed what an earlier run left in the folder: {}", listed(removed)));
    }
    if !left.is_empty() {
        notes.push(format!(
            "not part of this result, and kept as an input or as your own work: {}",
            listed(left)
        ));
    }
    notes
}
