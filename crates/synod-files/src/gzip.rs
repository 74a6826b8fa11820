//! Packing and unpacking gzip.

use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use crate::error::WriteError;
use crate::extension::ends_in_gz;
use crate::limits::{MAX_INPUT_BYTES, max_unpacked_bytes, too_large};

const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// How much is unpacked between two checks of the size.
const STEP_BYTES: u64 = 1 << 20;

pub(crate) fn is_gzipped(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// Checks the size along the way, so that little of an oversized file is ever unpacked.
pub(crate) fn unpack(packed: &[u8]) -> io::Result<Vec<u8>> {
    // The last four bytes state the size, unless the file is damaged, which only unpacking can tell.
    let stated_size = packed.last_chunk().map_or(0, |&size| u32::from_le_bytes(size).into());
    let mut decoder = GzDecoder::new(packed);
    let mut bytes = Vec::new();
    loop {
        let step = decoder.by_ref().take(STEP_BYTES).read_to_end(&mut bytes);
        let size = bytes.len() as u64;
        // A file that claims to be over the limit gets only the least allowance.
        let consumed =
            if stated_size > MAX_INPUT_BYTES { 0 } else { packed.len() - decoder.get_ref().len() };
        match step {
            // Archivers pad a file with zeros, and several packed parts may follow each other.
            Ok(0) => {
                let rest = decoder.into_inner();
                let Some(next) = rest.iter().position(|&byte| byte != 0) else { return Ok(bytes) };
                decoder = GzDecoder::new(&rest[next..]);
            }
            Ok(_) if size <= max_unpacked_bytes(consumed) => {}
            Err(cause) if cause.kind() != ErrorKind::OutOfMemory => return Err(cause),
            _ => return Err(too_large(format!("at least {}", stated_size.max(size)))),
        }
    }
}

/// `bytes`, gzipped if `path` ends in `.gz`.
pub fn gzip_if_named_so(bytes: impl Into<Vec<u8>>, path: &Path) -> Result<Vec<u8>, WriteError> {
    let bytes = bytes.into();
    if !ends_in_gz(path) {
        return Ok(bytes);
    }
    pack(&bytes).map_err(|cause| WriteError::new(path, cause))
}

fn pack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}
