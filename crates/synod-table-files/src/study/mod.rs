//! The study file: what the user knows about the data.

mod order;
mod skip_logic;
mod structure;
mod syntax;

use std::collections::BTreeMap;

use synod_data::position_of;

use crate::{ReadError, Sheet, Source};

/// What the user knows about a table. The default knows nothing.
#[derive(Clone, Debug, Default)]
pub struct Study {
    file: String,
    /// The file as it was written, for a shard to carry.
    text: String,
    /// The texts that mean a gap, each with its value if it is a number. `None` means `NA`.
    missing: Option<Vec<(String, Option<f64>)>>,
    ignore: Vec<Mention>,
    /// Columns ignored by the caller and not by the file.
    also_ignored: Vec<String>,
    variables: BTreeMap<String, VariableEntry>,
    structure: structure::Structure,
}

/// A name, and the line of the study file on which it stands.
#[derive(Clone, Debug)]
struct Mention {
    name: String,
    line: usize,
}

#[derive(Clone, Debug)]
struct VariableEntry {
    line: usize,
    declared: Declared,
    /// Whether it has `type = "ordinal"`.
    is_ordinal: bool,
    /// Each gate with the states that open it; empty if the variable is always asked.
    gates: Vec<(Mention, Vec<String>)>,
    not_applicable: String,
}

/// The type that the study gives a column.
#[derive(Clone, Debug)]
pub(crate) enum Declared {
    Nothing,
    Categorical,
    Continuous,
    /// Ordinal without `states`: each number is a state.
    OrderedNumbers,
    States(Vec<String>),
    Cuts(Vec<f64>),
    Bins(usize),
}

impl Study {
    /// The text of its file; empty if there is none.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads a study file, in TOML.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        syntax::parse(source)
    }

    /// The same study, which also leaves out `columns`.
    #[must_use]
    pub fn ignoring(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.also_ignored.extend(columns.into_iter().map(Into::into));
        self
    }

    /// What this study says about reading the columns that `sheet` has.
    pub(crate) fn within(&self, sheet: &Sheet) -> Self {
        let has = |name: &str| sheet.headers().any(|header| header == name);
        let mut study = Self { structure: structure::Structure::default(), ..self.clone() };
        study.ignore.retain(|mention| has(&mention.name));
        study.also_ignored.retain(|name| has(name));
        study
            .variables
            .retain(|name, entry| has(name) && entry.gates.iter().all(|(gate, _)| has(&gate.name)));
        study
    }

    /// This study without its entries for columns that only `other` has.
    #[must_use]
    pub fn apart_from(&self, other: &Sheet, own: &Sheet) -> Self {
        let is_foreign = |name: &str| other.position(name).is_ok() && own.position(name).is_err();
        let mut study = self.clone();
        study.ignore.retain(|mention| !is_foreign(&mention.name));
        study.also_ignored.retain(|name| !is_foreign(name));
        study.variables.retain(|name, _| !is_foreign(name));
        study
    }

    pub(crate) fn ignores(&self, column: &str) -> bool {
        self.ignore
            .iter()
            .map(|mention| &mention.name)
            .chain(&self.also_ignored)
            .any(|name| name == column)
    }

    pub(crate) fn declared(&self, column: &str) -> &Declared {
        self.variables.get(column).map_or(&Declared::Nothing, |entry| &entry.declared)
    }

    /// The state of `column` where it does not apply, if it has skip logic.
    pub(crate) fn not_applicable(&self, column: &str) -> Option<&str> {
        self.variables
            .get(column)
            .filter(|entry| !entry.gates.is_empty())
            .map(|entry| entry.not_applicable.as_str())
    }

    /// A text that the study names as a state of the column is never a gap.
    pub(crate) fn is_gap(&self, column: &str, text: &str, number: Option<f64>) -> bool {
        let listed = match &self.missing {
            Some(missing) => missing
                .iter()
                .any(|(word, value)| word == text || number.is_some() && *value == number),
            None => text == "NA",
        };
        let is_state = || {
            self.not_applicable(column) == Some(text)
                || matches!(self.declared(column), Declared::States(states) if states.iter().any(|state| state == text))
        };
        text.is_empty() || listed && !is_state()
    }

    /// Checks that every column the study mentions is in `sheet`.
    pub(crate) fn check_columns(&self, sheet: &Sheet) -> Result<(), ReadError> {
        for name in &self.also_ignored {
            sheet.position(name)?;
        }
        let gates = self.variables.values().flat_map(|entry| &entry.gates).map(|(gate, _)| gate);
        let mentions = self
            .ignore
            .iter()
            .chain(gates)
            .chain(self.structure.mentions())
            .map(|mention| (&mention.name, mention.line));
        for (name, line) in
            mentions.chain(self.variables.iter().map(|(name, entry)| (name, entry.line)))
        {
            position_of("column of the table", name, sheet.headers())
                .map_err(|unknown| self.error(Some(line), unknown))?;
        }
        Ok(())
    }

    /// Checks that the statements on structure name only these variables, where there is no table.
    pub fn check_structure(&self, names: &[&str]) -> Result<(), ReadError> {
        for Mention { name, line } in self.structure.mentions() {
            position_of("variable", name, names.iter().copied())
                .map_err(|unknown| self.error(Some(*line), unknown))?;
        }
        Ok(())
    }

    fn error(&self, line: Option<usize>, message: impl ToString) -> ReadError {
        ReadError::new(&self.file, line, message)
    }
}
