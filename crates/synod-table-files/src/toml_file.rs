//! What study files and belief files share: TOML with line numbers, and edges written as text.

use serde::de::DeserializeOwned;
use synod_files::{ReadError, Source, line_at};
use toml::{Spanned, Value};

/// The text of a TOML file, kept so that an error can name the line of a value.
#[derive(Debug)]
pub struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    /// Decodes the text, without parsing it yet.
    pub fn new(source: &Source) -> Result<Self, ReadError> {
        Ok(Self { name: source.name().to_owned(), text: source.text_with_line_feeds()? })
    }

    /// The name by which errors call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with every line ended by a line feed alone.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the text.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ReadError> {
        toml::from_str(&self.text).map_err(|error| {
            let line = error.span().map(|span| line_at(&self.text, span.start));
            ReadError::new(&self.name, line, error.message())
        })
    }

    /// The line on which `value` starts.
    pub fn line_of<T>(&self, value: &Spanned<T>) -> usize {
        line_at(&self.text, value.span().start)
    }

    /// An error at the line of `value`.
    pub fn error_at<T>(&self, value: &Spanned<T>, message: impl ToString) -> ReadError {
        ReadError::new(&self.name, Some(self.line_of(value)), message)
    }

    /// An error in the file as a whole.
    pub fn error(&self, message: impl ToString) -> ReadError {
        ReadError::new(&self.name, None, message)
    }
}

/// The items of a list. Any other value stands for a list of just that value.
pub fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

/// An edge as users write it.
#[derive(Clone, Copy, Debug)]
pub enum EdgeText<'a> {
    /// `a -> b` or `b <- a`, as the names of `a` and `b`.
    Directed(&'a str, &'a str),
    /// `a -- b`.
    Undirected(&'a str, &'a str),
}

impl<'a> EdgeText<'a> {
    /// `None` unless `text` has exactly one kind of arrow.
    pub fn parse(text: &'a str) -> Option<Self> {
        match (text.split_once("->"), text.split_once("<-"), text.split_once("--")) {
            (Some((from, to)), None, None) => Some(Self::Directed(from.trim(), to.trim())),
            (None, Some((to, from)), None) => Some(Self::Directed(from.trim(), to.trim())),
            (None, None, Some((a, b))) => Some(Self::Undirected(a.trim(), b.trim())),
            _ => None,
        }
    }
}
