//! Words and errors that know their offset in the text of a model.

use std::borrow::Cow;

/// The most characters of the file that a message quotes.
const MAX_QUOTED_CHARS: usize = 40;

/// A name, a keyword or a number, and the byte of the text at which it starts.
#[derive(Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    pub(crate) offset: usize,
}

impl<'a> Word<'a> {
    pub(crate) fn number(self) -> Result<f64, ParseError> {
        self.text.parse().map_err(|_| ParseError::unexpected(self.offset, "a number", self.text))
    }

    pub(crate) fn whole_number(self) -> Result<usize, ParseError> {
        let unexpected = |_| ParseError::unexpected(self.offset, "a whole number", self.text);
        self.text.parse().map_err(unexpected)
    }

    /// The text with its backslash escapes undone. A state is one line, so `\n` becomes a space.
    pub(crate) fn unescaped(self) -> Cow<'a, str> {
        if !self.text.contains('\\') {
            return self.text.into();
        }
        let mut plain = String::new();
        let mut characters = self.text.chars();
        while let Some(character) = characters.next() {
            if character != '\\' {
                plain.push(character);
                continue;
            }
            match characters.next() {
                Some(escaped @ ('"' | '\\')) => plain.push(escaped),
                Some('n') => plain.push(' '),
                // The text goes on in the next line, after its indent.
                Some('\n') => characters = characters.as_str().trim_start_matches('\t').chars(),
                other => plain.extend(['\\'].into_iter().chain(other)),
            }
        }
        plain.into()
    }

    /// An error at this word.
    pub(crate) fn error(self, message: impl ToString) -> ParseError {
        ParseError::at(self.offset, message)
    }

    /// The error for the node of this name, which is of a `kind` that Synod cannot hold.
    pub(crate) fn unsupported(self, kind: &str) -> ParseError {
        self.error(format!(
            "`{}` is of the kind `{kind}`, and only discrete chance nodes can be read; remove or \
             convert such nodes in the program that made the file",
            self.text
        ))
    }
}

/// What is wrong with a model, and at which byte of its text if it has a place.
pub(crate) struct ParseError {
    pub(crate) offset: Option<usize>,
    pub(crate) message: String,
}

impl ParseError {
    pub(crate) fn at(offset: usize, message: impl ToString) -> Self {
        Self { offset: Some(offset), message: message.to_string() }
    }

    pub(crate) fn unexpected(offset: usize, expected: &str, found: &str) -> Self {
        let found: String = found.chars().take(MAX_QUOTED_CHARS).collect();
        Self::at(offset, format!("expected {expected}, but found `{found}`"))
    }
}
