//! When value labels stand in for the values of a column.

use foldhash::HashMap;

use crate::column::RawColumn;
use crate::decoder::Decoder;

pub(crate) enum Labelling {
    /// No value that occurs has a label.
    Absent,
    /// Labels mark a few values, such as 99 or the ends of a scale. One of them is given.
    Sparse { value: String, label: String },
    /// The labels name categories.
    Applied { has_unlabelled: bool, has_shared_labels: bool },
}

/// Replaces `texts`, one for each distinct value of `column`, by their labels if at least two in
/// three have one.
pub(crate) fn apply(column: &RawColumn, texts: &mut [String], decoder: &Decoder) -> Labelling {
    let mut labelled = Vec::new();
    for (position, value) in column.values.iter().enumerate() {
        if let Some(label) = column.label(value) {
            labelled.push((position, decoder.decode(label)));
        }
    }
    // Codes for a missing answer are most often the highest, and are what a note should show.
    let highest =
        labelled.iter().max_by(|(a, _), (b, _)| column.values[*a].compare(&column.values[*b]));
    let Some((position, label)) = highest else {
        return Labelling::Absent;
    };
    let present = column.present().count();
    if 3 * labelled.len() < 2 * present {
        return Labelling::Sparse { value: texts[*position].clone(), label: label.clone() };
    }

    let values = texts.to_vec();
    for (position, label) in &labelled {
        texts[*position].clone_from(label);
    }
    let mut uses = HashMap::<String, usize>::default();
    for text in texts.iter() {
        *uses.entry(text.clone()).or_default() += 1;
    }
    let mut has_shared_labels = false;
    for (position, label) in labelled.iter().filter(|(_, label)| uses[label] > 1) {
        texts[*position] = format!("{label} ({})", values[*position]);
        has_shared_labels = true;
    }
    Labelling::Applied { has_unlabelled: labelled.len() < present, has_shared_labels }
}
