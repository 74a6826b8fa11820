//! A table of text, for the terminal, a report or a CSV file.

use std::fmt;

use comfy_table::{CellAlignment, presets};
use synod_io::CsvWriter;

/// Rows of text below a header. It displays with its columns aligned.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The header, then the body.
    rows: Vec<Vec<String>>,
}

/// A row of a [`Grid`], from anything that can be displayed.
#[doc(hidden)]
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}

impl Grid {
    /// Every row of the `body` is as long as the `header`.
    pub fn new(
        header: impl IntoIterator<Item = impl ToString>,
        body: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let mut rows = vec![header.into_iter().map(|title| title.to_string()).collect()];
        rows.extend(body);
        Self { rows }
    }

    /// Without the columns that have nothing below their title. A grid without a body keeps them all.
    #[must_use]
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.rows[0].len()).rev() {
            if self.has_rows() && self.body().iter().all(|row| row[column].is_empty()) {
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    /// Whether there is anything below the header.
    pub fn has_rows(&self) -> bool {
        !self.body().is_empty()
    }

    /// The header, then the rest.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    /// With at most so many rows below the header.
    #[must_use]
    pub fn first(mut self, rows: usize) -> Self {
        self.rows.truncate(rows.saturating_add(1));
        self
    }

    /// Writes an empty line and the grid, or nothing if it has no rows.
    pub fn write_after_a_line(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_rows() { write!(f, "\n{self}") } else { Ok(()) }
    }

    /// The content of its CSV file.
    pub fn csv(&self) -> Vec<u8> {
        let mut writer = CsvWriter::new(Vec::new());
        for row in &self.rows {
            writer.row(row).expect("the rows are equally long");
        }
        writer.finish().expect("memory takes any bytes")
    }

    fn body(&self) -> &[Vec<String>] {
        &self.rows[1..]
    }

    fn holds_numbers(&self, column: usize) -> bool {
        let mut cells = self.body().iter().map(|row| &row[column]);
        cells.all(|cell| cell.is_empty() || cell.trim_end_matches('%').parse::<f64>().is_ok())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).add_rows(&self.rows);
        for (number, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            // The first column names its row, even if by a number.
            if number > 0 && self.holds_numbers(number) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(f, "{}", table.trim_fmt())
    }
}
