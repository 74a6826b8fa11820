//! Terms that hold some columns fixed more closely than their additive terms do.

use synod_data::{Column, Values, dot, normal_quantile, quantile_cuts};

/// A number is held fixed by at most so many straight pieces.
const MOST_PIECES: usize = 8;
/// With more states, a term for each would use up the rows.
const MOST_STATES: usize = 12;
/// A term with a smaller share of its sum of squares left is a combination of earlier ones.
const LEAST_SHARE: f64 = 1e-9;

/// What the `given` columns predict for each of the `pair`, in pieces. No column has gaps.
///
/// The prediction takes up the curves of the given columns. Its own pieces take up interactions:
/// effects that add up on one scale interact on any other, but only through their sum.
pub(super) fn further_terms(pair: [&Column; 2], given: &[&Column]) -> Vec<Vec<f64>> {
    let predictors: Vec<_> = given.iter().flat_map(|column| terms_of(column)).collect();
    let basis = orthonormal_basis(&predictors);
    pair.iter().flat_map(|column| pieces(projection(&normal_scores(column), &basis))).collect()
}

fn terms_of(column: &Column) -> Vec<Vec<f64>> {
    match column.values() {
        Values::Numeric(_) => pieces(normal_scores(column)),
        Values::Categorical(variable, codes) if variable.state_count() <= MOST_STATES => {
            let indicator = |state| codes.iter().map(|&code| f64::from(code == state)).collect();
            (1..variable.state_count() as u8).map(indicator).collect()
        }
        Values::Categorical(..) => Vec::new(),
    }
}

/// The `values`, with a step and a bend between each two of their pieces.
fn pieces(values: Vec<f64>) -> Vec<Vec<f64>> {
    // More rows show a smaller misfit, and can pay for more pieces: 4 for 1,000.
    let count = (0.4 * libm::cbrt(values.len() as f64)).round() as usize;
    let mut terms = Vec::new();
    for cut in quantile_cuts(&values, count.min(MOST_PIECES)) {
        terms.push(values.iter().map(|&value| f64::from(value >= cut)).collect());
        terms.push(values.iter().map(|&value| value.max(cut)).collect());
    }
    terms.push(values);
    terms
}

/// The normal score of each row's rank. Ties share their middle rank.
fn normal_scores(column: &Column) -> Vec<f64> {
    let values: Vec<_> = (0..column.row_count()).filter_map(|row| column.get(row)).collect();
    let mut sorted = values.clone();
    sorted.sort_by(f64::total_cmp);
    let score = |value: &f64| {
        let below = sorted.partition_point(|other| other < value);
        let up_to = sorted.partition_point(|other| other <= value);
        normal_quantile((below + up_to) as f64 / (2 * values.len()) as f64)
    };
    values.iter().map(score).collect()
}

/// Gram and Schmidt's basis for the `terms` and a constant.
fn orthonormal_basis(terms: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let constant = terms.first().map(|term| vec![1.0; term.len()]);
    let mut basis = Vec::new();
    for term in constant.iter().chain(terms) {
        let explained = projection(term, &basis);
        let rest: Vec<_> = term.iter().zip(explained).map(|(all, part)| all - part).collect();
        let squares = dot(&rest, &rest);
        if squares > LEAST_SHARE * dot(term, term) {
            basis.push(rest.iter().map(|value| value / squares.sqrt()).collect());
        }
    }
    basis
}

/// The least-squares fit of `values` by an orthonormal `basis`.
fn projection(values: &[f64], basis: &[Vec<f64>]) -> Vec<f64> {
    let mut fitted = vec![0.0; values.len()];
    for direction in basis {
        let coefficient = dot(values, direction);
        for (sum, value) in fitted.iter_mut().zip(direction) {
            *sum += coefficient * value;
        }
    }
    fitted
}
