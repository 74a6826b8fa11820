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
    Categorical {
        missing: usize,
        states: Vec<String>,
        counts: IndexMap<String, usize>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        cuts: Vec<f64>,
    },
    Continuous {
        missing: usize,
        min: f64,
        median: f64,
        max: f64,
    },
    Ignored,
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
            Content::Categorical {
                missing,
                counts: states.iter().cloned().zip(counts).collect(),
                states,
                cuts: variable.cuts().to_vec(),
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
        const MOST_SHOWN: usize = 6;
        writeln!(
            f,
            "{} and {}.\n",
            counted(self.rows, "row"),
            counted(self.columns.len(), "column")
        )?;
        let rows = self.columns.iter().map(|ColumnSummary { name, content }| match content {
            Content::Categorical { missing, counts, cuts, .. } => {
                let mut shown: Vec<_> = counts
                    .iter()
                    .take(MOST_SHOWN)
                    .map(|(state, count)| format!("{state} ({count})"))
                    .collect();
                shown.extend(
                    (counts.len() > MOST_SHOWN)
                        .then(|| format!("and {} more", counts.len() - MOST_SHOWN)),
                );
                row![
                    name,
                    if cuts.is_empty() { "categorical" } else { "binned" },
                    missing,
                    shown.join(", ")
                ]
            }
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
