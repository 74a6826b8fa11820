//! `synod inspect`: how each column of a table was read.

use std::path::Path;
use std::{fmt, fs};

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::{CommandResult, Error, Grid, row, sentences};
use synod_data::{Column, Values, Variable};
use synod_io::{Files, Sheet, Study, is_stream};
use synod_learn::{Note, diagnose, in_canonical_order};
use synod_words::counted;

/// The summary lists so many states of a column.
const MOST_STATES_SHOWN: usize = 6;

/// A table as Synod sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InspectResult {
    /// The rows below the header.
    pub rows: usize,
    /// The columns, in the order of the file.
    pub columns: Vec<ColumnSummary>,
    /// What the user should know.
    pub notes: Vec<String>,
    /// Those of the notes that are not about reading files, for a program to match.
    #[serde(skip)]
    pub warnings: Vec<Note>,
    /// The text of a study file that states all that was guessed about the columns, to start from.
    #[serde(skip)]
    pub study: String,
    /// A sentence on the file's format.
    #[serde(skip)]
    how_saved: Option<String>,
}

/// How one column was read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnSummary {
    /// Its name.
    pub name: String,
    /// Its type, and what it holds.
    #[serde(flatten)]
    pub content: ColumnContent,
    /// Its question, variable label or unit, where the file has them beside the names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The unit that was written with its numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// Why it is left out, unless the user asked for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// The type of a column, and what it holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum ColumnContent {
    /// States without an order, or bins of numbers.
    Categorical(ColumnStates),
    /// States in an order.
    Ordinal(ColumnStates),
    /// Numbers.
    #[non_exhaustive]
    Continuous {
        /// How many values are missing.
        missing: usize,
        /// The smallest value.
        min: f64,
        /// The median.
        median: f64,
        /// The largest value.
        max: f64,
    },
    /// It is left out of the analysis.
    Ignored,
}

/// The states of a column.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnStates {
    /// How many values are missing.
    pub missing: usize,
    /// The states, in order.
    pub states: Vec<String>,
    /// The rows in each state.
    pub counts: IndexMap<String, usize>,
    /// Where the numbers were cut, if the states are bins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<f64>,
}

/// Describes every column of `sheet`, in the order of the file.
pub fn inspect(sheet: &Sheet, study: &Study) -> Result<InspectResult, Error> {
    let reading = sheet.table(study)?;
    let mut columns = Vec::new();
    for (name, description) in sheet.headers().zip(sheet.descriptions()) {
        let content = match reading.table.position(name) {
            Ok(node) => content_of(&reading.table.columns()[node]),
            Err(_) => ColumnContent::Ignored,
        };
        let decision = reading.decision(name);
        let left_out = decision.and_then(|decision| decision.left_out);
        columns.push(ColumnSummary {
            name: name.to_owned(),
            content,
            description: description.map(str::to_owned),
            unit: decision.and_then(|decision| decision.unit.clone()),
            reason: left_out.map(|cause| cause.reason().to_owned()),
        });
    }
    let draft = study.draft(sheet, &reading);
    let table = in_canonical_order(reading.table);
    let warnings = diagnose(&table);
    Ok(InspectResult {
        rows: table.row_count(),
        columns,
        notes: [reading.notes, sentences(&warnings)].concat(),
        warnings,
        study: draft,
        how_saved: sheet.how_saved(),
    })
}

impl InspectResult {
    /// The [study](Self::study) as a file. It takes the place of no other text, which may be the user's work.
    #[doc(hidden)]
    pub fn study_file(&self, path: &Path) -> Result<Files, Error> {
        let is_other_text = |old: Vec<u8>| !old.is_empty() && old != self.study.as_bytes();
        if !is_stream(path) && path.is_file() && fs::read(path).map_or(true, is_other_text) {
            return Err(Error::Request(format!(
                "{} exists and differs from the study that would be written; choose another name, \
                 or remove it first",
                path.display()
            )));
        }
        let mut files = Files::default();
        files.add(path, self.study.as_str());
        Ok(files)
    }
}

fn content_of(column: &Column) -> ColumnContent {
    let missing = column.gap_count();
    match column.values() {
        Values::Categorical(variable, codes) => {
            let states = ColumnStates::count(variable, codes, missing);
            if column.is_ordinal() && states.cuts.is_empty() {
                ColumnContent::Ordinal(states)
            } else {
                ColumnContent::Categorical(states)
            }
        }
        Values::Numeric(values) => {
            let mut sorted: Vec<_> =
                values.iter().copied().filter(|value| !value.is_nan()).collect();
            sorted.sort_by(f64::total_cmp);
            let last = sorted.len() - 1;
            let median = f64::midpoint(sorted[last / 2], sorted[last.div_ceil(2)]);
            ColumnContent::Continuous { missing, min: sorted[0], median, max: sorted[last] }
        }
    }
}

impl ColumnStates {
    fn count(variable: &Variable, codes: &[u8], missing: usize) -> Self {
        let mut counts = [0; 256];
        for &code in codes {
            counts[usize::from(code)] += 1;
        }
        let states = variable.states().to_vec();
        let counts = states.iter().cloned().zip(counts).collect();
        Self { missing, states, counts, cuts: variable.cuts().to_vec() }
    }

    /// The first few, each with its count.
    fn shown(&self, separator: &str) -> String {
        let first = self.counts.iter().take(MOST_STATES_SHOWN);
        let shown: Vec<_> = first.map(|(state, count)| format!("{state} ({count})")).collect();
        match self.counts.len() - shown.len() {
            0 => shown.join(separator),
            more => format!("{}, and {more} more", shown.join(separator)),
        }
    }
}

impl ColumnSummary {
    fn row(&self) -> Vec<String> {
        let name = &self.name;
        match &self.content {
            ColumnContent::Categorical(states) => {
                let kind = if states.cuts.is_empty() { "categorical" } else { "binned" };
                row![name, kind, states.missing, states.shown(", ")]
            }
            ColumnContent::Ordinal(states) => {
                row![name, "ordinal", states.missing, states.shown(" < ")]
            }
            ColumnContent::Continuous { missing, min, median, max } => {
                // Single precision hides the rounding error of a midpoint.
                let unit = self.unit.as_ref().map_or(String::new(), |unit| format!(" {unit}"));
                let values = format!("{min} to {max}{unit}, median {}", *median as f32);
                row![name, "continuous", missing, values]
            }
            ColumnContent::Ignored => {
                row![name, "ignored", "", self.reason.as_deref().unwrap_or("")]
            }
        }
    }
}

impl fmt::Display for InspectResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = counted(self.columns.len(), "column");
        writeln!(f, "{} and {columns}.\n", counted(self.rows, "row"))?;
        let rows = self.columns.iter().map(ColumnSummary::row);
        Grid::new(["column", "type", "gaps", "values"], rows).fmt(f)?;

        let described = |column: &ColumnSummary| {
            let words: Vec<_> = column.description.as_ref()?.split_whitespace().collect();
            Some(row![column.name, words.join(" ")])
        };
        let descriptions: Vec<_> = self.columns.iter().filter_map(described).collect();
        if !descriptions.is_empty() {
            write!(f, "\n{}", Grid::new(["column", "description"], descriptions))?;
        }
        match &self.how_saved {
            Some(sentence) => writeln!(f, "\n{sentence}"),
            None => Ok(()),
        }
    }
}

impl CommandResult for InspectResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
