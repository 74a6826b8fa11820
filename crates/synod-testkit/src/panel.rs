//! Simulated panels with planted schools.

use rand::RngExt;
use synod_data::{Column, GAP, Table, random_stream};
use synod_infer::{Cpt, Network};

use crate::{random_dag, random_network, random_variables};

/// How a panel is simulated. Expert `e` belongs to school `e % schools`.
#[derive(Clone, Copy, Debug)]
pub struct Planted {
    /// The number of schools.
    pub schools: usize,
    /// The number of experts.
    pub experts: usize,
    /// The items, each rated by all.
    pub items: usize,
    /// The attributes.
    pub attributes: usize,
    /// The share of a school's probabilities that is its own and not common to all.
    pub distance: f64,
    /// The share of an expert's probabilities that is personal and not the school's.
    pub whim: f64,
    /// The share of answers that are missing.
    pub gaps: f64,
}

impl Default for Planted {
    fn default() -> Self {
        Self {
            schools: 3,
            experts: 30,
            items: 150,
            attributes: 5,
            distance: 0.5,
            whim: 0.0,
            gaps: 0.1,
        }
    }
}

impl Planted {
    /// The ratings, expert by expert and item by item. Half of all answers use a random quantile
    /// that belongs to the item, so that experts agree on an item more than by chance.
    pub fn table(&self, seed: u64) -> Table {
        let variables = random_variables(self.attributes, 2..=4, seed);
        let dag = random_dag(self.attributes, 2, 4, seed);
        let order = dag.topological_order();
        let network =
            |number: usize| random_network(&variables, &dag, 0.0, seed << 20 | number as u64);
        let common = network(0);

        let mut rng = random_stream(seed, "test panel", 0);
        let quantiles_by_item: Vec<Vec<f64>> =
            (0..self.items).map(|_| variables.iter().map(|_| rng.random()).collect()).collect();
        let mut columns = vec![Vec::new(); self.attributes];
        for expert in 0..self.experts {
            let of_school = blend(&common, &network(1 + expert % self.schools), self.distance);
            let of_expert = blend(&of_school, &network(1000 + expert), self.whim);
            for item_quantiles in &quantiles_by_item {
                let mut states = vec![0; self.attributes];
                for &node in &order {
                    let quantile = if rng.random() { item_quantiles[node] } else { rng.random() };
                    states[node] = of_expert.quantile(node, |parent| states[parent], quantile);
                }
                for (column, state) in columns.iter_mut().zip(states) {
                    column.push(if rng.random_bool(self.gaps) { GAP } else { state });
                }
            }
        }
        let columns = variables
            .into_iter()
            .zip(columns)
            .map(|(variable, codes)| Column::categorical(variable, codes));
        columns
            .collect::<Result<_, _>>()
            .and_then(Table::new)
            .expect("the states are the variables'")
    }

    /// The name of the expert and of the item in each row.
    pub fn labels(&self) -> [Vec<String>; 2] {
        let rows = 0..self.experts * self.items;
        [
            rows.clone().map(|row| (row / self.items).to_string()).collect(),
            rows.map(|row| (row % self.items).to_string()).collect(),
        ]
    }
}

/// Moves each probability of `base` by `share` of the way to that of `other`. The rows of `other`
/// are random, so the order of its parents does not matter.
fn blend(base: &Network, other: &Network, share: f64) -> Network {
    let mut tables = Vec::new();
    for (base_table, other_table) in base.tables().iter().zip(other.tables()) {
        let pairs = base_table.probabilities().iter().zip(other_table.probabilities());
        let blended = pairs.map(|(from, to)| from + share * (to - from));
        tables.push(Cpt::new(base_table.parents().to_vec(), blended.collect()));
    }
    Network::new(base.variables().to_vec(), tables).expect("both have the same shape")
}
