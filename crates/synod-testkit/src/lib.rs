//! Simulated graphs, networks and tables for tests and benchmarks. Nodes are named `x0`, `x1`, …

mod mixed;
mod numeric;
mod panel;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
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
            let earlier = rng.random_range(place.saturating_sub(window)..place);
            arcs.push((order[earlier], order[place]));
        }
    }
    Dag::from_arcs(nodes, arcs).expect("arcs follow the order")
}

/// Variables with random numbers of states.
pub fn random_variables(count: usize, states: RangeInclusive<usize>, seed: u64) -> Vec<Variable> {
    let mut rng = random_stream(seed, "test variables", 0);
    let variable = |number| {
        let state_count = rng.random_range(states.clone());
        Variable::new(format!("x{number}"), (0..state_count).map(|state| format!("s{state}")))
    };
    (0..count).map(variable).collect::<Result<_, _>>().expect("the states are distinct")
}

/// Skewed random tables on `dag`, with parents in random order and about `zeros` of the cells zero.
pub fn random_network(variables: &[Variable], dag: &Dag, zeros: f64, seed: u64) -> Network {
    let mut rng = random_stream(seed, "test network", 0);
    let mut tables = Vec::new();
    for (node, variable) in variables.iter().enumerate() {
        let mut parents = dag.parents(node).to_vec();
        parents.shuffle(&mut rng);
        let rows: usize = parents.iter().map(|&parent| variables[parent].state_count()).product();
        let mut probabilities = Vec::new();
        for _ in 0..rows {
            probabilities.extend(random_distribution(variable.state_count(), zeros, &mut rng));
        }
        tables.push(Cpt::new(parents, probabilities));
    }
    Network::new(variables.to_vec(), tables).expect("the tables fit the variables")
}

fn random_distribution(states: usize, zeros: f64, rng: &mut ChaCha8Rng) -> Vec<f64> {
    let mut weights = Vec::new();
    for _ in 0..states {
        let is_zero = rng.random_bool(zeros);
        weights.push(if is_zero { 0.0 } else { 0.02 + rng.random::<f64>().powi(3) });
    }
    if weights.iter().all(|&weight| weight == 0.0) {
        weights[0] = 1.0;
    }
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// Rows drawn from `network`.
pub fn sample(network: &Network, rows: usize, seed: u64) -> Table {
    Model::from(network.clone()).sample(rows, &mut random_stream(seed, "test rows", 0))
}

/// A random sparse network with two to four states a variable, and rows drawn from it.
pub fn simulate(nodes: usize, rows: usize, seed: u64) -> (Network, Table) {
    let variables = random_variables(nodes, 2..=4, seed);
    let dag = random_dag(nodes, 3, nodes, seed);
    let network = random_network(&variables, &dag, 0.0, seed);
    let table = sample(&network, rows, seed);
    (network, table)
}

/// `table` with about `share` of the cells of the given columns blanked at random.
pub fn with_gaps(table: &Table, columns: &[usize], share: f64, seed: u64) -> Table {
    let mut blanked = Vec::new();
    for (number, column) in table.columns().iter().enumerate() {
        let mut rng = random_stream(seed, "test gaps", number);
        let mut is_missing = || columns.contains(&number) && rng.random_bool(share);
        let column = match column.values() {
            Values::Categorical(variable, codes) => {
                let codes = codes.iter().map(|&code| if is_missing() { GAP } else { code });
                Column::categorical(variable.clone(), codes.collect())
            }
            Values::Numeric(values) => {
                let values = values.iter().map(|&x| if is_missing() { f64::NAN } else { x });
                Column::numeric(column.name(), values.collect())
            }
        };
        blanked.push(column.expect("a gap is always valid"));
    }
    Table::new(blanked).expect("the shape is unchanged")
}

/// A table of `(name, cells)` with one character a cell; `.` is a missing value.
pub fn table_of(columns: &[(&str, &str)]) -> Table {
    let columns = columns.iter().map(|&(name, cells)| column_of(name, cells));
    Table::new(columns.collect()).expect("the columns are equally long")
}

fn column_of(name: &str, cells: &str) -> Column {
    let states: BTreeSet<char> = cells.chars().filter(|&cell| cell != '.').collect();
    let code_of =
        |cell| states.iter().position(|&state| state == cell).map_or(GAP, |code| code as u8);
    let codes = cells.chars().map(code_of).collect();
    Variable::new(name, states.iter().copied())
        .and_then(|variable| Column::categorical(variable, codes))
        .expect("each column has a state")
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
