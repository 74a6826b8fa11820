//! The names, arrows and brackets of dagitty's text.

use synod_files::{ReadError, Source};

/// An arrow comes before any other that it starts with.
const ARROWS: [&str; 9] = ["<->", "<-@", "@->", "@-@", "@--", "--@", "->", "<-", "--"];

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Token {
    Name(String),
    Arrow(&'static str),
    /// Any other character, such as a bracket.
    Mark(char),
    End,
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    source: &'a Source,
    rest: &'a str,
    line: usize,
}

pub(super) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source, text: &'a str) -> Self {
        Self { source, rest: text, line: 1 }
    }

    /// The line of the token that was taken last.
    pub(super) fn line(&self) -> Option<usize> {
        Some(self.line)
    }

    pub(super) fn next(&mut self) -> Result<Token, ReadError> {
        self.skip_separators();
        if let Some(arrow) = ARROWS.into_iter().find(|arrow| self.rest.starts_with(arrow)) {
            self.rest = &self.rest[arrow.len()..];
            return Ok(Token::Arrow(arrow));
        }
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        let after_first = &self.rest[first.len_utf8()..];
        if first == '"' {
            return self.quoted(after_first);
        }
        // A negative number needs no quotes.
        let is_sign = first == '-' && after_first.starts_with(|c: char| c.is_numeric() || c == '.');
        if !is_name_character(first) && !is_sign {
            self.rest = after_first;
            return Ok(Token::Mark(first));
        }
        let after_name = after_first.trim_start_matches(is_name_character);
        let name = &self.rest[..self.rest.len() - after_name.len()];
        self.rest = after_name;
        Ok(Token::Name(name.to_owned()))
    }

    pub(super) fn peek(&self) -> Result<Token, ReadError> {
        self.clone().next()
    }

    /// Takes `mark` if it comes next.
    pub(super) fn eat(&mut self, mark: char) -> Result<bool, ReadError> {
        let is_next = self.peek()? == Token::Mark(mark);
        if is_next {
            self.next()?;
        }
        Ok(is_next)
    }

    pub(super) fn name(&mut self) -> Result<String, ReadError> {
        match self.next()? {
            Token::Name(name) => Ok(name),
            other => Err(self.unexpected("a word", &other)),
        }
    }

    fn skip_separators(&mut self) {
        let rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || ";,".contains(c));
        self.line += self.rest[..self.rest.len() - rest.len()].matches('\n').count();
        self.rest = rest;
    }

    /// The name that `inner` starts with, up to its closing quote. Only a quote can be escaped.
    fn quoted(&mut self, inner: &'a str) -> Result<Token, ReadError> {
        let mut stops = inner.match_indices(['"', '\n']);
        match stops.find(|&(at, stop)| stop == "\n" || !inner[..at].ends_with('\\')) {
            Some((end, "\"")) => {
                self.rest = &inner[end + 1..];
                Ok(Token::Name(inner[..end].replace("\\\"", "\"")))
            }
            _ => Err(self.error("a quote is not closed in its line; the file may be cut off")),
        }
    }

    pub(super) fn unexpected(&self, expected: &str, found: &Token) -> ReadError {
        let found = match found {
            Token::End => "the file ends; it may be cut off".to_owned(),
            Token::Mark(mark) => format!("found `{mark}`; put quotes around a name that has one"),
            Token::Name(text) => format!("found `{text}`"),
            Token::Arrow(arrow) => format!("found `{arrow}`"),
        };
        self.error(format!("expected {expected}, but {found}"))
    }

    pub(super) fn error(&self, message: impl ToString) -> ReadError {
        self.source.error(self.line(), message)
    }
}
