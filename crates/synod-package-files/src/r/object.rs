//! As much of an R object as a table needs.

use std::borrow::Cow;
use std::rc::Rc;

use crate::value::Value;

/// In UTF-8 if the file tells its encoding. `NA` is the empty text.
pub(super) type Text<'a> = Cow<'a, [u8]>;

#[derive(Default)]
pub(super) struct Object<'a> {
    pub(super) data: Data<'a>,
    pub(super) attributes: Vec<Pair<'a>>,
}

#[derive(Default)]
pub(super) enum Data<'a> {
    /// `NULL`, and all that is no data: functions, environments and the like.
    #[default]
    Other,
    Symbol(Rc<[u8]>),
    Logicals(&'a [[u8; 4]]),
    Integers(&'a [[u8; 4]]),
    Reals(&'a [[u8; 8]]),
    /// Such as `1:n`, which R stores by its ends.
    Sequence {
        length: usize,
        start: f64,
        step: f64,
    },
    Texts(Vec<Text<'a>>),
    List(Vec<Object<'a>>),
    Pairs(Vec<Pair<'a>>),
}

pub(super) struct Pair<'a> {
    pub(super) name: Rc<[u8]>,
    pub(super) value: Object<'a>,
}

impl<'a> From<Data<'a>> for Object<'a> {
    fn from(data: Data<'a>) -> Self {
        Self { data, attributes: Vec::new() }
    }
}

impl<'a> Object<'a> {
    pub(super) fn attribute(&self, name: &str) -> Option<&Self> {
        let pair = self.attributes.iter().find(|pair| *pair.name == *name.as_bytes())?;
        Some(&pair.value)
    }

    /// The texts of an attribute, or none.
    pub(super) fn texts_of(&self, attribute: &str) -> &[Text<'a>] {
        match self.attribute(attribute).map(|object| &object.data) {
            Some(Data::Texts(texts)) => texts,
            _ => &[],
        }
    }

    pub(super) fn inherits(&self, class: &str) -> bool {
        self.texts_of("class").iter().any(|name| **name == *class.as_bytes())
    }

    pub(super) fn is_data_frame(&self) -> bool {
        matches!(self.data, Data::List(_)) && self.inherits("data.frame")
    }

    /// The length of a vector of numbers, texts or truth values.
    pub(super) fn vector_length(&self) -> Option<usize> {
        match &self.data {
            Data::Logicals(items) | Data::Integers(items) => Some(items.len()),
            Data::Reals(items) => Some(items.len()),
            Data::Sequence { length, .. } => Some(*length),
            Data::Texts(items) => Some(items.len()),
            _ => None,
        }
    }

    /// The elements of such a vector.
    pub(super) fn values(&self) -> impl Iterator<Item = Value> {
        let holds_longs = self.inherits("integer64");
        (0..self.vector_length().unwrap_or(0)).map(move |i| match &self.data {
            Data::Logicals(items) => match i32::from_be_bytes(items[i]) {
                i32::MIN => Value::Gap,
                0 => Value::text("FALSE"),
                _ => Value::text("TRUE"),
            },
            Data::Integers(items) => match i32::from_be_bytes(items[i]) {
                i32::MIN => Value::Gap,
                integer => Value::integer(integer),
            },
            Data::Reals(items) if holds_longs => match i64::from_be_bytes(items[i]) {
                i64::MIN => Value::Gap,
                integer => Value::integer(integer),
            },
            Data::Reals(items) => Value::number(f64::from_be_bytes(items[i])),
            Data::Sequence { start, step, .. } => Value::number(start + step * i as f64),
            Data::Texts(items) => Value::text(&*items[i]),
            _ => Value::Gap,
        })
    }
}
