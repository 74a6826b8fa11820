//! The items' labels, for the terminal, the report and the saved tables.

use std::collections::HashMap;
use std::fmt;

use synod_analysis::{Grid, MOST_ROWS, row};
use synod_report::Report;
use synod_words::{counted, percent, two_places};

use super::raters::least_reliable;
use crate::result::{ItemLabel, PanelResult};

/// A label counts as sure from this probability on.
pub(super) const SURE: f64 = 0.9;
const RATERS_IN_SUMMARY: usize = 5;

const MEANING: &str = "Where there is no truth, as with taste, a label is the panel's consensus, and accuracy is \
                       agreement with it.";

/// The sentences of the methods on the labels.
pub(super) fn method(result: &PanelResult) -> String {
    let schools = if result.clusters.len() > 1 {
        "their school, whose members can share errors"
    } else {
        "the panel"
    };
    let links = if result.variables.len() > 1 {
        " The true answers followed a tree over the attributes."
    } else {
        ""
    };
    format!(
        "Each item's labels were inferred from a model of each rater's errors (after Dawid and Skene 1979), drawn \
         towards those of {schools}.{links} The probabilities were tempered as best predicted each answer from the others."
    )
}

/// How sure the labels are.
fn overview(result: &PanelResult) -> Option<String> {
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
    report.section("The items and their labels");
    report.paragraph(&format!("{overview} A label is the answer that is most probably true, with each rater weighed by their errors. {MEANING}"));
    report.table(
        "The items, the most disputed first, each with its least sure label. labels.csv has every label.",
        by_dispute(result).first(MOST_ROWS).rows(),
    );
}

/// A row for each item, with the label of any target and the label that is least sure.
fn by_dispute(result: &PanelResult) -> Grid {
    let has_several = result.variables.len() > 1;
    let target = result.settings.target.as_ref().filter(|_| has_several);
    let mut items = Vec::new();
    for labels in result.labels.chunk_by(|a, b| a.item == b.item) {
        let least_sure = labels.iter().min_by(|a, b| a.probability.total_cmp(&b.probability));
        items.extend(least_sure.map(|least_sure| (least_sure, labels)));
    }
    items.sort_by(|(a, _), (b, _)| a.probability.total_cmp(&b.probability));

    let votes: HashMap<_, _> =
        result.items.iter().map(|item| (&item.item, &item.consensus)).collect();
    let mut rows = Vec::new();
    for (least_sure, labels) in items {
        let of_target = labels.iter().find(|label| Some(&label.attribute) == target);
        let vote = votes.get(&least_sure.item).and_then(|votes| votes.get(&least_sure.attribute));
        let unsure = labels.iter().filter(|label| label.probability < SURE).count();
        rows.push(row![
            least_sure.item,
            of_target
                .map(|label| format!("{} ({})", with_rivals(label), two_places(label.probability)))
                .unwrap_or_default(),
            if has_several { &least_sure.attribute } else { "" },
            with_rivals(least_sure),
            two_places(least_sure.probability),
            vote.map(|vote| format!(
                "{} ({} of {})",
                vote.label,
                (vote.share * f64::from(vote.answers)).round(),
                vote.answers
            ))
            .unwrap_or_default(),
            if has_several { unsure.to_string() } else { String::new() }
        ]);
    }
    let target = target.map_or("", String::as_str);
    let header = [
        "item",
        target,
        "least sure of",
        "label",
        "probability",
        "commonest answer",
        "labels below 0.9",
    ];
    Grid::new(header, rows).without_empty_columns()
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
