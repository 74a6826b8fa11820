//! Collecting, printing and saving figures.

use std::path::Path;

use anyhow::Result;
use synod_io::{CsvWriter, Files};
use synod_report::Figure;

const HEADER: [&str; 5] = ["figure", "reference", "Synod", "must hold", "holds"];

/// A published figure beside ours.
struct Row {
    figure: String,
    reference: String,
    ours: String,
    /// Empty if the figure is only reported.
    rule: String,
    /// `None` if the figure is only reported.
    holds: Option<bool>,
}

impl Row {
    fn new(figure: impl ToString, reference: impl ToString, ours: impl ToString) -> Self {
        Self {
            figure: figure.to_string(),
            reference: reference.to_string(),
            ours: ours.to_string(),
            rule: String::new(),
            holds: None,
        }
    }

    /// In the order of `HEADER`.
    fn cells(&self) -> [&str; 5] {
        let verdict = match self.holds {
            Some(true) => "yes",
            Some(false) => "NO",
            None => "",
        };
        [&self.figure, &self.reference, &self.ours, &self.rule, verdict]
    }
}

struct Section {
    title: String,
    rows: Vec<Row>,
}

/// Rows under titles. Each section is printed as soon as it ends.
#[derive(Default)]
pub(super) struct Figures {
    sections: Vec<Section>,
    /// The rows of the section that has not ended yet.
    rows: Vec<Row>,
    plots: Vec<(&'static str, Figure)>,
}

impl Figures {
    /// A figure that is only reported.
    pub(super) fn report(
        &mut self,
        figure: impl ToString,
        reference: impl ToString,
        ours: impl ToString,
    ) {
        self.rows.push(Row::new(figure, reference, ours));
    }

    /// A figure that must meet `rule`.
    pub(super) fn require(
        &mut self,
        figure: impl ToString,
        reference: impl ToString,
        ours: impl ToString,
        rule: &str,
        holds: bool,
    ) {
        let row = Row::new(figure, reference, ours);
        self.rows.push(Row { rule: rule.to_owned(), holds: Some(holds), ..row });
    }

    /// A drawing to be saved under `name`.
    pub(super) fn plot(&mut self, name: &'static str, figure: Option<Figure>) {
        self.plots.extend(figure.map(|figure| (name, figure)));
    }

    /// Puts the rows since the last section under `title`.
    pub(super) fn end_section(&mut self, title: &str) {
        let rows = std::mem::take(&mut self.rows);
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::ASCII_MARKDOWN).set_header(HEADER);
        table.add_rows(rows.iter().map(Row::cells));
        println!("## {title}\n\n{table}\n");
        self.sections.push(Section { title: title.to_owned(), rows });
    }

    pub(super) fn failures(&self) -> Vec<&str> {
        let rows = self.sections.iter().flat_map(|section| &section.rows);
        rows.filter(|row| row.holds == Some(false)).map(|row| row.figure.as_str()).collect()
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let mut writer = CsvWriter::new(Vec::new());
        writer.row(["section"].into_iter().chain(HEADER))?;
        for Section { title, rows } in &self.sections {
            for row in rows {
                writer.row([title.as_str()].into_iter().chain(row.cells()))?;
            }
        }
        let mut files = Files::default();
        files.add(folder.join("figures.csv"), writer.finish()?);
        for (name, figure) in &self.plots {
            files.add(folder.join(format!("{name}.svg")), figure.svg());
        }
        files.write()?;
        println!("Written to {}", folder.display());
        Ok(())
    }
}

/// The one value, or the range, of a figure over several runs.
pub(super) fn span(values: impl IntoIterator<Item = f64>, decimals: usize) -> String {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for value in values {
        low = low.min(value);
        high = high.max(value);
    }
    let (low, high) = (format!("{low:.decimals$}"), format!("{high:.decimals$}"));
    if low == high { low } else { format!("{low} to {high}") }
}
