//! Sheets from typed columns, as data frames and statistical packages hold them.

use synod_files::ReadError;

use super::builder::check_width;
use super::in_memory::HEADER_LINE;
use super::tidy::Header;
use super::{Metadata, Sheet, TextColumn};
use crate::decimal_mark::DecimalMark;

/// A column as its distinct texts and a code for each row, with what its source says about it.
#[derive(Clone, Debug, Default)]
pub struct CodedColumn {
    /// Its name.
    pub name: String,
    /// Its question or variable label.
    pub description: Option<String>,
    /// The distinct texts. An empty one is a missing value.
    pub texts: Vec<String>,
    /// For each row, the place of its text.
    pub codes: Vec<u32>,
    /// The declared categories, in order.
    pub levels: Vec<String>,
    /// Whether the levels run from lowest to highest.
    pub is_ordered: bool,
    /// Whether the texts are those of stored numbers, with a decimal point.
    pub holds_numbers: bool,
}

impl Sheet {
    /// A sheet with the rows that the CSV file of these columns would give.
    #[doc(hidden)]
    pub fn of_coded(
        name: &str,
        columns: impl IntoIterator<Item = CodedColumn>,
        decimal_comma: Option<bool>,
    ) -> Result<Self, ReadError> {
        Self::of_coded_under(Header::Known(HEADER_LINE), name, columns, decimal_comma)
    }

    pub(super) fn of_coded_under(
        header: Header,
        name: &str,
        columns: impl IntoIterator<Item = CodedColumn>,
        decimal_comma: Option<bool>,
    ) -> Result<Self, ReadError> {
        let mut sheet = Self::untidied(name, columns)?;
        sheet.drop_blank_rows();
        Ok(sheet.tidied(header)?.with_decimal_mark(decimal_comma, b','))
    }

    /// A sheet that keeps every row, for a result that must line up with them.
    #[doc(hidden)]
    pub fn of_all_coded_rows(
        name: &str,
        columns: impl IntoIterator<Item = CodedColumn>,
        decimal_comma: Option<bool>,
    ) -> Result<Self, ReadError> {
        let mut sheet = Self::untidied(name, columns)?;
        if let Some(unnamed) = sheet.headers().position(str::is_empty) {
            let message = format!("column {} has no name; give it one, or drop it", unnamed + 1);
            return Err(sheet.error(None, message));
        }
        sheet.number_repeated_names();
        Ok(sheet.with_decimal_mark(decimal_comma, b','))
    }

    fn untidied(
        name: &str,
        columns: impl IntoIterator<Item = CodedColumn>,
    ) -> Result<Self, ReadError> {
        let error = |message: String| ReadError::new(name, None, message);
        let mut text_columns = Vec::new();
        let mut row_count = 0;
        for column in columns {
            if text_columns.is_empty() {
                row_count = column.codes.len();
            }
            let is_unknown = |&code: &u32| code as usize >= column.texts.len();
            if column.codes.len() != row_count || column.codes.iter().any(is_unknown) {
                let header = column.name;
                let message =
                    format!("column `{header}` does not have one of its texts in each row");
                return Err(error(message));
            }
            text_columns.push(column.into_text_column());
        }
        check_width(text_columns.len()).map_err(error)?;
        if row_count == 0 {
            return Err(error("it has no rows".to_owned()));
        }
        let lines = (HEADER_LINE as u32 + 1..).take(row_count).collect();
        Ok(Self::new(name, text_columns, lines, DecimalMark::Mixed))
    }
}

impl CodedColumn {
    /// Takes in a text only when a row holds it, so that an unused level does not become a state.
    fn into_text_column(self) -> TextColumn {
        let mut column = TextColumn::new(self.name.trim());
        let mut index_of_code = vec![None; self.texts.len()];
        for code in self.codes {
            let text = &self.texts[code as usize];
            let known = &mut index_of_code[code as usize];
            let index = *known.get_or_insert_with(|| column.texts.insert(text.trim()));
            column.push(index);
        }
        column.with_metadata(Metadata {
            description: self.description.filter(|text| !text.trim().is_empty()),
            is_ordered: self.is_ordered && !self.levels.is_empty(),
            levels: self.levels.iter().map(|level| level.trim().to_owned()).collect(),
            holds_numbers: self.holds_numbers,
        })
    }
}
