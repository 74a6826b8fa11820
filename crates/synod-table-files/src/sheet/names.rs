//! The names of a sheet's columns: absent, repeated, or really a row of data.

use foldhash::{HashMap, HashSet};
use synod_words::{Setting, listed};

use super::{Sheet, TextColumn};
use crate::gap_words::is_gap_word;
use crate::numbers::any_number;

/// How the name of a column compares with the cells below it.
#[derive(Clone, Copy, PartialEq)]
enum Name {
    /// A word above numbers, which only a name can be.
    AboveNumbers,
    /// A word that is also one of the column's answers.
    Answer,
    Number(f64),
    Unclear,
}

impl Sheet {
    /// Refuses a header that is surely a row of data, and notes one that may be.
    pub(super) fn check_header(&mut self, line: usize) -> Result<(), String> {
        let named = self.columns.iter().filter(|column| !column.name.is_empty());
        let names: Vec<_> = named.map(Name::of).collect();
        let numbers: Vec<_> = names.iter().filter_map(|name| name.number()).collect();
        let answers = names.iter().filter(|&&name| name == Name::Answer).count();
        let are_all_numbers = numbers.len() == names.len();
        let looks_like_data = 2 * (answers + numbers.len()) > names.len();
        if !looks_like_data || names.contains(&Name::AboveNumbers) {
            return Ok(());
        }

        let no_header = Setting::HeaderLine.to(0);
        // Items, raters, years and wavelengths are named by numbers, but seldom by unsorted fractions.
        let ascend = numbers.is_sorted_by(|a, b| a < b);
        let has_fraction = numbers.iter().any(|number| number.fract() != 0.0);
        let has_repeat = self.headers().collect::<HashSet<_>>().len() < names.len();
        if answers > 0 || has_repeat || (has_fraction && !ascend) {
            return Err(format!(
                "the header seems to be missing, as this line looks like the rows below it; give \
                 {no_header} if the table has no column names, or {} if these are the names",
                Setting::HeaderLine.to(line)
            ));
        }
        let is_series =
            numbers.len() > 2 && numbers.array_windows().all(|[a, b, c]| b - a == c - b && a < b);
        if are_all_numbers || !is_series {
            let share = if are_all_numbers { "only" } else { "mostly" };
            self.notes.push(format!(
                "line {line} holds {share} numbers, and they were taken as the column names; if \
                 the header is missing, give {no_header}"
            ));
        }
        Ok(())
    }

    /// A column may lack a name only if it is empty or holds the row names.
    pub(super) fn drop_unnamed_columns(&mut self) -> Result<(), String> {
        for (number, column) in (1..).zip(&self.columns) {
            if !column.name.is_empty() || column.is_blank() {
                continue;
            }
            let holds_row_names = number == 1 && column.texts.len() >= self.lines.len();
            if !holds_row_names {
                return Err(format!("column {number} has values but no name; give it one"));
            }
            self.notes.push("the first column has no name and was skipped as row names".to_owned());
        }
        self.columns.retain(|column| !column.name.is_empty());
        Ok(())
    }

    /// The second column called `dose` becomes `dose (2)`.
    pub(super) fn number_repeated_names(&mut self) {
        let mut taken: HashSet<_> = self.headers().map(str::to_owned).collect();
        if taken.len() == self.columns.len() {
            return;
        }
        let mut uses = HashMap::<String, usize>::default();
        let mut numbered = Vec::new();
        for column in &mut self.columns {
            let count = uses.entry(column.name.clone()).or_default();
            *count += 1;
            if *count == 1 {
                continue;
            }
            while !taken.insert(format!("{} ({count})", column.name)) {
                *count += 1;
            }
            column.name = format!("{} ({count})", column.name);
            numbered.push(column.name.clone());
        }
        let numbered = listed(numbered);
        self.notes.push(format!("columns that repeat an earlier name were numbered: {numbered}"));
    }
}

impl Name {
    fn of(column: &TextColumn) -> Self {
        if let Some(number) = any_number(&column.name) {
            return Self::Number(number);
        }
        let mut answers = column.distinct_texts().filter(|text| !text.is_empty());
        if column.texts.contains(column.name.as_str()) {
            // A ticked option repeats its name, and holds nothing else.
            let is_ticked_option = answers.count() == 1 && column.texts.contains("");
            return if is_ticked_option { Self::Unclear } else { Self::Answer };
        }
        let is_gap = column.name == "NA" || is_gap_word(&column.name);
        match answers.next().and_then(any_number) {
            Some(_) if !is_gap => Self::AboveNumbers,
            _ => Self::Unclear,
        }
    }

    fn number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}
