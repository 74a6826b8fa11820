//! Telling the user how missing values were treated.

use synod_data::{Column, Index, Table};

use crate::{GapTreatment, Note, ScoreName, TestName};

/// A note that the missing values of `table` got this `treatment`, if there are any.
pub fn gap_note(table: &Table, treatment: GapTreatment) -> Option<Note> {
    let count = table.columns().iter().map(Column::gap_count).sum();
    (count > 0).then_some(Note::Gaps { count, treatment })
}

/// Says how the `test`, or else the `score`, treats missing values, if there are any.
pub(crate) fn treatment_note(
    table: &Table,
    score: Option<ScoreName>,
    test: Option<TestName>,
) -> Option<Note> {
    let treatment = match (test, score) {
        (Some(TestName::Additive), _) | (None, Some(ScoreName::Additive)) => {
            GapTreatment::EstimatedCorrelations
        }
        (Some(_), _) => GapTreatment::CompleteCasesOfTest,
        (None, _) => GapTreatment::CompleteCasesOfFamily,
    };
    gap_note(table, treatment)
}

/// Warns if the `score` or the `test` rests on correlations whose estimate did not converge.
pub(crate) fn convergence_note(
    index: &Index,
    score: Option<ScoreName>,
    test: Option<TestName>,
) -> Option<Note> {
    let uses_correlations = matches!(score, Some(ScoreName::Additive | ScoreName::Adaptive))
        || test == Some(TestName::Additive);
    (uses_correlations && !index.terms().converged()).then_some(Note::CorrelationsUnconverged)
}
