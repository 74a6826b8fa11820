//! Deciding what one column is.

use synod_data::{Column, GAP, MAX_STATES, Variable, quantile_cuts};
use synod_files::unescape_cell;
use synod_words::Setting;

use crate::labels::{Entry, Group, folded, group, merge_notes};
use crate::numbers::Ambiguous;
use crate::sheet::TextColumn;
use crate::study::Declared;
use crate::{ReadError, Sheet, Study};

/// Numbers with no more distinct values than this are categories.
const MOST_NUMERIC_STATES: usize = 10;
/// In a shorter column, values that never repeat are no sign of an identifier.
const FEWEST_ROWS_FOR_IDENTIFIER: usize = 11;
/// Words that often stand for a gap but may be answers, in lower case.
const GAP_WORDS: [&str; 10] = ["?", ".", "-", "--", "na", "n/a", "#n/a", "nan", "null", "missing"];

/// A column as it was before it was cut at its quantiles, so that some of its rows can be cut at theirs.
#[derive(Clone, Debug)]
pub struct Unbinned {
    /// The numeric column.
    pub numbers: Column,
    /// How many bins were asked for.
    pub bins: usize,
}

/// One column of a sheet on its way to a type.
pub(crate) struct Typing<'a> {
    sheet: &'a Sheet,
    column: &'a TextColumn,
    study: &'a Study,
    entries: Vec<Entry<'a>>,
    ambiguous: Option<usize>,
    pub(crate) notes: Vec<String>,
    /// The numbers, if they were cut into bins of equal size.
    pub(crate) unbinned: Option<Unbinned>,
}

impl<'a> Typing<'a> {
    pub(crate) fn new(sheet: &'a Sheet, column: usize, study: &'a Study) -> Self {
        let column = &sheet.columns[column];
        let decimal = sheet.decimal.within(column.texts.iter().map(|text| &**text));
        let (mut entries, mut ambiguous) = (Vec::new(), None);
        for (text, (cell, rows)) in column.texts.iter().zip(column.counts()).enumerate() {
            let number = decimal.parse(cell).unwrap_or_else(|Ambiguous| {
                ambiguous.get_or_insert(text);
                None
            });
            if !study.is_gap(&column.name, cell, number) {
                entries.push(Entry { text, label: unescape_cell(cell), rows, number });
            }
        }
        Self { sheet, column, study, entries, ambiguous, notes: Vec::new(), unbinned: None }
    }

    /// The column as the study declares it or else as it looks; `None` if it is no variable.
    /// A column that is `needed` is never taken for an identifier.
    pub(crate) fn interpret(&mut self, needed: bool) -> Result<Option<Column>, ReadError> {
        let name = self.column.name.as_str();
        let declared = self.study.declared(name);
        if self.entries.is_empty() && !matches!(declared, Declared::States(_)) {
            self.notes.push(format!("`{name}` has no values and was left out"));
            return Ok(None);
        }
        let column = match declared {
            Declared::States(states) => {
                let skipped = self
                    .study
                    .not_applicable(name)
                    .filter(|label| !states.iter().any(|state| state == label));
                self.conform(&self.variable(states.iter().map(String::as_str).chain(skipped))?)?
            }
            Declared::Categorical => self.categorical()?,
            Declared::OrderedNumbers => self.ordered_numbers()?,
            Declared::Continuous => self.numeric()?,
            Declared::Cuts(cuts) => self.binned(&self.numbers()?, cuts.clone())?,
            Declared::Bins(bins) => {
                let numbers = self.numbers()?;
                let cuts = quantile_cuts(&numbers, *bins);
                if cuts.is_empty() {
                    self.categorical()?
                } else {
                    self.unbinned = Some(Unbinned { numbers: self.numeric()?, bins: *bins });
                    self.binned(&numbers, cuts)?
                }
            }
            Declared::Nothing if !needed && self.is_identifier() => {
                self.notes.push(format!(
                    "`{name}` looks like an identifier or free text and was left out; to keep it, give its `type` in a study file"
                ));
                return Ok(None);
            }
            Declared::Nothing if self.is_numeric() && self.study.not_applicable(name).is_none() => {
                self.numeric()?
            }
            Declared::Nothing => self.guessed_categorical()?,
        };
        if self.entries.len() == 1 {
            self.notes.push(format!(
                "`{name}` has only the value `{}`; it was kept, but can explain nothing",
                self.entries[0].label
            ));
        }
        Ok(Some(self.with_order(column, true)))
    }

    /// The column in the states of a model's `variable`, which keep the model's order.
    pub(crate) fn conform_to_model(&mut self, variable: &Variable) -> Result<Column, ReadError> {
        let is_in_order = self.study.ordered(variable).as_ref() == Some(variable);
        Ok(self.with_order(self.conform(variable)?, is_in_order))
    }

    /// Marks `column` as ordinal if the study says so, or notes why that cannot be.
    fn with_order(&mut self, column: Column, is_in_order: bool) -> Column {
        let name = &self.column.name;
        if !self.study.is_ordinal(name) || column.is_ordinal() {
            return column;
        }
        let obstacle = match (self.study.not_applicable(name), column.categories()) {
            (Some(label), _) => {
                format!("its state `{label}` (not applicable) is no part of the order")
            }
            (None, Ok((variable, codes))) if is_in_order => {
                return Column::ordinal(variable.clone(), codes.to_vec())
                    .expect("the codes are the variable's");
            }
            _ => "the model's states do not follow the study's order".to_owned(),
        };
        self.notes
            .push(format!("`{name}` was read as categorical and not as ordinal, as {obstacle}"));
        column
    }

    /// The column in the states of `variable`.
    fn conform(&self, variable: &Variable) -> Result<Column, ReadError> {
        if !variable.cuts().is_empty() {
            self.refuse_ambiguity()?;
        }
        let mut codes = vec![GAP; self.column.texts.len()];
        for entry in &self.entries {
            let alike = || {
                let mut codes = (0..=u8::MAX)
                    .zip(variable.states())
                    .filter(|(_, state)| folded(state) == folded(entry.label));
                codes.next().filter(|_| codes.next().is_none()).map(|(code, _)| code)
            };
            let code = variable.code(entry.label).or_else(|unknown| {
                variable.code(&entry.spelling()).ok().or_else(alike).ok_or(unknown)
            });
            codes[entry.text] =
                code.map_err(|unknown| self.sheet.cell_error(self.column, entry.text, unknown))?;
        }
        Ok(self.coded(variable.clone(), &codes))
    }

    /// Each row's label, with variants of one label made equal; `None` for a gap.
    pub(crate) fn identifiers(&mut self, merge_case: bool) -> Vec<Option<String>> {
        // `1.1` and `1.10` may be two things, but a spreadsheet can turn `1` into `1.0`.
        let is_whole = |entry: &Entry<'_>| entry.label.trim_end_matches('0').ends_with(['.', ',']);
        self.entries
            .iter_mut()
            .filter(|entry| !is_whole(entry))
            .for_each(|entry| entry.number = None);
        let mut labels = vec![None; self.column.texts.len()];
        self.entries.iter().for_each(|entry| labels[entry.text] = Some(entry.spelling()));
        if merge_case {
            let groups = group(&self.entries);
            self.notes.extend(merge_notes(&self.column.name, &groups));
            for group in &groups {
                group
                    .entries
                    .iter()
                    .for_each(|entry| labels[entry.text] = Some(group.label.clone()));
            }
        }
        self.column.cells().map(|text| labels[text].clone()).collect()
    }

    fn rows_where(&self, counted: impl Fn(&Entry<'_>) -> bool) -> usize {
        self.entries.iter().filter(|entry| counted(entry)).map(|entry| entry.rows).sum()
    }

    fn distinct_numbers(&self) -> Vec<f64> {
        let mut numbers: Vec<_> = self.entries.iter().filter_map(|entry| entry.number).collect();
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        numbers
    }

    fn is_identifier(&self) -> bool {
        let rows = self.rows_where(|_| true);
        if !self.is_numeric() {
            let labels = self.entries.len();
            let mostly_distinct = labels >= FEWEST_ROWS_FOR_IDENTIFIER && 5 * labels > 4 * rows;
            return self.ambiguous.is_none() && (mostly_distinct || labels > MAX_STATES);
        }
        let numbers = self.distinct_numbers();
        let counts_up =
            numbers.len() == rows && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
        let last_word =
            self.column.name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let named_so = last_word.eq_ignore_ascii_case("id")
            || last_word.ends_with("Id")
            || last_word.ends_with("ID") && last_word.contains(char::is_lowercase);
        numbers.iter().all(|number| number.fract() == 0.0) && (counts_up || named_so)
    }

    /// Whether the column holds measurements, perhaps with stray words among them.
    fn is_numeric(&self) -> bool {
        let (numbers, rows) =
            (self.distinct_numbers(), self.rows_where(|entry| entry.number.is_some()));
        let seldom_repeated = 2 * numbers.len() > rows
            && numbers.len() > 2
            && numbers.iter().any(|number| number.fract() != 0.0);
        let words = self.entries.iter().filter(|entry| entry.number.is_none()).count();
        (numbers.len() > MOST_NUMERIC_STATES || seldom_repeated)
            && (words <= 3 || 2 * rows > self.rows_where(|_| true))
    }

    fn refuse_ambiguity(&self) -> Result<(), ReadError> {
        let Some(text) = self.ambiguous else { return Ok(()) };
        let message = format!(
            "`{}` could be a fraction or thousands; say which with {} or {}",
            self.column.texts[text],
            Setting::Decimal.to("point"),
            Setting::Decimal.to("comma")
        );
        Err(self.sheet.cell_error(self.column, text, message))
    }

    fn stray_word(&self, entry: &Entry<'_>) -> ReadError {
        let message = format!(
            "`{}` stands among numbers; correct it or, in a study file, list it under `missing` or give the column \
             `type = \"categorical\"`",
            entry.label
        );
        self.sheet.cell_error(self.column, entry.text, message)
    }

    fn numbers(&self) -> Result<Vec<f64>, ReadError> {
        self.refuse_ambiguity()?;
        let mut numbers = vec![f64::NAN; self.column.texts.len()];
        for entry in &self.entries {
            numbers[entry.text] = entry.number.ok_or_else(|| self.stray_word(entry))?;
        }
        Ok(self.column.cells().map(|text| numbers[text]).collect())
    }

    fn numeric(&self) -> Result<Column, ReadError> {
        Column::numeric(&self.column.name, self.numbers()?)
            .map_err(|cause| self.sheet.error(None, cause))
    }

    fn binned(&self, numbers: &[f64], cuts: Vec<f64>) -> Result<Column, ReadError> {
        Column::binned(&self.column.name, numbers, cuts)
            .map_err(|cause| self.sheet.error(None, cause))
    }

    /// One state for each number, ascending. Words have no order until the study lists them.
    fn ordered_numbers(&mut self) -> Result<Column, ReadError> {
        self.refuse_ambiguity()?;
        let name = &self.column.name;
        let skipped = self.study.not_applicable(name).map(folded);
        let is_word = |entry: &&Entry<'_>| {
            entry.number.is_none() && skipped.as_ref() != Some(&folded(entry.label))
        };
        if let Some(word) = self.entries.iter().find(is_word) {
            let message = format!(
                "`{}` is no number, and the alphabet is no order for an ordinal column; in the study file, list the column's \
                 `states` from lowest to highest or, if this is a gap, list it under `missing`",
                word.label
            );
            return Err(self.sheet.cell_error(self.column, word.text, message));
        }
        let count = self.distinct_numbers().len();
        if count > MAX_STATES {
            let message = format!(
                "`{name}` has {count} different numbers, and an ordinal column takes at most {MAX_STATES}; give it \
                 `type = \"continuous\"` or `bins`"
            );
            return Err(self.sheet.error(None, message));
        }
        self.categorical()
    }

    fn guessed_categorical(&mut self) -> Result<Column, ReadError> {
        self.refuse_ambiguity()?;
        let skipped = self.study.not_applicable(&self.column.name);
        let words: Vec<_> = self
            .entries
            .iter()
            .filter(|entry| {
                entry.number.is_none()
                    && skipped.is_none_or(|label| folded(label) != folded(entry.label))
            })
            .collect();
        let looks_like_gap =
            |entry: &Entry<'_>| GAP_WORDS.contains(&entry.label.to_lowercase().as_str());
        if let [word] = words[..]
            && self.distinct_numbers().len() > 1
            && (looks_like_gap(word) || word.rows == 1 && self.rows_where(|_| true) >= 20)
        {
            return Err(self.stray_word(word));
        }
        // A lone `-` beside a `+` is a test result.
        let has_plus = words.iter().any(|entry| entry.label.starts_with('+'));
        for entry in words.iter().filter(|entry| looks_like_gap(entry) && !has_plus) {
            let (name, label) = (&self.column.name, entry.label);
            self.notes.push(format!("in `{name}`, `{label}` was read as an answer; if it is a gap, list it under `missing` in a study file"));
        }
        self.categorical()
    }

    fn categorical(&mut self) -> Result<Column, ReadError> {
        let mut groups = group(&self.entries);
        self.notes.extend(merge_notes(&self.column.name, &groups));
        // "Not applicable" is the last state, whether the file spells it out or leaves the cell empty.
        if let Some(skipped) = self.study.not_applicable(&self.column.name) {
            let spelt = groups
                .iter()
                .position(|group| group.label.to_lowercase() == skipped.to_lowercase());
            let entries = spelt.map(|place| groups.remove(place).entries).unwrap_or_default();
            groups.push(Group { label: skipped.to_owned(), entries });
        }
        let variable = self.variable(groups.iter().map(|group| group.label.as_str()))?;
        let mut codes = vec![GAP; self.column.texts.len()];
        for (code, group) in (0..=u8::MAX).zip(&groups) {
            group.entries.iter().for_each(|entry| codes[entry.text] = code);
        }
        Ok(self.coded(variable, &codes))
    }

    fn variable<'s>(&self, states: impl Iterator<Item = &'s str>) -> Result<Variable, ReadError> {
        Variable::new(&self.column.name, states).map_err(|cause| self.sheet.error(None, cause))
    }

    fn coded(&self, variable: Variable, codes: &[u8]) -> Column {
        Column::categorical(variable, self.column.cells().map(|text| codes[text]).collect())
            .expect("the codes are the variable's")
    }
}
