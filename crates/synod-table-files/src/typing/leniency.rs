//! Reading a column for a model that may not know all its labels, and writing numbers as it does.

use synod_data::Variable;
use synod_words::{counted, listed};

use super::ColumnTyper;
use super::categories::code_of_similar_state;
use crate::labels::Label;
use crate::numbers::DecimalMark;

/// How a column writes its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberStyle {
    /// The most digits that any of them has after the decimal mark.
    pub decimals: usize,
    /// Whether that mark is a comma.
    pub has_comma: bool,
}

impl ColumnTyper<'_> {
    /// Takes each label that is no state of `variable` for a missing value, and says so.
    pub(crate) fn drop_unknown_labels(&mut self, variable: &Variable) -> Option<String> {
        let is_unknown = |label: &mut Label<'_>| {
            variable.code(label.text).is_err() && code_of_similar_state(variable, label).is_none()
        };
        let mut unknown: Vec<_> = self.labels.extract_if(.., is_unknown).collect();
        if unknown.is_empty() {
            return None;
        }
        unknown.sort_by(|a, b| synod_data::natural_order(a.text, b.text));
        let known = if variable.cuts().is_empty() {
            listed(variable.states())
        } else {
            "numbers".to_owned()
        };
        Some(format!(
            "in `{}` the model has not seen {}, so {} counted as missing; it knows {known}",
            self.name,
            listed(unknown.iter().map(|label| label.text)),
            counted(unknown.iter().map(|label| label.row_count).sum(), "cell")
        ))
    }

    /// The number in each row, with NaN where there is none.
    pub(crate) fn numbers_among_labels(&self) -> Vec<f64> {
        let mut number_of_text = vec![f64::NAN; self.column.texts.len()];
        for label in &self.labels {
            number_of_text[label.text_index] = label.number.unwrap_or(f64::NAN);
        }
        self.column.text_indices().map(|index| number_of_text[index]).collect()
    }

    pub(crate) fn missing_rows(&self) -> Vec<usize> {
        let mut is_value = vec![false; self.column.texts.len()];
        for label in &self.labels {
            is_value[label.text_index] = true;
        }
        let rows = self.column.text_indices().enumerate();
        rows.filter(|&(_, index)| !is_value[index]).map(|(row, _)| row).collect()
    }

    pub(crate) fn number_style(&self) -> NumberStyle {
        let decimals_of = |number: f64| {
            number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len())
        };
        let numbers = self.labels.iter().filter_map(|label| label.number);
        let mark = self.sheet.decimal_mark.for_column(self.column.distinct_texts());
        NumberStyle {
            decimals: numbers.map(decimals_of).max().unwrap_or(0),
            has_comma: matches!(mark, DecimalMark::Given(',') | DecimalMark::Inferred(',')),
        }
    }
}
