//! Turning one column of text into a typed column.

mod categories;
mod decision;
mod gaps;
mod guess;
mod leniency;
mod measurements;
mod spellings;

use std::fmt::Display;

use synod_data::{Column, MAX_STATES, Unbinned, Variable, quantile_cuts, sorted_numbers};
use synod_files::{ReadError, unescape_cell};
use synod_words::Setting;

pub use self::decision::{Decision, LeftOut};
pub(crate) use self::gaps::note_on_gap_words;
pub(crate) use self::guess::MAX_NUMERIC_STATES;
pub use self::leniency::NumberStyle;
use crate::dates::is_date;
use crate::decimal_mark::{Ambiguous, DecimalMark};
use crate::gap_words::is_gap_word;
use crate::labels::{Label, group_labels, merge_notes};
use crate::numbers::parse_with_either_mark;
use crate::quantities::Quantity;
use crate::sheet::{Sheet, TextColumn};
use crate::study::{DeclaredType, Study};

/// Gives one column of a sheet its type, and gathers the notes on doing so.
pub(crate) struct ColumnTyper<'a> {
    sheet: &'a Sheet,
    column: &'a TextColumn,
    name: &'a str,
    study: &'a Study,
    /// The variable of the model for which the column is read.
    model_variable: Option<&'a Variable>,
    decimal_mark: DecimalMark,
    /// The distinct texts that are not missing values.
    labels: Vec<Label<'a>>,
    /// The numbers of the labels, ascending.
    distinct_numbers: Vec<f64>,
    /// Whether the numbers only put labels such as `10 mg` in order.
    is_ranked: bool,
    /// What keeps the labels from being read as numbers.
    fault: Option<Fault>,
    /// A label that shows how the unit is written.
    unit: Option<Quantity<'a>>,
    gap_words: Vec<&'a str>,
    suspected_codes: Vec<String>,
    left_out: Option<LeftOut>,
    pub(crate) notes: Vec<String>,
    /// The numbers, if they were cut into bins of equal size.
    pub(crate) unbinned: Option<Unbinned>,
}

/// A text whose number is in doubt. That is an error only if the column is used as numbers.
struct Fault {
    text_index: usize,
    message: String,
}

impl Fault {
    fn ambiguous(text_index: usize, text: &str) -> Self {
        let message = format!(
            "`{text}` could be a fraction or thousands; say which with {} or {}",
            Setting::Decimal.to("point"),
            Setting::Decimal.to("comma")
        );
        Self { text_index, message }
    }
}

impl<'a> ColumnTyper<'a> {
    pub(crate) fn new(sheet: &'a Sheet, column: usize, study: &'a Study) -> Self {
        Self::literal(sheet, column, study).interpreted()
    }

    /// A typer that knows the states and bins of a model's `variable`.
    pub(crate) fn for_model(
        sheet: &'a Sheet,
        column: usize,
        study: &'a Study,
        variable: &'a Variable,
    ) -> Self {
        Self { model_variable: Some(variable), ..Self::literal(sheet, column, study) }.interpreted()
    }

    /// A typer that knows only plain numbers, and the missing values that the study lists.
    pub(crate) fn literal(sheet: &'a Sheet, column: usize, study: &'a Study) -> Self {
        let column = &sheet.columns[column];
        let name = column.name.as_str();
        let metadata = &column.metadata;
        // The point of a stored number says nothing about the texts beside it.
        let is_stored = |text: &str| metadata.holds_numbers && !text.contains(',');
        let typed = column.distinct_texts().filter(|text| !(is_stored(text) && text.contains('.')));
        let decimal_mark = sheet.decimal_mark.for_column(typed, &column.texts);
        let na_is_level =
            !study.lists_missing_values() && metadata.levels.iter().any(|level| level == "NA");
        let row_counts = column.counts();
        let mut labels = Vec::with_capacity(row_counts.len());
        let mut fault = None;
        for (text_index, text) in column.distinct_texts().enumerate() {
            let number = if is_stored(text) {
                Ok(parse_with_either_mark(text))
            } else {
                decimal_mark.parse(text)
            };
            let number = number.unwrap_or_else(|Ambiguous| {
                fault.get_or_insert_with(|| Fault::ambiguous(text_index, text));
                None
            });
            if !study.is_missing_value(name, text, number) || (na_is_level && text == "NA") {
                let row_count = row_counts[text_index];
                let text = unescape_cell(text);
                labels.push(Label { text_index, text, row_count, number, keeps_text: false });
            }
        }
        Self {
            sheet,
            column,
            name,
            study,
            model_variable: None,
            decimal_mark,
            labels,
            distinct_numbers: Vec::new(),
            is_ranked: false,
            fault,
            unit: None,
            gap_words: Vec::new(),
            suspected_codes: Vec::new(),
            left_out: None,
            notes: Vec::new(),
            unbinned: None,
        }
    }

    /// Finds the numbers and the missing values among the words, unless those are declared to be labels.
    fn interpreted(mut self) -> Self {
        let are_labels = matches!(self.study.declared_type(self.name), DeclaredType::Categorical)
            || self.has_levels();
        if self.wants_numbers() || !are_labels {
            self.read_quantities();
            if self.wants_numbers() {
                self.read_dates();
            }
            self.drop_gap_words();
        }
        self.note_marks();
        self.distinct_numbers = ascending(self.labels.iter().filter_map(|label| label.number));
        self
    }

    /// Whether the study or the model says that the column holds measurements.
    fn wants_numbers(&self) -> bool {
        match self.model_variable {
            Some(variable) => !variable.cuts().is_empty(),
            None => matches!(
                self.study.declared_type(self.name),
                DeclaredType::Continuous | DeclaredType::Cuts(_) | DeclaredType::Bins(_)
            ),
        }
    }

    /// Whether nothing says what the column is. Skip logic needs a state for "not applicable".
    fn may_guess_numbers(&self) -> bool {
        self.model_variable.is_none()
            && matches!(self.study.declared_type(self.name), DeclaredType::Undeclared)
            && self.study.not_applicable(self.name).is_none()
            && !self.has_levels()
    }

    /// Whether the file declares the column's categories, and a variable can hold them.
    fn has_levels(&self) -> bool {
        !self.column.metadata.levels.is_empty() && self.labels.len() <= MAX_STATES
    }

    /// Whether the study or the model has a state of this name.
    fn is_named_state(&self, text: &str) -> bool {
        let is_state = |variable: &Variable| variable.states().iter().any(|state| state == text);
        self.study.names_state(self.name, text) || self.model_variable.is_some_and(is_state)
    }

    /// What was decided so far.
    pub(crate) fn decision(&self) -> Decision {
        Decision {
            column: self.name.to_owned(),
            left_out: self.left_out,
            unit: self.unit.as_ref().map(Quantity::unit),
            gap_words: self.gap_words.iter().map(|&word| word.to_owned()).collect(),
            suspected_codes: self.suspected_codes.clone(),
        }
    }

    /// The column as the study declares it or else as it looks; `None` if it is no variable.
    /// A column that `is_needed` is left out only if it is empty.
    pub(crate) fn typed_column(&mut self, is_needed: bool) -> Result<Option<Column>, ReadError> {
        let name = self.name;
        let declared = self.study.declared_type(name);
        self.tell_codes_from_numbers();
        self.left_out = match declared {
            DeclaredType::States(_) => None,
            _ if self.labels.is_empty() => Some(LeftOut::Empty),
            DeclaredType::Undeclared if !is_needed => self.reason_to_leave_out(),
            _ => None,
        };
        if let Some(reason) = self.left_out {
            self.notes = vec![reason.note(name)];
            self.gap_words.clear();
            return Ok(None);
        }
        let column = match declared {
            DeclaredType::States(states) => self.in_declared_states(states)?,
            DeclaredType::Categorical => self.categorical()?,
            DeclaredType::OrderedNumbers => self.ordered_numbers()?,
            DeclaredType::Continuous => self.numeric()?,
            DeclaredType::Cuts(cuts) => self.binned(&self.numbers()?, cuts.clone())?,
            DeclaredType::Bins(bins) => self.binned_at_quantiles(*bins)?,
            DeclaredType::Undeclared => self.guessed()?,
        };
        if !self.has_levels() && !matches!(declared, DeclaredType::States(_)) {
            self.note_gap_codes();
        }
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
        let follows_study_order =
            self.study.ordered(self.sheet, variable).as_ref() == Some(variable);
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

    /// Marks `column` as ordinal if the study or the file says so, or notes why that cannot be.
    fn ordinal_if_declared(&mut self, column: Column, follows_study_order: bool) -> Column {
        let name = self.name;
        if !self.study.is_ordinal(self.column) || column.is_ordinal() {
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
        self.refuse_doubtful_number()?;
        // A `?` would be a gap, were it not for the other word.
        let words = self.labels.iter().filter(|label| label.number.is_none());
        match words.min_by_key(|word| is_gap_word(word.text)) {
            Some(word) => Err(self.stray_word(word)),
            None => Ok(self.numbers_among_labels()),
        }
    }

    /// As [`Self::numbers`], but "not applicable" may be a word. `None` if there is any other.
    pub(crate) fn numbers_where_applicable(&self) -> Option<Vec<f64>> {
        self.words().is_empty().then(|| self.numbers_among_labels())
    }

    fn refuse_doubtful_number(&self) -> Result<(), ReadError> {
        let Some(Fault { text_index, message }) = &self.fault else { return Ok(()) };
        Err(self.sheet.cell_error(self.column, *text_index, message))
    }

    fn stray_word(&self, word: &Label<'_>) -> ReadError {
        if is_date(word.text) {
            let message = format!(
                "the date `{}` cannot be read as a number; write all dates as 2021-03-31",
                word.text
            );
            return self.error_at(word, message);
        }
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

/// Each of the `numbers` once, in ascending order.
fn ascending(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut numbers = sorted_numbers(numbers);
    numbers.dedup();
    numbers
}
