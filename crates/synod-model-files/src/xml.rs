//! An XML document as a tree. No entity that the document defines is ever resolved.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use crate::draft::{Fault, Word};

const DEEPEST: usize = 200;

#[derive(Default)]
pub(crate) struct Element {
    /// In lower case and without a prefix, as are the names of attributes.
    pub(crate) name: String,
    pub(crate) offset: usize,
    attributes: Vec<(String, String)>,
    text: String,
    pub(crate) children: Vec<Element>,
}

impl Element {
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let (mut reader, mut open) = (Reader::from_str(text), Vec::<Self>::new());
        reader.config_mut().expand_empty_elements = true;
        loop {
            let offset = reader.buffer_position() as usize;
            let broken = |cause: &dyn std::fmt::Display| {
                Fault::at(offset, format!("the XML is broken: {cause}"))
            };
            let event = reader.read_event().map_err(|cause| broken(&cause))?;
            let written = text.get(offset..reader.buffer_position() as usize).unwrap_or_default();
            let plain =
                |text: &str| unescape(text).map(String::from).map_err(|cause| broken(&cause));
            match (event, open.len()) {
                (Event::Start(_), DEEPEST) => {
                    return Err(Fault::at(
                        offset,
                        format!(
                            "the elements are nested more than {DEEPEST} deep, which is the limit"
                        ),
                    ));
                }
                (Event::Start(start), _) => {
                    let mut element = Self {
                        name: start.local_name().as_ref().to_lowercase(),
                        offset,
                        ..Self::default()
                    };
                    for attribute in start.attributes().with_checks(false) {
                        let attribute = attribute.map_err(|cause| broken(&cause))?;
                        element.attributes.push((
                            attribute.key.local_name().as_ref().to_lowercase(),
                            plain(&attribute.value)?,
                        ));
                    }
                    open.push(element);
                }
                (Event::End(_), 1) => return Ok(open.remove(0)),
                (Event::End(_), depth @ 2..) => {
                    let closed = open.remove(depth - 1);
                    open[depth - 2].children.push(closed);
                }
                (Event::Text(_) | Event::GeneralRef(_), depth @ 1..) => {
                    open[depth - 1].text += &plain(written)?
                }
                (Event::CData(data), depth @ 1..) => open[depth - 1].text += &data,
                (Event::Comment(_), depth @ 1..) => open[depth - 1].text.push(' '),
                (Event::Eof, _) => return Err(broken(&"the file ends early, and may be cut off")),
                _ => {}
            }
        }
    }

    pub(crate) fn all<'e>(&'e self, names: &'e [&str]) -> impl Iterator<Item = &'e Self> {
        self.children.iter().filter(|child| names.contains(&child.name.as_str()))
    }

    pub(crate) fn one(&self, name: &str) -> Result<&Self, Fault> {
        let mut found = self.children.iter().filter(|child| child.name == name);
        found.next().filter(|_| found.next().is_none()).ok_or_else(|| {
            Fault::at(self.offset, format!("this <{}> needs exactly one <{name}>", self.name))
        })
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<Word<'_>> {
        self.attributes
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, text)| Word { text, offset: self.offset })
    }

    pub(crate) fn text(&self) -> Word<'_> {
        Word { text: self.text.trim_ascii(), offset: self.offset }
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.text.split_whitespace().map(|text| Word { text, offset: self.offset })
    }

    pub(crate) fn numbers(&self) -> Result<Vec<f64>, Fault> {
        self.words().map(Word::number).collect()
    }
}
