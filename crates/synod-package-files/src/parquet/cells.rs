//! What the stored values of each type of column mean.

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as PhysicalType};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::pages::Pages;
use crate::clock::{Clock, DAY};
use crate::fault::{Fault, Result};
use crate::value::Value;

const BATCH_ROWS: usize = 4096;

pub(super) fn is_text(column: &ColumnDescriptor) -> bool {
    column.physical_type() == PhysicalType::BYTE_ARRAY && !is_decimal(column)
}

/// Fields of fixed size hold raw bytes, unless they are decimals.
pub(super) fn is_readable(column: &ColumnDescriptor) -> bool {
    match column.physical_type() {
        PhysicalType::FIXED_LEN_BYTE_ARRAY => is_decimal(column) && column.type_length() > 0,
        _ => true,
    }
}

fn is_decimal(column: &ColumnDescriptor) -> bool {
    column.converted_type() == ConvertedType::DECIMAL
}

pub(super) fn clock_of(column: &ColumnDescriptor) -> Option<Clock> {
    let seconds = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1e-3,
        TimeUnit::MICROS => 1e-6,
        TimeUnit::NANOS => 1e-9,
    };
    // Older writers give only the converted type.
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(time)), _) => Some(Clock::since_1970(seconds(&time.unit))),
        (Some(LogicalType::Time(time)), _) => Some(Clock::TimeOfDay { unit: seconds(&time.unit) }),
        (_, ConvertedType::DATE) => Some(Clock::since_1970(DAY)),
        (_, ConvertedType::TIMESTAMP_MILLIS) => Some(Clock::since_1970(1e-3)),
        (_, ConvertedType::TIMESTAMP_MICROS) => Some(Clock::since_1970(1e-6)),
        (_, ConvertedType::TIME_MILLIS) => Some(Clock::TimeOfDay { unit: 1e-3 }),
        (_, ConvertedType::TIME_MICROS) => Some(Clock::TimeOfDay { unit: 1e-6 }),
        _ => (column.physical_type() == PhysicalType::INT96).then(|| Clock::since_1970(1e-3)),
    }
}

/// Gives `visit` the value of each row of one chunk.
pub(super) fn read(
    column: ColumnDescPtr,
    pages: Pages,
    visit: &mut dyn FnMut(Value) -> Result<()>,
) -> Result<()> {
    let integer = |integer: i128| match column.converted_type() {
        ConvertedType::UINT_32 => Value::integer(integer as u32),
        ConvertedType::UINT_64 => Value::integer(integer as u64),
        ConvertedType::DECIMAL => decimal(integer, column.type_scale()),
        _ => Value::integer(integer),
    };
    let bytes = |bytes: &[u8]| match is_decimal(&column) {
        true => integer(big_endian_integer(bytes)),
        false => Value::text(bytes),
    };
    let mut rows = Rows { present_level: column.max_def_level(), visit };
    match get_column_reader(column.clone(), Box::new(pages)) {
        // Spelled as pandas writes them in a CSV file.
        ColumnReader::BoolColumnReader(reader) => {
            rows.read(reader, |&is_true| Value::text(if is_true { "True" } else { "False" }))
        }
        ColumnReader::Int32ColumnReader(reader) => rows.read(reader, |&x| integer(x.into())),
        ColumnReader::Int64ColumnReader(reader) => rows.read(reader, |&x| integer(x.into())),
        ColumnReader::Int96ColumnReader(reader) => {
            rows.read(reader, |x| Value::integer(x.to_millis()))
        }
        ColumnReader::FloatColumnReader(reader) => rows.read(reader, |&x| Value::single(x)),
        ColumnReader::DoubleColumnReader(reader) => rows.read(reader, |&x| Value::number(x)),
        ColumnReader::ByteArrayColumnReader(reader) => rows.read(reader, |x| bytes(x.data())),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            rows.read(reader, |x| bytes(x.data()))
        }
    }
}

/// Parsing rounds once, where dividing by a power of ten would round twice.
fn decimal(digits: i128, scale: i32) -> Value {
    match scale {
        0 => Value::integer(digits),
        _ => format!("{digits}e-{scale}").parse().map_or(Value::Gap, Value::number),
    }
}

fn big_endian_integer(bytes: &[u8]) -> i128 {
    let is_negative = bytes.first().is_some_and(|byte| byte & 0x80 != 0);
    bytes.iter().fold(-i128::from(is_negative), |sum, &byte| sum << 8 | i128::from(byte))
}

/// Puts the gaps back among the values, which are stored without them.
struct Rows<'a> {
    /// The definition level of a row that has a value.
    present_level: i16,
    visit: &'a mut dyn FnMut(Value) -> Result<()>,
}

impl Rows<'_> {
    fn read<T: DataType>(
        &mut self,
        mut reader: ColumnReaderImpl<T>,
        value_of: impl Fn(&T::T) -> Value,
    ) -> Result<()> {
        loop {
            let (mut levels, mut stored) = (Vec::new(), Vec::new());
            let (rows, ..) =
                reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut stored)?;
            if rows == 0 {
                return Ok(());
            }
            // A column that allows no gaps stores no levels.
            levels.resize(rows, self.present_level);
            let mut values = stored.iter().map(&value_of);
            for level in levels {
                let value =
                    if level == self.present_level { values.next() } else { Some(Value::Gap) };
                (self.visit)(value.ok_or(Fault::CutOff)?)?;
            }
        }
    }
}
