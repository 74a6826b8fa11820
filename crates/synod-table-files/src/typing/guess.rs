//! Guessing the type of a column that the study does not declare.

use synod_data::{Column, MAX_STATES};
use synod_files::ReadError;

use super::{ColumnTyper, LeftOut};
use crate::dates::{is_date, is_time};
use crate::labels::Label;

/// Numbers with no more distinct values than this are categories.
pub(crate) const MAX_NUMERIC_STATES: usize = 10;
/// Numbers with this few distinct words among them are measurements, however common the words.
const MAX_STRAY_WORDS: usize = 3;
/// With fewer distinct words, it is no sign of an identifier that they seldom repeat.
const MIN_IDENTIFIER_LABELS: usize = 11;
/// In a shorter column, a word that stands once among numbers is no sign of a typing error.
const MIN_ROWS_FOR_TYPO: usize = 20;

impl ColumnTyper<'_> {
    /// The column as numbers or as categories, whichever it looks like.
    pub(super) fn guessed(&mut self) -> Result<Column, ReadError> {
        if self.has_levels() {
            self.note_possible_gaps();
            return self.categorical();
        }
        if self.may_guess_numbers() && self.looks_numeric() {
            return self.numeric();
        }
        self.refuse_doubtful_number()?;
        if let [word] = self.words()[..]
            && self.looks_like_typo(word)
        {
            return Err(self.stray_word(word));
        }
        self.note_possible_gaps();
        self.categorical()
    }

    pub(super) fn reason_to_leave_out(&self) -> Option<LeftOut> {
        let rows = self.filled_rows();
        if self.looks_numeric() && !self.has_levels() {
            return self.are_serial_numbers(rows).then_some(LeftOut::Identifier);
        }
        let labels = self.labels.len();
        if self.fault.is_some() {
            None
        } else if !self.has_levels() && self.holds_dates(rows) {
            Some(LeftOut::Dates)
        } else if labels >= MIN_IDENTIFIER_LABELS && 5 * labels > 4 * rows {
            Some(LeftOut::Identifier)
        } else if labels <= MAX_STATES {
            None
        } else if ends_in_id(self.name) {
            Some(LeftOut::Identifier)
        } else {
            Some(LeftOut::TooManyLabels(labels))
        }
    }

    fn are_serial_numbers(&self, rows: usize) -> bool {
        let numbers = &self.distinct_numbers;
        let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
        let are_consecutive =
            numbers.len() == rows && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
        self.unit.is_none() && are_whole && (are_consecutive || ends_in_id(self.name))
    }

    /// A few times of day are the slots of a timetable, and so categories.
    fn holds_dates(&self, rows: usize) -> bool {
        let has_many = self.labels.len() > MAX_NUMERIC_STATES;
        let is_moment =
            |label: &&Label<'_>| is_date(label.text) || (has_many && is_time(label.text));
        let dated_rows: usize =
            self.labels.iter().filter(is_moment).map(|label| label.row_count).sum();
        2 * dated_rows > rows
    }

    /// Whether the column holds measurements, perhaps with stray words among them.
    fn looks_numeric(&self) -> bool {
        let numeric_labels = self.labels.iter().filter(|label| label.number.is_some());
        let numeric_rows: usize = numeric_labels.map(|label| label.row_count).sum();
        let word_count = self.labels.iter().filter(|label| label.number.is_none()).count();
        let words_are_rare = word_count <= MAX_STRAY_WORDS || 2 * numeric_rows > self.filled_rows();
        !self.is_ranked && are_measurements(&self.distinct_numbers, numeric_rows) && words_are_rare
    }

    /// Whether the column's only `word` is more likely a typing error than a state.
    fn looks_like_typo(&self, word: &Label<'_>) -> bool {
        self.distinct_numbers.len() > 1
            && word.row_count == 1
            && self.filled_rows() >= MIN_ROWS_FOR_TYPO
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

/// Whether these distinct `numbers`, which fill so many `rows`, are too varied to be categories.
pub(super) fn are_measurements(numbers: &[f64], rows: usize) -> bool {
    let are_seldom_repeated_fractions = 2 * numbers.len() > rows
        && numbers.len() > 2
        && numbers.iter().any(|number| number.fract() != 0.0);
    numbers.len() > MAX_NUMERIC_STATES || are_seldom_repeated_fractions
}
