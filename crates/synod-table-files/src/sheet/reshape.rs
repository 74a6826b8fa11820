//! Ratings in other shapes than one row for each expert and item.

use std::iter::repeat_n;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use synod_files::{ReadError, unescape_cell};
use synod_words::Setting;

use super::builder::MAX_COLUMNS;
use super::{Metadata, Sheet, TextColumn};
use crate::decimal_mark::DecimalMark;
use crate::ratings::{Repeats, rounds_of};

/// A wide table that has more cells than this for each answer comes from the wrong columns.
const MAX_CELLS_PER_ANSWER: usize = 100;
/// A wide table of up to this many cells may be as sparse as it likes.
const ALWAYS_ALLOWED_CELLS: usize = 1_000_000;

/// The headers of a table in the tidy form, which has one answer in each row.
pub(crate) struct TidyHeaders<'a> {
    pub(crate) expert: &'a str,
    pub(crate) item: &'a str,
    pub(crate) attribute: &'a str,
    pub(crate) value: &'a str,
}

impl Sheet {
    /// The rows of all `parts`, which must have the same columns, in any order. Unless they have the
    /// column `key`, it is added, with the name of each row's part.
    pub fn stack(parts: &[(String, Sheet)], key: &str) -> Result<Self, ReadError> {
        let Some((_, first)) = parts.first() else {
            let message = "there is no table; name at least one";
            return Err(ReadError::new("the ratings", None, message));
        };
        let sheets: Vec<_> = parts.iter().map(|(_, sheet)| sheet).collect();
        for sheet in &sheets {
            sheet.check_has_columns_of(first)?;
            first.check_has_columns_of(sheet)?;
        }

        let mut columns: Vec<_> =
            first.headers().map(|header| stacked_column(&sheets, header)).collect();
        if first.header_like(key).is_none() {
            columns.push(column_of_part_names(parts, key)?);
        }
        let marks = sheets.iter().map(|sheet| sheet.decimal_mark);
        let decimal_mark = marks.fold(first.decimal_mark, DecimalMark::shared_with);

        let mut stacked = Self::new(&first.name, columns, Vec::new(), decimal_mark);
        for (part, sheet) in (0..).zip(sheets) {
            stacked.lines.extend(&sheet.lines);
            stacked.part_names.push(sheet.name.clone());
            stacked.part_of_row.extend(repeat_n(part, sheet.row_count()));
        }
        Ok(stacked)
    }

    fn check_has_columns_of(&self, other: &Self) -> Result<(), ReadError> {
        let Some(absent) = other.headers().find(|header| self.header_like(header).is_none()) else {
            return Ok(());
        };
        let message = format!(
            "it lacks the column `{absent}`, which {} has; give every expert's table the same \
             columns",
            other.name
        );
        Err(self.error(None, message))
    }

    /// Pivots the tidy form to one row for each expert and item, with a column for each attribute.
    /// With `repeats`, repeated answers make further rows, the earliest first.
    pub(crate) fn widened(
        &self,
        headers: &TidyHeaders<'_>,
        repeats: Option<Repeats>,
    ) -> Result<Self, ReadError> {
        let texts_under = |header| -> Result<Vec<&str>, ReadError> {
            Ok(self.texts(self.position(header)?).collect())
        };
        let experts = texts_under(headers.expert)?;
        let items = texts_under(headers.item)?;
        let attributes = texts_under(headers.attribute)?;
        let values = texts_under(headers.value)?;
        let is_key = |name: &str| name == headers.expert || name == headers.item;

        let questions: Vec<_> =
            (0..self.row_count()).map(|row| (experts[row], items[row], attributes[row])).collect();
        let rounds = rounds_of(&questions, repeats);

        // A rating is known by the first row with its expert, item and round.
        let mut first_row_of_rating = IndexMap::new();
        let mut attribute_names = IndexSet::new();
        let mut row_of_answer = HashMap::default();
        for (row, (expert, item, attribute)) in questions.into_iter().enumerate() {
            if attribute.is_empty() || is_key(attribute) {
                let message =
                    format!("`{attribute}` cannot name an attribute; give it another name");
                return Err(self.error(Some(row), message));
            }
            let rating = *first_row_of_rating.entry((expert, item, rounds[row])).or_insert(row);
            let (attribute_index, _) = attribute_names.insert_full(attribute);
            if let Some(earlier) = row_of_answer.insert((rating, attribute_index), row) {
                let message = format!(
                    "expert `{expert}` already gave `{attribute}` for item `{item}` on line {}; {}",
                    self.line(earlier),
                    Repeats::advice()
                );
                return Err(self.error(Some(row), message));
            }
        }
        first_row_of_rating.sort_by_cached_key(|&(_, _, round), _| round);
        let ratings: Vec<usize> = first_row_of_rating.into_values().collect();
        self.check_wide_size(headers.attribute, attribute_names.len(), ratings.len())?;

        let metadata = self.columns[self.position(headers.value)?].metadata.for_each_part();
        let mut wide = self.select(&ratings);
        wide.columns.retain(|column| is_key(&column.name));
        for (attribute_index, name) in attribute_names.into_iter().enumerate() {
            let answer = |&rating: &usize| match row_of_answer.get(&(rating, attribute_index)) {
                Some(&row) => values[row],
                None => "",
            };
            let answers = ratings.iter().map(answer);
            let column = TextColumn::from_texts(unescape_cell(name), answers);
            wide.columns.push(column.with_metadata(metadata.clone()));
        }
        Ok(wide)
    }

    fn check_wide_size(
        &self,
        attribute_header: &str,
        attribute_count: usize,
        rating_count: usize,
    ) -> Result<(), ReadError> {
        let max_cells = (MAX_CELLS_PER_ANSWER * self.row_count()).max(ALWAYS_ALLOWED_CELLS);
        if attribute_count <= MAX_COLUMNS && attribute_count * rating_count <= max_cells {
            return Ok(());
        }
        let message = format!(
            "column `{attribute_header}` names {attribute_count} attributes, and few were rated \
             twice; check {} and {}",
            Setting::Attribute,
            Setting::Value
        );
        Err(self.error(None, message))
    }
}

/// The cells under `header`, or a header like it, in one sheet after another.
fn stacked_column(sheets: &[&Sheet], header: &str) -> TextColumn {
    let mut columns = Vec::new();
    for sheet in sheets {
        let position = sheet.position_like(header).expect("the sheets have the same columns");
        columns.push(&sheet.columns[position]);
    }
    let texts = columns.iter().flat_map(|column| column.row_texts());
    TextColumn::from_texts(header, texts).with_metadata(Metadata::shared_by(columns.into_iter()))
}

/// A column that gives each row the name of its part.
fn column_of_part_names(parts: &[(String, Sheet)], header: &str) -> Result<TextColumn, ReadError> {
    for (part, (name, sheet)) in parts.iter().enumerate() {
        if parts[..part].iter().any(|(earlier, _)| earlier == name) {
            let message = format!("two tables would be those of expert `{name}`; rename one");
            return Err(sheet.error(None, message));
        }
    }
    let names = parts.iter().flat_map(|(name, sheet)| repeat_n(name.as_str(), sheet.row_count()));
    Ok(TextColumn::from_texts(header, names))
}
