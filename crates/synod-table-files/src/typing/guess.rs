//! Guessing the type of a column that the study does not declare.

use synod_data::{Column, MAX_STATES};
use synod_files::ReadError;

use super::ColumnTyper;
use crate::labels::Label;

/// Numbers with no more distinct values than this are categories.
pub(crate) const MAX_NUMERIC_STATES: usize = 10;
/// Numbers with this few distinct words among them are measurements, however common the words.
const MAX_STRAY_WORDS: usize = 3;
/// With fewer distinct words, it is no sign of an identifier that they seldom repeat.
const MIN_IDENTIFIER_LABELS: usize = 11;
/// In a shorter column, a word that stands once among numbers is no sign of a typing error.
const MIN_ROWS_FOR_TYPO: usize = 20;
/// Words that often stand for a missing value but may be answers, in lower case.
const MISSING_WORDS: [&str; 10] =
    ["?", ".", "-", "--", "na", "n/a", "#n/a", "nan", "null", "missing"];

impl ColumnTyper<'_> {
    /// The column as numbers or as categories, whichever it looks like.
    pub(super) fn guessed(&mut self) -> Result<Column, ReadError> {
        // Skip logic needs a state for "not applicable".
        if self.looks_numeric() && self.study.not_applicable(self.name).is_none() {
            return self.numeric();
        }
        self.refuse_ambiguous_number()?;
        let words = self.words();
        if let [word] = words[..]
            && self.is_stray_among_numbers(word)
        {
            return Err(self.stray_word(word));
        }
        let notes = notes_on_possibly_missing(self.name, &words);
        self.notes.extend(notes);
        self.categorical()
    }

    pub(super) fn looks_like_identifier(&self) -> bool {
        let rows = self.filled_rows();
        if !self.looks_numeric() {
            let labels = self.labels.len();
            let is_mostly_distinct = labels >= MIN_IDENTIFIER_LABELS && 5 * labels > 4 * rows;
            return self.first_ambiguous.is_none() && (is_mostly_distinct || labels > MAX_STATES);
        }
        let numbers = self.distinct_numbers();
        let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
        let are_consecutive =
            numbers.len() == rows && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
        are_whole && (are_consecutive || ends_in_id(self.name))
    }

    /// Whether the column holds measurements, perhaps with stray words among them.
    fn looks_numeric(&self) -> bool {
        let numbers = self.distinct_numbers();
        let numeric_labels = self.labels.iter().filter(|label| label.number.is_some());
        let numeric_rows: usize = numeric_labels.map(|label| label.row_count).sum();
        let word_count = self.labels.iter().filter(|label| label.number.is_none()).count();

        let are_seldom_repeated_fractions = 2 * numbers.len() > numeric_rows
            && numbers.len() > 2
            && numbers.iter().any(|number| number.fract() != 0.0);
        let words_are_rare = word_count <= MAX_STRAY_WORDS || 2 * numeric_rows > self.filled_rows();
        (numbers.len() > MAX_NUMERIC_STATES || are_seldom_repeated_fractions) && words_are_rare
    }

    /// Whether the column's only `word` is more likely a missing value or a typing error than a state.
    fn is_stray_among_numbers(&self, word: &Label<'_>) -> bool {
        let looks_like_typo = word.row_count == 1 && self.filled_rows() >= MIN_ROWS_FOR_TYPO;
        self.distinct_numbers().len() > 1 && (looks_missing(word) || looks_like_typo)
    }

    fn filled_rows(&self) -> usize {
        self.labels.iter().map(|label| label.row_count).sum()
    }
}

/// True of `patient_id`, `patientId` and `patientID`, but not of `valid` or `COVID`.
fn ends_in_id(header: &str) -> bool {
    let last_word = header.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    last_word.eq_ignore_ascii_case("id")
        || last_word.ends_with("Id")
        || (last_word.ends_with("ID") && last_word.contains(char::is_lowercase))
}

fn looks_missing(word: &Label<'_>) -> bool {
    MISSING_WORDS.contains(&word.text.to_lowercase().as_str())
}

fn notes_on_possibly_missing(column: &str, words: &[&Label<'_>]) -> Vec<String> {
    // A lone `-` beside a `+` is a test result.
    if words.iter().any(|word| word.text.starts_with('+')) {
        return Vec::new();
    }
    let mut notes = Vec::new();
    for word in words.iter().filter(|word| looks_missing(word)) {
        notes.push(format!(
            "in `{column}`, `{}` was read as an answer; if it is a gap, list it under `missing` in \
             a study file",
            word.text
        ));
    }
    notes
}
