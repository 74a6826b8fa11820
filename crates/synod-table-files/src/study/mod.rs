//! The study file: what the user knows about the data.

mod arc_lists;
mod draft;
mod numbers;
mod order;
mod skip_logic;
mod structure;
mod syntax;
mod tetrad;
mod tiers;

use std::collections::BTreeMap;

use synod_data::{Table, position_of};
use synod_files::{ReadError, Source};

pub use self::arc_lists::{ArcList, ArcRule, ListedArc};
pub(crate) use self::draft::toml_key;
use self::structure::Structure;
use crate::sheet::Sheet;

/// What the user knows about a table. The default knows nothing.
#[derive(Clone, Debug, Default)]
pub struct Study {
    file_name: String,
    /// The file as it was written, for a shard to carry.
    text: String,
    /// What stands for a missing value. `None` means `NA`.
    missing: Option<Vec<MissingCode>>,
    ignored_by_file: Vec<Mention>,
    ignored_by_caller: Vec<String>,
    variables: BTreeMap<String, VariableEntry>,
    structure: Structure,
}

/// A name, and the line of the study file on which it stands.
#[derive(Clone, Debug)]
struct Mention {
    name: String,
    line: usize,
}

/// A text that stands for a missing value.
#[derive(Clone, Debug)]
struct MissingCode {
    text: String,
    /// Its value if it is a number, so that `-99` also covers `-99.0`.
    number: Option<f64>,
}

/// What the study says under `[variables]` about one column.
#[derive(Clone, Debug)]
struct VariableEntry {
    line: usize,
    declared_type: DeclaredType,
    /// Whether it has `type = "ordinal"`.
    is_ordinal: bool,
    /// What stands for a missing value in this column alone.
    missing: Vec<MissingCode>,
    /// Its `applies_when`; empty if the question is always asked.
    gates: Vec<Gate>,
    /// The state where the question is not asked.
    not_applicable: String,
}

/// A column whose answer decides whether another question is asked.
#[derive(Clone, Debug)]
struct Gate {
    column: Mention,
    /// The states after which it is asked.
    opening_states: Vec<String>,
}

/// The type that the study gives a column.
#[derive(Clone, Debug)]
pub(crate) enum DeclaredType {
    Undeclared,
    Categorical,
    Continuous,
    /// Ordinal without `states`: each number is a state.
    OrderedNumbers,
    States(Vec<String>),
    Cuts(Vec<f64>),
    /// This many bins of equal size.
    Bins(usize),
}

impl VariableEntry {
    fn has_skip_logic(&self) -> bool {
        !self.gates.is_empty()
    }

    fn gate_columns(&self) -> impl Iterator<Item = &Mention> {
        self.gates.iter().map(|gate| &gate.column)
    }
}

impl Study {
    /// The text of its file; empty if there is none.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads a study file, in TOML, or a knowledge file of Tetrad.
    pub fn parse(source: &Source) -> Result<Self, ReadError> {
        let text = source.text_with_line_feeds()?;
        if tetrad::is_knowledge(&text) {
            return tetrad::parse(source, text);
        }
        syntax::parse(source)
    }

    /// The same study, which also leaves out `columns`.
    #[must_use]
    pub fn ignoring(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.ignored_by_caller.extend(columns.into_iter().map(Into::into));
        self
    }

    /// This study without its entries for columns that `other` has and `sheet` lacks.
    #[must_use]
    pub fn apart_from(&self, other: &Sheet, sheet: &Sheet) -> Self {
        self.keeping_columns(|name| sheet.has_column(name) || !other.has_column(name))
    }

    /// This study with the numbers that it cuts into bins left as numbers, `except` some, and those whose bins skip logic needs.
    #[doc(hidden)]
    #[must_use]
    pub fn without_bins(&self, except: &[&str]) -> Self {
        let gates = || self.variables.values().flat_map(VariableEntry::gate_columns);
        let mut study = self.clone();
        for (name, entry) in &mut study.variables {
            let is_binned =
                matches!(entry.declared_type, DeclaredType::Cuts(_) | DeclaredType::Bins(_));
            if is_binned
                && !except.contains(&name.as_str())
                && !entry.has_skip_logic()
                && gates().all(|gate| gate.name != *name)
            {
                entry.declared_type = DeclaredType::Continuous;
                entry.is_ordinal = false;
            }
        }
        study
    }

    /// What this study says about reading the columns that `sheet` has, and nothing on structure.
    pub(crate) fn for_columns_of(&self, sheet: &Sheet) -> Self {
        let mut study = self.keeping_columns(|name| sheet.has_column(name));
        study.structure = Structure::default();
        study
            .variables
            .retain(|_, entry| entry.gate_columns().all(|gate| sheet.has_column(&gate.name)));
        study
    }

    fn keeping_columns(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let mut study = self.clone();
        study.ignored_by_file.retain(|mention| is_kept(&mention.name));
        study.ignored_by_caller.retain(|name| is_kept(name));
        study.variables.retain(|name, _| is_kept(name));
        study
    }

    pub(crate) fn ignores(&self, column: &str) -> bool {
        self.ignored_by_file.iter().any(|mention| mention.name == column)
            || self.ignored_by_caller.iter().any(|name| name == column)
    }

    pub(crate) fn declared_type(&self, column: &str) -> &DeclaredType {
        self.variables.get(column).map_or(&DeclaredType::Undeclared, |entry| &entry.declared_type)
    }

    /// The state of `column` where it does not apply, if it has skip logic.
    pub(crate) fn not_applicable(&self, column: &str) -> Option<&str> {
        let entry = self.variables.get(column)?;
        entry.has_skip_logic().then_some(&entry.not_applicable)
    }

    /// Whether a cell with this `text`, which may be a `number`, holds no value. A text that the
    /// study names as a state of the column is a value, unless the column's own `missing` lists it.
    #[inline]
    pub(crate) fn is_missing_value(&self, column: &str, text: &str, number: Option<f64>) -> bool {
        let matches_cell =
            |code: &MissingCode| code.text == text || (number.is_some() && code.number == number);
        let is_listed = match &self.missing {
            Some(codes) => codes.iter().any(matches_cell),
            None => text == "NA",
        };
        let is_listed_for_column =
            self.variables.get(column).is_some_and(|entry| entry.missing.iter().any(matches_cell));
        text.is_empty() || is_listed_for_column || (is_listed && !self.names_state(column, text))
    }

    /// Whether it has a `missing` of its own in place of `NA`.
    pub(crate) fn lists_missing_values(&self) -> bool {
        self.missing.is_some()
    }

    pub(crate) fn names_state(&self, column: &str, text: &str) -> bool {
        let is_declared = match self.declared_type(column) {
            DeclaredType::States(states) => states.iter().any(|state| state == text),
            _ => false,
        };
        is_declared || self.not_applicable(column) == Some(text)
    }

    /// Checks that every column the study mentions is in `sheet`.
    pub(crate) fn check_columns(&self, sheet: &Sheet) -> Result<(), ReadError> {
        for name in &self.ignored_by_caller {
            sheet.position(name)?;
        }
        let check = |name: &str, line: usize| {
            position_of("column of the table", name, sheet.headers())
                .map_err(|unknown| self.error(Some(line), unknown))
        };
        let gates = self.variables.values().flat_map(VariableEntry::gate_columns);
        for mention in self.ignored_by_file.iter().chain(gates).chain(self.structure.mentions()) {
            check(&mention.name, mention.line)?;
        }
        for (name, entry) in &self.variables {
            check(name, entry.line)?;
        }
        self.check_arc_lists("column of the table", sheet.headers())
    }

    /// Checks that the statements on structure name only these variables, where there is no table.
    pub fn check_structure(&self, names: &[&str]) -> Result<(), ReadError> {
        for Mention { name, line } in self.structure.mentions() {
            position_of("variable", name, names.iter().copied())
                .map_err(|unknown| self.error(Some(*line), unknown))?;
        }
        self.check_arc_lists("variable", names.iter().copied())
    }

    /// The position in `table` of a column that a statement cannot do without.
    fn required_column(&self, table: &Table, mention: &Mention) -> Result<usize, ReadError> {
        let Mention { name, line } = mention;
        table.position(name).map_err(|_| {
            let message = format!(
                "`{name}` is needed here, but its column is left out; keep it or remove this \
                 statement"
            );
            self.error(Some(*line), message)
        })
    }

    fn error(&self, line: Option<usize>, message: impl ToString) -> ReadError {
        ReadError::new(&self.file_name, line, message)
    }
}
