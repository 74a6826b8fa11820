//! `synod impute`: the user's table, with its gaps filled.

use std::fmt;
use std::io::{self, Write};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_analysis::{CommandResult, Error, background_of, sentences};
use synod_data::{Cancelled, Monitor, Values};
use synod_infer::{Finding, MixedNetwork, Model};
use synod_io::{CsvWriter, NumberStyle, Sheet, Study};
use synod_learn::{DEFAULT_SEED, LearnError, impute_table};
use synod_mixed::{Filling, ImputeError, impute_copies_from};
use synod_words::{Setting, counted, listed, to_digits_of, with_decimals};

use crate::evidence::read_evidence;

const COPIES: std::ops::RangeInclusive<usize> = 1..=1000;
/// All copies are held in memory.
const MOST_CELLS: usize = 50_000_000;
/// A column without any number shows no rounding to follow, and gets so many digits of its spread in the model.
const DIGITS_IN_EMPTY_COLUMN: usize = 4;

/// How to fill gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ImputeOptions {
    /// Draws so many copies of the table, for multiple imputation. By default each gap gets its best guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<usize>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for ImputeOptions {
    fn default() -> Self {
        Self { copies: None, seed: DEFAULT_SEED }
    }
}

/// A table with its gaps filled. It displays as CSV.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ImputeResult {
    /// The options used.
    pub settings: ImputeOptions,
    /// The table's columns, in its order. With copies, a last one has the copy's number, from 1.
    pub columns: Vec<String>,
    /// The cells of each row. Copies follow each other.
    pub rows: Vec<Vec<String>>,
    /// For each column that had gaps, the rows of the table that were filled, counting from 0.
    pub filled: IndexMap<String, Vec<usize>>,
    /// Whether its numbers have a decimal comma. The cells of its CSV are then parted by semicolons.
    pub decimal_comma: bool,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// A column that a network can fill.
struct Fillable {
    name: String,
    /// Its place in a row of a [`Filling`].
    node: usize,
    /// `None` for a number.
    states: Option<Vec<String>>,
    /// Whether its value is unknown in each row. An empty cell is known where it means "not applicable".
    is_unknown: Vec<bool>,
    /// The standard deviation of its numbers in a given model, and otherwise 0.
    deviation: f64,
}

struct Fillings {
    columns: Vec<Fillable>,
    copies: Vec<Filling>,
    notes: Vec<String>,
}

/// Fills the gaps of `sheet` from `model`, or else from a network that is learned from the sheet itself. All
/// other cells, and the columns that are no variables, stay as they are.
pub fn impute(
    sheet: &Sheet,
    study: &Study,
    model: Option<&Model>,
    options: &ImputeOptions,
    monitor: Monitor<'_>,
) -> Result<ImputeResult, Error> {
    let mut columns: Vec<_> = sheet.headers().map(str::to_owned).collect();
    let most = (MOST_CELLS / (sheet.row_count() * columns.len()).max(1)).clamp(1, *COPIES.end());
    if let Some(copies) = options.copies.filter(|copies| !(*COPIES.start()..=most).contains(copies))
    {
        let wanted = format!("a number from 1 to {most} for this table");
        return Err(LearnError::out_of_range(Setting::Copies, copies, wanted).into());
    }
    let Fillings { columns: fillable, copies, mut notes } = match model {
        Some(model) => from_model(model, sheet, study, options, monitor)?,
        None => from_learned_network(sheet, study, options, monitor)?,
    };

    let cells = columns.iter().map(|header| sheet.cells(header)).collect::<Result<Vec<_>, _>>()?;
    let row_of_sheet =
        |row: usize| cells.iter().map(|column| column[row].to_owned()).collect::<Vec<_>>();
    let table: Vec<_> = (0..sheet.row_count()).map(row_of_sheet).collect();
    notes.extend(empty_rows_note(sheet, &table));
    let mut tables = vec![table; copies.len()];
    let mut decimal_comma = false;
    let mut filled = IndexMap::new();
    for (place, header) in columns.iter().enumerate() {
        let Some(column) = fillable.iter().find(|column| column.name == *header) else { continue };
        let mut gaps = sheet.gaps(study, header)?;
        decimal_comma |=
            column.states.is_none() && gaps.style.has_comma && gaps.style.decimals != Some(0);
        gaps.rows.retain(|&row| column.is_unknown[row]);
        for (table, copy) in tables.iter_mut().zip(&copies) {
            for &row in &gaps.rows {
                table[row][place] = column.text(copy[row][column.node], &gaps.style, options);
            }
        }
        if !gaps.rows.is_empty() {
            filled.insert(header.clone(), gaps.rows);
        }
    }
    notes.push(closing_note(&filled, options));

    if options.copies.is_some() {
        columns.push(unused_name("copy", &columns));
        for (number, table) in (1..).zip(&mut tables) {
            for row in table {
                row.push(format!("{number}"));
            }
        }
    }
    Ok(ImputeResult {
        settings: *options,
        columns,
        rows: tables.concat(),
        filled,
        decimal_comma,
        notes,
    })
}

fn from_learned_network(
    sheet: &Sheet,
    study: &Study,
    options: &ImputeOptions,
    monitor: Monitor<'_>,
) -> Result<Fillings, Error> {
    // A gap among numbers wants a number, even where the study cuts them for other commands.
    let reading = sheet.table(&study.without_bins(&[]))?;
    let table = &reading.table;
    let mut columns = Vec::new();
    for (node, column) in table.columns().iter().enumerate() {
        let states = match column.values() {
            Values::Categorical(variable, _) => Some(variable.states().to_vec()),
            Values::Numeric(_) => None,
        };
        let is_unknown = (0..table.row_count()).map(|row| column.get(row).is_none()).collect();
        columns.push(Fillable {
            name: column.name().to_owned(),
            node,
            states,
            is_unknown,
            deviation: 0.0,
        });
    }
    if table.columns().iter().all(|column| column.gap_count() == 0) {
        let copies = vec![Filling::new(); options.copies.unwrap_or(1)];
        return Ok(Fillings { columns, copies, notes: reading.notes });
    }
    let background = background_of(study, table, None)?;
    let imputed = impute_table(table, options.copies, &background, options.seed, monitor)?;
    let notes = [reading.notes, sentences(&imputed.unconverged)].concat();
    Ok(Fillings { columns, copies: imputed.copies, notes })
}

fn from_model(
    model: &Model,
    sheet: &Sheet,
    study: &Study,
    options: &ImputeOptions,
    monitor: Monitor<'_>,
) -> Result<Fillings, Error> {
    let evidence = read_evidence(model, None, true, sheet, study)?;
    let (nodes, mut notes) = (evidence.nodes.clone(), evidence.notes.clone());
    let network = match model.mixed() {
        Some(network) => network.clone(),
        None => MixedNetwork::from(&model.flattened()?),
    };
    let mut rows = vec![vec![f64::NAN; model.variables().len()]; evidence.row_count()];
    for (number, row) in rows.iter_mut().enumerate() {
        for (node, finding) in evidence.findings_in(number) {
            match finding {
                Finding::Number(number) => row[node] = number,
                Finding::State(state) if network.scale(node).is_none() => row[node] = state.into(),
                // A bin in place of a number is kept, and tells the other gaps nothing.
                _ => {}
            }
        }
    }
    let mut columns = Vec::new();
    for node in nodes {
        let variable = &model.variables()[node];
        let states = network.scale(node).is_none().then(|| variable.states().to_vec());
        let is_unknown: Vec<_> = rows.iter().map(|row| row[node].is_nan()).collect();
        if states.is_some() && !variable.cuts().is_empty() && is_unknown.contains(&true) {
            notes.push(format!(
                "the model keeps only the bins of `{}`, so its gaps got bins",
                variable.name()
            ));
        }
        let deviation = network.scale(node).map_or(0.0, |scale| scale.deviation());
        columns.push(Fillable {
            name: variable.name().to_owned(),
            node,
            states,
            is_unknown,
            deviation,
        });
    }
    let others: Vec<_> = sheet.headers().filter(|header| model.position(header).is_err()).collect();
    if !others.is_empty() {
        notes
            .push(format!("left unchanged, as the model has no such variable: {}", listed(others)));
    }

    let copies = match options.copies {
        None => {
            synod_mixed::impute(&network, &rows, options.seed, monitor).map(|filled| vec![filled])
        }
        Some(copies) => {
            notes.push(format!(
                "the copies take the model as certain, so pooled intervals are a little too narrow unless it \
                 was fitted to far more rows; without {}, they hold that doubt too",
                Setting::Model
            ));
            impute_copies_from(&network, &rows, copies, options.seed, monitor)
        }
    };
    let copies = copies.map_err(|cause| match cause {
        ImputeError::ImpossibleRow(row) => Error::request(format!(
            "the row on line {} is impossible in this model, or too rare to be completed; correct it",
            sheet.line(row)
        )),
        _ => Cancelled.into(),
    })?;
    Ok(Fillings { columns, copies, notes })
}

impl Fillable {
    /// A draw is rounded as the column's numbers are. A best guess is a mean, and keeps one more digit.
    fn text(&self, value: f64, style: &NumberStyle, options: &ImputeOptions) -> String {
        if let Some(states) = &self.states {
            return states[value as usize].clone();
        }
        let text = match style.decimals {
            Some(decimals) => {
                with_decimals(value, decimals + usize::from(options.copies.is_none()))
            }
            None => to_digits_of(value, self.deviation, DIGITS_IN_EMPTY_COLUMN),
        };
        let number = if style.has_comma { text.replace('.', ",") } else { text };
        format!("{}{number}{}", style.before, style.after)
    }
}

/// Reading skips empty rows, so the result would not line up with the file.
fn empty_rows_note(sheet: &Sheet, table: &[Vec<String>]) -> Option<String> {
    let line_after = |row: usize| {
        sheet.line(row)
            + 1
            + table[row].iter().map(|cell| cell.matches('\n').count()).sum::<usize>()
    };
    let row = (1..table.len()).find(|&row| sheet.line(row) > line_after(row - 1))?;
    Some(format!("wholly empty rows were left out, the first on line {}", line_after(row - 1)))
}

fn closing_note(filled: &IndexMap<String, Vec<usize>>, options: &ImputeOptions) -> String {
    if filled.is_empty() {
        return "there was no gap to fill".to_owned();
    }
    let gaps = counted(filled.values().map(Vec::len).sum(), "gap");
    let advice = match options.copies {
        Some(_) => "analyse each copy alone, and pool the results by Rubin's rules".to_owned(),
        None => format!(
            "best guesses vary less than real values, so for tests and intervals use {}",
            Setting::Copies.to(20)
        ),
    };
    format!(
        "filled {gaps} in {}, assuming that values are missing at random; {advice}",
        listed(filled.keys())
    )
}

fn unused_name(wanted: &str, taken: &[String]) -> String {
    let mut name = wanted.to_owned();
    while taken.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
        name.insert(0, '.');
    }
    name
}

impl ImputeResult {
    /// Writes the table.
    pub fn write_csv(&self, sink: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::verbatim(sink, if self.decimal_comma { b';' } else { b',' });
        writer.row(&self.columns)?;
        for row in &self.rows {
            writer.row(row)?;
        }
        writer.finish()?.flush()
    }
}

impl fmt::Display for ImputeResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        self.write_csv(&mut bytes).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&bytes))
    }
}

impl CommandResult for ImputeResult {
    fn notes(&self) -> &[String] {
        &self.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.notes.iter_mut().collect()
    }
}
