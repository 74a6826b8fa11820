//! Numbers that are written with a unit, a currency, or as a limit: `19 mg`, `$7,628`, `<5`.

use crate::numbers::SPACERS;

const CURRENCY_SIGNS: [char; 8] = ['$', '£', '€', '¥', '₹', '₩', '₽', '₺'];
const CURRENCY_CODES: [&str; 10] =
    ["US$", "R$", "A$", "C$", "USD", "EUR", "GBP", "CHF", "CAD", "AUD"];
/// Any word after a number can be its unit. These are known for one even where they stand alone.
const COMMON_UNITS: &str = "% ‰ °c °f ° g kg mg µg μg ug mcg ng lb oz l dl ml µl μl m km cm mm µm μm \
    nm in ft m2 m² cm2 cm² cm3 s ms sec min h hr hour d day wk week mo month y yr year mmhg kpa bpm \
    hz mol mmol iu u kcal kj ppm";
const MAX_UNIT_BYTES: usize = 16;

/// The side of a limit on which a value lies that could not be measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Below,
    Above,
}

/// The parts of a text that holds one number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantity<'a> {
    pub(crate) beyond: Option<Beyond>,
    pub(crate) is_negative: bool,
    /// The currency in front, with any space after it.
    pub(crate) before: &'a str,
    /// The number without its sign.
    pub(crate) digits: &'a str,
    /// The unit behind, with any space before it.
    pub(crate) after: &'a str,
}

impl<'a> Quantity<'a> {
    /// `None` if `text` has another form.
    pub(crate) fn split(text: &'a str) -> Option<Self> {
        // This spares most words the steps below.
        if text.starts_with(|c: char| c.is_ascii_lowercase()) {
            return None;
        }
        let (beyond, rest) = split_limit(text);
        // Accountants put a loss in brackets.
        let in_brackets = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let (has_outer_minus, rest) = split_sign(in_brackets.unwrap_or(rest));
        let (before, rest) = split_currency(rest);
        let (has_inner_minus, rest) = split_sign(rest);
        let (digits, after) = rest.split_at(length_of_number(rest));
        let is_negative = in_brackets.is_some() || has_outer_minus || has_inner_minus;
        let quantity = Self { beyond, is_negative, before, digits, after };
        let is_sound = !digits.is_empty()
            && (after.is_empty() || may_be_unit(after.trim_start()))
            && (in_brackets.is_none() || quantity.currency().is_some());
        is_sound.then_some(quantity)
    }

    /// The unit as it is written; empty if there is none.
    pub(crate) fn unit(&self) -> String {
        format!("{}{}", self.before.trim(), self.after.trim())
    }

    pub(crate) fn currency(&self) -> Option<&'a str> {
        let is_currency = |part: &&str| !split_currency(part).0.is_empty();
        [self.before.trim(), self.after.trim()].into_iter().find(is_currency)
    }

    /// False of the letters in a code such as `12b` or `3rd`.
    pub(crate) fn has_sure_unit(&self) -> bool {
        !self.before.is_empty()
            || self.after.starts_with(char::is_whitespace)
            || is_known_unit(self.after)
    }
}

/// One spelling for `Years` and `year`.
pub(crate) fn folded_unit(unit: &str) -> String {
    let lower_case = unit.trim_end_matches('.').to_lowercase();
    match lower_case.strip_suffix('s') {
        Some(singular) if singular.len() > 1 && !singular.ends_with('/') => singular.to_owned(),
        _ => lower_case,
    }
}

/// True of `kg`, `Years`, `€` and `mmol/L`.
pub(crate) fn is_known_unit(text: &str) -> bool {
    let is_common = |part: &str| {
        let folded = folded_unit(part);
        COMMON_UNITS.split_whitespace().any(|unit| unit == folded)
    };
    let is_currency = !text.is_empty() && split_currency(text).1.is_empty();
    is_currency || text.rsplit('/').next().is_some_and(is_common)
}

fn split_limit(text: &str) -> (Option<Beyond>, &str) {
    let sides = [(['<', '≤'], Beyond::Below), (['>', '≥'], Beyond::Above)];
    for (signs, side) in sides {
        if let Some(rest) = text.strip_prefix(signs) {
            return (Some(side), rest.trim_start_matches(['=', ' ']));
        }
    }
    (None, text)
}

/// Whether `text` starts with a minus, and what follows its sign.
fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '−']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn split_currency(text: &str) -> (&str, &str) {
    let after_code = || CURRENCY_CODES.iter().find_map(|code| text.strip_prefix(code));
    let rest = text.strip_prefix(CURRENCY_SIGNS).or_else(after_code).map_or(text, str::trim_start);
    text.split_at(text.len() - rest.len())
}

/// The length of the digits at the start of `text`, with the marks between them.
fn length_of_number(text: &str) -> usize {
    let is_part = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',') || SPACERS.contains(&c);
    let run = &text[..text.len() - text.trim_start_matches(is_part).len()];
    run.trim_end_matches(|c: char| !c.is_ascii_digit()).len()
}

fn may_be_unit(text: &str) -> bool {
    let is_sign = |c: char| "%‰°".contains(c) || CURRENCY_SIGNS.contains(&c);
    let is_part = |c: char| c.is_alphanumeric() || is_sign(c) || "/^.·".contains(c);
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    text.len() <= MAX_UNIT_BYTES
        && text.trim_start_matches('/').starts_with(|c: char| c.is_alphabetic() || is_sign(c))
        && text.chars().all(is_part)
        && (!has_digit || is_known_unit(text))
}
