//! Numbers with a decimal point or a decimal comma.

/// Marks that group thousands and can mean nothing else.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// How one sheet or column writes its fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    /// The user said so; the other mark groups thousands.
    Given(char),
    /// The mark, if the cells settle on one, by which `1,234` or `1.234` is a fraction.
    Seen(Option<char>),
}

/// A text that could be a fraction or a number of thousands.
pub(crate) struct Ambiguous;

impl DecimalMark {
    pub(crate) fn new<'a>(
        decimal_comma: Option<bool>,
        separator: u8,
        texts: impl Iterator<Item = &'a str>,
    ) -> Self {
        if let Some(comma) = decimal_comma {
            return Self::Given(if comma { ',' } else { '.' });
        }
        let (mut point, mut comma, mut doubtful_comma) = (false, false, false);
        for (mark, doubtful) in texts.filter_map(mark_of) {
            point |= mark == '.' && !doubtful;
            comma |= mark == ',' && !doubtful;
            doubtful_comma |= mark == ',' && doubtful;
        }
        // Spreadsheets separate cells by semicolons exactly where the comma is the decimal mark.
        Self::Seen(match (point, comma || (doubtful_comma && separator == b';' && !point)) {
            (true, true) => None,
            (false, true) => Some(','),
            (_, false) => Some('.'),
        })
    }

    /// The mark for one column, whose own cells say more than the rest of the sheet.
    pub(crate) fn within<'a>(self, texts: impl Iterator<Item = &'a str>) -> Self {
        let mut clear =
            texts.filter_map(mark_of).filter(|&(_, doubtful)| !doubtful).map(|(mark, _)| mark);
        match (self, clear.next()) {
            (Self::Seen(_), Some(first)) => {
                Self::Seen(clear.all(|mark| mark == first).then_some(first))
            }
            _ => self,
        }
    }

    /// The finite number that `text` is, if it is one.
    pub(crate) fn parse(self, text: &str) -> Result<Option<f64>, Ambiguous> {
        match self {
            Self::Given(mark) => {
                let group = if mark == '.' { ',' } else { '.' };
                let whole = text.split(mark).next().unwrap_or(text);
                let grouped = is_grouped(whole, group) && !text[whole.len()..].contains(group);
                Ok(if grouped {
                    plain(&text.replace(group, ""))
                } else {
                    plain(text).filter(|_| !text.contains(group))
                })
            }
            Self::Seen(seen) => match mark_of(text) {
                Some((mark, true)) if seen != Some(mark) => Err(Ambiguous),
                _ => Ok(plain(text)),
            },
        }
    }
}

/// A number with at most one mark, of either kind.
fn plain(text: &str) -> Option<f64> {
    let respelt = || {
        let whole = text.split(['.', ',']).next()?;
        let group = SPACERS.into_iter().find(|&spacer| is_grouped(whole, spacer));
        let joined = whole.replace(group.as_slice(), "") + &text[whole.len()..];
        joined.replace(',', ".").replace('−', "-").parse().ok()
    };
    let respelt = || text.ends_with(|c: char| c.is_ascii_digit()).then(respelt)?;
    text.parse()
        .ok()
        .or_else(respelt)
        .filter(|number: &f64| number.is_finite())
        .map(|number| number + 0.0)
}

/// The mark in a number, and whether it might group thousands instead.
fn mark_of(text: &str) -> Option<(char, bool)> {
    let mark = text.chars().find(|c| matches!(c, '.' | ','))?;
    plain(text).map(|_| (mark, is_grouped(text, mark)))
}

fn is_grouped(text: &str, mark: char) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+', '−']).split_once(mark).is_some_and(|(head, tail)| {
        (1..=3).contains(&head.len())
            && digits(head)
            && !head.starts_with('0')
            && tail.split(mark).all(|part| part.len() == 3 && digits(part))
    })
}
