//! Rows below the column names that belong to the header: questions, units and a survey's options.

use foldhash::HashSet;
use synod_words::Setting;

use super::tidy::Header;
use super::{Sheet, TextColumn};
use crate::gap_words::is_gap_word;
use crate::numbers::any_number;
use crate::quantities::{Quantity, is_known_unit};

/// Questions and units may each have a row.
const MOST_DESCRIBING_ROWS: usize = 2;
/// What SurveyMonkey writes below a question that has a single column.
const RESPONSE_MARKERS: [&str; 2] = ["Response", "Open-Ended Response"];
/// With fewer rows for each label, it is no wonder that one of them stands only once.
const MIN_ROWS_PER_LABEL: usize = 3;
const SAMPLED_TEXTS: usize = 100;
/// What stands in place of an answer or a measurement, in lower case and without punctuation.
const NON_ANSWERS: &str = "nd,bdl,bql,lod,loq,qns,dk,refused,declined,unknown,pending,undetectable,\
    no answer,no response,do not know,other,other please specify";
const NON_ANSWER_STARTS: [&str; 5] = ["not ", "prefer not ", "dont ", "below ", "refused "];
const DESCRIBED: &str = "holds questions or units, and was kept as the columns' descriptions";

/// What the first cell of a column is, to judge by those below it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FirstCell {
    Blank,
    /// A number, or an answer that others give too.
    Value,
    /// The only text of its column.
    OnlyValue,
    /// A word above numbers, or a sentence above short answers.
    Description,
    /// A word that stands once, as may any name or remark.
    Unclear,
}

impl Sheet {
    /// Moves such rows into the names and descriptions of the columns.
    pub(super) fn absorb_subheaders(&mut self, header: Header) {
        if self.row_holds_import_ids(1) {
            self.describe_columns("");
        }
        if self.row_holds_import_ids(0) {
            self.drop_first_row("holds the import ids of Qualtrics and was skipped");
            return;
        }
        let advice = match header {
            Header::Guessed(line) => {
                format!("; if it is data, give {}", Setting::HeaderLine.to(line))
            }
            Header::Known(_) => String::new(),
            Header::Given(_) | Header::OfList(_) | Header::Absent => return,
        };
        if self.first_row_holds_options() {
            self.join_options();
        }
        for _ in 0..MOST_DESCRIBING_ROWS {
            if self.first_row_describes() {
                self.describe_columns(&advice);
            }
        }
    }

    fn row_holds_import_ids(&self, row: usize) -> bool {
        let is_import_id = |text: &str| text.starts_with('{') && text.contains("ImportId");
        let cells = self.columns.iter().filter_map(|column| column.row_texts().nth(row));
        2 * cells.filter(|text| is_import_id(text)).count() > self.columns.len()
    }

    /// The first cell of each column, unless one of them is data or no row would be left.
    fn first_cells(&self) -> Option<Vec<FirstCell>> {
        if self.row_count() < 2 {
            return None;
        }
        let cells = self.columns.iter().map(FirstCell::of);
        cells.map(|cell| (cell != FirstCell::Value).then_some(cell)).collect()
    }

    /// One odd cell may be a slip, so it takes two, or one that is known from such rows.
    fn first_row_describes(&self) -> bool {
        let Some(cells) = self.first_cells() else { return false };
        let mut descriptions = HashSet::default();
        let mut is_known = false;
        let mut has_data = false;
        for (column, cell) in self.columns.iter().zip(cells) {
            let text = column.first_text();
            match cell {
                FirstCell::OnlyValue if !column.texts.contains("") => return false,
                FirstCell::Description => {
                    descriptions.insert(text);
                    is_known |= is_known_unit(text.trim_matches(['(', ')', '[', ']']));
                }
                _ => {}
            }
            if text.replace(' ', "").eq_ignore_ascii_case("ResponseID") {
                return true;
            }
            has_data |=
                cell != FirstCell::Blank && (is_non_answer(text) || starts_with_identifier(column));
        }
        !has_data && (is_known || descriptions.len() > 1 || self.first_row_holds_only_dashes())
    }

    /// So a row of units marks the columns that have none.
    fn first_row_holds_only_dashes(&self) -> bool {
        let is_lone_dash = |column: &TextColumn| {
            matches!(column.first_text(), "-" | "–" | "[-]" | "(-)") && column.counts()[0] == 1
        };
        let mut filled = self.columns.iter().filter(|column| !column.first_text().is_empty());
        filled.clone().count() > 1 && filled.all(is_lone_dash)
    }

    fn describe_columns(&mut self, advice: &str) {
        for column in &mut self.columns {
            let text = column.first_text().to_owned();
            if !is_filler(&text, column) {
                column.metadata.add_description(&text);
            }
        }
        self.drop_first_row(&format!("{DESCRIBED}{advice}"));
    }

    /// Whether a question heads several columns, or SurveyMonkey marks one that does not.
    fn first_row_holds_options(&self) -> bool {
        let Some(cells) = self.first_cells() else { return false };
        let mut continues_question = false;
        let mut is_no_data = false;
        let from_first_name = self.columns.iter().zip(cells);
        for (column, cell) in from_first_name.skip_while(|(column, _)| column.name.is_empty()) {
            if cell != FirstCell::OnlyValue && RESPONSE_MARKERS.contains(&column.first_text()) {
                return true;
            }
            let is_unnamed = column.name.is_empty();
            continues_question |= is_unnamed && cell != FirstCell::Blank;
            is_no_data |= match cell {
                FirstCell::Blank => !is_unnamed,
                FirstCell::OnlyValue => is_unnamed && column.texts.contains(""),
                _ => cell == FirstCell::Description,
            };
        }
        continues_question && is_no_data
    }

    fn join_options(&mut self) {
        let options: Vec<_> =
            self.columns.iter().map(|column| column.first_text().to_owned()).collect();
        self.drop_first_row("continues the header, and was joined to the column names");

        let mut options = options.iter();
        for group in self.columns.chunk_by_mut(|_, next| next.name.is_empty()) {
            let question = group[0].name.clone();
            let has_several = group.len() > 1;
            for (column, option) in group.iter_mut().zip(&mut options) {
                if is_filler(option, column) || RESPONSE_MARKERS.contains(&option.as_str()) {
                    continue;
                }
                if is_ticked(column, option, has_several) {
                    let answer = |text: &str| if text.is_empty() { "no" } else { "yes" };
                    *column = TextColumn::from_texts("", column.row_texts().map(answer));
                }
                column.name = match question.as_str() {
                    "" => option.clone(),
                    _ => format!("{question} - {option}"),
                };
            }
        }
    }

    fn drop_first_row(&mut self, reason: &str) {
        self.notes.push(format!("line {} {reason}", self.line(0)));
        *self = self.select(&Vec::from_iter(1..self.row_count()));
    }
}

/// Whether `text` adds nothing to the name of `column`.
fn is_filler(text: &str, column: &TextColumn) -> bool {
    text.is_empty() || text == column.name || text == "NA" || is_gap_word(text)
}

/// True of `N.D.`, `<LOD`, `Refused` and `Prefer not to say`.
fn is_non_answer(text: &str) -> bool {
    let plain = text.replace(|c: char| !c.is_alphanumeric() && c != ' ', "").trim().to_lowercase();
    NON_ANSWERS.split(',').any(|known| known == plain)
        || NON_ANSWER_STARTS.iter().any(|start| plain.starts_with(start))
}

/// Whether the first text differs only in its digits from most of those below, as `P0` does from `P17`.
fn starts_with_identifier(column: &TextColumn) -> bool {
    let pattern = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let first = pattern(column.first_text());
    let sample = column.distinct_texts().skip(1).take(SAMPLED_TEXTS);
    first != column.first_text()
        && 2 * sample.clone().filter(|other| pattern(other) == first).count() > sample.count()
}

/// A tick is written as the option itself or, among several options, as its number.
fn is_ticked(column: &TextColumn, option: &str, has_several_options: bool) -> bool {
    let mut answers = column.distinct_texts().filter(|text| !text.is_empty());
    match (answers.next(), answers.next()) {
        (None, _) => has_several_options,
        (Some(only), None) => only == option || (has_several_options && only.parse::<u8>().is_ok()),
        _ => false,
    }
}

impl FirstCell {
    fn of(column: &TextColumn) -> Self {
        let text = column.first_text();
        if is_filler(text, column) {
            return Self::Blank;
        }
        // The distinct texts are in the order of their first rows.
        let others = || column.distinct_texts().skip(1).filter(|other| !other.is_empty());
        if others().next().is_none() {
            return Self::OnlyValue;
        }
        if column.text_indices().skip(1).any(|index| index == 0) {
            return Self::Value;
        }
        // A few of the others tell as much as all.
        let sample = others().take(SAMPLED_TEXTS);
        let is_above_numbers =
            2 * sample.clone().filter(|other| is_number(other)).count() > sample.count();
        if is_above_numbers && is_number(text) {
            return Self::Value;
        }
        let labels = others().count();
        let is_question = (text.ends_with('?') || text.split(' ').count() > 2)
            && others().all(|other| other.len() < text.len())
            && MIN_ROWS_PER_LABEL * labels <= column.text_indices().count();
        if is_above_numbers || is_question { Self::Description } else { Self::Unclear }
    }
}

fn is_number(text: &str) -> bool {
    any_number(text).is_some() || (Quantity::split(text).is_some() && !is_known_unit(text))
}
