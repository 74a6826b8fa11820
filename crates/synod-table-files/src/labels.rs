//! Deciding which texts of a column are the same label.

use std::collections::BTreeMap;

use synod_data::natural_order;
use unicode_normalization::UnicodeNormalization;

/// One distinct text of a column that is not a gap.
pub(crate) struct Entry<'a> {
    /// Its position among the column's texts.
    pub(crate) text: usize,
    pub(crate) label: &'a str,
    pub(crate) rows: usize,
    pub(crate) number: Option<f64>,
}

/// Entries that mean the same.
pub(crate) struct Group<'e, 'a> {
    pub(crate) label: String,
    pub(crate) entries: Vec<&'e Entry<'a>>,
}

impl Entry<'_> {
    /// One spelling for `1`, `1.0` and `1,0`. Codes such as `007`, and digits too many for a number
    /// to hold, keep theirs.
    pub(crate) fn spelling(&self) -> String {
        let is_code = self.label.bytes().all(|byte| byte.is_ascii_digit());
        match self.number {
            Some(number) if !is_code => number.to_string(),
            _ => self.label.to_owned(),
        }
    }
}

/// What is left of a label without its case, its Unicode form, a final full stop and extra spaces.
pub(crate) fn folded(label: &str) -> String {
    let plain = label.nfkc().collect::<String>().to_lowercase();
    let words = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    words
        .strip_suffix('.')
        .filter(|rest| rest.ends_with(char::is_alphabetic))
        .unwrap_or(&words)
        .to_owned()
}

/// Groups labels that are one number or are [`folded`] alike, in the order of their labels.
///
/// Case is kept if ignoring it would leave one state, as with the genotypes `AA`, `Aa` and `aa`.
pub(crate) fn group<'e, 'a>(entries: &'e [Entry<'a>]) -> Vec<Group<'e, 'a>> {
    let mut groups = group_by(entries, |entry| folded(&entry.spelling()));
    if groups.len() == 1 {
        groups = group_by(entries, Entry::spelling);
    }
    groups.sort_by(|a, b| match (a.entries[0].number, b.entries[0].number) {
        (Some(x), Some(y)) => x.total_cmp(&y).then_with(|| a.label.cmp(&b.label)),
        (None, None) => natural_order(&a.label.to_lowercase(), &b.label.to_lowercase())
            .then_with(|| a.label.cmp(&b.label)),
        (x, y) => y.is_some().cmp(&x.is_some()),
    });
    groups
}

fn group_by<'e, 'a>(
    entries: &'e [Entry<'a>],
    key: impl Fn(&Entry<'a>) -> String,
) -> Vec<Group<'e, 'a>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        groups.entry(key(entry)).or_default().push(entry);
    }
    let name = |mut entries: Vec<&'e Entry<'a>>| {
        // The commonest spelling names the group.
        entries.sort_by_key(|entry| std::cmp::Reverse((entry.rows, entry.label)));
        Group { label: entries[0].spelling(), entries }
    };
    groups.into_values().map(name).collect()
}

/// A note for each group whose spellings differ.
pub(crate) fn merge_notes(column: &str, groups: &[Group<'_, '_>]) -> Vec<String> {
    let merged = groups
        .iter()
        .filter(|group| group.entries.iter().any(|entry| entry.spelling() != group.label));
    let note = |group: &Group<'_, '_>| {
        let others: Vec<_> =
            group.entries[1..].iter().map(|entry| format!("`{}`", entry.label)).collect();
        format!("in `{column}`, {} was read as `{}`", others.join(" and "), group.label)
    };
    merged.map(note).collect()
}
