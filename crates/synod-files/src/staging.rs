//! Writing one file so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::destination::{Destination, first_missing, refuse_folder};

/// A file that is on disk and not yet in its place. A stream has nothing left to do.
pub(crate) struct Staged(Option<AtomicWriteFile>);

impl Staged {
    /// Writes a temporary file beside the one that `path` leads to, or to a stream at once.
    pub(crate) fn new(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut stream: Box<dyn Write> = match Destination::of(path)? {
            Destination::StandardOutput => Box::new(io::stdout().lock()),
            Destination::StandardError => Box::new(io::stderr().lock()),
            // A descriptor may have a file open, whose content must stay.
            Destination::Stream(path) => Box::new(File::options().append(true).open(path)?),
            Destination::Entry(entry) => {
                refuse_folder(path)?;
                let staged = Self::beside(&entry, fill)?;
                // A path such as `new/../out` leads there only once `new` exists too.
                path.parent().map_or(Ok(()), fs::create_dir_all)?;
                return Ok(staged);
            }
        };
        fill(&mut stream)?;
        stream.flush()?;
        Ok(Self(None))
    }

    fn beside(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        if first_missing(path)? != path
            && let Some(folder) = path.parent()
        {
            fs::create_dir_all(folder)?;
        }
        let mut file = AtomicWriteFile::open(path)?;
        fill(&mut file)?;
        file.sync_all()?;
        Ok(Self(Some(file)))
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        self.0.map_or(Ok(()), AtomicWriteFile::commit)
    }
}
