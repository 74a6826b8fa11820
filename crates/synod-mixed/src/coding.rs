//! How each column is coded for a regression.

use synod_data::{Column, Values, Variable, normal_quantile};
use synod_infer::NormalScale;

/// A column's variable, and how its values become numbers.
#[derive(Clone, Debug)]
pub(crate) struct Coding {
    /// For a number, with its bins.
    pub(crate) variable: Variable,
    /// `None` for a category.
    pub(crate) scale: Option<NormalScale>,
    /// For three or more states in an order, the normal score of each.
    pub(crate) state_scores: Option<Vec<f64>>,
    /// Whether the user declared that order. Otherwise the states are numbers, which may be mere codes.
    pub(crate) is_ordinal: bool,
    /// The share of the rows that have a value.
    pub(crate) observed_share: f64,
}

impl Coding {
    pub(crate) fn new(column: &Column, variable: Variable, scale: Option<NormalScale>) -> Self {
        let is_ordinal = column.is_ordinal();
        let state_scores = match column.values() {
            Values::Categorical(variable, codes)
                if variable.state_count() > 2
                    && (is_ordinal || has_ascending_numbers(variable)) =>
            {
                Some(state_scores(codes, variable.state_count()))
            }
            _ => None,
        };
        let observed_share = 1.0 - column.gap_count() as f64 / column.row_count() as f64;
        Self { variable, scale, state_scores, is_ordinal, observed_share }
    }

    pub(crate) fn state_count(&self) -> usize {
        self.variable.state_count()
    }
}

fn has_ascending_numbers(variable: &Variable) -> bool {
    let numbers: Result<Vec<f64>, _> =
        variable.states().iter().map(|state| state.parse()).collect();
    numbers.is_ok_and(|numbers| numbers.is_sorted())
}

/// The normal score of the middle of each state's share of the rows.
fn state_scores(codes: &[u8], states: usize) -> Vec<f64> {
    // Half a row for each state keeps one that was never seen apart from its neighbours.
    let mut counts = vec![0.5; states];
    for &code in codes {
        if let Some(count) = counts.get_mut(usize::from(code)) {
            *count += 1.0;
        }
    }
    let total: f64 = counts.iter().sum();
    let mut below = 0.0;
    let mut scores = Vec::new();
    for count in counts {
        scores.push(normal_quantile((below + 0.5 * count) / total));
        below += count;
    }
    scores
}
