//! The marginals of all variables at once, inferred from a model or counted in the ratings.

use synod_data::Counter;
use synod_infer::{Answer, Model, QueryError};

/// For each variable, the probability or the count of each state.
pub(crate) type Marginals = Vec<Vec<f64>>;

pub(crate) fn zero_marginals(state_counts: impl Iterator<Item = usize>) -> Marginals {
    state_counts.map(|states| vec![0.0; states]).collect()
}

/// The posterior marginals of `variables`, or `None` if the evidence is impossible.
pub(crate) fn marginals_if_possible(
    model: &Model,
    variables: &[usize],
    evidence: &[(usize, u8)],
) -> Result<Option<Answer<Marginals>>, QueryError> {
    match model.marginals(variables, evidence) {
        Err(QueryError::ImpossibleEvidence(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The counts of the states of `variable`: one row for each state of `condition`, or a single row.
pub(crate) fn conditional_counts(
    counter: &mut Counter<'_>,
    condition: Option<usize>,
    variable: usize,
) -> Vec<u32> {
    let axes = [condition.as_slice(), &[variable]].concat();
    counter.contingency_table(&axes).expect("two variables fit a table")
}
