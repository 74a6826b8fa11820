//! Checking a graph on a sheet, and the result.

use serde::Serialize;
use synod_analysis::{Error, Matched, VERSION, latents_of, match_graph_with, sentences};
use synod_data::Monitor;
use synod_graph::{Dag, Pdag};
use synod_io::{NamedGraph, Sheet, Study};
use synod_learn::{CheckOptions, Note, Violation, check_graph};
use synod_words::{Setting, listed};

/// The independences that a graph implies and the data contradict.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckResult {
    /// The version of Synod.
    pub version: String,
    /// Those whose adjusted p-value is below `alpha`, the worst first.
    pub violations: Vec<Violation>,
    /// The number of independences that were tested, which the correction is for.
    pub tests: usize,
    /// The number of others, whose tests had no power: the rows left no degree of freedom.
    pub powerless: usize,
    /// The number of pairs without an edge that a latent variable may make dependent.
    pub confounded: usize,
    /// The variables of the graph.
    pub variables: Vec<String>,
    /// The rows of the table.
    pub rows: usize,
    /// The options, with their defaults filled in.
    pub settings: CheckOptions,
    /// What the user should know.
    pub notes: Vec<String>,
    /// Those of the notes that are about the tests, for a program to match.
    #[serde(skip)]
    pub warnings: Vec<Note>,
    /// The graph as it was tested, over `variables`.
    #[serde(skip)]
    pub(super) dag: Dag,
    /// Each latent variable with its children.
    #[serde(skip)]
    pub(super) latents: Vec<(String, Vec<usize>)>,
    /// What the report calls the table.
    #[serde(skip)]
    pub(super) data_name: String,
    /// The text of the study file.
    #[serde(skip)]
    pub(super) study: String,
}

/// Tests the independences that `graph` implies, on the columns of `sheet` that it is about.
pub fn check(
    graph: &NamedGraph,
    sheet: &Sheet,
    study: &Study,
    options: &CheckOptions,
    monitor: Monitor<'_>,
) -> Result<CheckResult, Error> {
    // Holding only a bin fixed would leave dependence that is no fault of the graph.
    let binned = graph.variables.iter().filter(|variable| !variable.cuts().is_empty());
    let as_numbers: Vec<_> = binned.map(|variable| variable.name()).collect();
    let Matched { table, dag, mut notes } = match_graph_with(graph, sheet, study, &as_numbers)?;
    let variables: Vec<_> = table.names().into_iter().map(str::to_owned).collect();
    notes.extend(unlisted_note(graph, &variables));

    let latents = latents_of(graph, study, &table)?;
    let children: Vec<_> = latents.iter().map(|(_, children)| children.clone()).collect();
    let checked = check_graph(&table, &dag, &children, options, monitor)?;
    notes.extend(sentences(&checked.notes));
    if !checked.violations.is_empty() && !has_matching_dag(graph) {
        let caution = "no DAG matches the graph, so a violation may come from the directions that \
                       were chosen for it; direct its edges yourself to be sure";
        notes.push(caution.to_owned());
    }
    Ok(CheckResult {
        version: VERSION.to_owned(),
        violations: checked.violations,
        tests: checked.tests,
        powerless: checked.powerless,
        confounded: checked.confounded,
        variables,
        rows: table.row_count(),
        settings: checked.settings,
        notes,
        warnings: checked.notes,
        dag,
        latents,
        data_name: sheet.title(),
        study: study.quotation(),
    })
}

fn has_matching_dag(graph: &NamedGraph) -> bool {
    Pdag::from_edges(graph.names.len(), &graph.edges).extension().is_ok()
}

/// An edge list cannot tell a variable without edges from a column that it is not about.
fn unlisted_note(graph: &NamedGraph, variables: &[String]) -> Option<String> {
    let unlisted: Vec<_> = variables.iter().filter(|name| !graph.names.contains(name)).collect();
    (!unlisted.is_empty()).then(|| {
        format!(
            "no edge mentions {}, which the graph therefore calls independent of all else; {} leaves \
             a column out",
            listed(unlisted),
            Setting::Ignore
        )
    })
}
