//! What reading gives, whatever the format.

/// The table in a package's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredTable {
    /// At least one, in the order of the file and all of one length. Names may repeat.
    pub columns: Vec<StoredColumn>,
    /// What was decided or left out, as sentences for the user.
    pub notes: Vec<String>,
}

/// One column, as a dictionary of texts and a code for each row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredColumn {
    /// The name of the variable.
    pub name: String,
    /// The variable label, such as the wording of a question.
    pub description: Option<String>,
    /// Each distinct cell once. A missing value is the empty text, and a date is ISO text.
    pub texts: Vec<String>,
    /// For each row, the position of its cell in `texts`.
    pub codes: Vec<u32>,
    /// The categories that occur, in the order that the file declares. Empty if it declares none.
    pub levels: Vec<String>,
    /// Whether the file declares that `levels` run from low to high.
    pub is_ordered: bool,
    /// Whether the cells are stored numbers. Those have a decimal point, and the fewest exact digits.
    pub holds_numbers: bool,
}

impl StoredColumn {
    /// The cell of each row.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> {
        self.codes.iter().map(|&code| self.texts[code as usize].as_str())
    }
}
