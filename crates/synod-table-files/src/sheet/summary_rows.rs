//! Rows below the data: totals, means and footers.

use super::Sheet;
use crate::numbers::any_number;

// All words are in lower case.
const TOTAL_WORDS: &str = "total,totals,sum,grand total,summe,gesamt,gesamtsumme,gesamtergebnis,\
    insgesamt,somme,suma,totale,totaal";
const MEAN_WORDS: &str = "mean,means,avg,mittelwert,durchschnitt,moyenne,promedio";
/// Each may also be an answer, or the name of a person or a place.
const STATISTIC_WORDS: &str = "average,median,media,sd,std,stdev,std dev,standard deviation,se,sem,\
    variance,min,minimum,max,maximum,range,n,count,overall,all";
/// What stands before the colon of a footer.
const FOOTER_WORDS: &str =
    "source,sources,data source,note,notes,abbreviations,quelle,fuente,fonte";
const MOST_SUMMARY_ROWS: usize = 20;
const LEAST_DATA_ROWS: usize = 2;

/// A row that is unlike the data above it.
#[derive(Clone, Copy)]
struct OddRow {
    row: usize,
    /// What it seems to hold.
    content: &'static str,
    is_sure: bool,
}

impl Sheet {
    /// Of the odd rows at the end, skips those from the first sure one on, and notes the others.
    pub(super) fn drop_summary(&mut self) {
        let last_rows = (LEAST_DATA_ROWS..self.row_count()).rev().take(MOST_SUMMARY_ROWS);
        let odd_rows: Vec<_> = last_rows.map_while(|row| self.odd_row(row)).collect();
        let mut skipped = Vec::new();
        for OddRow { row, content, is_sure } in odd_rows.into_iter().rev() {
            let line = self.line(row);
            if is_sure || !skipped.is_empty() {
                self.notes.push(format!("line {line} holds {content} and was skipped"));
                skipped.push(row);
            } else {
                self.notes.push(format!(
                    "line {line} may hold {content}, but was read as data; if it is none, remove it"
                ));
            }
        }
        self.drop_rows(&skipped);
    }

    /// An odd row starts with a text that its column has nowhere else, and has no other word.
    fn odd_row(&self, row: usize) -> Option<OddRow> {
        let mut filled = self.columns.iter().filter(|column| !column.text_at(row).is_empty());
        let first = filled.next()?;
        let mut others = filled.map(|column| column.text_at(row));
        let text = first.text_at(row);
        let word = text.split([':', '(']).next()?.trim().replace('.', "").to_lowercase();
        let is_among = |words: &str| words.split(',').any(|known| known == word);

        let is_alone = self.columns.len() > 1 && others.clone().next().is_none();
        let is_sentence = |text: &str| text.split_whitespace().nth(2).is_some();
        let has_number = others.clone().any(|text| any_number(text).is_some());
        let (content, is_sure) = if is_among(TOTAL_WORDS) {
            ("totals", true)
        } else if has_number && (is_among(MEAN_WORDS) || is_among(STATISTIC_WORDS)) {
            ("a summary", is_among(MEAN_WORDS))
        } else if is_alone && text.contains(':') && is_among(FOOTER_WORDS) {
            ("a footer", true)
        } else if is_alone && is_sentence(text) && !is_sentence(first.first_text()) {
            ("a footer", false)
        } else {
            return None;
        };
        let is_odd = !others.any(|text| text.contains(char::is_alphabetic))
            && first.counts()[first.text_index_at(row)] == 1;
        is_odd.then_some(OddRow { row, content, is_sure })
    }
}
