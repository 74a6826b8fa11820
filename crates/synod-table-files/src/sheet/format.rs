//! Telling the user how a file was saved.

use synod_words::Setting;

use super::{Sheet, TextColumn};
use crate::quantities::Quantity;

/// Naming the decimal mark is not worth another pass over a tall table.
const SAMPLED_TEXTS: usize = 1000;

/// What was found out about a file before its cells were read.
#[derive(Clone, Debug)]
pub(super) struct Format {
    /// In words, such as the encoding and the separator.
    pub(super) container: String,
    pub(super) header_line: Option<usize>,
}

impl Sheet {
    /// A sentence on how the file was saved, if the sheet comes from one.
    #[doc(hidden)]
    pub fn how_saved(&self) -> Option<String> {
        let Format { container, header_line } = self.format.as_ref()?;
        let marks: Vec<_> = self.columns.iter().filter_map(|it| self.mark_in_use(it)).collect();
        let decimals = match (marks.contains(&'.'), marks.contains(&',')) {
            (true, true) => ", both decimal marks",
            (true, false) => ", decimal points",
            (false, true) => ", decimal commas",
            (false, false) => "",
        };
        let has_stored_numbers = self.columns.iter().any(|column| column.metadata.holds_numbers);
        let place = if has_stored_numbers && !marks.is_empty() { " in text cells" } else { "" };
        let names = match header_line {
            Some(line) => format!("the names on line {line}"),
            None => "no header".to_owned(),
        };
        Some(format!("Read as {container}{decimals}{place} and {names}."))
    }

    /// A warning that a study file does not hold the options with which the file was read, if any.
    #[doc(hidden)]
    pub fn note_on_given_options(&self) -> Option<String> {
        let given: Vec<_> = self.given.iter().map(Setting::to_string).collect();
        (!given.is_empty()).then(|| {
            format!(
                "a study file does not hold {}; give the same again in each run, or the table may \
                 be read differently",
                given.join(" or ")
            )
        })
    }

    /// The decimal mark of a column that has numbers with a mark in text. Stored numbers have none.
    fn mark_in_use(&self, column: &TextColumn) -> Option<char> {
        let is_typed = |text: &&str| !column.metadata.holds_numbers || text.contains(',');
        let quantities = column
            .distinct_texts()
            .take(SAMPLED_TEXTS)
            .filter(is_typed)
            .filter_map(Quantity::split);
        let currency = quantities.clone().find_map(|quantity| quantity.currency());
        let mut digits = quantities.map(|quantity| quantity.digits);
        let mark = self.decimal_mark.for_quantities(digits.clone(), currency);
        let is_marked_number =
            |text: &str| text.contains(['.', ',']) && matches!(mark.parse(text), Ok(Some(_)));
        mark.mark().filter(|_| digits.any(is_marked_number))
    }
}
