//! Columns of remarks, which tell how experts write and not how they judge.

use foldhash::{HashMap, HashSet};

use crate::labels::folded;
use crate::sheet::{Sheet, TextColumn};
use crate::study::{DeclaredType, Study};

/// A column with fewer different texts may be a question with fixed answers.
const MIN_WORDINGS: usize = 6;

/// The headers of the undeclared columns that look like remarks, sorted. `raters` names the expert of
/// each row.
pub(super) fn remark_headers<'s>(sheet: &'s Sheet, study: &Study, raters: &[&str]) -> Vec<&'s str> {
    let mut headers = Vec::new();
    for column in &sheet.columns {
        let header = column.name.as_str();
        let is_undeclared = matches!(study.declared_type(header), DeclaredType::Undeclared)
            && study.not_applicable(header).is_none();
        if is_undeclared && !study.ignores(header) && looks_like_remarks(column, study, raters) {
            headers.push(header);
        }
    }
    headers.sort_unstable();
    headers
}

/// Remarks are mostly absent, and most of their wordings are one expert's own.
fn looks_like_remarks(column: &TextColumn, study: &Study, raters: &[&str]) -> bool {
    let wording = |text: &str| {
        let is_word = text.contains(char::is_alphabetic);
        (is_word && !study.is_missing_value(&column.name, text, None)).then(|| folded(text))
    };
    let wordings: Vec<_> = column.distinct_texts().map(wording).collect();
    let mut authors = HashMap::<&str, HashSet<&str>>::default();
    let mut filled_rows = 0;
    for (text_index, &rater) in column.text_indices().zip(raters) {
        if let Some(wording) = &wordings[text_index] {
            authors.entry(wording.as_str()).or_default().insert(rater);
            filled_rows += 1;
        }
    }
    let personal = authors.values().filter(|experts| experts.len() == 1).count();
    let has_several_experts = raters.iter().any(|&rater| rater != raters[0]);
    has_several_experts
        && 2 * filled_rows < raters.len()
        && authors.len() >= MIN_WORDINGS
        && 2 * personal > authors.len()
}
