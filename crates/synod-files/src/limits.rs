//! How large an input may be.

use std::fmt::Display;
use std::io::{self, ErrorKind};

/// The size limit of an input, which also holds once it is unpacked.
pub const MAX_INPUT_BYTES: u64 = 1 << 30;
/// A packed file may unpack to this many times its size. No real table comes near.
const MAX_PACKING_RATIO: u64 = 200;
/// A packed file may always unpack to this size, whatever the ratio.
const ALWAYS_ALLOWED_BYTES: u64 = 1 << 26;

/// The size to which this many packed bytes may unpack.
pub fn max_unpacked_bytes(packed_bytes: usize) -> u64 {
    (MAX_PACKING_RATIO * packed_bytes as u64).clamp(ALWAYS_ALLOWED_BYTES, MAX_INPUT_BYTES)
}

/// The error for an input that needs `size` bytes.
pub(crate) fn too_large(size: impl Display) -> io::Error {
    let message = format!(
        "it needs {size} bytes, and the limit is 1 GiB, or {MAX_PACKING_RATIO} times the size of a \
         packed file; use fewer rows or columns"
    );
    io::Error::new(ErrorKind::FileTooLarge, message)
}
