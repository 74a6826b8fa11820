//! The text of a model file, in the encoding that it declares.

use encoding_rs::{Encoding, UTF_8};
use synod_files::{ReadError, Source};

/// An XML declaration ends within this many bytes.
const MAX_DECLARATION_BYTES: usize = 200;

/// The text with line feeds alone, or `None` if `source` is not text.
pub(crate) fn model_text(source: &Source) -> Option<Result<String, ReadError>> {
    let detected = || source.text_with_line_feeds().ok().map(Ok);
    let Some(label) = declared_label(source.bytes()) else { return detected() };
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        let message = format!("the declared encoding `{label}` is unknown; save the file as UTF-8");
        return Some(Err(source.error(Some(1), message)));
    };
    // Editors change the encoding of a file and leave its declaration. The bytes then show that a
    // claim of UTF-8 or UTF-16 is wrong, so detection is safe for those.
    if encoding.output_encoding() == UTF_8 {
        return detected();
    }
    Some(source.text_in(encoding).map(|text| text.replace("\r\n", "\n").replace('\r', "\n")))
}

/// The label in `<?xml version="1.0" encoding="ISO-8859-1"?>`. A byte-order mark overrules it.
fn declared_label(bytes: &[u8]) -> Option<String> {
    let start = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    let start = String::from_utf8_lossy(&start[..start.len().min(MAX_DECLARATION_BYTES)]);
    let (declaration, _) = start.split_once("?>")?;
    let (_, value) = declaration.split_once("encoding")?;
    value.split(['"', '\'']).nth(1).map(str::to_owned)
}
