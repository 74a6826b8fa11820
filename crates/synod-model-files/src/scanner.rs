//! Words, numbers and punctuation of the brace-delimited model formats.

use foldhash::HashSet;

use crate::token::{ParseError, Word};

/// The most words in a name that has no quotes around it.
const MAX_WORDS_IN_NAME: usize = 20;

/// What a format's words are made of.
pub(crate) struct Syntax {
    /// The characters that end a word, besides white space.
    pub(crate) punctuation: &'static [u8],
    pub(crate) comments: &'static [Comment],
    /// Whether a backslash within quotes escapes the next character.
    pub(crate) has_escapes: bool,
}

/// How one kind of comment starts and ends.
pub(crate) struct Comment {
    pub(crate) start: &'static str,
    pub(crate) end: &'static str,
}

pub(crate) const C_COMMENTS: &[Comment] =
    &[Comment { start: "//", end: "\n" }, Comment { start: "/*", end: "*/" }];

/// A position in a text. The methods that read a token first skip white space and comments.
///
/// Where a method takes `expected`, that is how its error describes what should have come.
pub(crate) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    syntax: &'static Syntax,
    /// The names of several words that have been declared so far.
    spaced_names: HashSet<&'a str>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str, syntax: &'static Syntax) -> Self {
        Self { text, rest: text, syntax, spaced_names: HashSet::default() }
    }

    fn skip_space_and_comments(&mut self) {
        loop {
            self.rest = self.rest.trim_ascii_start();
            let mut kinds = self.syntax.comments.iter();
            let Some(comment) = kinds.find(|kind| self.rest.starts_with(kind.start)) else {
                return;
            };
            let body = &self.rest[comment.start.len()..];
            self.rest = body.split_once(comment.end).map_or("", |(_, after)| after);
        }
    }

    /// The offset of the next token.
    pub(crate) fn offset(&mut self) -> usize {
        self.skip_space_and_comments();
        self.text.len() - self.rest.len()
    }

    pub(crate) fn at_end(&mut self) -> bool {
        self.offset() == self.text.len()
    }

    /// Takes `token` if it comes next.
    pub(crate) fn eat(&mut self, token: &str) -> bool {
        self.skip_space_and_comments();
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    /// Takes one of `tokens` if it comes next.
    pub(crate) fn eat_any(&mut self, tokens: &[&str]) -> bool {
        tokens.iter().any(|token| self.eat(token))
    }

    pub(crate) fn expect(&mut self, token: &str) -> Result<(), ParseError> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    /// The error for whatever comes next.
    pub(crate) fn unexpected(&mut self, expected: &str) -> ParseError {
        let offset = self.offset();
        match self.rest.split_whitespace().next() {
            Some(found) => ParseError::unexpected(offset, expected, found),
            None => {
                let message = format!("expected {expected}, but the file ends; it may be cut off");
                ParseError::at(offset, message)
            }
        }
    }

    /// A text in quotes, or a run of anything but space and punctuation, such as `>=7.5`.
    pub(crate) fn word(&mut self, expected: &str) -> Result<Word<'a>, ParseError> {
        let offset = self.offset();
        let Some((text, rest)) = self.split_quoted().or_else(|| self.split_bare()) else {
            return Err(self.unexpected(expected));
        };
        self.rest = rest;
        Ok(Word { text, offset })
    }

    /// Extends `phrase`, which was read last, by a word that follows after spaces alone.
    fn extend(&mut self, phrase: &mut Word<'a>) -> bool {
        let is_quoted = self.text[phrase.offset..].starts_with('"');
        self.rest = self.rest.trim_start_matches(' ');
        let is_comment = self.syntax.comments.iter().any(|kind| self.rest.starts_with(kind.start));
        let Some((_, rest)) = self.split_bare().filter(|_| !is_quoted && !is_comment) else {
            return false;
        };
        self.rest = rest;
        phrase.text = &self.text[phrase.offset..self.text.len() - rest.len()];
        true
    }

    /// A word with those that follow it before any punctuation. bnlearn puts no quotes around names
    /// and states that have spaces.
    fn phrase(&mut self, expected: &str) -> Result<Word<'a>, ParseError> {
        let mut phrase = self.word(expected)?;
        while self.extend(&mut phrase) {}
        Ok(phrase)
    }

    /// The name in the declaration of a variable, which may be a phrase.
    pub(crate) fn new_name(&mut self, expected: &str) -> Result<Word<'a>, ParseError> {
        let name = self.phrase(expected)?;
        if name.text.contains(' ') {
            self.spaced_names.insert(name.text);
        }
        Ok(name)
    }

    /// The longest declared phrase that comes next, or else one word.
    fn known_name(&mut self, expected: &str) -> Result<Word<'a>, ParseError> {
        let mut phrase = self.word(expected)?;
        let (mut name, mut after_name) = (phrase, self.rest);
        for _ in 1..MAX_WORDS_IN_NAME {
            if self.spaced_names.is_empty() || !self.extend(&mut phrase) {
                break;
            }
            if self.spaced_names.contains(phrase.text) {
                (name, after_name) = (phrase, self.rest);
            }
        }
        self.rest = after_name;
        Ok(name)
    }

    /// The rest of the line after `mark`, if that comes directly. Nothing is taken.
    pub(crate) fn line_after(&self, mark: &str) -> Option<&'a str> {
        self.rest.strip_prefix(mark)?.lines().next()
    }

    /// The text within the quotes that come next, and what follows them.
    fn split_quoted(&self) -> Option<(&'a str, &'a str)> {
        let inner = self.rest.strip_prefix('"')?;
        let mut is_escaped = false;
        for (end, byte) in inner.bytes().enumerate() {
            if byte == b'"' && !is_escaped {
                return Some((&inner[..end], &inner[end + 1..]));
            }
            is_escaped = self.syntax.has_escapes && byte == b'\\' && !is_escaped;
        }
        None
    }

    /// The word that comes next, and what follows it. A word at the very end may be cut off, so it
    /// does not count.
    fn split_bare(&self) -> Option<(&'a str, &'a str)> {
        let ends_word = |byte: u8| byte.is_ascii_whitespace() || self.is_punctuation(byte);
        let end = self.rest.bytes().position(ends_word)?;
        (end > 0).then(|| self.rest.split_at(end))
    }

    fn is_punctuation(&self, byte: u8) -> bool {
        self.syntax.punctuation.contains(&byte)
    }

    /// The words up to the next semicolon, whatever punctuation stands among them.
    pub(crate) fn statement(&mut self) -> Result<Vec<Word<'a>>, ParseError> {
        let mut words = Vec::new();
        while !self.eat(";") {
            match self.rest.bytes().next() {
                Some(byte) if byte != b'"' && self.is_punctuation(byte) => {
                    self.rest = &self.rest[1..];
                }
                _ => words.push(self.word("`;`")?),
            }
        }
        Ok(words)
    }

    /// Words up to `end`, with or without commas or bars between them.
    pub(crate) fn words(&mut self, expected: &str, end: &str) -> Result<Vec<Word<'a>>, ParseError> {
        self.list(expected, end, Self::word)
    }

    /// The same, or phrases between commas if the words are more than the `count` that is needed.
    pub(crate) fn labels(
        &mut self,
        expected: &str,
        end: &str,
        count: usize,
    ) -> Result<Vec<Word<'a>>, ParseError> {
        let start = self.rest;
        let words = self.words(expected, end)?;
        if words.len() <= count {
            return Ok(words);
        }
        self.rest = start;
        let phrases = self.list(expected, end, Self::phrase)?;
        Ok(if phrases.len() == count { phrases } else { words })
    }

    fn list(
        &mut self,
        expected: &str,
        end: &str,
        item: impl Fn(&mut Self, &str) -> Result<Word<'a>, ParseError>,
    ) -> Result<Vec<Word<'a>>, ParseError> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self, expected)?);
            self.eat_any(&[",", "|"]);
        }
        Ok(items)
    }

    /// Numbers up to `end`, with or without commas between them.
    pub(crate) fn numbers(&mut self, end: &str) -> Result<Vec<f64>, ParseError> {
        self.words("a probability", end)?.into_iter().map(Word::number).collect()
    }

    /// `(child | parents)`, where one of `dividers` may follow the child.
    pub(crate) fn family(
        &mut self,
        expected_child: &str,
        dividers: &[&str],
    ) -> Result<(Word<'a>, Vec<Word<'a>>), ParseError> {
        self.expect("(")?;
        let child = self.known_name(expected_child)?;
        self.eat_any(dividers);
        Ok((child, self.list("the name of a parent", ")", Self::known_name)?))
    }

    /// The text before the next `end`, which is taken too.
    pub(crate) fn until(&mut self, end: &str) -> Result<&'a str, ParseError> {
        let Some((text, rest)) = self.rest.split_once(end) else {
            return Err(self.unexpected(&format!("`{end}`")));
        };
        self.rest = rest;
        Ok(text)
    }

    /// Skips free text past the next semicolon outside quotes, or up to a closing brace.
    pub(crate) fn skip_free_text(&mut self) {
        while let Some(stop) = self.rest.find(['"', ';', '}']) {
            self.rest = &self.rest[stop..];
            let Some(inner) = self.rest.strip_prefix('"') else {
                self.rest = self.rest.strip_prefix(';').unwrap_or(self.rest);
                return;
            };
            // A quote that is not closed on its line is an ordinary character.
            self.rest = match inner.split_once('"') {
                Some((quoted, after)) if !quoted.contains('\n') => after,
                _ => inner,
            };
        }
        self.rest = "";
    }
}
