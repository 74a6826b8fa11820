//! Reading binary fields without ever passing the end.

use crate::fault::{Fault, Result};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) rest: &'a [u8],
    pub(crate) is_big_endian: bool,
}

impl<'a> Cursor<'a> {
    /// A cursor over other bytes, in the same byte order.
    pub(crate) fn over<'b>(&self, rest: &'b [u8]) -> Cursor<'b> {
        Cursor { rest, is_big_endian: self.is_big_endian }
    }

    pub(crate) fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or(Fault::CutOff)
    }

    /// The bytes of `count` items of one `size`.
    pub(crate) fn take_items(&mut self, count: usize, size: usize) -> Result<&'a [u8]> {
        self.take(count.saturating_mul(size))
    }

    /// Bytes that follow their own length.
    pub(crate) fn take_counted(&mut self) -> Result<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }

    /// Passes `tag` if it comes next, and tells whether it did.
    pub(crate) fn skip_tag(&mut self, tag: &[u8]) -> bool {
        self.rest.starts_with(tag) && self.take(tag.len()).is_ok()
    }

    pub(crate) fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    pub(crate) fn u16(&mut self) -> Result<u16> {
        self.little_endian().map(u16::from_le_bytes)
    }

    pub(crate) fn i32(&mut self) -> Result<i32> {
        self.little_endian().map(i32::from_le_bytes)
    }

    pub(crate) fn u64(&mut self) -> Result<u64> {
        self.little_endian().map(u64::from_le_bytes)
    }

    pub(crate) fn f64(&mut self) -> Result<f64> {
        self.u64().map(f64::from_bits)
    }

    /// A length or a count in four bytes.
    pub(crate) fn count(&mut self) -> Result<usize> {
        usize::try_from(self.i32()?).map_err(|_| Fault::damaged("a length is negative"))
    }

    fn little_endian<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.take(N)?);
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}
