//! Which display formats of SAS make a number a date or a time.

use crate::clock::{Clock, DAY, YEAR_1960};

const DATES: [&str; 14] = [
    "B8601DA", "DATE", "DAY", "E8601DA", "IS8601DA", "JULIAN", "MONYY", "NLDATE", "WEEKDATE",
    "WEEKDATX", "WORDDATE", "WORDDATX", "YEAR", "YYMON",
];
/// These may end in a letter that chooses the separator.
const DATE_STEMS: [&str; 5] = ["DDMMYY", "MMDDYY", "MMYY", "YYMM", "YYQ"];
const MOMENTS: [&str; 8] =
    ["B8601DT", "DATEAMPM", "DATETIME", "DTDATE", "E8601DT", "IS8601DT", "MDYAMPM", "NLDATM"];
const TIMES: [&str; 7] = ["B8601TM", "E8601TM", "HHMM", "IS8601TM", "TIME", "TIMEAMPM", "TOD"];

pub(super) fn clock_of(format: &str) -> Option<Clock> {
    let is_width = |c: char| c.is_ascii_digit() || c == '.';
    let name = format.trim().trim_end_matches(is_width).to_uppercase();
    let name = name.as_str();
    if DATES.contains(&name) || DATE_STEMS.iter().any(|stem| name.starts_with(stem)) {
        Some(Clock::Calendar { unit: DAY, epoch: YEAR_1960 })
    } else if MOMENTS.contains(&name) {
        Some(Clock::Calendar { unit: 1.0, epoch: YEAR_1960 })
    } else {
        TIMES.contains(&name).then_some(Clock::TimeOfDay { unit: 1.0 })
    }
}
