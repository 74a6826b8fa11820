//! Words, numbers and punctuation of the brace-delimited model formats.

use crate::draft::{Fault, Word};

/// What a format's words are made of.
pub(crate) struct Syntax {
    punctuation: &'static [u8],
    /// How each kind of comment starts and ends.
    comments: &'static [(&'static str, &'static str)],
    /// Whether a backslash within quotes protects the next character.
    escapes: bool,
}

const SLASHES: &[(&str, &str)] = &[("//", "\n"), ("/*", "*/")];
pub(crate) const BIF: &Syntax =
    &Syntax { punctuation: b"{}(),;|\"", comments: SLASHES, escapes: false };
pub(crate) const DSC: &Syntax =
    &Syntax { punctuation: b"{}(),;|\":=[]", comments: SLASHES, escapes: true };
pub(crate) const NET: &Syntax =
    &Syntax { punctuation: b"{}(),;|\"=%", comments: &[("%", "\n")], escapes: true };

/// A position in a text. Every method first skips white space and comments.
pub(crate) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    syntax: &'static Syntax,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str, syntax: &'static Syntax) -> Self {
        Self { text, rest: text, syntax }
    }

    pub(crate) fn offset(&mut self) -> usize {
        loop {
            self.rest = self.rest.trim_ascii_start();
            let Some((start, end)) =
                self.syntax.comments.iter().find(|(start, _)| self.rest.starts_with(start))
            else {
                return self.text.len() - self.rest.len();
            };
            self.rest = self.rest[start.len()..].split_once(end).map_or("", |(_, after)| after);
        }
    }

    pub(crate) fn at_end(&mut self) -> bool {
        self.offset() == self.text.len()
    }

    /// Takes `token` if it comes next.
    pub(crate) fn eat(&mut self, token: &str) -> bool {
        self.offset();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub(crate) fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub(crate) fn unexpected(&mut self, expected: &str) -> Fault {
        let offset = self.offset();
        match self.rest.split_whitespace().next() {
            Some(found) => Fault::at(
                offset,
                format!(
                    "expected {expected}, but found `{}`",
                    found.chars().take(40).collect::<String>()
                ),
            ),
            None => Fault::at(
                offset,
                format!("expected {expected}, but the file ends; it may be cut off"),
            ),
        }
    }

    /// A text in quotes, or a run of anything but space and punctuation, such as `>=7.5`.
    pub(crate) fn word(&mut self, expected: &str) -> Result<Word<'a>, Fault> {
        let offset = self.offset();
        let (text, rest) = match self.quoted() {
            Some(quoted) => quoted,
            None => match self.rest.bytes().position(|byte| {
                byte.is_ascii_whitespace() || self.syntax.punctuation.contains(&byte)
            }) {
                Some(0) | None => return Err(self.unexpected(expected)),
                Some(end) => self.rest.split_at(end),
            },
        };
        self.rest = rest;
        Ok(Word { text, offset })
    }

    fn quoted(&self) -> Option<(&'a str, &'a str)> {
        let (inner, mut is_protected) = (self.rest.strip_prefix('"')?, false);
        let end = inner.bytes().position(|byte| {
            let protects = self.syntax.escapes && byte == b'\\' && !is_protected;
            !std::mem::replace(&mut is_protected, protects) && byte == b'"'
        })?;
        Some((&inner[..end], &inner[end + 1..]))
    }

    /// The words up to the next semicolon, whatever punctuation stands among them.
    pub(crate) fn value(&mut self) -> Result<Vec<Word<'a>>, Fault> {
        let mut words = Vec::new();
        while !self.eat(";") {
            match self.rest.bytes().next() {
                Some(byte) if byte != b'"' && self.syntax.punctuation.contains(&byte) => {
                    self.rest = &self.rest[1..]
                }
                _ => words.push(self.word("`;`")?),
            }
        }
        Ok(words)
    }

    /// Words up to `end`, with or without commas or bars between them.
    pub(crate) fn words(&mut self, expected: &str, end: &str) -> Result<Vec<Word<'a>>, Fault> {
        let mut words = Vec::new();
        while !self.eat(end) {
            words.push(self.word(expected)?);
            let _ = self.eat(",") || self.eat("|");
        }
        Ok(words)
    }

    /// Numbers up to `end`, with or without commas between them.
    pub(crate) fn numbers(&mut self, end: &str) -> Result<Vec<f64>, Fault> {
        self.words("a probability", end)?.into_iter().map(Word::number).collect()
    }

    /// The text before the next `end`, which is taken too.
    pub(crate) fn until(&mut self, end: &str) -> Result<&'a str, Fault> {
        let (text, rest) =
            self.rest.split_once(end).ok_or_else(|| self.unexpected(&format!("`{end}`")))?;
        self.rest = rest;
        Ok(text)
    }

    /// Skips free text up to and with the next semicolon outside quotes, or up to a closing brace.
    pub(crate) fn skip_statement(&mut self) {
        while let Some(stop) = self.rest.find(['"', ';', '}']) {
            let (mark, after) = self.rest[stop..].split_at(1);
            match mark {
                "\"" => {
                    self.rest = after
                        .split_once('"')
                        .filter(|(quoted, _)| !quoted.contains('\n'))
                        .map_or(after, |(_, rest)| rest)
                }
                ";" => return self.rest = after,
                _ => return self.rest = &self.rest[stop..],
            }
        }
        self.rest = "";
    }
}
