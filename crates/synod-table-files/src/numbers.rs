//! Numbers with a decimal point or a decimal comma.

/// Marks that group thousands and can mean nothing else.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// How one sheet or column writes its fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    /// The user named this mark, so the other one groups thousands.
    Given(char),
    /// The cells point to this mark, so `1,234` or `1.234` is a fraction if it has it.
    Inferred(char),
    /// The cells use both marks, so `1,234` and `1.234` are ambiguous.
    Mixed,
}

/// A text that could be a fraction or a number of thousands.
pub(crate) struct Ambiguous;

/// The point or comma in one number.
struct MarkInNumber {
    mark: char,
    may_group_thousands: bool,
}

impl DecimalMark {
    /// The mark that the user gives, or else the one that the `texts` of a sheet point to.
    pub(crate) fn of_sheet<'a>(
        decimal_comma: Option<bool>,
        separator: u8,
        texts: impl Iterator<Item = &'a str>,
    ) -> Self {
        if let Some(is_comma) = decimal_comma {
            return Self::Given(if is_comma { ',' } else { '.' });
        }
        let mut has_clear_point = false;
        let mut has_clear_comma = false;
        let mut has_unclear_comma = false;
        for MarkInNumber { mark, may_group_thousands } in texts.filter_map(mark_in) {
            has_clear_point |= mark == '.' && !may_group_thousands;
            has_clear_comma |= mark == ',' && !may_group_thousands;
            has_unclear_comma |= mark == ',' && may_group_thousands;
        }
        match (has_clear_point, has_clear_comma) {
            (true, true) => Self::Mixed,
            (false, true) => Self::Inferred(','),
            // Spreadsheets separate cells by semicolons exactly where the comma is the decimal mark.
            (false, false) if has_unclear_comma && separator == b';' => Self::Inferred(','),
            (_, false) => Self::Inferred('.'),
        }
    }

    /// The mark for one column of the sheet. Its `texts` count for more than the other columns.
    pub(crate) fn for_column<'a>(self, texts: impl Iterator<Item = &'a str>) -> Self {
        if matches!(self, Self::Given(_)) {
            return self;
        }
        let mut clear = texts.filter_map(mark_in).filter(|found| !found.may_group_thousands);
        let Some(first) = clear.next() else { return self };
        if clear.all(|found| found.mark == first.mark) {
            Self::Inferred(first.mark)
        } else {
            Self::Mixed
        }
    }

    /// The finite number that `text` is, if it is one.
    pub(crate) fn parse(self, text: &str) -> Result<Option<f64>, Ambiguous> {
        if let Self::Given(mark) = self {
            return Ok(parse_with_mark(text, mark));
        }
        if let Some(found) = mark_in(text)
            && found.may_group_thousands
            && self != Self::Inferred(found.mark)
        {
            return Err(Ambiguous);
        }
        Ok(parse_with_either_mark(text))
    }
}

/// A number in which the mark that is not `decimal_mark` may group thousands.
fn parse_with_mark(text: &str, decimal_mark: char) -> Option<f64> {
    let group_mark = if decimal_mark == '.' { ',' } else { '.' };
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    if is_grouped_in_thousands(whole, group_mark) && !fraction.contains(group_mark) {
        parse_with_either_mark(&text.replace(group_mark, ""))
    } else if text.contains(group_mark) {
        None
    } else {
        parse_with_either_mark(text)
    }
}

/// A finite number with at most one point or comma, which is its decimal mark.
fn parse_with_either_mark(text: &str) -> Option<f64> {
    let number = text.parse().ok().or_else(|| parse_local_spelling(text))?;
    // Adding zero turns -0 into 0.
    number.is_finite().then_some(number + 0.0)
}

/// A number with a decimal comma, [`SPACERS`] or a typographic minus sign.
fn parse_local_spelling(text: &str) -> Option<f64> {
    // This spares most words the allocations below.
    if !text.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (whole, fraction) = text.split_at(text.find(['.', ',']).unwrap_or(text.len()));
    let spacer = SPACERS.into_iter().find(|&spacer| is_grouped_in_thousands(whole, spacer));
    let ungrouped = match spacer {
        Some(spacer) => whole.replace(spacer, "") + fraction,
        None => text.to_owned(),
    };
    ungrouped.replace(',', ".").replace('−', "-").parse().ok()
}

/// `None` unless `text` is a number with a point or a comma.
fn mark_in(text: &str) -> Option<MarkInNumber> {
    let mark = text.chars().find(|c| matches!(c, '.' | ','))?;
    parse_with_either_mark(text)?;
    Some(MarkInNumber { mark, may_group_thousands: is_grouped_in_thousands(text, mark) })
}

/// Whether `text` is like `12,345,678`, with `mark` for the comma.
fn is_grouped_in_thousands(text: &str, mark: char) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.trim_start_matches(['-', '+', '−']);
    let Some((head, tail)) = unsigned.split_once(mark) else { return false };
    (1..=3).contains(&head.len())
        && is_digits(head)
        && !head.starts_with('0')
        && tail.split(mark).all(|part| part.len() == 3 && is_digits(part))
}
