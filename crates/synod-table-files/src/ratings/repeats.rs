//! Several ratings of one item by one expert.

use std::hash::Hash;

use foldhash::HashMap;
use synod_files::ReadError;
use synod_words::{Setting, counted};

use crate::sheet::Sheet;

/// Which of an expert's ratings of one item are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    /// The one highest in the file.
    First,
    /// The one lowest in the file.
    Last,
    /// Every one.
    All,
}

impl Repeats {
    /// The end of a message that refuses a repeat.
    pub(crate) fn advice() -> String {
        let [first, last, all] = ["first", "last", "all"].map(|name| Setting::Repeats.to(name));
        format!("say which to keep with {first}, {last} or {all}")
    }

    /// The positions of the kept ratings, given the expert and the item of each. Adds to `notes`
    /// what became of the repeats.
    pub(super) fn kept(
        self,
        raters: &[&str],
        items: &[&str],
        notes: &mut Vec<String>,
    ) -> Vec<usize> {
        let pairs: Vec<_> = raters.iter().zip(items).collect();
        let rounds = rounds_of(&pairs, Some(self));
        let repeated = rounds.iter().filter(|&&round| round != 0).count();
        if repeated > 0 {
            let fate = match self {
                Self::First => "only an expert's first rating of an item was kept",
                Self::Last => "only an expert's last rating of an item was kept",
                Self::All => "each counts as a rating of its own",
            };
            notes.push(format!("the table has {}; {fate}", counted(repeated, "repeated rating")));
        }
        (0..pairs.len()).filter(|&row| self == Self::All || rounds[row] == 0).collect()
    }
}

/// Numbers the occurrences of each key in order: from 0 or, to keep the last, up to 0. So round 0
/// is the one to keep. Without `repeats` there is only that round.
pub(crate) fn rounds_of<K: Eq + Hash>(keys: &[K], repeats: Option<Repeats>) -> Vec<isize> {
    let mut rounds = vec![0; keys.len()];
    let Some(repeats) = repeats else { return rounds };
    let mut counts = HashMap::<&K, isize>::default();
    for (round, key) in rounds.iter_mut().zip(keys) {
        let count = counts.entry(key).or_default();
        *round = *count;
        *count += 1;
    }
    if repeats == Repeats::Last {
        for (round, key) in rounds.iter_mut().zip(keys) {
            *round -= counts[key] - 1;
        }
    }
    rounds
}

pub(super) fn unknown_items(sheet: &Sheet) -> ReadError {
    let message = format!(
        "{} needs the column that names the item; give {}",
        Setting::Repeats,
        Setting::Item
    );
    sheet.error(None, message)
}

/// Refuses a second rating of one item by one expert.
pub(super) fn refuse_repeats(
    sheet: &Sheet,
    expert_column: usize,
    raters: &[&str],
    items: &[String],
) -> Result<(), ReadError> {
    let mut row_of_rating = HashMap::default();
    for (row, (rater, item)) in raters.iter().zip(items).enumerate() {
        let Some(earlier_row) = row_of_rating.insert((rater, item), row) else { continue };
        let line = sheet.line(earlier_row);
        let as_written = |row| sheet.texts(expert_column).nth(row).unwrap_or_default();
        let (earlier, later) = (as_written(earlier_row), as_written(row));
        let message = if earlier == later {
            format!(
                "expert `{rater}` already rated item `{item}` on line {line}; {}",
                Repeats::advice()
            )
        } else {
            format!(
                "`{later}` was taken for `{earlier}`, who rated item `{item}` on line {line}; if \
                 they are two experts, give them more different names"
            )
        };
        return Err(sheet.error(Some(row), message));
    }
    Ok(())
}
