//! R's binary serialization, versions 2 and 3.
//!
//! Objects do not state their size, so to reach a data frame, every kind before it has to be read.

use std::borrow::Cow;
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::altrep;
use super::object::{Data, Object, Pair, Text};
use crate::budget::Budget;
use crate::cursor::Cursor;
use crate::decoder::encoding_named;
use crate::fault::{Fault, Result};

const MAX_DEPTH: usize = 200;

// The kinds of object, numbered as in R.
const SYMBOL: u8 = 1;
const PAIR: u8 = 2;
const CLOSURE: u8 = 3;
const ENVIRONMENT: u8 = 4;
const PROMISE: u8 = 5;
const CALL: u8 = 6;
const SPECIAL: u8 = 7;
const BUILTIN: u8 = 8;
const TEXT: u8 = 9;
const LOGICALS: u8 = 10;
const INTEGERS: u8 = 13;
const REALS: u8 = 14;
const COMPLEX: u8 = 15;
const TEXTS: u8 = 16;
const DOTS: u8 = 17;
const LIST: u8 = 19;
const EXPRESSIONS: u8 = 20;
const BYTECODE: u8 = 21;
const POINTER: u8 = 22;
const WEAK_REFERENCE: u8 = 23;
const RAW: u8 = 24;
const S4: u8 = 25;
const ALTREP: u8 = 238;
const PAIR_WITH_ATTRIBUTES: u8 = 239;
const CALL_WITH_ATTRIBUTES: u8 = 240;
const BASE_ENVIRONMENT: u8 = 241;
const EMPTY_ENVIRONMENT: u8 = 242;
const SHARED_CODE_USE: u8 = 243;
const SHARED_CODE: u8 = 244;
const PERSISTENT: u8 = 247;
const NAMESPACE: u8 = 249;
const BASE_NAMESPACE: u8 = 250;
const NULL: u8 = 254;
const REFERENCE: u8 = 255;

/// The one object in `stream`, which starts after the mark of the format.
pub(super) fn parse<'a>(stream: &'a [u8], budget: &mut Budget) -> Result<Object<'a>> {
    let mut cursor = Cursor { rest: stream, is_big_endian: true };
    let version = cursor.i32()?;
    let _versions_of_r = cursor.take(8)?;
    let native = match version {
        2 => None,
        3 => encoding_named(cursor.take_counted()?),
        _ => return Err(Fault::damaged("its version is unknown")),
    };
    Parser { cursor, native, references: Vec::new(), depth: 0, budget }.object()
}

/// The word with which every object starts.
#[derive(Clone, Copy)]
struct Flags(i32);

impl Flags {
    fn kind(self) -> u8 {
        self.0 as u8
    }

    fn is_pair(self) -> bool {
        matches!(self.kind(), PAIR | CLOSURE | PROMISE | CALL | DOTS)
    }

    fn has_attributes(self) -> bool {
        self.0 & (1 << 9) != 0
    }

    fn has_name(self) -> bool {
        self.0 & (1 << 10) != 0
    }

    fn is_latin1(self) -> bool {
        self.0 & (1 << 14) != 0
    }

    fn is_utf8(self) -> bool {
        self.0 & (1 << 15) != 0
    }
}

struct Parser<'a, 'b> {
    cursor: Cursor<'a>,
    /// The encoding of texts that name none.
    native: Option<&'static Encoding>,
    /// What later objects may refer to. Only symbols are kept.
    references: Vec<Option<Rc<[u8]>>>,
    depth: usize,
    budget: &'b mut Budget,
}

impl<'a> Parser<'a, '_> {
    fn object(&mut self) -> Result<Object<'a>> {
        let flags = Flags(self.cursor.i32()?);
        self.nested(|parser| parser.object_after(flags))
    }

    /// Keeps recursion from overflowing the stack, and a run of tiny objects from filling memory.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(Fault::Refused(format!(
                "its objects are nested over {MAX_DEPTH} deep; save the data frame alone"
            )));
        }
        self.budget.spend(size_of::<Pair>())?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn object_after(&mut self, flags: Flags) -> Result<Object<'a>> {
        let data = match flags.kind() {
            _ if flags.is_pair() => Data::Pairs(self.pairs(flags)?),
            BASE_ENVIRONMENT | EMPTY_ENVIRONMENT | BASE_NAMESPACE..=NULL => Data::Other,
            SYMBOL => self.symbol()?,
            REFERENCE => self.reference(flags)?,
            ENVIRONMENT => self.skip_environment()?,
            PERSISTENT..=NAMESPACE => self.skip_package()?,
            ALTREP => {
                let (class, state) = (self.object()?, self.object()?);
                let data = altrep::expand(class, state, self.budget)?;
                return Ok(Object { data, attributes: self.attributes()? });
            }
            kind => {
                let data = self.content(kind)?;
                let attributes =
                    if flags.has_attributes() { self.attributes()? } else { Vec::new() };
                return Ok(Object { data, attributes });
            }
        };
        Ok(data.into())
    }

    /// The content of the kinds that end in their attributes.
    fn content(&mut self, kind: u8) -> Result<Data<'a>> {
        match kind {
            LOGICALS => return Ok(Data::Logicals(self.elements()?)),
            INTEGERS => return Ok(Data::Integers(self.elements()?)),
            REALS => return Ok(Data::Reals(self.elements()?)),
            TEXTS => return Ok(Data::Texts(self.repeated(Self::text)?)),
            LIST | EXPRESSIONS => return Ok(Data::List(self.repeated(Self::object)?)),
            COMPLEX => _ = self.elements::<16>()?,
            RAW | SPECIAL | BUILTIN => _ = self.cursor.take_counted()?,
            BYTECODE => {
                let _shared_parts = self.cursor.i32()?;
                self.skip_bytecode()?;
            }
            POINTER => {
                self.references.push(None);
                let _protected_and_tag = (self.object()?, self.object()?);
            }
            WEAK_REFERENCE => self.references.push(None),
            S4 => {}
            _ => return Err(Fault::damaged("an object is of no known kind")),
        }
        Ok(Data::Other)
    }

    fn elements<const SIZE: usize>(&mut self) -> Result<&'a [[u8; SIZE]]> {
        let length = self.cursor.count()?;
        Ok(self.cursor.take_items(length, SIZE)?.as_chunks().0)
    }

    fn repeated<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.cursor.count()?).map(|_| read(self)).collect()
    }

    fn text(&mut self) -> Result<Text<'a>> {
        let flags = Flags(self.cursor.i32()?);
        if flags.kind() != TEXT {
            return Err(Fault::damaged("a text is of no known kind"));
        }
        let is_missing = self.cursor.skip_tag(&(-1_i32).to_be_bytes());
        let bytes = if is_missing { &[] } else { self.cursor.take_counted()? };
        let encoding = if flags.is_latin1() { Some(WINDOWS_1252) } else { self.native };
        match encoding {
            Some(encoding) if encoding != UTF_8 && !flags.is_utf8() && !bytes.is_ascii() => {
                let (text, _) = encoding.decode_without_bom_handling(bytes);
                Ok(Cow::Owned(text.into_owned().into_bytes()))
            }
            _ => Ok(Cow::Borrowed(bytes)),
        }
    }

    fn symbol(&mut self) -> Result<Data<'a>> {
        let name = Rc::<[u8]>::from(self.text()?);
        self.references.push(Some(Rc::clone(&name)));
        Ok(Data::Symbol(name))
    }

    fn reference(&mut self, flags: Flags) -> Result<Data<'a>> {
        let number = match flags.0.cast_unsigned() >> 8 {
            0 => self.cursor.count()?,
            packed => packed as usize,
        };
        match number.checked_sub(1).and_then(|position| self.references.get(position)) {
            Some(symbol) => Ok(symbol.clone().map_or(Data::Other, Data::Symbol)),
            None => Err(Fault::damaged("a reference leads nowhere")),
        }
    }

    /// A linked list, read in a loop as it may be too long for the stack.
    fn pairs(&mut self, mut flags: Flags) -> Result<Vec<Pair<'a>>> {
        let mut pairs = Vec::new();
        while flags.is_pair() {
            if flags.has_attributes() {
                self.object()?;
            }
            let tag = if flags.has_name() { self.object()?.data } else { Data::Other };
            let name = if let Data::Symbol(name) = tag { name } else { Rc::default() };
            pairs.push(Pair { name, value: self.object()? });
            flags = Flags(self.cursor.i32()?);
        }
        let _end = self.nested(|parser| parser.object_after(flags))?;
        Ok(pairs)
    }

    fn attributes(&mut self) -> Result<Vec<Pair<'a>>> {
        Ok(if let Data::Pairs(pairs) = self.object()?.data { pairs } else { Vec::new() })
    }

    fn skip_environment(&mut self) -> Result<Data<'a>> {
        let _is_locked = self.cursor.i32()?;
        self.references.push(None);
        for _part in ["parent", "frame", "hash table", "attributes"] {
            self.object()?;
        }
        Ok(Data::Other)
    }

    fn skip_package(&mut self) -> Result<Data<'a>> {
        let _zero = self.cursor.i32()?;
        let _name_and_version = self.repeated(Self::text)?;
        self.references.push(None);
        Ok(Data::Other)
    }

    /// A function that has been run a few times is saved compiled.
    fn skip_bytecode(&mut self) -> Result<()> {
        let _instructions = self.object()?;
        for _constant in 0..self.cursor.count()? {
            match Flags(self.cursor.i32()?).kind() {
                BYTECODE => self.nested(Self::skip_bytecode)?,
                kind => self.skip_compiled_call(kind)?,
            }
        }
        Ok(())
    }

    /// Within bytecode, calls have a layout of their own.
    fn skip_compiled_call(&mut self, mut kind: u8) -> Result<()> {
        loop {
            match kind {
                SHARED_CODE_USE => return self.cursor.i32().map(drop),
                SHARED_CODE => _ = self.cursor.i32()?,
                PAIR | CALL | PAIR_WITH_ATTRIBUTES | CALL_WITH_ATTRIBUTES => {
                    if matches!(kind, PAIR_WITH_ATTRIBUTES | CALL_WITH_ATTRIBUTES) {
                        self.object()?;
                    }
                    let _name = self.object()?;
                    let head = Flags(self.cursor.i32()?).kind();
                    self.nested(|parser| parser.skip_compiled_call(head))?;
                }
                _ => return self.object().map(drop),
            }
            kind = Flags(self.cursor.i32()?).kind();
        }
    }
}
