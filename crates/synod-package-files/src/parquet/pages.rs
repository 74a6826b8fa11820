//! The pages of a chunk, checked before the crate `parquet` allocates what they announce.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use crate::cursor::Cursor;
use crate::fault::{Fault, Result};

pub(super) struct Pages {
    reader: SerializedPageReader<CheckedFile>,
    /// How many more bytes the chunk may unpack to.
    room: u64,
    has_dictionary: bool,
}

impl Pages {
    pub(super) fn of(file: &Bytes, chunk: &ColumnChunkMetaData) -> Result<Self> {
        if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
            let message =
                "it is compressed with Brotli or LZO; save it with Snappy, gzip or Zstandard";
            return Err(Fault::Refused(message.to_owned()));
        }
        let room = chunk.uncompressed_size().cast_unsigned();
        let file = Arc::new(CheckedFile { bytes: file.clone(), largest_page: room });
        let reader = SerializedPageReader::new(file, chunk, chunk.num_values() as usize, None)?;
        Ok(Self { reader, room, has_dictionary: false })
    }

    /// The texts in the dictionary of a chunk of texts, if it has one.
    pub(super) fn dictionary(mut self) -> Result<Vec<Vec<u8>>> {
        let Some(Page::DictionaryPage { buf, num_values, .. }) = self.get_next_page()? else {
            return Ok(Vec::new());
        };
        let mut cursor = Cursor { rest: &buf, is_big_endian: false };
        (0..num_values).map(|_| Ok(cursor.take_counted()?.to_vec())).collect()
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        let Some(page) = self.reader.get_next_page()? else {
            return Ok(None);
        };
        let size = page.buffer().len() as u64;
        self.room = self.room.checked_sub(size).ok_or_else(oversized_page)?;
        if page.is_dictionary_page() && u64::from(page.num_values()) > size {
            return Err(oversized_page());
        }
        self.has_dictionary |= page.is_dictionary_page();
        let is_coded =
            matches!(page.encoding(), Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY);
        if is_coded && !self.has_dictionary {
            return Err(ParquetError::General("a column has lost its dictionary".to_owned()));
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.reader.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.reader.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

/// The page reader asks for a stream just where a page starts, which is the moment to check it.
struct CheckedFile {
    bytes: Bytes,
    largest_page: u64,
}

impl Length for CheckedFile {
    fn len(&self) -> u64 {
        self.bytes.len() as u64
    }
}

impl ChunkReader for CheckedFile {
    type T = <Bytes as ChunkReader>::T;

    fn get_read(&self, start: u64) -> ParquetResult<Self::T> {
        match self.bytes.get(start as usize..).and_then(unpacked_size) {
            Some(size) if size <= self.largest_page => self.bytes.get_read(start),
            _ => Err(oversized_page()),
        }
    }

    fn get_bytes(&self, start: u64, length: usize) -> ParquetResult<Bytes> {
        self.bytes.get_bytes(start, length)
    }
}

/// The second field of a page's header: twice the size, in groups of seven bits.
fn unpacked_size(header: &[u8]) -> Option<u64> {
    const NEXT_FIELD_IS_INTEGER: u8 = 0x15;
    let [NEXT_FIELD_IS_INTEGER, _kind, NEXT_FIELD_IS_INTEGER, digits @ ..] = header else {
        return None;
    };
    let last = digits.iter().take(5).position(|digit| digit & 0x80 == 0)?;
    let doubled = digits[..=last].iter().rfold(0, |sum, digit| sum << 7 | u64::from(digit & 0x7f));
    Some(doubled / 2)
}

fn oversized_page() -> ParquetError {
    ParquetError::General("a page does not fit its column".to_owned())
}
