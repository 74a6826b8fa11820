//! Telling the user how a score or a test treated the gaps of a table.

use synod_data::{Index, Table};

use crate::structure::gap_note;
use crate::{ScoreName, TestName};

/// Says how the `test`, or else the `score`, treats gaps, if there are any.
pub(crate) fn treatment_note(
    table: &Table,
    score: Option<ScoreName>,
    test: Option<TestName>,
) -> Option<String> {
    let treatment = match (test, score) {
        (Some(TestName::Additive), _) | (None, Some(ScoreName::Additive)) => {
            "relations were estimated from all rows by expectation maximisation, and need more evidence where rows are fewer"
        }
        (Some(_), _) => "each test uses the rows that are complete on its own variables",
        (None, _) => "each parent is judged on the rows where it and its family are present",
    };
    gap_note(table, treatment)
}

/// Warns if the `score` or the `test` rests on correlations that did not settle.
pub(crate) fn convergence_note(
    index: &Index,
    score: Option<ScoreName>,
    test: Option<TestName>,
) -> Option<String> {
    let uses_terms = matches!(score, Some(ScoreName::Additive | ScoreName::Adaptive))
        || test == Some(TestName::Additive);
    (uses_terms && !index.terms().converged()).then(|| {
        "expectation maximisation (EM) did not converge, so relations of columns with many gaps may be off; consider leaving those out".to_owned()
    })
}
