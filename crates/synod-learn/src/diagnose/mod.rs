//! Warnings about a table that is legal but will mislead a learner.

mod assumptions;
mod copies;
mod gaps;

use synod_data::Table;

pub(crate) use self::assumptions::{dependent_roots_note, normality_note};
pub use self::gaps::gap_note;
pub(crate) use self::gaps::{convergence_note, treatment_note};
use crate::Note;

/// What would mislead any learner: too few rows, and columns that others fix.
pub fn diagnose(table: &Table) -> Vec<Note> {
    let rows = table.row_count();
    let columns = table.columns().len();
    let mut notes = Vec::new();
    if columns > rows {
        notes.push(Note::MoreColumnsThanRows { columns, rows });
    }
    notes.extend(copies::collinearity_notes(table));
    notes
}
