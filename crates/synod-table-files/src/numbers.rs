//! Numbers with a decimal point or a decimal comma.

/// Marks that group thousands and can mean nothing else.
pub(crate) const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// The comma for the point, and the point for the comma.
pub(crate) fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// The value of `text` under some decimal mark, for when it only matters whether it has one.
pub(crate) fn any_number(text: &str) -> Option<f64> {
    parse_with_mark(text, '.').or_else(|| parse_with_mark(text, ','))
}

/// A number in which the mark that is not `decimal_mark` may group thousands.
pub(crate) fn parse_with_mark(text: &str, decimal_mark: char) -> Option<f64> {
    let group_mark = other_mark(decimal_mark);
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
#[inline]
pub(crate) fn parse_with_either_mark(text: &str) -> Option<f64> {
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

/// Whether `text` is like `12,345,678`, with `mark` for the comma.
#[inline]
pub(crate) fn is_grouped_in_thousands(text: &str, mark: char) -> bool {
    let before_last_group = text.get(..text.len().saturating_sub(3));
    if before_last_group.and_then(|before| before.chars().next_back()) != Some(mark) {
        return false;
    }
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.trim_start_matches(['-', '+', '−']);
    let Some((head, tail)) = unsigned.split_once(mark) else { return false };
    (1..=3).contains(&head.len())
        && is_digits(head)
        && !head.starts_with('0')
        && tail.split(mark).all(|part| part.len() == 3 && is_digits(part))
}
