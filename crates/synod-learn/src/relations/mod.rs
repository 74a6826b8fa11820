//! Which way each relation of a learned graph goes, and how strong it is.

mod order;
mod strength;
mod target;

use synod_data::Column;

pub use self::order::{StateOrder, labels_as_numbers};
pub(crate) use self::order::{higher_of_two, higher_states};
pub(crate) use self::strength::EdgeStrengths;
pub use self::strength::Sign;
pub use self::target::{Relation, RelationMeasure};
pub(crate) use self::target::{UNBOUNDED_VARIANCE, relations_of};

/// The normal score with a tail of 1%.
const CLEAR_SCORE: f64 = 2.326;

/// Whether chance passes this χ² `statistic` less than once in a hundred, by Wilson and Hilferty's cube root.
fn is_clear(statistic: f64, degrees: f64) -> bool {
    let variance = 2.0 / (9.0 * degrees);
    degrees > 0.0
        && libm::cbrt(statistic / degrees) > 1.0 - variance + CLEAR_SCORE * variance.sqrt()
}

/// The rows among `rows` in which none of the `columns` has a gap.
fn complete_rows(columns: &[&Column], rows: impl Iterator<Item = usize>) -> Vec<usize> {
    rows.filter(|&row| columns.iter().all(|column| column.get(row).is_some())).collect()
}
