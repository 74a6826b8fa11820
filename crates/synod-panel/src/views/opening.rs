//! What a panel's report opens with.

use synod_report::Report;
use synod_words::{counted, percent, two_places};

use super::labels::SURE;
use super::raters::is_measured;
use super::summary::SIMULATED;
use super::tables::abridged;
use crate::result::PanelResult;

/// The opening gives the strongest distinction of at most so many schools.
const SCHOOLS_IN_OPENING: usize = 4;
const MOST_NAMED: usize = 8;

/// A report with its title and its findings.
pub(super) fn open_report(result: &PanelResult) -> Report {
    let mut sentences = Vec::from_iter(result.simulated.then(|| SIMULATED.to_owned()));
    sentences.push(result.findings.join(" "));
    let on_items: Vec<_> = [on_agreement(result), on_labels(result), on_raters(result)]
        .into_iter()
        .flatten()
        .collect();
    if !on_items.is_empty() {
        sentences.push(on_items.join(" "));
    }
    let mut report = Report::new(&format!("The panel in {}", result.data_name), &sentences);
    let strongest = result.clusters.iter().filter_map(|school| school.distinctions.first());
    let distinctions: Vec<_> =
        strongest.take(SCHOOLS_IN_OPENING).map(|it| it.sentence.clone()).collect();
    report.list_findings("Where the schools differ most:", &distinctions);
    report
}

/// Krippendorff's α on the target, or else its range over the attributes.
fn on_agreement(result: &PanelResult) -> Option<String> {
    let is_wanted =
        |name: &String| result.settings.target.as_ref().is_none_or(|target| target == name);
    let alphas = result.agreement.iter().filter(|(name, _)| is_wanted(name));
    let mut alphas: Vec<_> =
        alphas.filter_map(|(name, it)| Some((name, it.overall.alpha?))).collect();
    alphas.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    let on = |(name, alpha): &(&String, f64)| format!("{} on {name}", two_places(*alpha));
    let range = match &alphas[..] {
        [] => return None,
        [only] => on(only),
        [lowest, .., highest] => format!("from {} to {}", on(lowest), on(highest)),
    };
    Some(format!("Agreement (Krippendorff's α, where 0 is chance and 1 perfect) is {range}."))
}

/// How sure the labels of the target are, or else all labels.
fn on_labels(result: &PanelResult) -> Option<String> {
    let target = result.settings.target.as_ref();
    let labels =
        result.labels.iter().filter(|label| target.is_none_or(|name| *name == label.attribute));
    let (count, sure) =
        (labels.clone().count(), labels.filter(|label| label.probability >= SURE).count());
    let scope = match target {
        Some(name) => format!(" for {name}"),
        None if result.variables.len() > 1 => " over all attributes".to_owned(),
        None => String::new(),
    };
    (count > 0).then(|| {
        format!(
            "Of {}{scope}, {} have a probability of {SURE} or more, which cannot allow for errors that all raters share.",
            counted(count, "label"),
            percent(sure as f64 / count as f64)
        )
    })
}

fn on_raters(result: &PanelResult) -> Option<String> {
    let (flagged, others): (Vec<_>, Vec<_>) =
        result.raters.iter().partition(|rater| rater.unreliable);
    let mut accuracies: Vec<_> =
        others.into_iter().filter(|rater| is_measured(rater)).map(|it| it.accuracy).collect();
    accuracies.sort_by(f64::total_cmp);
    let typical = format!(
        "A typical rater's accuracy{} is {}.",
        if result.variables.len() > 1 { " over all attributes" } else { "" },
        two_places(*accuracies.get(accuracies.len() / 2)?)
    );
    Some(match &flagged[..] {
        [] => typical,
        _ => format!(
            "{typical} Set aside as no better than chance: {}.",
            abridged(flagged.iter().map(|rater| &rater.name), MOST_NAMED)
        ),
    })
}
