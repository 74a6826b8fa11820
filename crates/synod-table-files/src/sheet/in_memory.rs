//! A table that is already in columns, as a data frame is.

use super::delimited::check_names;
use super::{Sheet, TextColumn};
use crate::ReadError;
use crate::numbers::DecimalMark;

impl Sheet {
    /// A sheet from each column's name, its distinct texts, and the place of each row's text among them.
    ///
    /// Messages count the header as line 1, as in the table's CSV.
    pub fn of_columns<'c>(
        name: &str,
        columns: impl IntoIterator<Item = (&'c str, &'c [String], Vec<u32>)>,
    ) -> Result<Self, ReadError> {
        let (fault, mut rows) = (|message: String| ReadError::new(name, None, message), None);
        let column = |(header, texts, codes): (&str, &[String], Vec<u32>)| {
            if *rows.get_or_insert(codes.len()) != codes.len()
                || codes.iter().any(|&code| code as usize >= texts.len())
            {
                return Err(fault(format!(
                    "column `{header}` does not have one of its texts in each row"
                )));
            }
            // A text that no row holds, such as an unused level, must not become a state.
            let (mut column, mut places) =
                (TextColumn::new(header.trim().to_owned()), vec![None; texts.len()]);
            for code in codes.into_iter().map(|code| code as usize) {
                let place = *places[code].get_or_insert_with(|| column.intern(texts[code].trim()));
                column.push(place);
            }
            Ok(column)
        };
        let columns = columns.into_iter().map(column).collect::<Result<Vec<_>, _>>()?;
        check_names(&columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>())
            .map_err(fault)?;
        if let Some(place) = columns.iter().position(|column| column.name.is_empty()) {
            return Err(fault(format!(
                "column {} has no name; give it one, or drop it",
                place + 1
            )));
        }
        let rows =
            rows.filter(|&rows| rows > 0).ok_or_else(|| fault("it has no rows".to_owned()))?;
        let decimal = DecimalMark::Seen(Some('.'));
        Ok(Self {
            name: name.to_owned(),
            columns,
            lines: (2..).take(rows).collect(),
            parts: Vec::new(),
            origins: Vec::new(),
            decimal,
            notes: Vec::new(),
        })
    }
}
