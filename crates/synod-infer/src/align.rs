//! Reordering a network's variables and states to match another's.

use synod_data::{Variable, position_of};

use crate::{Cpt, Network};

impl Network {
    /// The same distribution over `variables`, matched by their names and those of their states.
    /// The error says what differs.
    pub fn aligned(&self, variables: &[Variable]) -> Result<Self, String> {
        let new_nodes = self.positions_among(variables)?;
        let mut old_codes = Vec::new();
        for (old, &new_node) in self.variables().iter().zip(&new_nodes) {
            old_codes.push(codes_in(old, &variables[new_node])?);
        }
        let mut tables = self.tables().to_vec();
        for (node, table) in self.tables().iter().enumerate() {
            let parents = table.parents().iter().map(|&parent| new_nodes[parent]).collect();
            let cells = self.reordered_cells(node, &old_codes);
            let probabilities = cells.into_iter().map(|cell| table.probabilities()[cell]).collect();
            tables[new_nodes[node]] = Cpt::new(parents, probabilities);
        }
        Self::new(variables.to_vec(), tables).map_err(|cause| cause.to_string())
    }

    /// The position of each node among `variables`, which must have just the same names.
    fn positions_among(&self, variables: &[Variable]) -> Result<Vec<usize>, String> {
        let mut positions = Vec::new();
        for variable in self.variables() {
            let names = variables.iter().map(Variable::name);
            let position = position_of("shared variable", variable.name(), names);
            positions.push(position.map_err(|unknown| unknown.to_string())?);
        }
        match (0..variables.len()).find(|position| !positions.contains(position)) {
            Some(absent) => Err(format!("it lacks the variable `{}`", variables[absent].name())),
            None => Ok(positions),
        }
    }

    /// The cells of the table of `node`, with the states of each variable taken in the order of
    /// `codes`.
    fn reordered_cells(&self, node: usize, codes: &[Vec<u8>]) -> Vec<usize> {
        let mut cells = vec![0];
        for member in self.family(node) {
            let states = codes[member].len();
            let mut with_member = Vec::with_capacity(cells.len() * states);
            for cell in cells {
                with_member
                    .extend(codes[member].iter().map(|&code| cell * states + usize::from(code)));
            }
            cells = with_member;
        }
        cells
    }
}

/// The code in `old` of each state of `new`. The states must match one to one.
fn codes_in(old: &Variable, new: &Variable) -> Result<Vec<u8>, String> {
    let codes: Vec<_> = new.states().iter().filter_map(|state| old.code(state).ok()).collect();
    let occurs_once =
        |state: usize| codes.iter().filter(|&&code| usize::from(code) == state).count() == 1;
    if codes.len() == new.state_count() && (0..old.state_count()).all(occurs_once) {
        return Ok(codes);
    }
    Err(format!(
        "`{}` has the states {} in place of {}",
        old.name(),
        old.states().join(", "),
        new.states().join(", ")
    ))
}
