//! The hidden list, in a result's folder, of the files that Synod wrote there.
//!
//! It tells a later run which files it may remove, and its lock keeps two runs from mixing theirs.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

const FILE_NAME: &str = ".synod-files";
const HEADING: &str = "# The CRC-32, size and name of each file that Synod wrote here.\n";
/// No real list comes near this size.
const MAX_BYTES: u64 = 1 << 20;

/// One file as it was written.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) name: String,
    size: u64,
    checksum: u32,
}

impl Record {
    pub(crate) fn new(name: &str, content: &[u8]) -> Self {
        Self {
            name: name.to_owned(),
            size: content.len() as u64,
            checksum: crc32fast::hash(content),
        }
    }

    /// `None` for a damaged line, and for a name that leads out of the folder.
    fn parse(line: &str) -> Option<Self> {
        let (checksum, rest) = line.split_once(' ')?;
        let (size, name) = rest.split_once(' ')?;
        if Path::new(name).file_name()? != name {
            return None;
        }
        let checksum = u32::from_str_radix(checksum, 16).ok()?;
        Some(Self { name: name.to_owned(), size: size.parse().ok()?, checksum })
    }

    /// Whether the file in `folder` is still as it was written. A symbolic link is the user's.
    pub(crate) fn is_unchanged(&self, folder: &Path) -> bool {
        let path = folder.join(&self.name);
        let found = path.symlink_metadata();
        found.is_ok_and(|found| found.is_file() && found.len() == self.size)
            && fs::read(path).is_ok_and(|content| crc32fast::hash(&content) == self.checksum)
    }
}

/// The list of one folder, which no other run can use until this is dropped.
pub(crate) struct Manifest {
    file: File,
}

impl Manifest {
    /// Waits for any other run that is saving into `folder`.
    pub(crate) fn lock(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE_NAME);
        // The list is rewritten in place to keep its lock, which must not reach another file.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other(format!(
                "its {FILE_NAME} is not a plain file; remove it"
            )));
        }
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some network file systems have no locks, and saving there must still work.
        let _ = file.lock();
        Ok(Self { file })
    }

    pub(crate) fn records(&self) -> io::Result<Vec<Record>> {
        read_records(&self.file)
    }

    /// The records of `folder`, without a lock; none if they cannot be read.
    pub(crate) fn peek(folder: &Path) -> Vec<Record> {
        let path = folder.join(FILE_NAME);
        if !path.is_file() {
            return Vec::new();
        }
        File::open(path).and_then(read_records).unwrap_or_default()
    }

    pub(crate) fn replace(mut self, records: &[Record]) -> io::Result<()> {
        let mut text = HEADING.to_owned();
        for Record { name, size, checksum } in records {
            text += &format!("{checksum:08x} {size} {name}\n");
        }
        self.file.set_len(0)?;
        self.file.rewind()?;
        self.file.write_all(text.as_bytes())?;
        self.file.sync_all()
    }
}

fn read_records(file: impl Read) -> io::Result<Vec<Record>> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).lines().filter_map(Record::parse).collect())
}
