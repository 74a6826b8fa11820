//! Weka's ARFF, dense and sparse.
//!
//! The grammar is a few lines, and errors have to name theirs, so no crate reads it for us.

use foldhash::HashMap;
use synod_words::listed;

use crate::budget::{Budget, MAX_COLUMNS, check_columns};
use crate::column::RawColumn;
use crate::fault::{Fault, Result};
use crate::table::RawTable;
use crate::value::Value;

/// The error is a message, to which the caller adds the line.
type LineResult<T> = std::result::Result<T, String>;

pub(crate) fn is_arff(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let mut lines = bytes.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"%"));
    let word = first.and_then(|line| line.split(u8::is_ascii_whitespace).next());
    word.is_some_and(|word| word.eq_ignore_ascii_case(b"@relation"))
}

pub(crate) fn read(text: &str) -> Result<RawTable> {
    let mut lines = (1..).zip(text.lines().map(Line::new)).filter(|(_, line)| !line.is_at_end());
    let attributes = read_header(&mut lines)?;
    let mut budget = Budget::for_file(text.len());
    budget.check_shape(lines.clone().count() as u64, attributes.len())?;

    let mut columns: Vec<_> = attributes.iter().map(Attribute::column).collect();
    let mut has_weights = false;
    for (number, mut line) in lines {
        let at_line = |message| Fault::AtLine(number, message);
        let row = read_row(&mut line, &attributes).map_err(at_line)?;
        has_weights |= read_weight(&mut line).map_err(at_line)?;
        for (column, value) in columns.iter_mut().zip(row) {
            column.push(value, &mut budget)?;
        }
    }
    let note = has_weights.then(|| "the weights of rows are not used: each counts once".to_owned());
    Ok(RawTable { columns, notes: Vec::from_iter(note), ..RawTable::default() })
}

struct Attribute {
    name: String,
    kind: Kind,
}

enum Kind {
    Number,
    /// Dates too, which are kept as they are written.
    Text,
    Nominal {
        levels: Vec<String>,
        positions: HashMap<String, u32>,
    },
}

impl Attribute {
    fn column(&self) -> RawColumn {
        let mut column = RawColumn::named(self.name.as_str());
        if let Kind::Nominal { levels, .. } = &self.kind {
            column.set_levels(levels.iter().map(|level| level.as_bytes().to_vec()));
        }
        column
    }

    fn value(&self, word: &Word) -> LineResult<Value> {
        let (name, text) = (&self.name, word.text.as_str());
        if text.trim().is_empty() || (text == "?" && !word.is_quoted) {
            return Ok(Value::Gap);
        }
        match &self.kind {
            Kind::Text => Ok(Value::text(text)),
            Kind::Number => match text.parse() {
                Ok(number) => Ok(Value::number(number)),
                Err(_) => {
                    Err(format!("`{name}` is numeric, but has `{text}`; write `?` for a gap"))
                }
            },
            Kind::Nominal { levels, positions } => match positions.get(text) {
                Some(&position) => Ok(Value::integer(position)),
                None => Err(format!("`{name}` has `{text}`, but declares only {}", listed(levels))),
            },
        }
    }

    /// What a sparse row means by leaving it out: zero, or the first level.
    fn omitted_value(&self) -> Value {
        match &self.kind {
            Kind::Number => Value::integer(0),
            Kind::Nominal { levels, .. } if !levels[0].trim().is_empty() => Value::integer(0),
            Kind::Nominal { .. } | Kind::Text => Value::Gap,
        }
    }
}

fn read_header<'a>(lines: impl Iterator<Item = (usize, Line<'a>)>) -> Result<Vec<Attribute>> {
    let mut attributes = Vec::new();
    for (number, mut line) in lines {
        let at_line = |message| Fault::AtLine(number, message);
        let keyword = line.name().map_err(at_line)?;
        match keyword.to_lowercase().as_str() {
            "@relation" => {}
            "@attribute" => attributes.push(read_attribute(&mut line).map_err(at_line)?),
            "@data" => return Ok(attributes),
            _ => return Err(at_line("expected `@relation`, `@attribute` or `@data`".to_owned())),
        }
        if attributes.len() > MAX_COLUMNS {
            check_columns(attributes.len())?;
        }
    }
    Err(Fault::CutOff)
}

fn read_attribute(line: &mut Line) -> LineResult<Attribute> {
    let name = line.name()?;
    if line.skip('{') {
        return Ok(Attribute { name, kind: read_levels(line)? });
    }
    let kind = match line.name()?.to_lowercase().as_str() {
        "numeric" | "real" | "integer" => Kind::Number,
        "string" | "date" => Kind::Text,
        "relational" => {
            return Err(format!("`{name}` holds a table in each row; flatten it first"));
        }
        _ => {
            return Err(format!(
                "give `{name}` the type numeric, string or date, or values in `{{}}`"
            ));
        }
    };
    Ok(Attribute { name, kind })
}

fn read_levels(line: &mut Line) -> LineResult<Kind> {
    let mut levels = vec![line.value()?.text];
    while !line.skip('}') {
        if line.is_at_end() {
            return Err("the list of values has no `}`".to_owned());
        }
        line.skip(',');
        levels.push(line.value()?.text);
    }
    let mut positions = HashMap::default();
    for (position, level) in (0..).zip(&levels) {
        positions.entry(level.clone()).or_insert(position);
    }
    Ok(Kind::Nominal { levels, positions })
}

fn read_row(line: &mut Line, attributes: &[Attribute]) -> LineResult<Vec<Value>> {
    if line.skip('{') {
        return read_sparse_row(line, attributes);
    }
    let mut row = Vec::with_capacity(attributes.len());
    for attribute in attributes {
        if line.is_at_end() {
            return Err(format!("the row ends before `{}`; is the file cut off?", attribute.name));
        }
        row.push(attribute.value(&line.value()?)?);
        line.skip(',');
    }
    Ok(row)
}

fn read_sparse_row(line: &mut Line, attributes: &[Attribute]) -> LineResult<Vec<Value>> {
    let mut row: Vec<_> = attributes.iter().map(Attribute::omitted_value).collect();
    while !line.skip('}') {
        if line.is_at_end() {
            return Err("the row has no `}`; is the file cut off?".to_owned());
        }
        let word = line.name()?;
        let Some(position) = word.parse::<usize>().ok().filter(|&position| position < row.len())
        else {
            return Err(format!("`{word}` is no position from 0 to {}", row.len() - 1));
        };
        row[position] = attributes[position].value(&line.value()?)?;
        line.skip(',');
    }
    line.skip(',');
    Ok(row)
}

/// Checks what follows the last value, and tells whether it is a weight.
fn read_weight(line: &mut Line) -> LineResult<bool> {
    match (line.is_at_end(), line.skip('{')) {
        (true, _) => Ok(false),
        (false, true) => Ok(true),
        (false, false) => Err("the row has more values than there are attributes".to_owned()),
    }
}

struct Word {
    text: String,
    is_quoted: bool,
}

/// What is left of a line. It never starts with a space.
#[derive(Clone)]
struct Line<'a> {
    rest: &'a str,
}

impl<'a> Line<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text.trim() }
    }

    fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('%')
    }

    fn skip(&mut self, mark: char) -> bool {
        let after = self.rest.strip_prefix(mark);
        self.rest = after.map_or(self.rest, str::trim_start);
        after.is_some()
    }

    fn name(&mut self) -> LineResult<String> {
        Ok(self.word(|c| c.is_whitespace() || matches!(c, '{' | '}' | ',' | '%'))?.text)
    }

    fn value(&mut self) -> LineResult<Word> {
        self.word(|c| c.is_whitespace() || matches!(c, '}' | ',' | '%'))
    }

    fn word(&mut self, is_end: impl Fn(char) -> bool) -> LineResult<Word> {
        if let Some(quote) = self.rest.chars().next().filter(|c| matches!(c, '\'' | '"')) {
            return Ok(Word { text: self.quoted(quote)?, is_quoted: true });
        }
        let (text, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        Ok(Word { text: text.to_owned(), is_quoted: false })
    }

    fn quoted(&mut self, quote: char) -> LineResult<String> {
        let mut text = String::new();
        let mut chars = self.rest[1..].chars();
        while let Some(c) = chars.next() {
            if c == quote {
                self.rest = chars.as_str().trim_start();
                return Ok(text);
            }
            if c != '\\' {
                text.push(c);
                continue;
            }
            text.extend(chars.next().map(|escaped| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }));
        }
        Err(format!("the quote {quote} is not closed"))
    }
}
