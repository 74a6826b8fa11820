//! The labels and the raters' reliability, for the terminal, the report and the saved tables.

use std::collections::HashMap;
use std::fmt;

use synod_analysis::{Grid, row};
use synod_report::Report;
use synod_words::{counted, percent, two_places};

use crate::result::{ItemLabel, PanelResult, RaterConfusion, RaterReliability};

/// A label counts as sure from this probability on.
const SURE: f64 = 0.9;
const RATERS_IN_SUMMARY: usize = 5;
const RATERS_IN_REPORT: usize = 1000;
const LABELS_IN_REPORT: usize = 20;

const MEANING: &str = "Where there is no truth, as with taste, a label is the panel's consensus, and accuracy is \
                       agreement with it.";

pub(super) const METHOD: &str = "\
    Each item's labels were inferred from a model of each rater's errors (after Dawid and Skene 1979), drawn \
    towards those of their school, in which a school's members can share errors and the true answers follow a \
    tree over the attributes. Its probabilities were tempered as best predicted each answer from the others.";

/// How sure the labels are.
pub(super) fn overview(result: &PanelResult) -> Option<String> {
    let labels = &result.labels;
    let sure = labels.iter().filter(|label| label.probability >= SURE).count();
    let ties = labels.iter().filter(|label| !label.tied_with.is_empty()).count();
    (!labels.is_empty()).then(|| {
        format!(
            "Of the items' {}, {} have a probability of {SURE} or more, with {}.",
            counted(labels.len(), "label"),
            percent(sure as f64 / labels.len() as f64),
            if ties == 0 { "no tie".to_owned() } else { counted(ties, "tie") }
        )
    })
}

pub(super) fn write_summary(result: &PanelResult, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some(overview) = overview(result) else { return Ok(()) };
    writeln!(f, "\n{overview}\n{MEANING}")?;
    least_reliable(result, RATERS_IN_SUMMARY).write_after_a_line(f)
}

pub(super) fn add_to_report(report: &mut Report, result: &PanelResult) {
    let Some(overview) = overview(result) else { return };
    report.section("Labels and reliability");
    report.list([overview.as_str(), MEANING]);
    report.table(
        "How often each rater's answer is the true one, the least surely reliable first. raters.csv has them all.",
        least_reliable(result, RATERS_IN_REPORT).rows(),
    );
    let mut disputed: Vec<_> =
        result.labels.iter().filter(|label| label.probability < SURE).collect();
    disputed.sort_by(|a, b| a.probability.total_cmp(&b.probability));
    let rows = disputed.into_iter().take(LABELS_IN_REPORT).map(|label| {
        row![label.item, label.attribute, with_rivals(label), two_places(label.probability)]
    });
    let table = Grid::new(["item", "attribute", "label", "probability"], rows);
    report.table("The least certain labels. labels.csv has them all.", table.rows());
}

/// The flagged raters, and then those whose accuracy can be highest the least.
fn least_reliable(result: &PanelResult, most: usize) -> Grid {
    let mut raters: Vec<_> = result.raters.iter().collect();
    raters.sort_by(|a, b| b.unreliable.cmp(&a.unreliable).then(a.high.total_cmp(&b.high)));
    let title = if raters.len() > most { "least reliable raters" } else { "rater" };
    let rows = raters.into_iter().take(most).map(|rater| {
        if [rater.low, rater.high] == [0.0, 1.0] {
            return row![
                rater.name,
                rater.items,
                "",
                "",
                "unknown: shares no item with another rater"
            ];
        }
        let errors = match rater.confusions.first() {
            _ if rater.unreliable => "no better than chance".to_owned(),
            confusion => confusion.map(in_words).unwrap_or_default(),
        };
        let interval = format!("{} to {}", two_places(rater.low), two_places(rater.high));
        row![rater.name, rater.items, two_places(rater.accuracy), interval, errors]
    });
    Grid::new([title, "items", "accuracy", "95% interval", "usual error"], rows)
        .without_empty_columns()
}

fn in_words(RaterConfusion { attribute, truth, answer, share }: &RaterConfusion) -> String {
    format!("{attribute}: {answer} for {} of {truth}", percent(*share))
}

fn with_rivals(label: &ItemLabel) -> String {
    [std::slice::from_ref(&label.label), &label.tied_with].concat().join(" or ")
}

/// One row for each item: its labels, their probabilities, and any ties.
pub(super) fn saved_labels(result: &PanelResult) -> Grid {
    let attributes = &result.variables;
    let mut header = vec![result.settings.item.clone().unwrap_or_else(|| "item".to_owned())];
    header.extend_from_slice(attributes);
    header.extend(attributes.iter().map(|attribute| format!("P({attribute})")));
    header.push("ties".to_owned());
    // The added columns must not take an attribute's name.
    for place in [0].into_iter().chain(attributes.len() + 1..header.len()) {
        while attributes.contains(&header[place]) {
            header[place].insert(0, '.');
        }
    }

    let place_of: HashMap<_, _> = attributes.iter().zip(1..).collect();
    let mut rows = Vec::new();
    for labels in result.labels.chunk_by(|a, b| a.item == b.item) {
        let mut cells = vec![String::new(); header.len() - 1];
        cells[0].clone_from(&labels[0].item);
        let mut ties = Vec::new();
        for label in labels {
            let place = place_of[&label.attribute];
            cells[place].clone_from(&label.label);
            cells[place + attributes.len()] = label.probability.to_string();
            if !label.tied_with.is_empty() {
                ties.push(format!("{}: {}", label.attribute, with_rivals(label)));
            }
        }
        cells.push(ties.join("; "));
        rows.push(cells);
    }
    Grid::new(header, rows)
}

pub(super) fn saved_raters(result: &PanelResult) -> Grid {
    let rows = result.raters.iter().map(|rater| {
        let RaterReliability { name, items, accuracy, low, high, unreliable, confusions } = rater;
        let confusions: Vec<_> = confusions.iter().map(in_words).collect();
        row![name, items, accuracy, low, high, unreliable, confusions.join("; ")]
    });
    Grid::new(["rater", "items", "accuracy", "low", "high", "unreliable", "confusions"], rows)
}
