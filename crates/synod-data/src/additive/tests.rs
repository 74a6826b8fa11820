//! The terms against closed forms and plain sums.

use rand::RngExt;
use statrs::distribution::{ContinuousCDF, Normal};

use super::matrix::Matrix;
use super::normal_scores::{normal_quantile, normal_scores, scores_by_rank};
use super::*;
use crate::{Column, GAP, Index, Table, Variable, random_stream};

fn normals(count: usize, seed: u64) -> Vec<f64> {
    let mut rng = random_stream(seed, "normals", 0);
    (0..count).map(|_| normal_quantile(rng.random())).collect()
}

fn sum_of(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

fn index_of_numbers(columns: &[Vec<f64>]) -> Index {
    let column = |(number, values): (usize, &Vec<f64>)| {
        Column::numeric(format!("x{number}"), values.clone()).unwrap()
    };
    Index::new(&Table::new(columns.iter().enumerate().map(column).collect()).unwrap())
}

fn main_correlation(terms: &Terms, a: usize, b: usize) -> f64 {
    terms.correlations(terms.main(a).start)[terms.main(b).start]
}

#[test]
fn quantiles_equal_statrs() {
    for share in [1e-12, 1e-4, 0.025, 0.3, 0.5, 0.9, 0.999_999] {
        assert!((normal_quantile(share) - Normal::standard().inverse_cdf(share)).abs() < 1e-8);
    }
}

#[test]
fn ties_share_their_mean_score_and_gaps_stay() {
    let mut values = vec![-0.1; 99];
    values.extend([9.9, f64::NAN]);
    let (scores, by_rank) = (normal_scores(&values, &[]), scores_by_rank(100));
    assert!((scores[0] + by_rank[99] / 99.0).abs() < 1e-9);
    assert!(scores[99] == by_rank[99] && scores[100].is_nan());
}

#[test]
fn products_equal_plain_sums() {
    for (count, rows) in [(1, 3), (4, 1030), (7, 2051)] {
        let columns: Vec<_> = (0..count).map(|number| normals(rows, number)).collect();
        let gram = Matrix::gram(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>());
        for (a, ours) in columns.iter().enumerate() {
            for (b, theirs) in columns.iter().enumerate() {
                let plain: f64 = ours.iter().zip(theirs).map(|(a, b)| a * b).sum();
                assert!((gram[(a, b)] - plain).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn em_recovers_a_correlation_that_complete_rows_understate() {
    // The second column is known only where the first is above −0.5, which halves the first's
    // variance.
    let x = normals(4000, 1);
    let mut y = sum_of(&x, &normals(4000, 2));
    for (y, &x) in y.iter_mut().zip(&x) {
        if x < -0.5 {
            *y = f64::NAN;
        }
    }
    let index = index_of_numbers(&[x, y]);
    assert!(index.terms().converged());
    assert!((main_correlation(index.terms(), 0, 1) - 0.5_f64.sqrt()).abs() < 0.03);
}

#[test]
fn em_says_when_it_has_not_converged() {
    // With so small an overlap, each step learns next to nothing.
    let x = normals(20_000, 1);
    let mut columns = [x.clone(), sum_of(&x, &normals(20_000, 2))];
    columns[0][10_020..].fill(f64::NAN);
    columns[1][..9_980].fill(f64::NAN);
    let index = index_of_numbers(&columns);
    assert!(!index.terms().converged() && index.terms().pair_rows(0, 1) <= 40.0);
}

#[test]
fn a_question_put_to_one_group_alone_says_nothing_of_the_grouping() {
    let codes: Vec<u8> = (0..200).map(|row| row % 2).collect();
    let mut packs = normals(200, 1);
    for value in packs.iter_mut().step_by(2) {
        *value = f64::NAN;
    }
    let smokes = Column::categorical(Variable::new("smokes", ["no", "yes"]).unwrap(), codes);
    let table = Table::new(vec![smokes.unwrap(), Column::numeric("packs", packs).unwrap()]);
    assert!(Index::new(&table.unwrap()).terms().pair_rows(0, 1) < 1e-6);
}

#[test]
fn levels_in_a_scrambled_order_get_their_true_one() {
    const CODE_OF_LEVEL: [u8; 5] = [1, 3, 4, 2, 0];
    let x = normals(1000, 1);
    let level = |value: &f64| [-1.5, -0.5, 0.5, 1.5].partition_point(|cut| cut < value);
    let levels: Vec<usize> = sum_of(&x, &normals(1000, 2)).iter().map(level).collect();
    let correlation = |states: [&str; 5], code: fn(usize) -> u8| {
        let codes = levels.iter().copied().map(code).collect();
        let answers = Column::categorical(Variable::new("answer", states).unwrap(), codes);
        let table = Table::new(vec![answers.unwrap(), Column::numeric("x", x.clone()).unwrap()]);
        let index = Index::new(&table.unwrap());
        assert_eq!(index.terms().main(0).len(), 1);
        main_correlation(index.terms(), 0, 1).abs()
    };
    let in_order = correlation(["1", "2", "3", "4", "5"], |level| level as u8);
    for states in [["a", "b", "c", "d", "e"], ["1", "2", "3", "4", "5"]] {
        assert!((correlation(states, |level| CODE_OF_LEVEL[level]) - in_order).abs() < 0.01);
    }
}

#[test]
fn counted_correlations_equal_multiplied_ones() {
    let mut rng = random_stream(1, "codes", 0);
    let mut column = |name: &str| {
        let codes = (0..9000).map(|_| rng.random_range(0..3)).collect();
        Column::categorical(Variable::new(name, ["x", "y", "z"]).unwrap(), codes).unwrap()
    };
    let mut columns = vec![column("a"), column("b")];
    let counted = Index::new(&Table::new(columns.clone()).unwrap());
    // With a missing value the terms are multiplied row by row, from an index that has collapsed
    // its rows.
    let codes = (0..9000).map(|row| if row % 7 == 0 { GAP } else { 0 }).collect();
    columns.push(Column::categorical(Variable::new("c", ["x"]).unwrap(), codes).unwrap());
    let multiplied = Index::new(&Table::new(columns).unwrap());
    for term in 0..4 {
        let pairs =
            counted.terms().correlations(term).iter().zip(multiplied.terms().correlations(term));
        assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-10));
    }
}

#[test]
fn shortcuts_equal_separate_regressions() {
    let mut columns = vec![normals(200, 0)];
    for seed in 1..6 {
        columns.push(sum_of(&columns[seed as usize / 2], &normals(200, seed)));
    }
    let index = index_of_numbers(&columns);
    let terms = index.terms();
    let mut factor = Cholesky::default();
    let term = |variable: usize| terms.main(variable).start;
    let left_by = |factor: &mut Cholesky, predictors: &[usize]| {
        factor.truncate(0);
        for &predictor in predictors {
            factor.push(terms, term(predictor));
        }
        factor.push(terms, term(5))
    };
    let (mut without, mut with) = (Vec::new(), Vec::new());
    left_by(&mut factor, &[0, 1, 2]);
    factor.unexplained_without_each(&mut without).unwrap();
    factor.unexplained_with_each(terms, &mut with);
    for (found, predictors) in
        [(without[0], &[1, 2][..]), (without[2], &[0, 1]), (with[term(4)], &[0, 1, 2, 4])]
    {
        assert!((found - left_by(&mut factor, predictors)).abs() < 1e-12);
    }
}
