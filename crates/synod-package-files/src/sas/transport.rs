//! Transport files of versions 5 and 8.
//!
//! The crate `sas_xport` takes a row of zeros for padding, and gives it back as other numbers.

use super::formats::clock_of;
use crate::budget::{Budget, check_columns};
use crate::choose::choose;
use crate::column::RawColumn;
use crate::cursor::Cursor;
use crate::fault::{Fault, Result};
use crate::table::RawTable;
use crate::value::{Value, without_padding};

/// Each section is a run of records of this size, the last padded with spaces.
const RECORD: usize = 80;
/// The first record of a section starts with this, and then the kind of section.
const HEADER: &[u8] = b"HEADER RECORD*******";

pub(crate) fn read_transport(bytes: &[u8], object: Option<&str>) -> Result<RawTable> {
    if bytes.starts_with(b"**COMPRESSED**") {
        let message = "PROC CPORT wrote it, and only SAS reads that; save it with the XPORT engine";
        return Err(Fault::Refused(message.to_owned()));
    }
    if !bytes.len().is_multiple_of(RECORD) {
        return Err(Fault::CutOff);
    }
    let mut sections = Sections(bytes.as_chunks().0);
    sections.expect("LIB")?;
    let mut members = vec![Member::read(&mut sections)?];
    while !sections.0.is_empty() {
        members.push(Member::read(&mut sections)?);
    }
    let names: Vec<_> = members.iter().map(|member| member.name.clone()).collect();
    let (position, note) = choose(&names, object)?;
    let columns = members.swap_remove(position).into_columns(&mut Budget::for_file(bytes.len()))?;
    Ok(RawTable { columns, notes: Vec::from_iter(note), ..RawTable::default() })
}

/// The records that are yet to be read.
struct Sections<'a>(&'a [[u8; RECORD]]);

struct Section<'a> {
    header: &'a [u8; RECORD],
    content: Cursor<'a>,
}

impl<'a> Sections<'a> {
    /// The next section, if the name of its kind starts with `kind`.
    fn next_if(&mut self, kind: &str) -> Option<Section<'a>> {
        let (header, rest) = self.0.split_first()?;
        header.strip_prefix(HEADER)?.strip_prefix(kind.as_bytes())?;
        let length = rest.iter().take_while(|record| !record.starts_with(HEADER)).count();
        self.0 = &rest[length..];
        let content = Cursor { rest: rest[..length].as_flattened(), is_big_endian: true };
        Some(Section { header, content })
    }

    fn expect(&mut self, kind: &str) -> Result<Section<'a>> {
        self.next_if(kind).ok_or(Fault::CutOff)
    }
}

struct Variable {
    column: RawColumn,
    width: usize,
    is_number: bool,
}

/// One table of the file.
struct Member<'a> {
    name: String,
    variables: Vec<Variable>,
    /// Only version 8 may count its rows.
    rows: Option<usize>,
    data: &'a [u8],
}

impl<'a> Member<'a> {
    fn read(sections: &mut Sections<'a>) -> Result<Self> {
        let header = sections.expect("MEMB")?.header;
        let is_version_8 = header[HEADER.len()..].starts_with(b"MEMBV8");
        // VAX machines wrote four bytes less.
        let description_size = if number_in(&header[74..78]) == Some(136) { 136 } else { 140 };
        let name = sections.expect("DSC")?.content.take(if is_version_8 { 40 } else { 16 })?;

        let Section { header, mut content } = sections.expect("NAM")?;
        let count = number_in(&header[48..58]).ok_or(Fault::CutOff)?;
        check_columns(count)?;
        let mut variables = Vec::new();
        for _ in 0..count {
            variables.push(read_variable(content.take(description_size)?, is_version_8)?);
        }
        if let Some(section) = sections.next_if("LABELV") {
            read_long_labels(section, &mut variables)?;
        }

        let data = sections.expect("OBS")?;
        Ok(Self {
            name: String::from_utf8_lossy(without_padding(&name[8..])).into_owned(),
            variables,
            rows: number_in(&data.header[48..63]).filter(|&rows| is_version_8 && rows > 0),
            data: data.content.rest,
        })
    }

    fn into_columns(mut self, budget: &mut Budget) -> Result<Vec<RawColumn>> {
        let row_size = self.variables.iter().map(|variable| variable.width).sum();
        let rows = self.rows.unwrap_or_else(|| rows_before_padding(self.data, row_size));
        budget.check_shape(rows as u64, self.variables.len())?;
        let mut cursor = Cursor { rest: self.data, is_big_endian: true };
        for _ in 0..rows {
            for Variable { column, width, is_number } in &mut self.variables {
                let field = cursor.take(*width)?;
                let value = if *is_number { number(field) } else { Value::padded_text(field) };
                column.push(value, budget)?;
            }
        }
        if !without_padding(cursor.rest).is_empty() {
            return Err(Fault::CutOff);
        }
        Ok(self.variables.into_iter().map(|variable| variable.column).collect())
    }
}

fn read_variable(description: &[u8], is_version_8: bool) -> Result<Variable> {
    let is_number = description[1] == 1;
    let width = usize::from(u16::from_be_bytes([description[4], description[5]]));
    if width == 0 || (is_number && width > 8) {
        return Err(Fault::damaged("a variable has an impossible width"));
    }
    let long_name = Some(without_padding(&description[88..120]));
    let long_name = long_name.filter(|name| is_version_8 && !name.is_empty());
    let mut column = RawColumn::named(long_name.unwrap_or(without_padding(&description[8..16])));
    column.description = without_padding(&description[16..56]).to_vec();
    column.clock = clock_of(&String::from_utf8_lossy(without_padding(&description[56..64])));
    Ok(Variable { column, width, is_number })
}

/// Labels of over 40 bytes, and in `LABELV9` also formats with long names.
fn read_long_labels(section: Section, variables: &mut [Variable]) -> Result<()> {
    let Section { header, mut content } = section;
    let has_formats = header[HEADER.len()..].starts_with(b"LABELV9");
    while !without_padding(content.rest).is_empty() {
        let position = usize::from(content.u16()?).wrapping_sub(1);
        let (name_size, label_size) = (content.u16()?, content.u16()?);
        let (format_size, input_format_size) =
            if has_formats { (content.u16()?, content.u16()?) } else { (0, 0) };
        let _name = content.take(name_size.into())?;
        let label = content.take(label_size.into())?;
        let format = String::from_utf8_lossy(content.take(format_size.into())?);
        let _input_format = content.take(input_format_size.into())?;

        let no_variable = || Fault::damaged("a label belongs to no variable");
        let column = &mut variables.get_mut(position).ok_or_else(no_variable)?.column;
        if !label.is_empty() {
            column.description = label.to_vec();
        }
        column.clock = clock_of(&format).or(column.clock);
    }
    Ok(())
}

/// Rows of spaces within the last record cannot be told from padding, and are taken for it.
fn rows_before_padding(data: &[u8], row_size: usize) -> usize {
    let filled = data.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
    let least_size = filled.max(data.len().saturating_sub(RECORD - 1));
    least_size.div_ceil(row_size).min(data.len() / row_size)
}

fn number_in(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.trim().parse().ok()
}

/// A float of IBM's mainframes: a sign, a power of 16, and a fraction that may be cut short.
fn number(field: &[u8]) -> Value {
    let mut bytes = [0; 8];
    bytes[..field.len()].copy_from_slice(field);
    let first = std::mem::take(&mut bytes[0]);
    let fraction = u64::from_be_bytes(bytes);
    if fraction == 0 && matches!(first, b'.' | b'_' | b'A'..=b'Z') {
        return Value::Gap;
    }
    let power_of_two = 4 * (i32::from(first & 0x7f) - 64) - 56;
    let size = fraction as f64 * 2_f64.powi(power_of_two);
    Value::number(if first & 0x80 == 0 { size } else { -size })
}
