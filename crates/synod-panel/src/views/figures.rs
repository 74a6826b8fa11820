//! The charts of a panel's report. Each is `None` where it would show nothing, or too much to read.

use synod_report::{Figure, HeatMap, Mark, Point, RowChart, Scatter};
use synod_words::{counted, name_with_state, percent};

use super::answers::answers_in;
use crate::result::{PanelResult, SchoolEvidence};

const DISTINCTIONS_DRAWN: usize = 4;
const LOADINGS_DRAWN: usize = 15;
/// A matrix over more attributes would be of no use on a page.
const MOST_ATTRIBUTES: usize = 200;
/// Nor would charts with more rows in all, over the states of the target.
const MOST_CONDITIONALS: usize = 240;
/// So many charts stand side by side, so fewer take up no less height.
const CHARTS_IN_A_LINE: usize = 4;

/// The answers that each school gives more often than the others.
pub(super) fn distinctions(result: &PanelResult) -> Option<Figure> {
    let mut rows = Vec::new();
    for school in &result.clusters {
        for distinction in school.distinctions.iter().take(DISTINCTIONS_DRAWN) {
            let answer = name_with_state(&distinction.variable, " = ", &distinction.state);
            let mut label = format!("School {}: {answer}", school.id);
            let mut conditions = Vec::new();
            for (name, state) in &distinction.given {
                conditions.push(name_with_state(name, " = ", state));
            }
            if distinction.probability_of_all.is_some() {
                conditions.push("it applies".to_owned());
            }
            if !conditions.is_empty() {
                label += &format!(", where {}", conditions.join(" and "));
            }
            let marks = vec![Mark::Point(distinction.probability), Mark::Point(distinction.others)];
            rows.push((label, marks));
        }
    }
    RowChart::new("Probability", ["that school", "the others"], rows).of_shares().draw()
}

/// The experts on the first principal component and on the `vertical` one, counted from 0.
pub(super) fn expert_map(result: &PanelResult, vertical: usize) -> Option<Figure> {
    let variance = &result.pca.variance;
    if vertical >= variance.len() {
        return None;
    }
    let titles = [0, vertical].map(|component| {
        format!("Component {} ({} of the variance)", component + 1, percent(variance[component]))
    });
    let series = result.clusters.iter().map(|school| format!("school {}", school.id)).collect();
    let mut points = Vec::new();
    for (expert, (name, position)) in result.pca.coordinates.iter().enumerate() {
        points.push(Point {
            at: [position[0], position[vertical]],
            series: school_of(result, expert),
            name: name.clone(),
        });
    }
    Some(Scatter::new(titles, series, points).draw())
}

fn school_of(result: &PanelResult, expert: usize) -> usize {
    let id = &result.by_expert[expert].cluster;
    result.clusters.iter().position(|school| school.id == *id).unwrap_or(0)
}

/// The summed loadings of one answer.
struct AnswerLoadings {
    label: String,
    by_component: Vec<f64>,
    /// The largest of them, without its sign.
    largest: f64,
}

/// The answers that weigh most in the principal components.
pub(super) fn loadings(result: &PanelResult) -> Option<Figure> {
    let mut answers = Vec::new();
    for answer in answers_in(&result.marginals) {
        let by_component: Vec<_> =
            result.pca.state_loadings.iter().map(|loadings| answer.value_in(loadings)).collect();
        let largest = by_component.iter().map(|loading| loading.abs()).fold(0.0, f64::max);
        if largest > 0.0 {
            answers.push(AnswerLoadings { label: answer.label(), by_component, largest });
        }
    }
    answers.sort_by(|a, b| b.largest.total_cmp(&a.largest));

    let mut rows = Vec::new();
    for answer in answers.into_iter().take(LOADINGS_DRAWN) {
        rows.push((answer.label, answer.by_component.into_iter().map(Mark::Point).collect()));
    }
    let series = (1..=result.pca.variance.len()).map(|number| format!("component {number}"));
    RowChart::new("Summed loading", series, rows).draw()
}

/// A heat map of `values` for each two experts, who are ordered by school.
pub(super) fn expert_pairs(
    result: &PanelResult,
    title: &str,
    values: &[Vec<f64>],
) -> Option<Figure> {
    if values.len() < 2 {
        return None;
    }
    let mut order = Vec::from_iter(0..result.experts);
    order.sort_by_key(|&expert| school_of(result, expert));
    let mut names = Vec::new();
    let mut rows = Vec::new();
    for &expert in &order {
        names.push(result.by_expert[expert].name.clone());
        rows.push(order.iter().map(|&other| values[expert][other]).collect());
    }
    let mut map = HeatMap::new(title, names, rows);
    map.blocks = result.clusters.iter().map(|school| school.members.len()).collect();
    Some(map.draw())
}

/// What each number of groups explains.
pub(super) fn evidence(result: &PanelResult) -> Option<Figure> {
    if result.evidence.len() < 2 {
        return None;
    }
    let points = result.evidence.iter().map(|evidence| Point {
        at: [evidence.groups as f64, evidence.explained],
        series: 0,
        name: if evidence.best { favoured_label(evidence) } else { String::new() },
    });
    let titles = ["Number of schools tried", "Share of the differences explained"];
    let unnamed_series = vec![String::new()];
    Some(Scatter::new(titles, unnamed_series, points).joined().draw())
}

fn favoured_label(best: &SchoolEvidence) -> String {
    let mut label = format!("favoured: {}", counted(best.schools, "school"));
    if best.groups > best.schools {
        label += &format!(" and {} alone", best.groups - best.schools);
    }
    label
}

/// How many experts join each two attributes, as the upper triangle of a heat map.
pub(super) fn edge_frequencies(result: &PanelResult) -> Option<Figure> {
    let count = result.variables.len();
    if !(2..=MOST_ATTRIBUTES).contains(&count) {
        return None;
    }
    // A cell that is NaN stays blank.
    let mut values = vec![vec![f64::NAN; count]; count];
    for (node, row) in values.iter_mut().enumerate() {
        row[node + 1..].fill(0.0);
    }
    let node_of =
        |name: &str| result.marginals.get_index_of(name).expect("an arc joins attributes");
    for arc in &result.edge_frequencies {
        let from = node_of(&arc.from);
        let to = node_of(&arc.to);
        values[from.min(to)][from.max(to)] = arc.adjacent as f64;
    }
    let mut map = HeatMap::new("Experts with the edge", result.variables.clone(), values);
    map.darkest = result.experts as f64;
    map.decimals = 0;
    Some(map.draw())
}

/// For each state of the target, a chart of the other answers given it.
pub(super) fn conditionals(result: &PanelResult) -> Option<Figure> {
    let target = result.target.as_ref()?;
    let other_answers = answers_in(&result.marginals).len().saturating_sub(target.states.len());
    if target.states.len().max(CHARTS_IN_A_LINE) * other_answers > MOST_CONDITIONALS {
        return None;
    }

    let all_marginals: Vec<_> =
        target.states.values().map(|definition| &definition.overall).collect();
    let mut charts = Vec::new();
    for (given, definition) in &target.states {
        let intervals = result.intervals_of(None, Some(given));
        let mut rows = Vec::new();
        for answer in answers_in(&definition.overall) {
            if !answer.is_informative(&all_marginals) {
                continue;
            }
            let probability = answer.value_in(&definition.overall);
            let mark = match intervals {
                Some(intervals) => Mark::Interval(probability, answer.interval_in(intervals)),
                None => Mark::Point(probability),
            };
            rows.push((answer.label(), vec![mark]));
        }
        let title = name_with_state(&target.variable, " = ", given);
        charts.push((title, RowChart::new("Probability", [""], rows).of_shares()));
    }
    RowChart::side_by_side(&charts)
}
