//! Words and codes that programs and people put in place of a missing value.

/// They stand for a missing value among numbers, but may be answers among labels.
const GAP_WORDS: [&str; 17] = [
    "?", "*", ".", "..", "-", "--", "–", "—", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null",
    "\\n", "missing",
];
/// A spreadsheet's failed formulas, which are never an answer.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

pub(crate) fn is_gap_word(text: &str) -> bool {
    // Stata has the missing values `.a` to `.z`.
    matches!(text.as_bytes(), [b'.', b'a'..=b'z'])
        || GAP_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
        || is_spreadsheet_error(text)
}

pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    SPREADSHEET_ERRORS.contains(&text)
}

/// Whether codebooks use `number` for "refused" or "unknown": -1, -7 to -9, 9, and the likes of 77,
/// 98, 888 and -999.
pub(crate) fn is_gap_code(number: f64) -> bool {
    if number.fract() != 0.0 || number.abs() >= 1e9 {
        return false;
    }
    match format!("{}", number.abs()).as_bytes() {
        [b'9'] => true,
        [b'1' | b'7' | b'8'] => number < 0.0,
        [head @ .., last @ b'7'..=b'9'] => {
            head.iter().all(|digit| digit == last) || head.iter().all(|&digit| digit == b'9')
        }
        _ => false,
    }
}
