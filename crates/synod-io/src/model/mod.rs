//! Model files.

mod bif_reader;
mod bif_writer;
mod draft;
mod identifiers;
mod native;
mod scanner;

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use synod_infer::Model;

use crate::{ReadError, Source, WriteError};

/// Reads a model in any format that Synod knows, which is told by its content.
pub fn parse_model(source: &Source) -> Result<Model, ReadError> {
    if native::is_native(source.bytes()) {
        return native::decode(source.bytes()).map_err(|message| source.error(None, message));
    }
    match source.text(None) {
        Ok(text) if bif_reader::is_bif(&text) => Ok(bif_reader::parse(source, &text)?.into()),
        _ => Err(source.error(None, "this is not a model file; give a model.synod or a BIF file")),
    }
}

pub(crate) fn is_model(source: &Source) -> bool {
    native::is_native(source.bytes())
        || source.text(None).is_ok_and(|text| bif_reader::is_bif(&text))
}

/// The bytes of `model` in the format that the extension of `path` names, `.synod` or `.bif`, gzipped
/// if `.gz` follows. Also returns a note for each thing that the format cannot hold as it is.
pub fn encode_model(model: &Model, path: &Path) -> Result<(Vec<u8>, Vec<String>), WriteError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match (extension.as_str(), model.networks()) {
        ("gz", _) => {
            let (plain, notes) = encode_model(model, &path.with_extension(""))?;
            let mut packer = GzEncoder::new(Vec::new(), Compression::default());
            let packed = packer.write_all(&plain).and_then(|()| packer.finish());
            Ok((packed.map_err(|cause| WriteError::new(path, cause))?, notes))
        }
        ("synod", _) => Ok((native::encode(model), Vec::new())),
        ("bif", [network]) => Ok(bif_writer::encode(network)),
        ("bif", _) => {
            Err(WriteError::new(path, "a BIF file holds one network; save a multinet as .synod"))
        }
        _ => Err(WriteError::new(path, "the name of a model file must end in .synod or .bif")),
    }
}
