//! Turning one column of text into a typed column.

mod categories;
mod guess;
mod leniency;

use std::fmt::Display;

use synod_data::{Column, Unbinned, Variable, quantile_cuts};
use synod_files::{ReadError, unescape_cell};
use synod_words::Setting;

pub(crate) use self::guess::MAX_NUMERIC_STATES;
pub use self::leniency::NumberStyle;
use crate::labels::{Label, group_labels, merge_notes};
use crate::numbers::Ambiguous;
use crate::sheet::{Sheet, TextColumn};
use crate::study::{DeclaredType, Study};

/// Gives one column of a sheet its type, and gathers the notes on doing so.
pub(crate) struct ColumnTyper<'a> {
    sheet: &'a Sheet,
    column: &'a TextColumn,
    name: &'a str,
    study: &'a Study,
    /// The distinct texts that are not missing values.
    labels: Vec<Label<'a>>,
    /// The index of the first text that could be a fraction or thousands.
    first_ambiguous: Option<usize>,
    pub(crate) notes: Vec<String>,
    /// The numbers, if they were cut into bins of equal size.
    pub(crate) unbinned: Option<Unbinned>,
}

impl<'a> ColumnTyper<'a> {
    pub(crate) fn new(sheet: &'a Sheet, column: usize, study: &'a Study) -> Self {
        let column = &sheet.columns[column];
        let name = column.name.as_str();
        let decimal_mark = sheet.decimal_mark.for_column(column.distinct_texts());
        let row_counts = column.counts();
        let mut labels = Vec::new();
        let mut first_ambiguous = None;
        for (text_index, text) in column.distinct_texts().enumerate() {
            let number = match decimal_mark.parse(text) {
                Ok(number) => number,
                Err(Ambiguous) => {
                    first_ambiguous.get_or_insert(text_index);
                    None
                }
            };
            if !study.is_missing_value(name, text, number) {
                let row_count = row_counts[text_index];
                labels.push(Label { text_index, text: unescape_cell(text), row_count, number });
            }
        }
        let notes = Vec::new();
        Self { sheet, column, name, study, labels, first_ambiguous, notes, unbinned: None }
    }

    /// The column as the study declares it or else as it looks; `None` if it is no variable.
    /// A column that `is_needed` is never taken for an identifier.
    pub(crate) fn typed_column(&mut self, is_needed: bool) -> Result<Option<Column>, ReadError> {
        let name = self.name;
        let declared = self.study.declared_type(name);
        if self.labels.is_empty() && !matches!(declared, DeclaredType::States(_)) {
            self.notes.push(format!("`{name}` has no values and was left out"));
            return Ok(None);
        }
        let column = match declared {
            DeclaredType::States(states) => self.in_declared_states(states)?,
            DeclaredType::Categorical => self.categorical()?,
            DeclaredType::OrderedNumbers => self.ordered_numbers()?,
            DeclaredType::Continuous => self.numeric()?,
            DeclaredType::Cuts(cuts) => self.binned(&self.numbers()?, cuts.clone())?,
            DeclaredType::Bins(bins) => self.binned_at_quantiles(*bins)?,
            DeclaredType::Undeclared if !is_needed && self.looks_like_identifier() => {
                self.notes.push(format!(
                    "`{name}` looks like an identifier or free text and was left out; to keep it, \
                     give its `type` in a study file"
                ));
                return Ok(None);
            }
            DeclaredType::Undeclared => self.guessed()?,
        };
        if let [only] = &self.labels[..] {
            self.notes.push(format!(
                "`{name}` has only the value `{}`; it was kept, but can explain nothing",
                only.text
            ));
        }
        Ok(Some(self.ordinal_if_declared(column, true)))
    }

    /// The column in the states of a model's `variable`, which keep the model's order.
    pub(crate) fn column_for_model(&mut self, variable: &Variable) -> Result<Column, ReadError> {
        let follows_study_order = self.study.ordered(variable).as_ref() == Some(variable);
        let column = self.in_states_of(variable)?;
        Ok(self.ordinal_if_declared(column, follows_study_order))
    }

    /// Each row's label, with variants of one label made equal; `None` for a missing value.
    pub(crate) fn identifiers(&mut self, merge_case: bool) -> Vec<Option<String>> {
        // `1.1` and `1.10` may be two things, but a spreadsheet can turn `1` into `1.0`.
        for label in &mut self.labels {
            let has_zero_fraction = label.text.trim_end_matches('0').ends_with(['.', ',']);
            if !has_zero_fraction {
                label.number = None;
            }
        }
        let mut identifier_of_text = vec![None; self.column.texts.len()];
        if merge_case {
            let groups = group_labels(&self.labels);
            self.notes.extend(merge_notes(self.name, &groups));
            for group in &groups {
                for label in &group.labels {
                    identifier_of_text[label.text_index] = Some(group.name.clone());
                }
            }
        } else {
            for label in &self.labels {
                identifier_of_text[label.text_index] = Some(label.spelling());
            }
        }
        self.column.text_indices().map(|index| identifier_of_text[index].clone()).collect()
    }

    /// Marks `column` as ordinal if the study says so, or notes why that cannot be.
    fn ordinal_if_declared(&mut self, column: Column, follows_study_order: bool) -> Column {
        let name = self.name;
        if !self.study.is_ordinal(name) || column.is_ordinal() {
            return column;
        }
        let obstacle = match (self.study.not_applicable(name), column.categories()) {
            (Some(state), _) => {
                format!("its state `{state}` (not applicable) is no part of the order")
            }
            (None, Ok((variable, codes))) if follows_study_order => {
                return Column::ordinal(variable.clone(), codes.to_vec())
                    .expect("the codes are the variable's");
            }
            _ => "the model's states do not follow the study's order".to_owned(),
        };
        self.notes
            .push(format!("`{name}` was read as categorical and not as ordinal, as {obstacle}"));
        column
    }

    fn numeric(&self) -> Result<Column, ReadError> {
        Column::numeric(self.name, self.numbers()?).map_err(|cause| self.sheet.error(None, cause))
    }

    fn binned(&self, numbers: &[f64], cuts: Vec<f64>) -> Result<Column, ReadError> {
        Column::binned(self.name, numbers, cuts).map_err(|cause| self.sheet.error(None, cause))
    }

    /// Numbers that vary too little to be cut become categories.
    fn binned_at_quantiles(&mut self, bins: usize) -> Result<Column, ReadError> {
        let numbers = self.numbers()?;
        let cuts = quantile_cuts(&numbers, bins);
        if cuts.is_empty() {
            return self.categorical();
        }
        self.unbinned = Some(Unbinned { numbers: self.numeric()?, bins });
        self.binned(&numbers, cuts)
    }

    /// The number in each row, with NaN for a missing value.
    fn numbers(&self) -> Result<Vec<f64>, ReadError> {
        self.refuse_ambiguous_number()?;
        let mut number_of_text = vec![f64::NAN; self.column.texts.len()];
        for label in &self.labels {
            number_of_text[label.text_index] =
                label.number.ok_or_else(|| self.stray_word(label))?;
        }
        Ok(self.column.text_indices().map(|index| number_of_text[index]).collect())
    }

    /// As [`Self::numbers`], but "not applicable" may be a word. `None` if there is any other.
    pub(crate) fn numbers_where_applicable(&self) -> Option<Vec<f64>> {
        if !self.words().is_empty() {
            return None;
        }
        let mut number_of_text = vec![f64::NAN; self.column.texts.len()];
        for label in &self.labels {
            number_of_text[label.text_index] = label.number.unwrap_or(f64::NAN);
        }
        Some(self.column.text_indices().map(|index| number_of_text[index]).collect())
    }

    /// In ascending order.
    fn distinct_numbers(&self) -> Vec<f64> {
        let mut numbers: Vec<_> = self.labels.iter().filter_map(|label| label.number).collect();
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        numbers
    }

    fn refuse_ambiguous_number(&self) -> Result<(), ReadError> {
        let Some(text_index) = self.first_ambiguous else { return Ok(()) };
        let message = format!(
            "`{}` could be a fraction or thousands; say which with {} or {}",
            self.column.texts[text_index],
            Setting::Decimal.to("point"),
            Setting::Decimal.to("comma")
        );
        Err(self.sheet.cell_error(self.column, text_index, message))
    }

    fn stray_word(&self, word: &Label<'_>) -> ReadError {
        let message = format!(
            "`{}` stands among numbers; correct it or, in a study file, list it under `missing` or \
             give the column `type = \"categorical\"`",
            word.text
        );
        self.error_at(word, message)
    }

    /// An error at the first cell that holds `label`.
    fn error_at(&self, label: &Label<'_>, message: impl Display) -> ReadError {
        self.sheet.cell_error(self.column, label.text_index, message)
    }
}
