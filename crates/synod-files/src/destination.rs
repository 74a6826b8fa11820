//! Where an output path leads, and whether it can be written.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// As in Linux. More are taken for a loop.
const MAX_LINKS: usize = 40;

/// What stands at the end of a path, once its symbolic links are followed.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    StandardOutput,
    StandardError,
    /// A device, a pipe or another open descriptor, which can be added to but not replaced.
    Stream(PathBuf),
    /// A file or a folder, which need not exist yet.
    Entry(PathBuf),
}

impl Destination {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        let path = resolve(path, &mut 0)?;
        if is_descriptor(&path) {
            return Ok(match path.file_name().and_then(|name| name.to_str()) {
                Some("1") if is_own_descriptor(&path) => Self::StandardOutput,
                Some("2") if is_own_descriptor(&path) => Self::StandardError,
                _ => Self::Stream(path),
            });
        }
        let is_special = path.exists() && !path.is_file() && !path.is_dir();
        Ok(if is_special { Self::Stream(path) } else { Self::Entry(path) })
    }
}

/// Like [`Path::canonicalize`], but the end of the path need not exist, and a descriptor is not
/// followed to the file that it has open. `links` counts those followed.
fn resolve(path: &Path, links: &mut usize) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    let path = std::path::absolute(path)?;
    for component in path.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(component);
        if let Ok(target) = resolved.read_link()
            && !is_descriptor(&resolved)
        {
            *links += 1;
            if *links > MAX_LINKS {
                return Err(io::Error::other("its symbolic links form a loop"));
            }
            resolved.pop();
            resolved = resolve(&resolved.join(target), links)?;
        }
    }
    Ok(resolved)
}

/// `/proc/PID/fd/N` on Linux, and `/dev/fd/N` on other systems.
fn is_descriptor(path: &Path) -> bool {
    path.parent().is_some_and(|folder| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

fn is_own_descriptor(path: &Path) -> bool {
    let own = Path::new("/proc/self").canonicalize();
    path.starts_with("/dev/fd") || own.is_ok_and(|own| path.starts_with(own))
}

/// Whether `path` leads to a device, a pipe or an open descriptor, and so cannot be a folder.
pub fn is_stream(path: &Path) -> bool {
    Destination::of(path).is_ok_and(|found| !matches!(found, Destination::Entry(_)))
}

/// Whether `path` leads to standard output, as `/dev/stdout` does.
pub fn is_standard_output(path: &Path) -> bool {
    Destination::of(path).is_ok_and(|found| found == Destination::StandardOutput)
}

/// Fails if no file could be written at `path`. Leaves nothing behind.
pub(crate) fn check_file(path: &Path) -> io::Result<()> {
    let Destination::Entry(entry) = Destination::of(path)? else { return Ok(()) };
    refuse_folder(path)?;
    let first_missing = first_missing(&entry)?;
    AtomicWriteFile::open(first_missing)?.discard()
}

pub(crate) fn refuse_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it is a folder, and the name of a file is needed"));
    }
    Ok(())
}

/// The first part of `path` that has to be made, or all of it if its folder exists.
pub(crate) fn first_missing(path: &Path) -> io::Result<&Path> {
    let mut missing = path;
    for folder in path.ancestors().skip(1) {
        match fs::metadata(folder) {
            Ok(found) if found.is_dir() => break,
            Ok(_) => {
                let message = format!("{} is a file, and a folder is needed", folder.display());
                return Err(io::Error::other(message));
            }
            Err(cause) if is_absent(&cause) => missing = folder,
            Err(cause) => return Err(cause),
        }
    }
    // This finds a name that is too long.
    match fs::metadata(missing) {
        Err(cause) if !is_absent(&cause) => Err(cause),
        _ => Ok(missing),
    }
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
