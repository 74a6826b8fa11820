//! One cell as its file stores it.

use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Gap,
    /// The bits of an `f64`, which unlike the number can be hashed.
    Number(u64),
    /// An integer with more digits than an `f64` keeps.
    Long(i128),
    /// In the encoding of the file, which may be known only when all of it is read.
    Text(Vec<u8>),
}

impl Value {
    pub(crate) fn number(number: f64) -> Self {
        // Adding zero makes -0 the same as 0.
        if number.is_nan() { Self::Gap } else { Self::Number((number + 0.0).to_bits()) }
    }

    /// Goes through the digits, as widening would turn 0.1 into 0.10000000149011612.
    pub(crate) fn single(number: f32) -> Self {
        number.to_string().parse().map_or(Self::Gap, Self::number)
    }

    pub(crate) fn integer(integer: impl Into<i128>) -> Self {
        let integer = integer.into();
        let is_exact = integer.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
        if is_exact { Self::number(integer as f64) } else { Self::Long(integer) }
    }

    pub(crate) fn text(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        if bytes.is_empty() { Self::Gap } else { Self::Text(bytes) }
    }

    /// Text from a field of fixed width.
    pub(crate) fn padded_text(bytes: &[u8]) -> Self {
        Self::text(without_padding(bytes))
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(bits) => Some(f64::from_bits(bits)),
            Self::Long(integer) => Some(integer as f64),
            Self::Gap | Self::Text(_) => None,
        }
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        if let Self::Text(bytes) = self { bytes } else { &[] }
    }

    /// Numbers by size, and texts by their bytes.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let size = |value: &Self| value.as_number().unwrap_or_default();
        size(self).total_cmp(&size(other)).then_with(|| self.as_bytes().cmp(other.as_bytes()))
    }
}

pub(crate) fn without_padding(bytes: &[u8]) -> &[u8] {
    let last = bytes.iter().rposition(|byte| !matches!(byte, b' ' | 0));
    &bytes[..last.map_or(0, |last| last + 1)]
}

/// The fewest digits that read back as `number`, with an exponent in place of a long run of zeros.
pub(crate) fn number_text(number: f64) -> String {
    let is_plain = number == 0.0 || (1e-5..1e16).contains(&number.abs());
    if is_plain { number.to_string() } else { format!("{number:e}") }
}
