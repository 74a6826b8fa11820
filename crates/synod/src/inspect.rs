//! `synod inspect`: how each column of a table was read.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_data::{Column, Values};
use synod_io::{Sheet, Study};

use crate::Error;
use crate::diagnose::diagnose;
use crate::output::{Grid, counted, row};
use crate::prepare::in_canonical_order;

/// A table as Synod sees it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InspectResult {
    /// The rows below the header.
    pub rows: usize,
    columns: Vec<ColumnSummary>,
    /// What the user should know.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct ColumnSummary {
    name: String,
    #[serde(flatten)]
    content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Content {
    Categorical(States),
    Ordinal(States),
    Continuous { missing: usize, min: f64, median: f64, max: f64 },
    Ignored,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct States {
    missing: usize,
    states: Vec<String>,
    counts: IndexMap<String, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cuts: Vec<f64>,
}

impl States {
    /// The first few, each with its count.
    fn shown(&self, separator: &str) -> String {
        const MOST_SHOWN: usize = 6;
        let first = self.counts.iter().take(MOST_SHOWN);
        let shown: Vec<_> = first.map(|(state, count)| format!("{state} ({count})")).collect();
        match self.counts.len() - shown.len() {
            0 => shown.join(separator),
            more => format!("{}, and {more} more", shown.join(separator)),
        }
    }
}

/// Describes every column of `sheet`, in the order of the file.
pub fn inspect(sheet: &Sheet, study: &Study) -> Result<InspectResult, Error> {
    let reading = sheet.table(study)?;
    let table = in_canonical_order(reading.table);
    let summarise = |name: &str| ColumnSummary {
        name: name.to_owned(),
        content: table
            .position(name)
            .map_or(Content::Ignored, |node| content(&table.columns()[node])),
    };
    Ok(InspectResult {
        rows: table.row_count(),
        columns: sheet.headers().map(summarise).collect(),
        notes: [reading.notes, diagnose(&table)].concat(),
    })
}

fn content(column: &Column) -> Content {
    let missing = column.gap_count();
    match column.values() {
        Values::Categorical(variable, codes) => {
            let mut counts = [0; 256];
            codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
            let states = variable.states().to_vec();
            let states = States {
                missing,
                counts: states.iter().cloned().zip(counts).collect(),
                states,
                cuts: variable.cuts().to_vec(),
            };
            if column.is_ordinal() && states.cuts.is_empty() {
                Content::Ordinal(states)
            } else {
                Content::Categorical(states)
            }
        }
        Values::Numeric(values) => {
            let mut sorted: Vec<_> =
                values.iter().copied().filter(|value| !value.is_nan()).collect();
            sorted.sort_by(f64::total_cmp);
            let last = sorted.len() - 1;
            Content::Continuous {
                missing,
                min: sorted[0],
                median: f64::midpoint(sorted[last / 2], sorted[last.div_ceil(2)]),
                max: sorted[last],
            }
        }
    }
}

impl fmt::Display for InspectResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} and {}.\n",
            counted(self.rows, "row"),
            counted(self.columns.len(), "column")
        )?;
        let rows = self.columns.iter().map(|ColumnSummary { name, content }| match content {
            Content::Categorical(states) => {
                let kind = if states.cuts.is_empty() { "categorical" } else { "binned" };
                row![name, kind, states.missing, states.shown(", ")]
            }
            Content::Ordinal(states) => row![name, "ordinal", states.missing, states.shown(" < ")],
            Content::Continuous { missing, min, median, max } => row![
                name,
                "continuous",
                missing,
                format!("{min} to {max}, median {}", *median as f32)
            ],
            Content::Ignored => row![name, "ignored", "", ""],
        });
        Grid::new(["column", "type", "gaps", "values"], rows).fmt(f)
    }
}
