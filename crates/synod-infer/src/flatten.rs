//! A multinet as one network.

use synod_data::table_cells;
use synod_graph::Dag;

use crate::{Cpt, FitError, Model, ModelError, Network};

impl Model {
    /// One network with the same distribution, in which the selector is a parent of every variable.
    ///
    /// Where the networks order variables differently, arcs are reversed exactly, which can add parents.
    pub fn flattened(&self) -> Result<Network, FitError> {
        let Some(selector) = self.selector() else { return Ok(self.networks()[0].clone()) };
        let mut compromise = Dag::new(selector);
        self.networks()
            .iter()
            .flat_map(|network| network.dag().arcs())
            .for_each(|(from, to)| _ = compromise.add_arc(from, to));
        let order = compromise.topological_order();
        let mut tables = vec![Cpt::new(Vec::new(), self.weights().to_vec()); selector + 1];
        for (place, &node) in order.iter().enumerate() {
            let depends = |other: usize| {
                let rest: Vec<_> =
                    order[..place].iter().copied().filter(|&own| own != other).collect();
                self.networks()
                    .iter()
                    .any(|network| !network.dag().d_separated(&[node], &[other], &rest))
            };
            let parents: Vec<_> =
                order[..place].iter().copied().filter(|&other| depends(other)).collect();
            let (variable, family) = (&self.variables()[node], [&parents[..], &[node]].concat());
            table_cells(
                family
                    .iter()
                    .chain([&selector])
                    .map(|&member| self.variables()[member].state_count()),
            )
            .map_err(|cause| ModelError::Family { variable: variable.name().to_owned(), cause })?;
            let mut probabilities = Vec::new();
            for network in self.networks() {
                for row in Self::from(network.clone())
                    .joint(&family, &[])
                    .map_err(FitError::Inference)?
                    .value
                    .chunks_exact(variable.state_count())
                {
                    let total: f64 = row.iter().sum();
                    probabilities.extend(
                        row.iter()
                            .map(|p| if total > 0.0 { p / total } else { 1.0 / row.len() as f64 }),
                    );
                }
            }
            tables[node] = Cpt::new([&[selector], &parents[..]].concat(), probabilities);
        }
        Ok(Network::new(self.variables().to_vec(), tables)?)
    }
}
