//! Finding out which of point and comma is the decimal mark, and whether the other groups thousands.

use crate::gap_words::is_gap_code;
use crate::numbers::{
    is_grouped_in_thousands, other_mark, parse_with_either_mark, parse_with_mark,
};
use crate::sheet::Texts;

const MARKS: [char; 2] = ['.', ','];
/// Plain numbers so many times a fraction are ten times nearer to it if it is read as thousands.
const LEAST_SIZE_RATIO: f64 = 100.0;
/// A question seldom has more options to tick.
const MOST_OPTIONS: u8 = 30;

/// How one sheet or column writes its fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    /// The user named this mark, so the other one groups thousands.
    Given(char),
    /// The cells show that the other mark groups thousands.
    Settled(char),
    /// The cells point to this mark, so `1,234` or `1.234` is a fraction if it has it.
    Inferred(char),
    /// As [`Self::Inferred`], but there is reason to doubt it, so such a fraction gets a note.
    Assumed(char),
    /// The cells use both marks, so `1,234` and `1.234` are ambiguous.
    Mixed,
}

/// A text that could be a fraction or a number of thousands.
pub(crate) struct Ambiguous;

/// What the texts of one column show about one mark.
#[derive(Clone, Copy, Default)]
struct MarkUse {
    /// As in `2,5`.
    is_decimal: bool,
    /// As in `1,295`.
    is_unclear: bool,
    /// As in `1,295,000` or `1,295.5`.
    surely_groups: bool,
    /// As in `1,295` beside `802`, which is much nearer to 1295 than to the fraction.
    likely_groups: bool,
}

/// What the texts of a column or a sheet show about the point and the comma.
#[derive(Clone, Copy, Default)]
struct Evidence {
    point: MarkUse,
    comma: MarkUse,
}

impl DecimalMark {
    /// The mark that the user gives, or else the one that the texts of a sheet's `columns` point to.
    pub(crate) fn of_sheet<'a>(
        decimal_comma: Option<bool>,
        separator: u8,
        columns: impl Iterator<Item = &'a Texts>,
    ) -> Self {
        if let Some(is_comma) = decimal_comma {
            return Self::Given(if is_comma { ',' } else { '.' });
        }
        let mut sheet = Evidence::default();
        for texts in columns {
            let mut column = Evidence::of(texts.iter(), |mark| texts.any_has(mark));
            // Sizes do not outweigh the convention of the separator.
            column.point.likely_groups &= separator != b',';
            column.comma.likely_groups &= separator != b';';
            if separator == b',' && column.comma.is_decimal && may_be_lists(texts.iter()) {
                continue;
            }
            sheet.point.add(column.point);
            sheet.comma.add(column.comma);
        }
        let Evidence { point, comma } = sheet;
        // A spreadsheet writes decimal commas with semicolons, and decimal points with commas. Where
        // those agree, the file is from one hand, and the other mark groups thousands.
        let is_english = separator == b',' && comma.is_unclear;
        let is_continental = separator == b';' && point.is_unclear;
        match (point.is_decimal, comma.is_decimal) {
            (true, true) => Self::Mixed,
            (true, false) if comma.groups() || is_english => Self::Settled('.'),
            (true, false) => Self::Inferred('.'),
            (false, true) if point.groups() || is_continental => Self::Settled(','),
            (false, true) => Self::Inferred(','),
            _ if point.groups() && comma.groups() => Self::Mixed,
            _ if comma.groups() && separator == b',' => Self::Settled('.'),
            // Elsewhere one column's thousands, which may be identifiers, do not multiply another.
            _ if comma.groups() => Self::Inferred('.'),
            _ if point.groups() && separator != b',' => Self::Inferred(','),
            // Spreadsheets separate cells by semicolons exactly where the comma is the decimal mark.
            _ if separator == b';' => Self::Assumed(if comma.is_unclear { ',' } else { '.' }),
            _ => Self::Inferred('.'),
        }
    }

    /// The mark for one column of the sheet. Its `typed` texts, some of `all`, count for more than the other
    /// columns.
    pub(crate) fn for_column<'a>(
        self,
        typed: impl Iterator<Item = &'a str> + Clone,
        all: &Texts,
    ) -> Self {
        if matches!(self, Self::Given(_)) {
            return self;
        }
        self.weighed_against(Evidence::of(typed, |mark| all.any_has(mark)))
    }

    /// Sizes alone do not outweigh the sheet's mark. They only cast doubt on it.
    fn weighed_against(self, mut evidence: Evidence) -> Self {
        let mark = self.mark().unwrap_or('.');
        let own = if mark == '.' { &mut evidence.point } else { &mut evidence.comma };
        let is_in_doubt = std::mem::take(&mut own.likely_groups);
        match (evidence.decimal_mark(), self) {
            (Some(shown), _) => shown,
            (None, Self::Inferred(_) | Self::Settled(_)) if is_in_doubt => Self::Assumed(mark),
            (None, _) => self,
        }
    }

    /// The mark for the rows of two sheets together.
    pub(crate) fn shared_with(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Assumed(a), Self::Inferred(b)) | (Self::Inferred(a), Self::Assumed(b))
                if a == b =>
            {
                Self::Inferred(a)
            }
            _ => Self::Mixed,
        }
    }

    /// The mark for a column of quantities with these `digits`, which had no say in the sheet's mark.
    pub(crate) fn for_quantities<'a>(
        self,
        digits: impl Iterator<Item = &'a str> + Clone,
        currency: Option<&str>,
    ) -> Self {
        if matches!(self, Self::Given(_)) {
            return self;
        }
        let evidence = Evidence::of(digits, |_| true);
        // Money seldom has three decimals. Dollars and pounds are written with a decimal point.
        let by_currency = match currency {
            None if self == Self::Assumed('.') => self,
            None => return self.weighed_against(evidence),
            Some("$" | "£" | "US$") => Self::Settled('.'),
            Some(_) if self.mark() == Some(',') => Self::Settled(','),
            Some(_) if evidence.point.is_unclear => Self::Mixed,
            Some(_) => Self::Settled('.'),
        };
        evidence.decimal_mark().unwrap_or(by_currency)
    }

    /// The decimal mark, unless both are in use.
    pub(crate) fn mark(self) -> Option<char> {
        match self {
            Self::Given(mark)
            | Self::Settled(mark)
            | Self::Inferred(mark)
            | Self::Assumed(mark) => Some(mark),
            Self::Mixed => None,
        }
    }

    /// The finite number that `text` is, if it is one.
    #[inline]
    pub(crate) fn parse(self, text: &str) -> Result<Option<f64>, Ambiguous> {
        if let Self::Given(mark) | Self::Settled(mark) = self {
            return Ok(parse_with_mark(text, mark));
        }
        let number = parse_with_either_mark(text);
        let is_unclear = |mark| self.mark() != Some(mark) && is_grouped_in_thousands(text, mark);
        if number.is_some() && MARKS.into_iter().any(is_unclear) {
            return Err(Ambiguous);
        }
        Ok(number)
    }
}

impl MarkUse {
    fn groups(self) -> bool {
        !self.is_decimal && (self.surely_groups || self.likely_groups)
    }

    fn add(&mut self, other: Self) {
        self.is_decimal |= other.is_decimal;
        self.is_unclear |= other.is_unclear;
        self.surely_groups |= other.surely_groups;
        self.likely_groups |= other.likely_groups;
    }
}

impl Evidence {
    /// A mark that cannot occur is not looked for in each of the `texts`.
    fn of<'a>(
        texts: impl Iterator<Item = &'a str> + Clone,
        may_occur: impl Fn(char) -> bool,
    ) -> Self {
        let of_mark = |mark, least_plain| match may_occur(mark) {
            true => use_of(mark, texts.clone(), least_plain),
            false => MarkUse::default(),
        };
        // Three decimals after a point are common, so it takes more to doubt them.
        Self { point: of_mark('.', 2), comma: of_mark(',', 1) }
    }

    fn decimal_mark(self) -> Option<DecimalMark> {
        let Self { point, comma } = self;
        let may_be_point = point.is_decimal || comma.groups();
        let may_be_comma = comma.is_decimal || point.groups();
        match (may_be_point, may_be_comma) {
            (true, true) => Some(DecimalMark::Mixed),
            (true, false) if comma.groups() => Some(DecimalMark::Settled('.')),
            (true, false) => Some(DecimalMark::Inferred('.')),
            (false, true) if point.groups() => Some(DecimalMark::Settled(',')),
            (false, true) => Some(DecimalMark::Inferred(',')),
            (false, false) => None,
        }
    }
}

/// Whether the fractions among `texts` could all list the numbers of ticked options, as `1,3` does.
pub(crate) fn may_be_lists<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let is_option = |part: &str| {
        !part.starts_with('0') && part.parse::<u8>().is_ok_and(|number| number <= MOST_OPTIONS)
    };
    texts
        .filter(|text| text.contains(MARKS) && parse_with_either_mark(text).is_some())
        .all(|text| text.split(',').all(is_option))
}

/// The mark likely groups thousands if at least `least_plain` numbers lack it, and they are typically
/// far larger than the fractions would be.
fn use_of<'a>(
    mark: char,
    texts: impl Iterator<Item = &'a str> + Clone,
    least_plain: usize,
) -> MarkUse {
    let has_mark = |text: &&str| text.bytes().any(|byte| char::from(byte) == mark);
    let mut found = MarkUse::default();
    let (mut grouped, mut misfits) = (0, 0);
    for text in texts.clone().filter(has_mark) {
        let is_grouped = is_grouped_in_thousands(text, mark);
        if !is_grouped && parse_with_mark(text, mark).is_some() {
            return MarkUse { is_decimal: true, ..found };
        } else if is_grouped && parse_with_either_mark(text).is_some() {
            found.is_unclear = true;
        } else if parse_with_mark(text, other_mark(mark)).is_some() {
            grouped += 1;
        } else {
            misfits += 1;
        }
    }
    // A few of many IP addresses look like billions.
    found.surely_groups = grouped > misfits;
    if found.is_unclear && misfits == 0 {
        let plain = texts.clone().filter(|text| !has_mark(text));
        let plain = plain.filter_map(|text| parse_with_mark(text, other_mark(mark)));
        let plain: Vec<_> = plain.filter(|&number| number != 0.0 && !is_gap_code(number)).collect();
        if plain.len() >= least_plain {
            let fractions = texts.filter(has_mark).filter_map(parse_with_either_mark).collect();
            found.likely_groups = median_size(plain) > LEAST_SIZE_RATIO * median_size(fractions);
        }
    }
    found
}

/// `numbers` must not be empty.
fn median_size(mut numbers: Vec<f64>) -> f64 {
    let middle = numbers.len() / 2;
    numbers.select_nth_unstable_by(middle, |a, b| a.abs().total_cmp(&b.abs())).1.abs()
}
