//! Collecting, printing and saving figures.

use std::path::Path;

use anyhow::Result;
use synod_io::{CsvWriter, Files};
use synod_report::Figure;

const HEADER: [&str; 5] = ["figure", "reference", "Synod", "must hold", "holds"];

/// Rows under titles. Each section is printed as soon as it ends.
#[derive(Default)]
pub(super) struct Figures {
    sections: Vec<(String, Vec<[String; 5]>)>,
    rows: Vec<[String; 5]>,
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
        self.rows.push([
            figure.to_string(),
            reference.to_string(),
            ours.to_string(),
            String::new(),
            String::new(),
        ]);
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
        let verdict = if holds { "yes" } else { "NO" };
        self.rows.push([
            figure.to_string(),
            reference.to_string(),
            ours.to_string(),
            rule.to_owned(),
            verdict.to_owned(),
        ]);
    }

    /// A drawing to be saved under `name`.
    pub(super) fn plot(&mut self, name: &'static str, figure: Option<Figure>) {
        self.plots.extend(figure.map(|figure| (name, figure)));
    }

    /// Puts the rows since the last section under `title`.
    pub(super) fn end_section(&mut self, title: &str) {
        let rows = std::mem::take(&mut self.rows);
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::ASCII_MARKDOWN).set_header(HEADER).add_rows(&rows);
        println!("## {title}\n\n{table}\n");
        self.sections.push((title.to_owned(), rows));
    }

    pub(super) fn failures(&self) -> Vec<&str> {
        self.sections
            .iter()
            .flat_map(|(_, rows)| rows)
            .filter(|row| row[4] == "NO")
            .map(|row| row[0].as_str())
            .collect()
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let mut writer = CsvWriter::new(Vec::new());
        writer.row(["section"].into_iter().chain(HEADER))?;
        for (title, rows) in &self.sections {
            rows.iter().try_for_each(|row| writer.row([title].into_iter().chain(row)))?;
        }
        let mut files = Files::default();
        files.add(folder.join("figures.csv"), writer.finish()?);
        self.plots
            .iter()
            .for_each(|(name, figure)| files.add(folder.join(format!("{name}.svg")), figure.svg()));
        files.write()?;
        println!("Written to {}", folder.display());
        Ok(())
    }
}

/// The one value, or the range, of a figure over several runs.
pub(super) fn span(values: impl IntoIterator<Item = f64>, decimals: usize) -> String {
    let (low, high) =
        values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
            (low.min(value), high.max(value))
        });
    let (low, high) = (format!("{low:.decimals$}"), format!("{high:.decimals$}"));
    if low == high { low } else { format!("{low} to {high}") }
}
