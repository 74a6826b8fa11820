//! The rows, plain or compressed.

use flate2::bufread::ZlibDecoder;

use super::dictionary::{Dictionary, SLOT, Variable, number};
use super::{Compression, Header};
use crate::budget::{Budget, unpack};
use crate::cursor::Cursor;
use crate::fault::{Fault, Result};
use crate::value::Value;

/// Each part of a long text holds this many bytes, and one of padding.
const BYTES_PER_PART: usize = 255;

pub(super) fn read(
    cursor: Cursor,
    file_size: usize,
    header: &Header,
    dictionary: &mut Dictionary,
    budget: &mut Budget,
) -> Result<()> {
    let unpacked;
    let mut slots = Slots { cursor, commands: &[], header };
    if header.compression == Compression::Zlib {
        unpacked = unpack_blocks(cursor, file_size)?;
        slots.cursor = cursor.over(&unpacked);
    }

    let mut row = vec![0; dictionary.row_bytes];
    let mut rows = 0;
    while Some(rows) != header.rows && slots.fill(&mut row)? {
        for variable in &mut dictionary.variables {
            let value = value_in(cursor.over(&row), variable)?;
            variable.column.push(value, budget)?;
        }
        rows += 1;
    }
    if header.rows.is_some_and(|announced| rows < announced) {
        return Err(Fault::CutOff);
    }
    match slots.fill(&mut row) {
        Ok(true) if header.rows.is_some() => {
            Err(Fault::damaged("it has more rows than it announces"))
        }
        _ => Ok(()),
    }
}

fn value_in(mut row: Cursor, variable: &Variable) -> Result<Value> {
    row.take(variable.offset)?;
    if variable.width == 0 {
        return Ok(number(row.f64()?));
    }
    let mut text = row.take(variable.width.min(BYTES_PER_PART))?.to_vec();
    while text.len() < variable.width {
        let _padding = row.byte()?;
        text.extend(row.take((variable.width - text.len()).min(BYTES_PER_PART))?);
    }
    Ok(Value::padded_text(&text))
}

/// The blocks of a `zsav` file are zlib streams, one after the other up to their index.
fn unpack_blocks(mut cursor: Cursor, file_size: usize) -> Result<Vec<u8>> {
    let _own_position = cursor.u64()?;
    let (index_position, index_size) = (cursor.u64()?, cursor.u64()?);
    if index_position.saturating_add(index_size) > file_size as u64 {
        return Err(Fault::CutOff);
    }
    let position = file_size - cursor.rest.len();
    let mut blocks = cursor.take((index_position as usize).saturating_sub(position))?;
    let mut unpacked = Vec::new();
    while !blocks.is_empty() {
        unpack(ZlibDecoder::new(&mut blocks), file_size, &mut unpacked)?;
    }
    Ok(unpacked)
}

/// The slots of all rows in turn.
struct Slots<'a> {
    cursor: Cursor<'a>,
    /// What is left of a group of eight bytecodes. The slots that they cannot express follow it.
    commands: &'a [u8],
    header: &'a Header,
}

impl Slots<'_> {
    /// Reads the next row, and tells whether there was one.
    fn fill(&mut self, row: &mut [u8]) -> Result<bool> {
        for (position, slot) in row.chunks_mut(SLOT).enumerate() {
            match self.read_slot(slot)? {
                true => {}
                false if position == 0 => return Ok(false),
                false => return Err(Fault::CutOff),
            }
        }
        Ok(true)
    }

    fn read_slot(&mut self, slot: &mut [u8]) -> Result<bool> {
        const VERBATIM: u8 = 253;
        let command = match self.header.compression {
            Compression::Plain => (!self.cursor.rest.is_empty()).then_some(VERBATIM),
            Compression::Bytecode | Compression::Zlib => self.next_command()?,
        };
        match command {
            None | Some(252) => return Ok(false),
            Some(VERBATIM) => slot.copy_from_slice(self.cursor.take(SLOT)?),
            Some(254) => slot.fill(b' '),
            Some(255) => slot.copy_from_slice(&self.bytes_of(f64::MIN)),
            Some(code) => slot.copy_from_slice(&self.bytes_of(f64::from(code) - self.header.bias)),
        }
        Ok(true)
    }

    fn next_command(&mut self) -> Result<Option<u8>> {
        loop {
            match self.commands.split_off_first() {
                // Padding.
                Some(0) => {}
                Some(&command) => return Ok(Some(command)),
                None if self.cursor.rest.is_empty() => return Ok(None),
                None => self.commands = self.cursor.take(SLOT)?,
            }
        }
    }

    fn bytes_of(&self, number: f64) -> [u8; SLOT] {
        if self.cursor.is_big_endian { number.to_be_bytes() } else { number.to_le_bytes() }
    }
}
