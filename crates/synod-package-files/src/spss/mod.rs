//! The system files of SPSS, `sav` and `zsav`.
//!
//! The crate `ambers` reads them only into Arrow, whose crates would take longer to build than all
//! the readers here.

mod dictionary;
mod extensions;
mod rows;

use crate::budget::Budget;
use crate::cursor::Cursor;
use crate::fault::{Fault, Result};
use crate::table::RawTable;

use dictionary::Dictionary;

pub(crate) fn read(bytes: &[u8]) -> Result<RawTable> {
    let (header, mut cursor) = Header::read(bytes)?;
    let mut dictionary = Dictionary::read(&mut cursor)?;
    let mut budget = Budget::for_file(bytes.len());
    budget.check_shape(header.rows.unwrap_or(0), dictionary.variables.len())?;
    rows::read(cursor, bytes.len(), &header, &mut dictionary, &mut budget)?;

    let note = "the file weights its rows, but the weights are not used: each row counts once";
    Ok(RawTable {
        columns: dictionary.variables.into_iter().map(|variable| variable.column).collect(),
        encoding: dictionary.encoding,
        notes: Vec::from_iter(header.is_weighted.then(|| note.to_owned())),
        ..RawTable::default()
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Compression {
    Plain,
    Bytecode,
    /// Bytecode, packed in blocks.
    Zlib,
}

struct Header {
    compression: Compression,
    is_weighted: bool,
    /// Unknown if the writer could not go back to fill it in.
    rows: Option<u64>,
    /// What bytecode adds to a small integer.
    bias: f64,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<(Self, Cursor<'_>)> {
        if bytes.get(8..17) == Some(b"ENCRYPTED") {
            return Err(Fault::Refused("it is encrypted; save it without a password".to_owned()));
        }
        // The layout code at 64 is 2 or 3, so its first byte gives the byte order.
        let mut cursor = Cursor { rest: bytes, is_big_endian: bytes.get(64) == Some(&0) };
        if !cursor.skip_tag(b"$FL2") && !cursor.skip_tag(b"$FL3") {
            return Err(Fault::damaged("it does not start as one"));
        }
        let _product_layout_and_row_size = cursor.take(68)?;
        let compression = match cursor.i32()? {
            0 => Compression::Plain,
            1 => Compression::Bytecode,
            2 => Compression::Zlib,
            _ => return Err(Fault::damaged("its compression is unknown")),
        };
        let is_weighted = cursor.i32()? != 0;
        let rows = u64::try_from(cursor.i32()?).ok();
        let bias = cursor.f64()?;
        let _date_and_title = cursor.take(84)?;
        Ok((Self { compression, is_weighted, rows, bias }, cursor))
    }
}
