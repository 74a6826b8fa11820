//! The CSV files that a panel's result is saved with. Their numbers have every digit.

use synod_analysis::{Grid, SavedTable, row};
use synod_learn::Marginals;
use synod_words::all_digits;

use super::agreement;
use super::answers::answers_in;
use crate::result::{ItemVerdict, PanelResult};

/// Stands for the whole panel in a column of schools.
pub(super) const ALL: &str = "all";

/// Every table by name. One without rows is not saved.
pub(super) fn saved_tables(result: &PanelResult) -> Vec<SavedTable> {
    let table = |name, grid: Grid| SavedTable::new(name, grid.has_rows().then_some(grid));
    vec![
        table("membership", membership(result)),
        table("marginals", marginals(result)),
        table("conditionals", conditionals(result)),
        table("divergences", expert_pairs(result, &result.divergences)),
        table("together", expert_pairs(result, &result.together)),
        table("edge_frequencies", edge_frequencies(result)),
        table("evidence", evidence(result)),
        table("agreement", agreement::saved_table(result)),
        table("items", items(result)),
        table("labels", super::labels::saved_labels(result)),
        table("raters", super::raters::saved_raters(result)),
        table("splitting_items", splitting_items(result)),
        table("self_agreement", super::repeats::saved(result)),
    ]
}

fn membership(result: &PanelResult) -> Grid {
    let mut header = row!["expert", "cluster", "ratings", "divergence", "stability", "outlier"];
    header.extend((1..=result.pca.variance.len()).map(|number| format!("pc{number}")));

    let mut rows = Vec::new();
    for expert in &result.by_expert {
        let mut row = row![
            expert.name,
            expert.cluster,
            all_digits(expert.ratings),
            expert.divergence,
            all_digits(expert.stability),
            expert.outlier
        ];
        row.extend(result.pca.coordinates[&expert.name].iter().map(f64::to_string));
        rows.push(row);
    }
    Grid::new(header, rows)
}

fn marginals(result: &PanelResult) -> Grid {
    let mut rows = probability_rows(result, None, None, &result.marginals);
    for school in &result.clusters {
        rows.extend(probability_rows(result, Some(&school.id), None, &school.marginals));
    }
    Grid::new(["cluster", "variable", "state", "probability", "low", "high"], rows)
}

fn conditionals(result: &PanelResult) -> Grid {
    let mut rows = Vec::new();
    if let Some(target) = &result.target {
        for (given, definition) in &target.states {
            rows.extend(probability_rows(result, None, Some(given), &definition.overall));
            for (id, marginals) in &definition.by_cluster {
                rows.extend(probability_rows(result, Some(id), Some(given), marginals));
            }
        }
    }
    Grid::new(["cluster", "target", "variable", "state", "probability", "low", "high"], rows)
}

/// A row for each answer in `marginals`, which are those of one school or of all, given one state of the
/// target or none.
fn probability_rows(
    result: &PanelResult,
    cluster: Option<&str>,
    given: Option<&str>,
    marginals: &Marginals,
) -> Vec<Vec<String>> {
    let intervals = result.intervals_of(cluster, given);
    let mut rows = Vec::new();
    for answer in answers_in(marginals) {
        let mut row = row![cluster.unwrap_or(ALL)];
        if let Some(given) = given {
            row.push(given.to_owned());
        }
        row.extend(row![answer.variable, answer.state, answer.value_in(marginals)]);
        match intervals {
            Some(intervals) => row.extend(answer.interval_in(intervals).map(|end| end.to_string())),
            None => row.extend(row!["", ""]),
        }
        rows.push(row);
    }
    rows
}

/// A square table of `values` for each two experts.
fn expert_pairs(result: &PanelResult, values: &[Vec<f64>]) -> Grid {
    let mut header = row!["expert"];
    header.extend(result.by_expert.iter().map(|expert| expert.name.clone()));

    let mut rows = Vec::new();
    for (expert, with_others) in result.by_expert.iter().zip(values) {
        let mut row = row![expert.name];
        row.extend(with_others.iter().map(f64::to_string));
        rows.push(row);
    }
    Grid::new(header, rows)
}

fn edge_frequencies(result: &PanelResult) -> Grid {
    let mut rows = Vec::new();
    for arc in &result.edge_frequencies {
        rows.push(row![arc.from, arc.to, arc.experts, arc.share, arc.adjacent]);
    }
    Grid::new(["from", "to", "experts", "share", "adjacent"], rows)
}

fn evidence(result: &PanelResult) -> Grid {
    let mut rows = Vec::new();
    for evidence in &result.evidence {
        rows.push(row![
            evidence.groups,
            evidence.schools,
            evidence.explained,
            evidence.separation,
            all_digits(evidence.excess),
            evidence.best
        ]);
    }
    Grid::new(["groups", "schools", "explained", "separation", "excess", "best"], rows)
}

fn items(result: &PanelResult) -> Grid {
    let mut rows = Vec::new();
    for item in &result.items {
        for (attribute, verdict) in &item.consensus {
            let mut row = row![item.item, attribute];
            row.extend(verdict_cells(verdict));
            rows.push(row);
        }
    }
    Grid::new(["item", "variable", "label", "share", "answers", "tie"], rows)
}

fn splitting_items(result: &PanelResult) -> Grid {
    let mut rows = Vec::new();
    for item in &result.splitting_items {
        for (id, verdict) in &item.by_cluster {
            let mut row = row![item.item, item.variable, item.split, id];
            row.extend(verdict_cells(verdict));
            rows.push(row);
        }
    }
    Grid::new(["item", "variable", "split", "cluster", "label", "share", "answers", "tie"], rows)
}

fn verdict_cells(verdict: &ItemVerdict) -> Vec<String> {
    row![verdict.label, verdict.share, verdict.answers, verdict.tie]
}
