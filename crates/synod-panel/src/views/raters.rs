//! The raters' reliability, for the terminal, the report and the saved table.

use std::collections::HashMap;

use synod_analysis::{Grid, MOST_ROWS, row};
use synod_report::{Figure, Mark, Report, RowChart};
use synod_words::{name_with_state, percent, two_places};

use crate::result::{PanelResult, RaterConfusion, RaterLeaning, RaterReliability};

/// More raters get only the table.
const MOST_CHARTED: usize = 72;
const SHARES_NO_ITEM: &str = "unknown: shares no item with another rater";

pub(super) fn add_to_report(report: &mut Report, result: &PanelResult) {
    report.section("The raters");
    let caption = "How often each rater's answer is the true one, with a 95% interval.";
    report.figure("raters", caption, accuracy_chart(result));
    report.table(
        "The raters, the least surely reliable first. Accuracy is how often their answer is the true one. The \
         last column compares their answers with those of the others who saw the same items.",
        full_table(result).first(MOST_ROWS).rows(),
    );
}

/// Whether any other rater answered their items.
pub(super) fn is_measured(rater: &RaterReliability) -> bool {
    [rater.low, rater.high] != [0.0, 1.0]
}

fn accuracy_chart(result: &PanelResult) -> Option<Figure> {
    let mut raters: Vec<_> = result.raters.iter().filter(|rater| is_measured(rater)).collect();
    if raters.len() > MOST_CHARTED {
        return None;
    }
    raters.sort_by(|a, b| a.accuracy.total_cmp(&b.accuracy));
    let rows = raters.into_iter().map(|rater| {
        (rater.name.clone(), vec![Mark::Interval(rater.accuracy, [rater.low, rater.high])])
    });
    let mut chart = RowChart::new("Accuracy", [""], rows);
    chart.covers = vec![1.0];
    chart.draw()
}

/// The flagged raters, and then those whose accuracy can be highest the least.
fn by_reliability(result: &PanelResult) -> Vec<&RaterReliability> {
    let mut raters: Vec<_> = result.raters.iter().collect();
    raters.sort_by(|a, b| b.unreliable.cmp(&a.unreliable).then(a.high.total_cmp(&b.high)));
    raters
}

/// The rater's name, items, accuracy, its interval, and at most so many of their usual errors.
fn cells(rater: &RaterReliability, most_errors: usize) -> Vec<String> {
    if !is_measured(rater) {
        return row![rater.name, rater.items, "", "", SHARES_NO_ITEM];
    }
    let errors: Vec<_> = rater.confusions.iter().take(most_errors).map(in_words).collect();
    let errors =
        if rater.unreliable { "no better than chance".to_owned() } else { errors.join("; ") };
    let interval = format!("{} to {}", two_places(rater.low), two_places(rater.high));
    row![rater.name, rater.items, two_places(rater.accuracy), interval, errors]
}

pub(super) fn least_reliable(result: &PanelResult, most: usize) -> Grid {
    let title = if result.raters.len() > most { "least reliable raters" } else { "rater" };
    let rows = by_reliability(result).into_iter().take(most).map(|rater| cells(rater, 1));
    Grid::new([title, "items", "accuracy", "95% interval", "usual error"], rows)
        .without_empty_columns()
}

fn full_table(result: &PanelResult) -> Grid {
    let in_schools = result.by_expert.iter().filter(|_| result.clusters.len() > 1);
    let schools: HashMap<_, _> =
        in_schools.map(|expert| (&expert.name, expert.cluster.clone())).collect();
    let rows = by_reliability(result).into_iter().map(|rater| {
        let mut cells = cells(rater, usize::MAX);
        cells.insert(1, schools.get(&rater.name).cloned().unwrap_or_default());
        cells.push(rater.leaning.as_ref().map(leaning_in_words).unwrap_or_default());
        cells
    });
    let header =
        ["rater", "school", "items", "accuracy", "95% interval", "usual errors", "says more often"];
    Grid::new(header, rows).without_empty_columns()
}

fn in_words(RaterConfusion { attribute, truth, answer, share }: &RaterConfusion) -> String {
    format!("{attribute}: {answer} for {} of {truth}", percent(*share))
}

fn leaning_in_words(RaterLeaning { attribute, answer, share, others }: &RaterLeaning) -> String {
    format!(
        "{} ({} against {})",
        name_with_state(attribute, " = ", answer),
        percent(*share),
        percent(*others)
    )
}

pub(super) fn saved_raters(result: &PanelResult) -> Grid {
    let rows = result.raters.iter().map(|rater| {
        let RaterReliability { name, items, accuracy, low, high, unreliable, confusions, leaning } =
            rater;
        let confusions: Vec<_> = confusions.iter().map(in_words).collect();
        row![
            name,
            items,
            accuracy,
            low,
            high,
            unreliable,
            confusions.join("; "),
            leaning.as_ref().map(leaning_in_words).unwrap_or_default()
        ]
    });
    Grid::new(
        ["rater", "items", "accuracy", "low", "high", "unreliable", "confusions", "leaning"],
        rows,
    )
}
