//! Missing values that the study does not list: words among numbers, and codes such as -99.

use synod_words::{joined, listed};

use super::{ColumnTyper, Decision};
use crate::gap_words::{is_gap_code, is_gap_word, is_spreadsheet_error};
use crate::labels::Label;
use crate::study::toml_key;

impl ColumnTyper<'_> {
    /// Takes a word such as `?` for a missing value if all else is numbers, and a spreadsheet's error
    /// anywhere.
    pub(super) fn drop_gap_words(&mut self) {
        let mut words = self.words();
        words.retain(|word| !self.is_named_state(word.text));
        let has_numbers = self.labels.iter().any(|label| label.number.is_some());
        let is_among_numbers = self.wants_numbers()
            || (has_numbers && words.iter().all(|word| is_gap_word(word.text)));
        let is_gap = if is_among_numbers { is_gap_word } else { is_spreadsheet_error };

        let mut gap_words: Vec<_> =
            words.iter().map(|word| word.text).filter(|text| is_gap(text)).collect();
        if !gap_words.is_empty() {
            gap_words.sort_unstable();
            self.labels.retain(|label| !gap_words.contains(&label.text));
            self.gap_words = gap_words;
        }
    }

    /// Among labels, such a word may be an answer, and `NA` may be North America.
    pub(super) fn note_possible_gaps(&mut self) {
        let name = self.name;
        let words = self.words();
        let mut notes = Vec::new();
        // A `-` beside a `+` is a test result, and a `*` beside `**` a grade.
        let is_sign = |text: &str| match text {
            "-" | "--" => words.iter().any(|word| word.text.contains('+')),
            "*" => words.iter().any(|word| word.text == "**"),
            _ => false,
        };
        for word in words.iter().filter(|word| is_gap_word(word.text) && !is_sign(word.text)) {
            notes.push(format!(
                "in `{name}`, `{}` was read as an answer; if it is a gap, list it under `missing` \
                 in a study file",
                word.text
            ));
        }
        notes.sort();

        let is_like_na =
            |label: &Label<'_>| matches!(label.text.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z']);
        let has_lost_na = self.column.texts.contains("NA")
            && self.labels.iter().all(|label| label.text != "NA" && is_like_na(label));
        if has_lost_na && !self.study.lists_missing_values() {
            notes.push(format!(
                "in `{name}`, `NA` was read as a gap; if it is a code like the others, set \
                 `missing = []` in a study file"
            ));
        }
        self.notes.extend(notes);
    }

    /// Points out the usual codes for "unknown" where they lie apart from all other numbers.
    pub(super) fn note_gap_codes(&mut self) {
        let numbers = &self.distinct_numbers;
        let Some(first) = numbers.iter().position(|&number| !is_gap_code(number)) else { return };
        let last = numbers.iter().rposition(|&number| !is_gap_code(number)).unwrap_or(first);
        let (lowest, highest) = (numbers[first], numbers[last]);
        let ordinary_count = last + 1 - first;
        if ordinary_count < 2 {
            return;
        }
        // A scale that skips a step or two is no sign of a code.
        let least_distance = ((highest - lowest) / 2.0).max(3.0);

        let mut codes = Vec::new();
        for &code in &numbers[..first] {
            // -1 may be the end of a scale that passes through zero.
            let is_only_negative = code < 0.0
                && ordinary_count > 2
                && (lowest > 0.0 || (lowest == 0.0 && code < -1.0));
            if is_only_negative || (code < 0.0 && lowest - code > least_distance) {
                codes.push(code);
            }
        }
        for &code in &numbers[last + 1..] {
            // A long tail may well end in one 9 or 99.
            let is_chance = self.rows_holding(code) < 2 && code - highest < 4.0 * least_distance;
            if code - highest > least_distance && !is_chance {
                codes.push(code);
            }
        }
        if codes.is_empty() {
            return;
        }
        self.suspected_codes = codes.iter().map(f64::to_string).collect();
        let (looks, it_is) = match codes.len() {
            1 => ("looks like a code", "it is"),
            _ => ("look like codes", "they are"),
        };
        self.notes.push(format!(
            "in `{}`, {} {looks} for a gap; if {it_is}, add `missing = [{}]` under \
             `[variables.{}]` in a study file",
            self.name,
            joined(&self.suspected_codes),
            self.suspected_codes.join(", "),
            toml_key(self.name)
        ));
    }

    fn rows_holding(&self, number: f64) -> usize {
        let equal = self.labels.iter().filter(|label| label.number == Some(number));
        equal.map(|label| label.row_count).sum()
    }
}

/// One note for all columns, as a table that has such words often has them everywhere.
pub(crate) fn note_on_gap_words(decisions: &[Decision]) -> Option<String> {
    let affected: Vec<_> =
        decisions.iter().filter(|decision| !decision.gap_words.is_empty()).collect();
    let mut words: Vec<_> = affected.iter().flat_map(|decision| &decision.gap_words).collect();
    words.sort_unstable();
    words.dedup();
    let were_read = if words.len() == 1 { "was read as a gap" } else { "were read as gaps" };
    let columns = listed(affected.iter().map(|decision| &decision.column));
    (!words.is_empty()).then(|| format!("in {columns}, {} {were_read}", listed(words)))
}
