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
    /// The same for an expert within a school.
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
    /// The ratings, expert by expert and item by item. Half of all answers follow the item's own looks.
    pub fn table(&self, seed: u64) -> Table {
        let (variables, dag) = (
            random_variables(self.attributes, 2..=4, seed),
            random_dag(self.attributes, 2, 4, seed),
        );
        let network =
            |number: usize| random_network(&variables, &dag, 0.0, seed << 20 | number as u64);
        let (common, mut rng) = (network(0), random_stream(seed, "test panel", 0));
        let looks: Vec<Vec<f64>> =
            (0..self.items).map(|_| variables.iter().map(|_| rng.random()).collect()).collect();
        let (mut columns, order) = (vec![Vec::new(); self.attributes], dag.topological_order());
        for expert in 0..self.experts {
            let own = blend(
                &blend(&common, &network(1 + expert % self.schools), self.distance),
                &network(1000 + expert),
                self.whim,
            );
            for looks in &looks {
                let mut states = vec![0; self.attributes];
                for &node in &order {
                    states[node] = own.quantile(
                        node,
                        |parent| states[parent],
                        if rng.random() { looks[node] } else { rng.random() },
                    );
                }
                columns.iter_mut().zip(states).for_each(|(column, state)| {
                    column.push(if rng.random_bool(self.gaps) { GAP } else { state })
                });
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

/// The rows of `other` are random, so the order of its parents does not matter.
fn blend(own: &Network, other: &Network, share: f64) -> Network {
    let table = |(own, other): (&Cpt, &Cpt)| {
        Cpt::new(
            own.parents().to_vec(),
            own.probabilities()
                .iter()
                .zip(other.probabilities())
                .map(|(own, other)| own + share * (other - own))
                .collect(),
        )
    };
    Network::new(
        own.variables().to_vec(),
        own.tables().iter().zip(other.tables()).map(table).collect(),
    )
    .expect("both have the same shape")
}
