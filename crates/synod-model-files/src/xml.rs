//! An XML document as a tree. No entity that the document defines is ever resolved.

use std::fmt::Display;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::token::{ParseError, Word};

/// Dropping a much deeper tree would overflow the stack.
const MAX_DEPTH: usize = 200;

#[derive(Default)]
pub(crate) struct Element {
    /// In lower case and without a prefix, as are the names of attributes.
    pub(crate) name: String,
    pub(crate) offset: usize,
    /// Each name with its value.
    attributes: Vec<(String, String)>,
    text: String,
    pub(crate) children: Vec<Element>,
}

impl Element {
    /// The root of the document.
    pub(crate) fn parse(text: &str) -> Result<Self, ParseError> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        // The elements that have started and not ended, the root first.
        let mut open = Vec::<Self>::new();
        loop {
            let offset = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|cause| broken(offset, cause))?;
            let raw_text = text.get(offset..reader.buffer_position() as usize).unwrap_or_default();
            match (event, open.last_mut()) {
                (Event::Start(start), _) => {
                    check_depth(open.len(), offset)?;
                    open.push(Self::from_start_tag(&start, offset)?);
                }
                (Event::End(_), Some(_)) => {
                    let closed = open.pop().expect("an element is open");
                    let Some(parent) = open.last_mut() else { return Ok(closed) };
                    parent.children.push(closed);
                }
                (Event::Text(_) | Event::GeneralRef(_), Some(current)) => {
                    current.text += &unescape(raw_text, offset)?;
                }
                (Event::CData(data), Some(current)) => current.text += &data,
                // A comment may be all that separates two numbers.
                (Event::Comment(_), Some(current)) => current.text.push(' '),
                (Event::Eof, _) => {
                    return Err(broken(offset, "the file ends early, and may be cut off"));
                }
                _ => {}
            }
        }
    }

    fn from_start_tag(start: &BytesStart<'_>, offset: usize) -> Result<Self, ParseError> {
        let mut attributes = Vec::new();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| broken(offset, cause))?;
            let name = attribute.key.local_name().as_ref().to_lowercase();
            attributes.push((name, unescape(&attribute.value, offset)?));
        }
        let name = start.local_name().as_ref().to_lowercase();
        Ok(Self { name, offset, attributes, ..Self::default() })
    }

    /// The children that have one of these names.
    pub(crate) fn children_named<'e>(
        &'e self,
        names: &'e [&str],
    ) -> impl Iterator<Item = &'e Self> {
        self.children.iter().filter(|child| names.contains(&child.name.as_str()))
    }

    /// The child with this name, of which there must be exactly one.
    pub(crate) fn only_child(&self, name: &str) -> Result<&Self, ParseError> {
        let mut found = self.children.iter().filter(|child| child.name == name);
        if let (Some(only), None) = (found.next(), found.next()) {
            return Ok(only);
        }
        Err(ParseError::at(self.offset, format!("this <{}> needs exactly one <{name}>", self.name)))
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<Word<'_>> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(Word { text: value, offset: self.offset })
    }

    pub(crate) fn text(&self) -> Word<'_> {
        Word { text: self.text.trim_ascii(), offset: self.offset }
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.text.split_whitespace().map(|text| Word { text, offset: self.offset })
    }

    pub(crate) fn numbers(&self) -> Result<Vec<f64>, ParseError> {
        self.words().map(Word::number).collect()
    }
}

fn check_depth(open_elements: usize, offset: usize) -> Result<(), ParseError> {
    if open_elements < MAX_DEPTH {
        return Ok(());
    }
    let message = format!("the elements are nested more than {MAX_DEPTH} deep, which is the limit");
    Err(ParseError::at(offset, message))
}

fn unescape(raw_text: &str, offset: usize) -> Result<String, ParseError> {
    quick_xml::escape::unescape(raw_text).map(String::from).map_err(|cause| broken(offset, cause))
}

fn broken(offset: usize, cause: impl Display) -> ParseError {
    ParseError::at(offset, format!("the XML is broken: {cause}"))
}
