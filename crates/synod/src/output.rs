//! Pieces that the summaries and saved files of all commands share.

use std::fmt;

use comfy_table::{CellAlignment, presets};
use indexmap::IndexMap;
use serde::Serialize;
use synod_data::Variable;
use synod_io::CsvWriter;

/// For each variable, the probability of each state.
pub type Marginals = IndexMap<String, IndexMap<String, f64>>;

/// A result as `--json` prints it and `result.json` holds it.
pub fn to_json(result: &impl Serialize) -> String {
    serde_json::to_string_pretty(result).expect("results have only strings as keys") + "\n"
}

pub(crate) fn name_marginals<'a>(
    marginals: impl IntoIterator<Item = (&'a Variable, &'a Vec<f64>)>,
) -> Marginals {
    let by_state = |variable: &Variable, marginal: &[f64]| {
        variable.states().iter().cloned().zip(marginal.iter().copied()).collect()
    };
    marginals
        .into_iter()
        .map(|(variable, marginal)| (variable.name().to_owned(), by_state(variable, marginal)))
        .collect()
}

pub(crate) fn name_states<'a>(
    states: impl IntoIterator<Item = (&'a Variable, u8)>,
) -> IndexMap<String, String> {
    states
        .into_iter()
        .map(|(variable, state)| {
            (variable.name().to_owned(), variable.states()[usize::from(state)].clone())
        })
        .collect()
}

/// `1 edge`, `2 edges`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Names in backticks, the first few of a long list.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 8;
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.len() > MOST_LISTED {
        let more = names.split_off(MOST_LISTED - 1).len();
        names.push(format!("{more} more"));
    }
    joined(names)
}

/// `a, b and c`.
pub(crate) fn joined(parts: impl IntoIterator<Item = impl Into<String>>) -> String {
    let parts: Vec<String> = parts.into_iter().map(Into::into).collect();
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

/// Four decimals, but never `0.0000` for something possible.
pub(crate) fn probability(p: f64) -> String {
    if p > 0.0 && p < 5e-5 { format!("{p:.1e}") } else { format!("{p:.4}") }
}

pub(crate) fn two_places(share: Option<f64>) -> String {
    share.map(|share| format!("{share:.2}")).unwrap_or_default()
}

/// All digits, or an empty cell.
pub(crate) fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) fn percent(p: f64) -> String {
    format!("{:.0}%", 100.0 * p)
}

/// Rows of text below a header: aligned when displayed, or CSV.
#[derive(Clone, Debug)]
pub(crate) struct Grid(Vec<Vec<String>>);

/// A row of a [`Grid`], from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

impl Grid {
    pub(crate) fn new(
        header: impl IntoIterator<Item = impl ToString>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self(
            [header.into_iter().map(|title| title.to_string()).collect()]
                .into_iter()
                .chain(rows)
                .collect(),
        )
    }

    pub(crate) fn without_empty_columns(mut self) -> Self {
        for column in (0..self.0[0].len()).rev() {
            if self.0.len() > 1 && self.0[1..].iter().all(|row| row[column].is_empty()) {
                self.0.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    pub(crate) fn has_rows(&self) -> bool {
        self.0.len() > 1
    }

    /// The header, then the rest.
    pub(crate) fn rows(&self) -> &[Vec<String>] {
        &self.0
    }

    /// With at most so many rows below the header.
    pub(crate) fn first(mut self, rows: usize) -> Self {
        self.0.truncate(rows.saturating_add(1));
        self
    }

    /// Writes nothing if there are no rows.
    pub(crate) fn write_after_a_line(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_rows() { write!(f, "\n{self}") } else { Ok(()) }
    }

    pub(crate) fn csv(&self) -> Vec<u8> {
        let mut writer = CsvWriter::new(Vec::new());
        self.0
            .iter()
            .try_for_each(|row| writer.row(row))
            .and_then(|()| writer.finish())
            .expect("the rows are equally long")
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).add_rows(&self.0);
        for (number, column) in table.column_iter_mut().enumerate() {
            let is_number = |row: &Vec<String>| {
                row[number].is_empty() || row[number].trim_end_matches('%').parse::<f64>().is_ok()
            };
            column.set_padding((0, 2));
            if number > 0 && self.0[1..].iter().all(is_number) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(f, "{}", table.trim_fmt())
    }
}
