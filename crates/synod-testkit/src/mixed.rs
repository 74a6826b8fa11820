//! Simulated tables of the kinds that people have: skewed, curved, ordered, rare and incomplete.

use std::f64::consts::TAU;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use synod_data::{Column, Table, Variable, random_stream};
use synod_graph::Dag;

/// Five answers in their order, which is not that of the alphabet.
const ANSWERS: [&str; 5] = ["never", "rarely", "sometimes", "often", "always"];

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number, normal given its parents.
    Normal,
    /// The exponential of one, as lab values are.
    Skewed,
    /// One of which a few values are ten times too large.
    Outliers,
    /// A skewed number that is mostly zero.
    Zeros,
    /// Yes or no.
    Binary,
    /// Yes in about one row of thirty.
    Rare,
    /// An answer from 1 to 5.
    FivePoint,
    /// The same in words, whose states are in the order of the alphabet.
    Words,
    /// One of four labels without an order.
    Nominal,
}

/// A random DAG with additive effects, and a table drawn from it.
#[derive(Clone, Copy, Debug)]
pub struct Simulation {
    /// The variables.
    pub columns: usize,
    /// The rows.
    pub rows: usize,
    /// The mean number of a variable's neighbours; 0 for independent columns.
    pub degree: f64,
    /// The columns take these kinds in turn.
    pub kinds: &'static [Kind],
    /// The share of the numbers' effects that are curves.
    pub curved: f64,
    /// The share of the cells that are missing.
    pub gaps: f64,
}

impl Simulation {
    /// The kinds of a clinical table.
    pub const CLINICAL: &[Kind] = &[
        Kind::Normal,
        Kind::Binary,
        Kind::Skewed,
        Kind::FivePoint,
        Kind::Skewed,
        Kind::Binary,
        Kind::Normal,
        Kind::Nominal,
        Kind::Binary,
        Kind::Words,
    ];

    /// Linear effects and no missing values.
    pub const fn new(kinds: &'static [Kind], columns: usize, rows: usize, degree: f64) -> Self {
        Self { columns, rows, degree, kinds, curved: 0.0, gaps: 0.0 }
    }

    /// The graph and the table.
    pub fn draw(&self, seed: u64) -> (Dag, Table) {
        let mut rng = random_stream(seed, "test simulation", 0);
        let mut order: Vec<_> = (0..self.columns).collect();
        order.shuffle(&mut rng);
        let mut dag = Dag::new(self.columns);
        let mut signals = vec![Vec::new(); self.columns];
        let mut columns = Vec::new();
        for (place, &node) in order.iter().enumerate() {
            for &parent in &order[..place] {
                if rng.random_bool(self.degree / (self.columns - 1) as f64) {
                    dag.add_arc(parent, node).expect("arcs follow the order");
                }
            }
            let name = format!("x{node}");
            let kind = self.kind(node);
            let mut latent = || self.latent(dag.parents(node), &signals, &mut rng);
            let Simulated { signal, column } = match kind {
                Kind::Nominal => choose_label(name, &[latent(), latent(), latent(), latent()]),
                _ => observe(name, kind, latent(), &mut rng),
            };
            signals[node] = signal;
            columns.push(column);
        }
        let table = Table::new(columns).expect("the names differ");
        (dag, crate::with_gaps(&table, &order, self.gaps, seed))
    }

    fn kind(&self, node: usize) -> Kind {
        self.kinds[node % self.kinds.len()]
    }

    /// The sum of the parents' effects and of normal noise, standardised.
    fn latent(&self, parents: &[usize], signals: &[Vec<f64>], rng: &mut ChaCha8Rng) -> Vec<f64> {
        const CURVES: [fn(f64) -> f64; 3] = [f64::abs, libm::atan, |x| x.min(0.3)];
        let mut sums: Vec<f64> = (0..self.rows).map(|_| normal(rng)).collect();
        for &parent in parents {
            let mut effect = signals[parent].clone();
            let is_number =
                matches!(self.kind(parent), Kind::Normal | Kind::Skewed | Kind::Outliers);
            if self.kind(parent) == Kind::Nominal {
                let mut levels = [0.0, 1.0, 2.0, 3.0];
                levels.shuffle(rng);
                for value in &mut effect {
                    *value = levels[*value as usize];
                }
            } else if is_number && rng.random_bool(self.curved) {
                let curve = CURVES[rng.random_range(0..CURVES.len())];
                for value in &mut effect {
                    *value = curve(*value);
                }
            }
            let slope = rng.random_range(0.25..0.9) * random_sign(rng);
            for (sum, value) in sums.iter_mut().zip(standardised(effect)) {
                *sum += slope * value;
            }
        }
        standardised(sums)
    }
}

/// One simulated variable.
struct Simulated {
    /// Its values as its children see them.
    signal: Vec<f64>,
    /// Its values as the table shows them.
    column: Column,
}

pub(crate) fn random_sign(rng: &mut ChaCha8Rng) -> f64 {
    if rng.random() { 1.0 } else { -1.0 }
}

/// Box and Muller's method.
fn normal(rng: &mut ChaCha8Rng) -> f64 {
    (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt() * libm::cos(TAU * rng.random::<f64>())
}

fn standardised(mut values: Vec<f64>) -> Vec<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    for value in &mut values {
        *value -= mean;
    }
    let spread = (synod_data::dot(&values, &values) / values.len() as f64).sqrt().max(1e-9);
    values.into_iter().map(|value| value / spread).collect()
}

pub(crate) fn categorical_column(name: String, states: &[&str], codes: Vec<u8>) -> Column {
    let variable = Variable::new(name, states.iter().copied()).expect("the states differ");
    Column::categorical(variable, codes).expect("the codes are states")
}

/// The label with the highest utility in each row.
fn choose_label(name: String, utilities: &[Vec<f64>; 4]) -> Simulated {
    let best = |row: usize| {
        let utility = |&label: &u8| utilities[usize::from(label)][row];
        (0..4).max_by(|a, b| utility(a).total_cmp(&utility(b))).expect("there are labels")
    };
    let codes: Vec<u8> = (0..utilities[0].len()).map(best).collect();
    let signal = codes.iter().map(|&code| f64::from(code)).collect();
    let column = categorical_column(name, &["east", "north", "south", "west"], codes);
    Simulated { signal, column }
}

/// Turns a standard normal `latent` into a variable of any kind but the nominal one.
fn observe(name: String, kind: Kind, latent: Vec<f64>, rng: &mut ChaCha8Rng) -> Simulated {
    let shift = rng.random_range(-0.5..0.5);
    let cuts = match kind {
        Kind::Binary => vec![0.5 + shift],
        Kind::Rare => vec![1.85],
        Kind::FivePoint | Kind::Words => [-1.1, -0.35, 0.35, 1.1].map(|cut| cut + shift).into(),
        _ => return observe_number(name, kind, latent, shift, rng),
    };
    let levels: Vec<u8> =
        latent.iter().map(|value| cuts.partition_point(|cut| cut < value) as u8).collect();
    let signal = levels.iter().map(|&level| f64::from(level)).collect();
    let column = match kind {
        Kind::FivePoint => categorical_column(name, &["1", "2", "3", "4", "5"], levels),
        Kind::Words => {
            let mut sorted = ANSWERS;
            sorted.sort_unstable();
            let code_of = |&level: &u8| {
                let answer = ANSWERS[usize::from(level)];
                sorted.partition_point(|&other| other < answer) as u8
            };
            categorical_column(name, &sorted, levels.iter().map(code_of).collect())
        }
        _ => categorical_column(name, &["no", "yes"], levels),
    };
    Simulated { signal, column }
}

/// `shift` varies the skew from one variable to the next.
fn observe_number(
    name: String,
    kind: Kind,
    latent: Vec<f64>,
    shift: f64,
    rng: &mut ChaCha8Rng,
) -> Simulated {
    let mut values = Vec::new();
    for &value in &latent {
        values.push(match kind {
            Kind::Skewed => libm::exp((1.0 + shift) * value),
            Kind::Outliers if rng.random_bool(0.01) => 10.0 * value,
            Kind::Zeros => libm::expm1(value - 0.4).max(0.0),
            _ => value,
        });
    }
    let signal = match kind {
        Kind::Zeros => latent.iter().map(|value| value.max(0.4)).collect(),
        _ => latent,
    };
    Simulated { signal, column: Column::numeric(name, values).expect("the values are finite") }
}
