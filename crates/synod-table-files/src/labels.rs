//! Deciding which texts of a column are the same label.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use synod_data::natural_order;
use unicode_normalization::UnicodeNormalization;

/// One distinct text of a column that is not a missing value.
pub(crate) struct Label<'a> {
    /// Its index among the column's distinct texts.
    pub(crate) text_index: usize,
    pub(crate) text: &'a str,
    pub(crate) row_count: usize,
    /// Its value, if it is a number.
    pub(crate) number: Option<f64>,
    /// Whether it says more than its number, as `<5` and `10 mg` do, and so names its own state.
    pub(crate) keeps_text: bool,
}

/// Labels that mean the same, and so become one state.
pub(crate) struct LabelGroup<'l, 'a> {
    pub(crate) name: String,
    /// The commonest first.
    pub(crate) labels: Vec<&'l Label<'a>>,
}

impl Label<'_> {
    /// One spelling for `1`, `1.0` and `1,0`. Codes such as `007`, and digits too many for a number
    /// to hold, keep theirs.
    pub(crate) fn spelling(&self) -> String {
        let is_code = self.text.bytes().all(|byte| byte.is_ascii_digit());
        match self.number {
            Some(number) if !is_code && !self.keeps_text => number.to_string(),
            _ => self.text.to_owned(),
        }
    }
}

/// What is left of a text without its case, its Unicode form, a final full stop and extra spaces.
pub(crate) fn folded(text: &str) -> String {
    let lower_case = text.nfkc().collect::<String>().to_lowercase();
    let words = lower_case.split_whitespace().collect::<Vec<_>>().join(" ");
    match words.strip_suffix('.') {
        Some(sentence) if sentence.ends_with(char::is_alphabetic) => sentence.to_owned(),
        _ => words,
    }
}

/// Groups labels that are one number or are [`folded`] alike, and puts the groups in order.
///
/// Case is kept if ignoring it would leave one state, as with the genotypes `AA`, `Aa` and `aa`.
pub(crate) fn group_labels<'l, 'a>(labels: &'l [Label<'a>]) -> Vec<LabelGroup<'l, 'a>> {
    let mut groups = group_by(labels, |label| folded(&label.spelling()));
    if groups.len() == 1 {
        groups = group_by(labels, Label::spelling);
    }
    groups.sort_by(|a, b| state_order(a, b).then_with(|| a.name.cmp(&b.name)));
    groups
}

/// A group for each label, in the order of the `levels` that its file declares. Others come last.
pub(crate) fn group_by_level<'l, 'a>(
    labels: &'l [Label<'a>],
    levels: &[String],
) -> Vec<LabelGroup<'l, 'a>> {
    let mut groups = group_by(labels, Label::spelling);
    groups.sort_by(state_order);
    groups.sort_by_cached_key(|group| {
        let is_level = |level: &String| group.labels.iter().any(|label| label.text == level);
        levels.iter().position(is_level).unwrap_or(levels.len())
    });
    groups
}

/// Numbers come first, by value, and then words, in natural order.
fn state_order(a: &LabelGroup<'_, '_>, b: &LabelGroup<'_, '_>) -> Ordering {
    match (a.labels[0].number, b.labels[0].number) {
        (Some(x), Some(y)) => x.total_cmp(&y),
        (Some(_), None) => Ordering::Less,
        (None, Some(_)) => Ordering::Greater,
        (None, None) => natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()),
    }
}

fn group_by<'l, 'a>(
    labels: &'l [Label<'a>],
    key: impl Fn(&Label<'a>) -> String,
) -> Vec<LabelGroup<'l, 'a>> {
    let mut labels_by_key = BTreeMap::<_, Vec<_>>::new();
    for label in labels {
        labels_by_key.entry(key(label)).or_default().push(label);
    }
    let mut groups = Vec::new();
    for mut labels in labels_by_key.into_values() {
        // The commonest spelling names the group.
        labels.sort_by_key(|label| Reverse((label.row_count, label.text)));
        groups.push(LabelGroup { name: labels[0].spelling(), labels });
    }
    groups
}

/// A note for each group whose spellings differ.
pub(crate) fn merge_notes(column: &str, groups: &[LabelGroup<'_, '_>]) -> Vec<String> {
    let mut notes = Vec::new();
    for LabelGroup { name, labels } in groups {
        if labels.iter().any(|label| label.spelling() != *name) {
            let rarer: Vec<_> =
                labels[1..].iter().map(|label| format!("`{}`", label.text)).collect();
            notes.push(format!("in `{column}`, {} was read as `{name}`", rarer.join(" and ")));
        }
    }
    notes
}
