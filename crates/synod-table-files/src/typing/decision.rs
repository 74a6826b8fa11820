//! The record of how a column was read.

use synod_data::MAX_STATES;

/// What was decided about one column, beyond what the table shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decision {
    /// The column's name.
    pub column: String,
    /// Why it is no variable, if it is none.
    pub left_out: Option<LeftOut>,
    /// The unit that was written with its numbers.
    pub unit: Option<String>,
    /// The texts that were taken for missing values, though the study does not list them.
    pub gap_words: Vec<String>,
    /// The numbers that look like codes for a missing value, and were kept.
    pub suspected_codes: Vec<String>,
}

/// Why a column is no variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    /// All its cells are missing.
    Empty,
    /// Its values count up or seldom repeat.
    Identifier,
    /// It holds dates, or many times of day.
    Dates,
    /// It has this many labels, which repeat as those of a category do.
    TooManyLabels(usize),
}

impl LeftOut {
    /// In a few words.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Empty => "no values",
            Self::Identifier => "identifier or free text",
            Self::Dates => "dates or times",
            Self::TooManyLabels(_) => "too many labels",
        }
    }

    pub(super) fn note(self, name: &str) -> String {
        match self {
            Self::Empty => format!("`{name}` has no values and was left out"),
            Self::Identifier => format!(
                "`{name}` looks like an identifier or free text and was left out; to keep it, give \
                 its `type` in a study file"
            ),
            Self::Dates => format!(
                "`{name}` holds dates or times and was left out; to keep it, give its `type` in a \
                 study file"
            ),
            Self::TooManyLabels(count) => format!(
                "`{name}` has {count} different labels and was left out, as a variable takes at \
                 most {MAX_STATES} states; join the rare ones to keep it"
            ),
        }
    }
}
