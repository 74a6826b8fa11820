use rand::RngExt;
use synod_data::{Column, Variable, normal_quantile, random_stream};

use super::*;

const ROWS: usize = 4000;

/// Standard normal numbers, the same for the same `stream`.
fn noise(stream: u64) -> Vec<f64> {
    let mut rng = random_stream(stream, "noise", 0);
    (0..ROWS).map(|_| normal_quantile(rng.random_range(1e-9..1.0))).collect()
}

fn numbers(name: &str, value: impl Fn(usize) -> f64) -> Column {
    Column::numeric(name, (0..ROWS).map(value).collect()).unwrap()
}

fn labels(name: &str, states: &[&str], state: impl Fn(usize) -> usize) -> Column {
    Column::of_labels(name, (0..ROWS).map(|row| states[state(row)])).unwrap()
}

/// The strength of the edge from the first column by name to the last, of which all others are parents.
fn first_to_last(columns: Vec<Column>) -> Strength {
    let table = Table::new(columns).unwrap();
    let last = table.columns().len() - 1;
    let dag = Dag::from_arcs(last + 1, (0..last).map(|parent| (parent, last))).unwrap();
    let edge = Edge { from: 0, to: last, directed: true };
    EdgeStrengths::measure(&table, &Index::new(&table), &dag, [&edge]).of(&edge)
}

#[track_caller]
fn assert_near(strength: Strength, size: f64, sign: Sign) {
    assert!((strength.size - size).abs() < 0.04 && strength.sign == sign, "{strength:?}");
}

#[test]
fn a_line_gets_its_partial_correlation_whatever_the_skew() {
    let [shared, own, error] = [1, 2, 3].map(noise);
    let a = || numbers("a", |row| libm::exp(shared[row] + own[row]));
    let y = || numbers("y", |row| 3.0 * shared[row] - own[row] + error[row]);
    let b = numbers("b", |row| shared[row]);
    assert_near(first_to_last(vec![a(), b, y()]), 0.5_f64.sqrt(), Sign::Negative);
    assert_near(first_to_last(vec![a(), y()]), 2.0 / 22_f64.sqrt(), Sign::Positive);
}

#[test]
fn a_parent_with_too_few_rows_is_not_held_fixed() {
    let [x, other, error] = [1, 2, 3].map(noise);
    let rare = numbers("b", |row| if row < 5 { other[row] } else { f64::NAN });
    let columns = vec![numbers("a", |row| x[row]), rare, numbers("y", |row| x[row] + error[row])];
    assert_near(first_to_last(columns), 0.5_f64.sqrt(), Sign::Positive);
}

#[test]
fn a_lopsided_u_has_no_sign_either_way_round_but_a_plateau_has() {
    let [x, error] = [1, 2].map(noise);
    for name in ["a", "z"] {
        let with = |curve: fn(f64) -> f64| {
            let y = numbers("y", |row| curve(x[row]) + 0.5 * error[row]);
            first_to_last(vec![numbers(name, |row| x[row]), y])
        };
        let turning = with(|x| (x + 0.2) * (x + 0.2));
        assert!(turning.size > 0.75 && turning.sign == Sign::None, "{turning:?}");
        assert_eq!(with(|x| x.max(0.5)).sign, Sign::Positive);
        assert_eq!(with(f64::signum).sign, Sign::Positive);
    }
}

#[test]
fn only_numbers_and_declared_orders_give_three_states_a_sign() {
    let error = noise(1);
    let with = |a| first_to_last(vec![a, numbers("y", |row| (row % 3) as f64 + error[row])]);
    let named = |states: [&str; 3]| with(labels("a", &states, |row| row % 3));
    let size = 0.4_f64.sqrt();
    assert_near(named(["a", "b", "c"]), size, Sign::None);
    assert_near(named(["0.5", "0.25", "-1"]), size, Sign::Negative);
    assert_near(named(["1", "3", "2"]), size, Sign::None);
    let variable = Variable::new("a", ["never", "often", "always"]).unwrap();
    let declared = Column::ordinal(variable, (0..ROWS).map(|row| (row % 3) as u8).collect());
    assert_near(with(declared.unwrap()), size, Sign::Positive);
}

#[test]
fn two_states_are_read_by_their_meaning() {
    let error = noise(1);
    for states in [["no", "yes"], ["Low", "High"], ["pre", "post"], ["-1", "1"], ["f", "m"]] {
        let y = numbers("y", |row| (row % 2) as f64 + error[row]);
        let strength = first_to_last(vec![labels("a", &states, |row| row % 2), y]);
        assert_near(strength, 0.2_f64.sqrt(), Sign::Positive);
    }
}

#[test]
fn an_exclusive_or_is_strong_and_has_no_sign_even_if_lopsided() {
    let bit = |name, state: &dyn Fn(usize) -> usize| labels(name, &["0", "1"], state);
    let a = |row: usize| row % 2;
    let b = |row: usize| usize::from(row % 10 < 3);
    let columns = vec![bit("a", &a), bit("b", &b), bit("y", &|row| a(row) ^ b(row))];
    assert_near(first_to_last(columns), 0.85, Sign::None);
}

#[test]
fn chance_is_weak_even_in_a_sparse_table() {
    let column = |name: &str, states: u8, stream| {
        let mut rng = random_stream(stream, "labels", 0);
        Column::of_labels(name, (0..ROWS).map(|_| format!("s{}", rng.random_range(0..states))))
    };
    // The larger table is too large to count.
    for states in [8, 20] {
        let columns = ["a", "b", "c", "y"].into_iter().zip(1..);
        let columns = columns.map(|(name, stream)| column(name, states, stream).unwrap());
        assert!(first_to_last(columns.collect()).size < 0.12, "{states}");
    }
}

#[test]
fn constants_copies_and_empty_pairs_stay_in_range() {
    let x = noise(1);
    let with = |value: &dyn Fn(usize) -> f64| {
        let a = numbers("a", |row| if row % 2 == 0 { x[row] } else { f64::NAN });
        first_to_last(vec![a, numbers("y", value)])
    };
    assert_near(with(&|_| 3.0), 0.0, Sign::None);
    assert_near(with(&|_| f64::NAN), 0.0, Sign::None);
    assert_near(with(&|row| if row % 2 == 1 { x[row] } else { f64::NAN }), 0.0, Sign::None);
    assert_near(with(&|row| -1e300 * x[row]), 1.0, Sign::Negative);
}
