//! Telling dates and times of day from labels.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MAX_DATE_BYTES: usize = 40;

/// True of `2021-03-11`, `3/11/21`, `11.03.2021`, `11MAR2021` and `March 11, 2021`, also with a time.
pub(crate) fn is_date(text: &str) -> bool {
    let Some(([a, b, c], _)) = split_date(text) else { return false };
    let is_within = |part: &str, most: u8| {
        part.len() <= 2 && part.parse().is_ok_and(|number: u8| (1..=most).contains(&number))
    };
    let is_day = |part| is_within(part, 31);
    let is_month = |part| is_within(part, 12) || is_month_name(part);
    let is_year = |part: &str| part.parse().is_ok_and(|year: u16| (1500..2500).contains(&year));
    // `1.2.10` is more likely the number of a section.
    let allows_short_year = !text.contains('.') || (a.len() == 2 && b.len() == 2);
    let is_short_year = allows_short_year && c.len() == 2 && c.parse::<u8>().is_ok();

    let starts_with_day_and_month = (is_day(a) && is_month(b)) || (is_month(a) && is_day(b));
    (is_year(a) && is_month(b) && is_day(c))
        || (starts_with_day_and_month && (is_year(c) || is_short_year))
}

/// True of `8:30`, `08:30:15.2` and `8:30 PM`.
pub(crate) fn is_time(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && hours_of(text.trim_end_matches(['a', 'p', 'm', 'A', 'P', 'M', ' '])).is_some()
}

/// The days from 1970 to a date that is written with its year first. In any other, day and month
/// could be either way round.
pub(crate) fn days_since_1970(text: &str) -> Option<f64> {
    let ([year, month, day], time) = split_date(text).filter(|_| is_date(text))?;
    let year = year.parse::<i32>().ok().filter(|_| year.len() == 4)?;
    let (month, day): (i32, i32) = (month.parse().ok()?, day.parse().ok()?);
    // In a year that starts in March, the leap day comes last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let leap_days = year / 4 - year / 100 + year / 400;
    let days = 365 * year + leap_days + (153 * month + 2) / 5 + day - 719_469;
    let hours = if time.is_empty() { 0.0 } else { hours_of(time.trim_end_matches('Z'))? };
    Some(f64::from(days) + hours / 24.0)
}

fn hours_of(time: &str) -> Option<f64> {
    let (hours, rest) = time.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "0"));
    let hours = hours.parse::<u8>().ok().filter(|&hours| hours <= 24)?;
    let minutes = minutes.parse::<u8>().ok().filter(|&number| number < 60 && minutes.len() == 2)?;
    let seconds = seconds.parse::<f64>().ok().filter(|seconds| (0.0..61.0).contains(seconds))?;
    Some(f64::from(hours) + f64::from(minutes) / 60.0 + seconds / 3600.0)
}

/// The first three runs of digits or of letters, and the time that may follow them.
fn split_date(text: &str) -> Option<([&str; 3], &str)> {
    let may_start_date = text.starts_with(|c: char| c.is_ascii_digit()) || is_month_name(text);
    if !may_start_date || text.len() > MAX_DATE_BYTES {
        return None;
    }
    let has_month_name = text.contains(char::is_alphabetic);
    let is_divider = |c: char| matches!(c, '-' | '/' | '.') || (has_month_name && ", ".contains(c));
    let mut parts = [""; 3];
    let mut rest = text;
    for part in &mut parts {
        let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
        let goes_on = |c: char| if is_number { c.is_ascii_digit() } else { c.is_alphabetic() };
        (*part, rest) = rest.split_at(rest.find(|c| !goes_on(c)).unwrap_or(rest.len()));
        rest = rest.trim_start_matches(is_divider);
    }
    let time = rest.trim_start_matches([' ', 'T', ':', ',']);
    (time.is_empty() || time.contains(':')).then_some((parts, time))
}

fn is_month_name(part: &str) -> bool {
    part.get(..3).is_some_and(|start| MONTHS.iter().any(|month| month.eq_ignore_ascii_case(start)))
}
