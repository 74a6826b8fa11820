//! The bytes of one input, and their text.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::OnceLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::ReadError;
use crate::gzip;
use crate::limits::{MAX_INPUT_BYTES, too_large};

/// The content of a file, unpacked if it was gzipped, and the name by which errors call it.
#[derive(Clone)]
pub struct Source {
    name: String,
    bytes: Vec<u8>,
    /// Detection is slow, and several parsers may try one source, so its answer is kept.
    detected_encoding: OnceLock<&'static Encoding>,
}

impl Source {
    /// Content that is already in memory.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Result<Self, ReadError> {
        let name = name.into();
        let mut bytes = bytes.into();
        if gzip::is_gzipped(&bytes) {
            bytes = gzip::unpack(&bytes).map_err(|cause| cannot_unpack(&name, &cause))?;
        }
        Ok(Self { name, bytes, detected_encoding: OnceLock::new() })
    }

    /// Reads the file at `path`, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let (name, bytes) = if path == Path::new("-") {
            ("standard input".to_owned(), read_within_limit(io::stdin(), 0))
        } else {
            (path.display().to_string(), read_file(path))
        };
        match bytes {
            Ok(bytes) => Self::new(name, bytes),
            Err(cause) => Err(ReadError::new(&name, None, format!("cannot read it: {cause}"))),
        }
    }

    /// The name by which errors call it.
    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The content, unpacked.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// An error in this input.
    #[doc(hidden)]
    pub fn error(&self, line: Option<usize>, message: impl ToString) -> ReadError {
        ReadError::new(&self.name, line, message)
    }

    /// The text, in the detected encoding.
    #[doc(hidden)]
    pub fn text(&self) -> Result<Cow<'_, str>, ReadError> {
        self.text_in(self.encoding())
    }

    /// The encoding that a byte-order mark names, or else the likeliest.
    #[doc(hidden)]
    pub fn encoding(&self) -> &'static Encoding {
        self.detected_encoding.get_or_init(|| detect_encoding(&self.bytes))
    }

    /// The text in `encoding`, unless a byte-order mark names another.
    #[doc(hidden)]
    pub fn text_in(&self, encoding: &'static Encoding) -> Result<Cow<'_, str>, ReadError> {
        let (text, _, is_malformed) = encoding.decode(&self.bytes);
        if is_malformed || memchr::memchr(0, text.as_bytes()).is_some() {
            let message =
                "this is not text in an encoding that can be recognised; save it as UTF-8 text";
            return Err(self.error(None, message));
        }
        Ok(text)
    }

    /// The text, with every line ended by a line feed alone.
    #[doc(hidden)]
    pub fn text_with_line_feeds(&self) -> Result<String, ReadError> {
        Ok(self.text()?.replace("\r\n", "\n").replace('\r', "\n"))
    }
}

// The detected encoding follows from the bytes, so it is neither compared nor shown.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.bytes == other.bytes
    }
}

impl Eq for Source {}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).field("bytes", &self.bytes).finish()
    }
}

fn detect_encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

fn cannot_unpack(name: &str, cause: &io::Error) -> ReadError {
    // The error for a file that is too large has advice already.
    let advice = if cause.kind() == ErrorKind::FileTooLarge { "" } else { "; copy the file again" };
    ReadError::new(name, None, format!("cannot unpack it: {cause}{advice}"))
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_within_limit(&file, file.metadata()?.len())
}

fn read_within_limit(reader: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    if expected_size > MAX_INPUT_BYTES {
        return Err(too_large(expected_size));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_size as usize)?;
    match reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes) {
        Err(cause) if cause.kind() != ErrorKind::OutOfMemory => Err(cause),
        Ok(size) if size as u64 <= MAX_INPUT_BYTES => Ok(bytes),
        _ => Err(too_large(format!("at least {}", bytes.len()))),
    }
}

/// The line, counting from 1, on which the byte at `offset` lies.
pub fn line_at(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    1 + before.iter().filter(|&&byte| byte == b'\n').count()
}
