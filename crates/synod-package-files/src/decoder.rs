//! Turning the bytes of names, labels and cells into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// Detection is slow, and gains nothing from more bytes than these.
const SAMPLE_BYTES: usize = 1 << 16;
/// Fewer accented letters than these do not tell one Latin alphabet from another.
const TELLING_LETTERS: usize = 32;

pub(crate) struct Decoder {
    declared: Option<&'static Encoding>,
    /// For texts that are not UTF-8, in a file that declares nothing else.
    guessed: Option<&'static Encoding>,
}

impl Decoder {
    pub(crate) fn new<'a>(
        declared: Option<&'static Encoding>,
        texts: impl Iterator<Item = &'a [u8]>,
    ) -> Self {
        let mut decoder = Self { declared, guessed: None };
        if decoder.legacy_encoding().is_some() {
            return decoder;
        }
        let mut sample = Vec::new();
        for text in texts.filter(|text| decoder.as_utf8(text).is_none()) {
            sample.extend(text.iter().take(SAMPLE_BYTES).chain(b"\n"));
            if sample.len() > SAMPLE_BYTES {
                break;
            }
        }
        decoder.guessed = (!sample.is_empty()).then(|| guess(&sample));
        decoder
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> String {
        let encoding = match (self.legacy_encoding(), self.as_utf8(bytes)) {
            (Some(encoding), _) => encoding,
            (None, Some(text)) => return text.to_owned(),
            (None, None) => self.guessed.unwrap_or(WINDOWS_1252),
        };
        encoding.decode_without_bom_handling(bytes).0.into_owned()
    }

    pub(crate) fn note(&self) -> Option<String> {
        let name = self.guessed?.name();
        Some(format!(
            "the file does not say how its text is encoded, and {name} was guessed; if letters look \
             wrong, save it as Unicode"
        ))
    }

    fn legacy_encoding(&self) -> Option<&'static Encoding> {
        self.declared.filter(|&encoding| encoding != UTF_8)
    }

    fn as_utf8<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        match str::from_utf8(bytes) {
            Ok(text) => Some(text),
            // Packages cut a text to the width of its field, even within a letter.
            Err(error) if error.error_len().is_none() && self.declared == Some(UTF_8) => {
                str::from_utf8(&bytes[..error.valid_up_to()]).ok()
            }
            Err(_) => None,
        }
    }
}

fn guess(sample: &[u8]) -> &'static Encoding {
    let letters = sample.iter().filter(|byte| !byte.is_ascii()).count();
    let is_latin = !sample.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii()));
    if is_latin && letters < TELLING_LETTERS {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// The encoding of a name such as `UTF-8` or `CP932`.
pub(crate) fn encoding_named(name: &[u8]) -> Option<&'static Encoding> {
    let name = String::from_utf8_lossy(name).to_lowercase();
    // What claims to be ASCII and is not could be anything.
    if name.contains("ascii") || name.starts_with("ansi_") {
        return None;
    }
    let by_number = || {
        let number = name.strip_prefix("cp").or_else(|| name.strip_prefix("windows-"))?;
        code_page(number.parse().ok()?)
    };
    let encoding = Encoding::for_label(name.as_bytes()).or_else(by_number)?;
    encoding.is_ascii_compatible().then_some(encoding)
}

/// The encoding of a code page of Windows.
pub(crate) fn code_page(number: i32) -> Option<&'static Encoding> {
    let label = match number {
        874 | 1250..=1258 => format!("windows-{number}"),
        932 => "shift_jis".to_owned(),
        936 => "gbk".to_owned(),
        949 => "euc-kr".to_owned(),
        950 => "big5".to_owned(),
        28591..=28605 => format!("iso-8859-{}", number - 28590),
        65001 => "utf-8".to_owned(),
        _ => return None,
    };
    Encoding::for_label(label.as_bytes())
}
