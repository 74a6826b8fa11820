//! Checking the lengths in a section before the crate `dta` reads it.
//!
//! That crate fills a buffer of whatever length a file states, which one wrong byte makes 4 GB.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use dta::stata::dta::byte_order::ByteOrder;
use dta::stata::dta::header::Header;
use dta::stata::dta::release::Release;

use crate::cursor::Cursor;
use crate::fault::Result;

/// A reader whose unread bytes others can see.
pub(super) struct SharedReader<'a>(pub(super) &'a Cell<&'a [u8]>);

impl Read for SharedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.get().read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for SharedReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.0.get())
    }

    fn consume(&mut self, length: usize) {
        self.0.set(&self.0.get()[length..]);
    }
}

/// Each check is for the moment at which the reader has come to its section.
pub(super) struct Lookahead<'a> {
    rest: &'a Cell<&'a [u8]>,
    release: Release,
    is_big_endian: bool,
}

impl<'a> Lookahead<'a> {
    pub(super) fn new(rest: &'a Cell<&'a [u8]>, header: &Header) -> Self {
        let is_big_endian = header.byte_order() == ByteOrder::BigEndian;
        Self { rest, release: header.release(), is_big_endian }
    }

    pub(super) fn check_characteristics(&self) -> Result<()> {
        let mut cursor = self.cursor();
        if self.release.is_xml_like() {
            cursor.skip_tag(b"<characteristics>");
            while cursor.skip_tag(b"<ch>") {
                cursor.take_counted()?;
                cursor.skip_tag(b"</ch>");
            }
        } else if self.release >= Release::V110 {
            loop {
                let (kind, content) = (cursor.byte()?, cursor.take_counted()?);
                if kind == 0 && content.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }

    pub(super) fn check_long_texts(&self) -> Result<()> {
        let key_and_type = if self.release >= Release::V118 { 13 } else { 9 };
        let mut cursor = self.cursor();
        cursor.skip_tag(b"</data>");
        cursor.skip_tag(b"<strls>");
        while self.release.is_xml_like() && cursor.skip_tag(b"GSO") {
            cursor.take(key_and_type)?;
            cursor.take_counted()?;
        }
        Ok(())
    }

    pub(super) fn check_labels(&self) -> Result<()> {
        let name_and_padding = match self.release {
            release if release >= Release::V118 => 132,
            release if release >= Release::V110 => 36,
            Release::V108 => 12,
            // Lengths had two bytes.
            _ => return Ok(()),
        };
        let has_tags = self.release.is_xml_like();
        let mut cursor = self.cursor();
        cursor.skip_tag(b"</strls>");
        cursor.skip_tag(b"<value_labels>");
        while if has_tags { cursor.skip_tag(b"<lbl>") } else { !cursor.rest.is_empty() } {
            let length = cursor.count()?;
            cursor.take(name_and_padding + length)?;
            cursor.skip_tag(b"</lbl>");
        }
        Ok(())
    }

    fn cursor(&self) -> Cursor<'a> {
        Cursor { rest: self.rest.get(), is_big_endian: self.is_big_endian }
    }
}
