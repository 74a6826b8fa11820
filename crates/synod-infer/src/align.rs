//! One network in the order of variables and states of another.

use synod_data::{Variable, position_of};

use crate::{Cpt, Network};

impl Network {
    /// The same distribution over `variables`, matched by their names and those of their states.
    /// The error says what differs.
    pub fn aligned(&self, variables: &[Variable]) -> Result<Self, String> {
        let places = self.variables().iter().map(|own| {
            position_of("shared variable", own.name(), variables.iter().map(Variable::name))
        });
        let places =
            places.collect::<Result<Vec<_>, _>>().map_err(|unknown| unknown.to_string())?;
        if let Some(absent) = (0..variables.len()).find(|place| !places.contains(place)) {
            return Err(format!("it lacks the variable `{}`", variables[absent].name()));
        }
        // For each node, its own code of each state in the new order.
        let mut codes = Vec::new();
        for (own, &place) in self.variables().iter().zip(&places) {
            let found: Vec<_> =
                variables[place].states().iter().filter_map(|state| own.code(state).ok()).collect();
            if found.len() != variables[place].state_count()
                || (0..own.state_count()).any(|code| {
                    found.iter().filter(|&&other| usize::from(other) == code).count() != 1
                })
            {
                return Err(format!(
                    "`{}` has the states {} in place of {}",
                    own.name(),
                    own.states().join(", "),
                    variables[place].states().join(", ")
                ));
            }
            codes.push(found);
        }
        let mut tables = self.tables().to_vec();
        for (node, table) in self.tables().iter().enumerate() {
            let cells = self.family(node).fold(vec![0], |cells, member| {
                cells
                    .iter()
                    .flat_map(|cell| {
                        codes[member]
                            .iter()
                            .map(|&code| cell * codes[member].len() + usize::from(code))
                            .collect::<Vec<_>>()
                    })
                    .collect()
            });
            tables[places[node]] = Cpt::new(
                table.parents().iter().map(|&parent| places[parent]).collect(),
                cells.into_iter().map(|cell| table.probabilities()[cell]).collect(),
            );
        }
        Self::new(variables.to_vec(), tables).map_err(|cause| cause.to_string())
    }
}
