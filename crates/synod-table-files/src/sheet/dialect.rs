//! How a table was saved.

use synod_words::Setting;

/// How a table was saved. Whatever is `None` is guessed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The character between cells.
    pub separator: Option<u8>,
    /// Whether numbers have a decimal comma and not a point. The other mark then groups thousands.
    pub decimal_comma: Option<bool>,
    /// The name of the encoding, such as `windows-1252`.
    pub encoding: Option<String>,
    /// The line that holds the column names, counting from 1. With 0 there are none, and the columns
    /// are called `V1`, `V2` and so on.
    pub header_line: Option<usize>,
    /// The sheet of a workbook, or the data frame of an R workspace; by default the first that is not empty.
    pub sheet: Option<String>,
    /// Whether no row is taken for descriptions or for a summary.
    pub(super) is_list: bool,
}

impl Dialect {
    /// For a list of names, such as edges, in which any row may look like questions or totals.
    #[doc(hidden)]
    pub fn of_list() -> Self {
        Self { is_list: true, ..Self::default() }
    }

    /// The options that are not left to be guessed.
    pub(super) fn given(&self) -> Vec<Setting> {
        let options = [
            (Setting::Separator, self.separator.is_some()),
            (Setting::Decimal, self.decimal_comma.is_some()),
            (Setting::Encoding, self.encoding.is_some()),
            (Setting::HeaderLine, self.header_line.is_some()),
            (Setting::Sheet, self.sheet.is_some()),
        ];
        options.into_iter().filter_map(|(option, is_given)| is_given.then_some(option)).collect()
    }
}
