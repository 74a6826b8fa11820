//! The ways in which files state a conditional probability table, and filling in the whole table.

use synod_data::{Variable, table_cells};

use crate::noisy_max::noisy_max;
use crate::token::{ParseError, Word};

pub(crate) struct DraftTable<'a> {
    pub(crate) child: Word<'a>,
    pub(crate) parents: Vec<Word<'a>>,
    /// Each with its offset in the text.
    pub(crate) entries: Vec<(usize, Entry<'a>)>,
}

/// Some or all of the probabilities of one table.
pub(crate) enum Entry<'a> {
    /// The whole table, the child's state varying slowest.
    ChildSlowest(Vec<f64>),
    /// The whole table, the child's state varying fastest.
    ChildFastest(Vec<f64>),
    /// The row for these states of the parents.
    NamedRow(Vec<Word<'a>>, Vec<f64>),
    /// The row for the states of the parents that have these numbers, from 0.
    NumberedRow(Vec<Word<'a>>, Vec<f64>),
    /// Every row that is not given.
    Default(Vec<f64>),
    /// The one possible state of the child in each row.
    Deterministic(Vec<Word<'a>>),
    /// The same by the numbers of the states, which must exist.
    DeterministicCodes(Vec<usize>),
    /// The arguments of [`noisy_max`].
    NoisyMax { strengths: Vec<f64>, parameters: Vec<f64> },
}

impl DraftTable<'_> {
    /// The whole table, the child's state varying fastest.
    pub(crate) fn probabilities(
        &self,
        child: &Variable,
        parents: &[&Variable],
    ) -> Result<Vec<f64>, ParseError> {
        let state_counts = parents.iter().chain([&child]).map(|member| member.state_count());
        let cells = table_cells(state_counts)
            .map_err(|cause| self.child.error(format!("`{}`: {cause}", child.name())))?;
        let mut filler = TableFiller {
            child,
            parents,
            probabilities: vec![0.0; cells],
            is_given: vec![false; cells / child.state_count()],
            default_row: None,
        };
        for (offset, entry) in &self.entries {
            filler.add(*offset, entry)?;
        }
        filler.finish(self.child.offset)
    }
}

/// A table of which some rows are known. Each `offset` is where an error would point.
struct TableFiller<'a> {
    child: &'a Variable,
    parents: &'a [&'a Variable],
    probabilities: Vec<f64>,
    /// For each row, whether an entry has given it.
    is_given: Vec<bool>,
    default_row: Option<Vec<f64>>,
}

impl TableFiller<'_> {
    fn add(&mut self, offset: usize, entry: &Entry<'_>) -> Result<(), ParseError> {
        let states = self.child.state_count();
        match entry {
            Entry::ChildFastest(values) => self.set_all_rows(offset, values),
            Entry::ChildSlowest(values) => {
                self.check_length(offset, values, self.probabilities.len())?;
                let rows = self.is_given.len();
                for row in 0..rows {
                    self.set_row(offset, row, values[row..].iter().step_by(rows))?;
                }
                Ok(())
            }
            Entry::NamedRow(labels, values) => {
                self.set_labelled_row(offset, labels, code_of_name, values)
            }
            Entry::NumberedRow(labels, values) => {
                self.set_labelled_row(offset, labels, code_of_number, values)
            }
            Entry::Default(values) => {
                self.check_length(offset, values, states)?;
                self.default_row = Some(values.clone());
                Ok(())
            }
            Entry::Deterministic(outcomes) => {
                let codes = outcomes.iter().map(|&outcome| code_of_name(self.child, outcome));
                self.set_deterministic(offset, &codes.collect::<Result<Vec<_>, _>>()?)
            }
            Entry::DeterministicCodes(codes) => self.set_deterministic(offset, codes),
            Entry::NoisyMax { strengths, parameters } => {
                let values = noisy_max(strengths, parameters, states, self.parents)
                    .map_err(|cause| self.error(offset, cause))?;
                self.set_all_rows(offset, &values)
            }
        }
    }

    fn finish(mut self, offset: usize) -> Result<Vec<f64>, ParseError> {
        let states = self.child.state_count();
        for row in (0..self.is_given.len()).filter(|&row| !self.is_given[row]) {
            let Some(default_row) = &self.default_row else {
                let label = row_label(self.parents, row);
                return Err(self.error(offset, format!("the row {label} is missing; add it")));
            };
            self.probabilities[row * states..][..states].copy_from_slice(default_row);
        }
        Ok(self.probabilities)
    }

    fn set_all_rows(&mut self, offset: usize, values: &[f64]) -> Result<(), ParseError> {
        self.check_length(offset, values, self.probabilities.len())?;
        for (row, values) in values.chunks_exact(self.child.state_count()).enumerate() {
            self.set_row(offset, row, values)?;
        }
        Ok(())
    }

    /// Sets the row for which `labels` give each parent's state, as `code_of` reads them.
    fn set_labelled_row(
        &mut self,
        offset: usize,
        labels: &[Word<'_>],
        code_of: fn(&Variable, Word<'_>) -> Result<usize, ParseError>,
        values: &[f64],
    ) -> Result<(), ParseError> {
        self.check_length(offset, values, self.child.state_count())?;
        if labels.len() != self.parents.len() {
            let message =
                format!("a row names {} states for {} parents", labels.len(), self.parents.len());
            return Err(self.error(offset, message));
        }
        let mut row = 0;
        for (&label, parent) in labels.iter().zip(self.parents) {
            row = row * parent.state_count() + code_of(parent, label)?;
        }
        self.set_row(offset, row, values)
    }

    fn set_row<'v>(
        &mut self,
        offset: usize,
        row: usize,
        values: impl IntoIterator<Item = &'v f64>,
    ) -> Result<(), ParseError> {
        if self.is_given[row] {
            let label = row_label(self.parents, row);
            return Err(self.error(offset, format!("the row {label} is given twice; keep one")));
        }
        self.is_given[row] = true;
        let states = self.child.state_count();
        for (cell, &value) in self.probabilities[row * states..][..states].iter_mut().zip(values) {
            *cell = value;
        }
        Ok(())
    }

    fn set_deterministic(&mut self, offset: usize, outcomes: &[usize]) -> Result<(), ParseError> {
        let rows = self.is_given.len();
        if outcomes.len() != rows {
            let message = format!("{} states stand where {rows} are needed", outcomes.len());
            return Err(self.error(offset, message));
        }
        let mut values = vec![0.0; self.probabilities.len()];
        for (row, &outcome) in values.chunks_exact_mut(self.child.state_count()).zip(outcomes) {
            row[outcome] = 1.0;
        }
        self.set_all_rows(offset, &values)
    }

    fn check_length(&self, offset: usize, values: &[f64], needed: usize) -> Result<(), ParseError> {
        if values.len() == needed {
            return Ok(());
        }
        let message = format!("{} probabilities stand where {needed} are needed", values.len());
        Err(self.error(offset, message))
    }

    fn error(&self, offset: usize, message: String) -> ParseError {
        ParseError::at(offset, format!("in the table of `{}`, {message}", self.child.name()))
    }
}

fn code_of_name(variable: &Variable, state: Word<'_>) -> Result<usize, ParseError> {
    variable.code(state.text).map(usize::from).map_err(|unknown| state.error(unknown))
}

fn code_of_number(variable: &Variable, number: Word<'_>) -> Result<usize, ParseError> {
    match number.text.parse() {
        Ok(code) if code < variable.state_count() => Ok(code),
        _ => Err(number.error(format!(
            "`{}` has no state number {}; its states are numbered from 0",
            variable.name(),
            number.text
        ))),
    }
}

/// The number of each parent's state in one row of a table.
pub(crate) fn parent_codes(parents: &[&Variable], mut row: usize) -> Vec<usize> {
    let mut codes = vec![0; parents.len()];
    for (code, parent) in codes.iter_mut().zip(parents).rev() {
        *code = row % parent.state_count();
        row /= parent.state_count();
    }
    codes
}

/// The parents' states in one row of a table, as `(a, b)`.
pub(crate) fn row_label(parents: &[&Variable], row: usize) -> String {
    let codes = parents.iter().zip(parent_codes(parents, row));
    let states: Vec<_> = codes.map(|(parent, code)| parent.states()[code].as_str()).collect();
    format!("({})", states.join(", "))
}
