//! Simulated graphs, networks and tables for tests and benchmarks. Nodes are named `x0`, `x1`, …

mod mixed;
mod numeric;
mod panel;

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::SliceRandom;
use synod_data::{Column, GAP, Table, Values, Variable, random_stream};
use synod_graph::Dag;
use synod_infer::{Cpt, Model, Network};

pub use self::mixed::{Kind, Simulation};
pub use self::numeric::linear_table;
pub use self::panel::Planted;

/// A DAG in which each node takes up to `max_parents` of the `window` nodes before it in a random
/// order. A narrow window keeps inference cheap.
pub fn random_dag(nodes: usize, max_parents: usize, window: usize, seed: u64) -> Dag {
    let mut rng = random_stream(seed, "test dag", 0);
    let mut order: Vec<_> = (0..nodes).collect();
    order.shuffle(&mut rng);
    let mut arcs = Vec::new();
    for place in 1..nodes {
        for _ in 0..rng.random_range(0..=max_parents) {
            arcs.push((order[rng.random_range(place.saturating_sub(window)..place)], order[place]));
        }
    }
    Dag::from_arcs(nodes, arcs).expect("arcs follow the order")
}

/// Variables with random numbers of states.
pub fn random_variables(count: usize, states: RangeInclusive<usize>, seed: u64) -> Vec<Variable> {
    let mut rng = random_stream(seed, "test variables", 0);
    let variable = |number| {
        Variable::new(
            format!("x{number}"),
            (0..rng.random_range(states.clone())).map(|s| format!("s{s}")),
        )
    };
    (0..count).map(variable).collect::<Result<_, _>>().expect("the states are distinct")
}

/// Skewed random tables on `dag`, with parents in random order and about `zeros` of the cells zero.
pub fn random_network(variables: &[Variable], dag: &Dag, zeros: f64, seed: u64) -> Network {
    let mut rng = random_stream(seed, "test network", 0);
    let tables = (0..variables.len()).map(|node| {
        let mut parents = dag.parents(node).to_vec();
        parents.shuffle(&mut rng);
        let mut probabilities = Vec::new();
        for _ in 0..parents.iter().map(|&parent| variables[parent].state_count()).product() {
            let mut draw =
                |_| if rng.random_bool(zeros) { 0.0 } else { 0.02 + rng.random::<f64>().powi(3) };
            let mut row: Vec<_> = (0..variables[node].state_count()).map(&mut draw).collect();
            if row.iter().all(|&weight| weight == 0.0) {
                row[0] = 1.0;
            }
            probabilities.extend(row.iter().map(|weight| weight / row.iter().sum::<f64>()));
        }
        Cpt::new(parents, probabilities)
    });
    Network::new(variables.to_vec(), tables.collect()).expect("the tables fit the variables")
}

/// Rows drawn from `network`.
pub fn sample(network: &Network, rows: usize, seed: u64) -> Table {
    Model::from(network.clone()).sample(rows, &mut random_stream(seed, "test rows", 0))
}

/// A random sparse network with two to four states a variable, and rows drawn from it.
pub fn simulate(nodes: usize, rows: usize, seed: u64) -> (Network, Table) {
    let network = random_network(
        &random_variables(nodes, 2..=4, seed),
        &random_dag(nodes, 3, nodes, seed),
        0.0,
        seed,
    );
    let table = sample(&network, rows, seed);
    (network, table)
}

/// `table` with about `share` of the cells of the given columns blanked at random.
pub fn with_gaps(table: &Table, columns: &[usize], share: f64, seed: u64) -> Table {
    let blanked = table.columns().iter().enumerate().map(|(number, column)| {
        let mut rng = random_stream(seed, "test gaps", number);
        let mut blank = || columns.contains(&number) && rng.random_bool(share);
        match column.values() {
            Values::Categorical(variable, codes) => Column::categorical(
                variable.clone(),
                codes.iter().map(|&code| if blank() { GAP } else { code }).collect(),
            ),
            Values::Numeric(values) => Column::numeric(
                column.name(),
                values.iter().map(|&x| if blank() { f64::NAN } else { x }).collect(),
            ),
        }
    });
    Table::new(blanked.collect::<Result<_, _>>().expect("a gap is always valid"))
        .expect("the shape is unchanged")
}

/// A table of `(name, cells)` with one character a cell; `.` is a gap.
pub fn table_of(columns: &[(&str, &str)]) -> Table {
    let columns = columns.iter().map(|&(name, cells)| {
        let states =
            std::collections::BTreeSet::from_iter(cells.chars().filter(|&cell| cell != '.'));
        let codes = cells.chars().map(|cell| {
            states.iter().position(|&state| state == cell).map_or(GAP, |code| code as u8)
        });
        Column::categorical(Variable::new(name, states.iter().copied())?, codes.collect())
    });
    Table::new(columns.collect::<Result<_, _>>().expect("each column has a state"))
        .expect("the columns are equally long")
}

/// Panics unless the two numbers are within `tolerance`.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        actual == expected || (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// Panics unless the two lists are equally long and everywhere within `tolerance`.
#[track_caller]
pub fn assert_all_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (&actual, &expected) in actual.iter().zip(expected) {
        assert_close(actual, expected, tolerance);
    }
}
