//! Words, numbers and punctuation of the brace-delimited model formats.

use super::draft::{Fault, Word};

const PUNCTUATION: &[u8] = b"{}(),;|\"";

/// A position in a text. Every method first skips white space and comments.
pub(super) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    pub(super) fn offset(&mut self) -> usize {
        loop {
            self.rest = self.rest.trim_ascii_start();
            let end = match self.rest.as_bytes() {
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => return self.text.len() - self.rest.len(),
            };
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, after)| after);
        }
    }

    pub(super) fn at_end(&mut self) -> bool {
        self.offset() == self.text.len()
    }

    /// Takes `token` if it comes next.
    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.offset();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub(super) fn unexpected(&mut self, expected: &str) -> Fault {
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
    pub(super) fn word(&mut self, expected: &str) -> Result<Word<'a>, Fault> {
        let offset = self.offset();
        let (text, rest) = match self.rest.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
            Some(quoted) => quoted,
            None => match self
                .rest
                .bytes()
                .position(|byte| byte.is_ascii_whitespace() || PUNCTUATION.contains(&byte))
            {
                Some(0) | None => return Err(self.unexpected(expected)),
                Some(end) => self.rest.split_at(end),
            },
        };
        self.rest = rest;
        Ok(Word { text, offset })
    }

    /// Words up to `end`, with or without commas or bars between them.
    pub(super) fn words(&mut self, expected: &str, end: &str) -> Result<Vec<Word<'a>>, Fault> {
        let mut words = Vec::new();
        while !self.eat(end) {
            words.push(self.word(expected)?);
            let _ = self.eat(",") || self.eat("|");
        }
        Ok(words)
    }

    /// Numbers up to `end`, with or without commas between them.
    pub(super) fn numbers(&mut self, end: &str) -> Result<Vec<f64>, Fault> {
        let not_a_number = |word: Word<'_>| {
            Fault::at(
                word.offset,
                format!("expected a probability or `{end}`, but found `{}`", word.text),
            )
        };
        self.words("a probability", end)?
            .into_iter()
            .map(|word| word.text.parse().map_err(|_| not_a_number(word)))
            .collect()
    }

    /// The text before the next `end`, which is taken too.
    pub(super) fn until(&mut self, end: &str) -> Result<&'a str, Fault> {
        let (text, rest) =
            self.rest.split_once(end).ok_or_else(|| self.unexpected(&format!("`{end}`")))?;
        self.rest = rest;
        Ok(text)
    }

    /// Skips free text up to and with the next semicolon outside quotes, or up to a closing brace.
    pub(super) fn skip_statement(&mut self) {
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
