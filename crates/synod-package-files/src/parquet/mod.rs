//! Parquet, through the column readers of the crate `parquet`, which need no Arrow.

mod arrow_schema;
mod cells;
mod frame;
mod pages;

use bytes::Bytes;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use synod_files::max_unpacked_bytes;
use synod_words::listed;

use crate::budget::{Budget, too_large};
use crate::column::RawColumn;
use crate::fault::{Fault, Result, without_panic};
use crate::table::RawTable;
use crate::value::Value;

use frame::Frame;
use pages::Pages;

type Levels = IndexSet<Vec<u8>, RandomState>;

pub(crate) fn read(bytes: &[u8]) -> Result<RawTable> {
    if bytes.ends_with(b"PARE") {
        return Err(Fault::Refused("it is encrypted; save it without a key".to_owned()));
    }
    if !bytes.ends_with(b"PAR1") {
        return Err(Fault::CutOff);
    }
    without_panic(|| read_columns(&Bytes::copy_from_slice(bytes)))
}

fn read_columns(file: &Bytes) -> Result<RawTable> {
    let metadata = ParquetMetaDataReader::new().parse_and_finish(file)?;
    let schema = metadata.file_metadata().schema_descr();
    let rows = u64::try_from(metadata.file_metadata().num_rows()).map_err(|_| Fault::CutOff)?;
    let mut budget = Budget::for_file(file.len());
    budget.check_shape(rows, schema.num_columns())?;
    check_sizes(&metadata, file.len())?;

    let frame = Frame::of(metadata.file_metadata());
    let mut table = RawTable::default();
    let mut without_order = Vec::new();
    for (position, descriptor) in schema.columns().iter().enumerate() {
        let name = descriptor.path().string();
        if frame::is_unnamed_index(&name) {
            continue;
        }
        if descriptor.max_rep_level() > 0 || !cells::is_readable(descriptor) {
            table.left_out.push(schema.get_column_root(position).name().to_owned());
            continue;
        }
        let mut column = RawColumn::named(name.as_str());
        column.clock = cells::clock_of(descriptor);
        let chunks = Chunks { file, metadata: &metadata, position };
        let category = frame.category(&name);
        // Only the dictionary of texts is written in the order of the categories.
        let has_levels = category.is_some() && cells::is_text(descriptor);
        let levels = if has_levels { chunks.levels()? } else { Levels::default() };
        if levels.is_empty() {
            chunks.for_each_value(|value| column.push(value, &mut budget))?;
        } else {
            chunks.fill_with_categories(&mut column, levels, &mut budget)?;
        }
        if let Some(unit) = frame.duration_units.get(&name) {
            column.description = unit.as_bytes().to_vec();
            table.notes.push(format!("the durations in `{name}` were read as {unit}"));
        }
        if category.is_some_and(|category| category.is_ordered) {
            column.is_ordered = has_levels;
            without_order.extend(column.labels.is_empty().then_some(name));
        }
        if column.codes.len() as u64 != rows {
            return Err(Fault::damaged("a column has not the rows that it announces"));
        }
        table.columns.push(column);
    }
    table.left_out.dedup();
    if !without_order.is_empty() {
        let names = listed(without_order);
        table.notes.push(format!("the file calls {names} ordered, but does not store the order"));
    }
    Ok(table)
}

/// Each chunk must lie within the file, and all must unpack within the limit.
fn check_sizes(metadata: &ParquetMetaData, file_size: usize) -> Result<()> {
    let mut unpacked = 0_u64;
    for chunk in metadata.row_groups().iter().flat_map(|group| group.columns()) {
        let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
        let end = start.cast_unsigned().saturating_add(chunk.compressed_size().cast_unsigned());
        if end > file_size as u64 {
            return Err(Fault::CutOff);
        }
        unpacked = unpacked.saturating_add(chunk.uncompressed_size().cast_unsigned());
    }
    let limit = max_unpacked_bytes(file_size);
    if unpacked > limit { Err(too_large(unpacked, limit)) } else { Ok(()) }
}

/// The parts of one column, one in each group of rows.
struct Chunks<'a> {
    file: &'a Bytes,
    metadata: &'a ParquetMetaData,
    position: usize,
}

impl Chunks<'_> {
    fn for_each_value(&self, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        for group in self.metadata.row_groups() {
            let chunk = group.column(self.position);
            cells::read(chunk.column_descr_ptr(), Pages::of(self.file, chunk)?, &mut visit)?;
        }
        Ok(())
    }

    /// The order of categories is stored nowhere but in the dictionaries of the chunks.
    fn levels(&self) -> Result<Levels> {
        let mut levels = Levels::default();
        for group in self.metadata.row_groups() {
            levels.extend(Pages::of(self.file, group.column(self.position))?.dictionary()?);
        }
        Ok(levels)
    }

    fn fill_with_categories(
        &self,
        column: &mut RawColumn,
        mut levels: Levels,
        budget: &mut Budget,
    ) -> Result<()> {
        self.for_each_value(|value| {
            budget.spend(value.as_bytes().len())?;
            let code = match value {
                Value::Text(text) if text.trim_ascii().is_empty() => Value::Gap,
                Value::Text(text) => Value::integer(levels.insert_full(text).0 as u64),
                other => other,
            };
            column.push(code, budget)
        })?;
        column.set_levels(levels);
        Ok(())
    }
}

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Self {
        match error {
            ParquetError::EOF(_) => Self::CutOff,
            ParquetError::General(cause) => Self::Damaged(cause),
            other => Self::damaged(other),
        }
    }
}
