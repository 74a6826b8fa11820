//! How much memory a file may ask for. A few bytes can announce billions of cells.

use std::io::Read;

use synod_files::max_unpacked_bytes;

use crate::fault::{Fault, Result};

pub(crate) const MAX_COLUMNS: usize = 20_000;
/// The size of the code of one cell.
pub(crate) const CELL_BYTES: usize = size_of::<u32>();

/// The memory that is left for the table of one file.
pub(crate) struct Budget {
    limit: u64,
    spent: u64,
}

impl Budget {
    /// Allows a cell for each byte that a packed text of this size could hold.
    pub(crate) fn for_file(size: usize) -> Self {
        Self { limit: CELL_BYTES as u64 * max_unpacked_bytes(size), spent: 0 }
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(bytes as u64);
        if self.spent > self.limit { Err(too_large(self.spent, self.limit)) } else { Ok(()) }
    }

    /// Refuses a table by the size that it announces, before any row is read.
    pub(crate) fn check_shape(&self, rows: u64, columns: usize) -> Result<()> {
        check_columns(columns)?;
        let most_cells = self.limit / CELL_BYTES as u64;
        if rows.saturating_mul(columns as u64) <= most_cells {
            return Ok(());
        }
        Err(Fault::Refused(format!(
            "it announces {rows} rows of {columns} columns, and the limit for a file of its size is \
             {most_cells} cells; if it is not damaged, use fewer rows or columns"
        )))
    }
}

pub(crate) fn check_columns(columns: usize) -> Result<()> {
    match columns {
        0 => Err(Fault::Refused("it has no columns of numbers, dates or text".to_owned())),
        1..=MAX_COLUMNS => Ok(()),
        _ => Err(Fault::Refused(format!(
            "it has {columns} columns, and the limit is {MAX_COLUMNS}; save only those that you need"
        ))),
    }
}

/// Appends all that `decoder` gives to `unpacked`, within the limit for a file of `file_size`.
pub(crate) fn unpack(decoder: impl Read, file_size: usize, unpacked: &mut Vec<u8>) -> Result<()> {
    let limit = max_unpacked_bytes(file_size);
    let room = limit.saturating_sub(unpacked.len() as u64);
    decoder.take(room + 1).read_to_end(unpacked).map_err(|_| Fault::CutOff)?;
    let size = unpacked.len() as u64;
    if size > limit { Err(too_large(size, limit)) } else { Ok(()) }
}

pub(crate) fn too_large(size: u64, limit: u64) -> Fault {
    Fault::Refused(format!(
        "it needs at least {size} bytes, and the limit for a file of its size is {limit}; use fewer \
         rows or columns"
    ))
}
