//! The bytes of one input, and their text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use flate2::bufread::MultiGzDecoder;

use crate::ReadError;

/// The largest input, also once unpacked.
pub(crate) const MOST_BYTES: u64 = 1 << 30;
/// Past its first 64 MiB, a packed file may unpack to this many times its size. No real table comes near.
const MOST_RATIO: u64 = 200;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The content of a file, unpacked if it was gzipped, and the name by which errors call it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: String,
    bytes: Vec<u8>,
}

impl Source {
    /// Content that is already in memory.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Result<Self, ReadError> {
        let (name, bytes) = (name.into(), bytes.into());
        if !bytes.starts_with(&GZIP_MAGIC) {
            return Ok(Self { name, bytes });
        }
        let bytes = unpack(&bytes).map_err(|cause| {
            ReadError::new(
                &name,
                None,
                format!(
                    "cannot unpack it: {cause}{}",
                    if cause.kind() == ErrorKind::FileTooLarge {
                        ""
                    } else {
                        "; copy the file again"
                    }
                ),
            )
        })?;
        Ok(Self { name, bytes })
    }

    /// Reads the file at `path`, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let (name, bytes) = if path == Path::new("-") {
            ("standard input".to_owned(), read_within_limit(std::io::stdin(), 0))
        } else {
            (
                path.display().to_string(),
                File::open(path).and_then(|file| read_within_limit(&file, file.metadata()?.len())),
            )
        };
        let bytes = bytes
            .map_err(|cause| ReadError::new(&name, None, format!("cannot read it: {cause}")))?;
        Self::new(name, bytes)
    }

    /// The name by which errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with every line ended by a line feed alone.
    pub(crate) fn lines(&self) -> Result<String, ReadError> {
        Ok(self.text(None)?.replace("\r\n", "\n").replace('\r', "\n"))
    }

    pub(crate) fn toml<T: serde::de::DeserializeOwned>(&self, text: &str) -> Result<T, ReadError> {
        toml::from_str(text).map_err(|error| {
            self.error(error.span().map(|span| line_at(text, span.start)), error.message())
        })
    }

    /// The content, unpacked.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn error(&self, line: Option<usize>, message: impl ToString) -> ReadError {
        ReadError::new(&self.name, line, message)
    }

    /// The text, in the given encoding or the detected one. A byte-order mark overrules both.
    pub(crate) fn text(
        &self,
        encoding: Option<&'static Encoding>,
    ) -> Result<Cow<'_, str>, ReadError> {
        let encoding = encoding.unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&self.bytes, true);
            detector.guess(None, Utf8Detection::Allow)
        });
        let (text, _, malformed) = encoding.decode(&self.bytes);
        if malformed || text.contains('\0') {
            return Err(self.error(
                None,
                "this is not text in an encoding that can be recognised; save it as UTF-8 text",
            ));
        }
        Ok(text)
    }
}

pub(crate) fn unpacked_limit(packed: usize) -> u64 {
    (MOST_RATIO * packed as u64).clamp(1 << 26, MOST_BYTES)
}

fn too_large(size: String) -> std::io::Error {
    let message = format!(
        "it needs {size} bytes, and the limit is 1 GiB, or {MOST_RATIO} times the size of a packed file; use fewer rows or columns"
    );
    std::io::Error::new(ErrorKind::FileTooLarge, message)
}

/// The ratio is checked along the way, so that little of an oversized file is ever unpacked.
fn unpack(packed: &[u8]) -> std::io::Result<Vec<u8>> {
    // The last four bytes state the size, unless the file is damaged, which only unpacking can tell.
    let stated = packed.last_chunk().map_or(0, |&size| u32::from_le_bytes(size).into());
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(packed), Vec::new());
    loop {
        let read = decoder.by_ref().take(1 << 20).read_to_end(&mut bytes);
        let used = if stated > MOST_BYTES { 0 } else { packed.len() - decoder.get_ref().len() };
        match read {
            Ok(0) => return Ok(bytes),
            Ok(_) if bytes.len() as u64 <= unpacked_limit(used) => {}
            Err(cause) if cause.kind() != ErrorKind::OutOfMemory => return Err(cause),
            _ => return Err(too_large(format!("at least {}", stated.max(bytes.len() as u64)))),
        }
    }
}

fn read_within_limit(reader: impl Read, expected: u64) -> std::io::Result<Vec<u8>> {
    if expected > MOST_BYTES {
        return Err(too_large(expected.to_string()));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected as usize)?;
    match reader.take(MOST_BYTES + 1).read_to_end(&mut bytes) {
        Err(cause) if cause.kind() != ErrorKind::OutOfMemory => Err(cause),
        Ok(size) if size as u64 <= MOST_BYTES => Ok(bytes),
        _ => Err(too_large(format!("at least {}", bytes.len()))),
    }
}

/// The line, counting from 1, on which the byte at `offset` lies.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.as_bytes()[..offset.min(text.len())].iter().filter(|&&byte| byte == b'\n').count()
}
