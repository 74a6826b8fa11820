//! The rounded tables of the summary and the report.

use synod_analysis::{Grid, row};
use synod_learn::Marginals;
use synod_words::{fixed, percent_to_a_tenth, two_places};

use super::answers::{Answer, answers_in};
use crate::result::{AnswerIntervals, Cluster, PanelResult, TargetDefinitions};

/// The first `most` of `parts` with commas between them, and an ellipsis for any more.
pub(super) fn abridged(parts: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    let mut parts: Vec<_> = parts.into_iter().map(|part| part.to_string()).collect();
    if parts.len() > most {
        parts.truncate(most);
        parts.push("…".to_owned());
    }
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}

/// The schools that get a column beside the whole panel. A single school would only repeat it.
pub(super) fn compared_schools(result: &PanelResult) -> &[Cluster] {
    if result.clusters.len() > 1 { &result.clusters } else { &[] }
}

pub(super) fn schools(result: &PanelResult, most_members: usize) -> Grid {
    let mut rows = Vec::new();
    for school in &result.clusters {
        let (outliers, others): (Vec<_>, Vec<_>) =
            school.members.iter().partition(|&member| result.outliers.contains(member));
        let names = |experts: Vec<&String>| {
            if experts.is_empty() { String::new() } else { abridged(experts, most_members) }
        };
        let stability = two_places(school.stability);
        rows.push(row![school.id, school.members.len(), stability, names(others), names(outliers)]);
    }
    // The model's variable has another name only if a column took its usual one.
    let title = match result.selector.as_str() {
        "cluster" => "school".to_owned(),
        other => format!("school ({other})"),
    };
    let header = [title.as_str(), "experts", "stability", "members", "outliers"];
    Grid::new(header, rows).without_empty_columns()
}

/// The evidence for each number of groups. It has no rows unless there are several to compare.
pub(super) fn evidence(result: &PanelResult) -> Grid {
    let mut rows = Vec::new();
    if result.evidence.len() > 1 {
        for evidence in &result.evidence {
            let separation = (evidence.groups > 1).then_some(evidence.separation);
            let excess = evidence.excess.map(|excess| fixed(excess, 1));
            rows.push(row![
                evidence.groups,
                evidence.schools,
                two_places(evidence.explained),
                two_places(separation),
                excess.unwrap_or_default(),
                if evidence.best { "favoured" } else { "" }
            ]);
        }
    }
    let header = ["schools tried", "counted", "explained", "separation", "excess over chance", ""];
    Grid::new(header, rows).without_empty_columns()
}

/// The signs of each state of the `target`.
pub(super) fn signs(target: &TargetDefinitions) -> Grid {
    let mut rows = Vec::new();
    for (state, definition) in &target.states {
        for sign in &definition.signs {
            let answer = Answer { variable: &sign.variable, state: &sign.state };
            let [inside, outside] = [sign.inside, sign.outside].map(percent_to_a_tenth);
            rows.push(row![state, answer.label(), inside, outside, sign.dissenting.join(", ")]);
        }
    }
    Grid::new([&target.variable, "sign", "with it", "with the others", "no sign in school"], rows)
        .without_empty_columns()
}

pub(super) fn covariates(result: &PanelResult) -> Grid {
    let mut rows = Vec::new();
    for fact in &result.covariates {
        rows.push(row![fact.name, two_places(fact.strength), format!("{:.4}", fact.p)]);
    }
    Grid::new(["covariate", "association with the schools", "p"], rows)
}

pub(super) fn splitting_items(result: &PanelResult) -> Grid {
    let mut header = row!["item", "attribute"];
    header.extend(result.clusters.iter().map(|school| format!("school {}", school.id)));

    let mut rows = Vec::new();
    for item in &result.splitting_items {
        let mut row = row![item.item, item.variable];
        for school in &result.clusters {
            let verdict = item.by_cluster.get(&school.id);
            row.push(verdict.map(|verdict| verdict.label.clone()).unwrap_or_default());
        }
        rows.push(row);
    }
    Grid::new(header, rows)
}

/// The probability of each answer, in the whole panel and in each school.
pub(super) fn answers_by_school(result: &PanelResult) -> Grid {
    let mut columns = vec![ProbabilityColumn {
        title: "all".to_owned(),
        marginals: &result.marginals,
        intervals: result.intervals_of(None, None),
    }];
    for school in compared_schools(result) {
        columns.push(ProbabilityColumn {
            title: format!("school {}", school.id),
            marginals: &school.marginals,
            intervals: result.intervals_of(Some(&school.id), None),
        });
    }
    probability_table(&columns)
}

/// The probability of each answer in the whole panel, given each state of the target.
pub(super) fn answers_by_target(result: &PanelResult, target: &TargetDefinitions) -> Grid {
    let mut columns = Vec::new();
    for (state, definition) in &target.states {
        columns.push(ProbabilityColumn {
            title: state.clone(),
            marginals: &definition.overall,
            intervals: result.intervals_of(None, Some(state)),
        });
    }
    probability_table(&columns)
}

struct ProbabilityColumn<'a> {
    title: String,
    marginals: &'a Marginals,
    intervals: Option<&'a AnswerIntervals>,
}

impl ProbabilityColumn<'_> {
    /// `0.42`, or with its interval `0.42 (0.38–0.47)`.
    fn cell(&self, answer: Answer<'_>) -> String {
        let probability = two_places(answer.value_in(self.marginals));
        let Some(intervals) = self.intervals else { return probability };
        let [low, high] = answer.interval_in(intervals).map(two_places);
        format!("{probability} ({low}–{high})")
    }
}

/// A row for each informative answer.
fn probability_table(columns: &[ProbabilityColumn<'_>]) -> Grid {
    let mut header = row!["attribute", "answer"];
    header.extend(columns.iter().map(|column| column.title.clone()));

    let marginals: Vec<_> = columns.iter().map(|column| column.marginals).collect();
    let answers = marginals.first().map(|first| answers_in(first)).unwrap_or_default();
    let mut rows = Vec::new();
    for answer in answers {
        if answer.is_informative(&marginals) {
            let mut row = row![answer.variable, answer.state];
            row.extend(columns.iter().map(|column| column.cell(answer)));
            rows.push(row);
        }
    }
    Grid::new(header, rows)
}
