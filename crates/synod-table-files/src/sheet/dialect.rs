//! How a table was saved.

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
}
