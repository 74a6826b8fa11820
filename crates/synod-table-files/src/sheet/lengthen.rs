//! Unpivoting a table whose headers are themselves values, such as the names of experts.

use super::{Metadata, Sheet, TextColumn};

impl Sheet {
    /// A row for each filled cell of the `spread` columns. It has that row's `keys`, the cell's
    /// header under `name_header`, and the cell itself under `value_header`.
    pub(crate) fn lengthened(
        &self,
        keys: &[&str],
        spread: &[usize],
        name_header: &str,
        value_header: &str,
    ) -> Self {
        let mut source_rows = Vec::new();
        let mut names = Vec::new();
        let mut values = Vec::new();
        for &column in spread {
            for (row, text) in self.texts(column).enumerate().filter(|(_, text)| !text.is_empty()) {
                source_rows.push(row);
                names.push(self.columns[column].name.as_str());
                values.push(text);
            }
        }
        let mut only_keys = self.clone();
        only_keys.columns.retain(|column| keys.contains(&column.name.as_str()));
        let mut long = only_keys.select(&source_rows);
        long.columns.push(TextColumn::from_texts(name_header, names));
        let metadata = Metadata::shared_by(spread.iter().map(|&column| &self.columns[column]));
        long.columns.push(TextColumn::from_texts(value_header, values).with_metadata(metadata));
        long
    }

    /// This sheet with one more column, which numbers the rows from 1.
    pub(crate) fn with_row_numbers(&self, header: &str) -> Self {
        let numbers: Vec<_> = (1..=self.row_count()).map(|number| number.to_string()).collect();
        let mut numbered = self.clone();
        numbered.columns.push(TextColumn::from_texts(header, numbers.iter().map(String::as_str)));
        numbered
    }
}
