//! The experts' agreement with themselves, as tables.

use synod_analysis::{Grid, row};
use synod_words::{all_digits, two_places};

use crate::result::PanelResult;

/// The summary lists at most so many experts.
const EXPERTS_IN_SUMMARY: usize = 15;

pub(super) const CAPTION: &str = "\
    On the items that an expert rated more than once, how often two of their answers are the same, \
    and how often one of them equals another expert's.";

/// The least consistent experts.
pub(super) fn for_summary(result: &PanelResult) -> Grid {
    rounded(result, EXPERTS_IN_SUMMARY)
}

/// At `most` so many experts, the least consistent first.
pub(super) fn rounded(result: &PanelResult, most: usize) -> Grid {
    let mut experts: Vec<_> = result.self_agreement.iter().collect();
    experts.sort_by(|a, b| a.agreement.total_cmp(&b.agreement));
    let mut rows = Vec::new();
    for expert in experts.iter().take(most) {
        let (own, others) = (two_places(expert.agreement), two_places(expert.with_others));
        rows.push(row![expert.name, expert.items, own, others]);
    }
    if experts.len() > most {
        rows.push(row![format!("{} more", experts.len() - most), "", "", ""]);
    }
    Grid::new(["expert", "items repeated", "agrees with self", "with others"], rows)
}

/// The saved table, with every digit.
pub(super) fn saved(result: &PanelResult) -> Grid {
    let mut rows = Vec::new();
    for expert in &result.self_agreement {
        let with_others = all_digits(expert.with_others);
        rows.push(row![expert.name, expert.items, expert.pairs, expert.agreement, with_others]);
    }
    Grid::new(["expert", "items", "pairs", "agreement", "with_others"], rows)
}
