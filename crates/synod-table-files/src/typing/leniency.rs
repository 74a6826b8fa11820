//! Reading a column for a model that may not know all its labels, and writing numbers as it does.

use synod_data::Variable;
use synod_words::{counted, listed};

use super::ColumnTyper;
use super::categories::code_of;
use crate::labels::Label;

/// How a column writes its numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NumberStyle {
    /// The most digits that any of them has after the decimal mark. `None` if there is no number.
    pub decimals: Option<usize>,
    /// Whether that mark is a comma.
    pub has_comma: bool,
    /// The currency in front of each.
    pub before: String,
    /// The unit behind each.
    pub after: String,
}

impl ColumnTyper<'_> {
    /// Takes each label that is no state of `variable` for a missing value, and says so.
    pub(crate) fn drop_unknown_labels(&mut self, variable: &Variable) -> Option<String> {
        let is_unknown = |label: &mut Label<'_>| code_of(variable, label).is_err();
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
        self.column.by_row(&number_of_text)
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
        let (before, after) = self.unit.map_or(("", ""), |unit| (unit.before, unit.after));
        NumberStyle {
            decimals: (!self.distinct_numbers.is_empty()).then(|| self.most_decimals()),
            has_comma: self.decimal_mark.mark() == Some(',') && !self.column.metadata.holds_numbers,
            before: before.to_owned(),
            after: after.to_owned(),
        }
    }

    /// The most digits that a measured number has after the decimal mark.
    pub(super) fn most_decimals(&self) -> usize {
        let decimals_of = |number: f64| {
            number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len())
        };
        let measured = self.labels.iter().filter(|label| !label.keeps_text);
        measured.filter_map(|label| label.number).map(decimals_of).max().unwrap_or(0)
    }
}
