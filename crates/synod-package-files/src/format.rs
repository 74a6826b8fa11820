//! Telling the formats apart, and handing a file to its reader.

use std::path::Path;

use synod_files::{ReadError, Source, format_of};

use crate::fault::{Fault, Result};
use crate::stored::StoredTable;
use crate::table::RawTable;

pub(crate) const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
const SAS_MAGIC: &[u8] = b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60";

/// Whether `source` is a file for [`read`]. Its content decides, and failing that its extension.
pub fn is_package_file(source: &Source) -> bool {
    Format::of(source).is_some()
}

/// The table in `source`. Of the several in an R workspace or a SAS transport file, `object` names
/// one; without it, the first is read.
pub fn read(source: &Source, object: Option<&str>) -> std::result::Result<StoredTable, ReadError> {
    let Some(format) = Format::of(source) else {
        return Err(source.error(None, "this is no SPSS, Stata, SAS, R, ARFF or Parquet file"));
    };
    let table = match format {
        Format::Arff => crate::arff::read(&source.text_with_line_feeds()?),
        _ => format.read_binary(source.bytes(), object),
    };
    table.and_then(RawTable::finish).map_err(|fault| fault.into_error(source, format.name()))
}

#[derive(Clone, Copy)]
enum Format {
    Arff,
    Parquet,
    R,
    Sas,
    SasTransport,
    Spss,
    Stata,
}

impl Format {
    fn of(source: &Source) -> Option<Self> {
        Self::by_content(source.bytes()).or_else(|| Self::by_extension(source))
    }

    fn by_content(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'$', b'F', b'L', b'2' | b'3', ..] if is_binary(bytes) => Some(Self::Spss),
            [b'P', b'A', b'R', b'1', ..] if is_binary(bytes) => Some(Self::Parquet),
            // The release, the byte order and the kind of file, up to Stata 12.
            [102..=115, 1 | 2, 1, ..] => Some(Self::Stata),
            [b'X', b'\n', 0, 0, 0, ..] | [b'R', b'D', b'X', b'2' | b'3', b'\n', ..] => {
                Some(Self::R)
            }
            // Of all these formats, only those of R come packed in this way.
            _ if is_bzip2(bytes) || bytes.starts_with(XZ_MAGIC) => Some(Self::R),
            _ if bytes.starts_with(b"<stata_dta>") => Some(Self::Stata),
            _ if bytes.starts_with(SAS_MAGIC) => Some(Self::Sas),
            _ if bytes.starts_with(b"HEADER RECORD*******LIB") => Some(Self::SasTransport),
            _ if crate::arff::is_arff(bytes) => Some(Self::Arff),
            _ => None,
        }
    }

    /// Lets the reader say what is wrong with a file whose start is not as it should be.
    fn by_extension(source: &Source) -> Option<Self> {
        match format_of(Path::new(source.name())).as_str() {
            "arff" => Some(Self::Arff),
            "parquet" => Some(Self::Parquet),
            "rds" | "rda" | "rdata" => Some(Self::R),
            "sas7bdat" => Some(Self::Sas),
            "xpt" => Some(Self::SasTransport),
            // Other programs give these extensions to text.
            "sav" | "zsav" if is_binary(source.bytes()) => Some(Self::Spss),
            "dta" if is_binary(source.bytes()) => Some(Self::Stata),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Arff => "ARFF",
            Self::Parquet => "Parquet",
            Self::R => "R",
            Self::Sas => "SAS",
            Self::SasTransport => "SAS transport",
            Self::Spss => "SPSS",
            Self::Stata => "Stata",
        }
    }

    #[cfg_attr(not(any(feature = "r", feature = "sas")), allow(unused_variables))]
    fn read_binary(self, bytes: &[u8], object: Option<&str>) -> Result<RawTable> {
        match self {
            Self::Spss => crate::spss::read(bytes),
            #[cfg(feature = "parquet")]
            Self::Parquet => crate::parquet::read(bytes),
            #[cfg(feature = "r")]
            Self::R => crate::r::read(bytes, object),
            #[cfg(feature = "sas")]
            Self::Sas => crate::sas::read_data_set(bytes),
            #[cfg(feature = "sas")]
            Self::SasTransport => crate::sas::read_transport(bytes, object),
            #[cfg(feature = "stata")]
            Self::Stata => crate::stata::read(bytes),
            _ => Err(Fault::Refused(format!(
                "this build of Synod reads no {} files; save the table as CSV",
                self.name()
            ))),
        }
    }
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().take(512).any(|&byte| byte == 0)
}

pub(crate) fn is_bzip2(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BZh") && bytes.get(4..10) == Some(b"1AY&SY")
}
