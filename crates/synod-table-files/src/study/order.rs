//! The order of an ordinal column's states, which the study gives or else the table's file.

use synod_data::Variable;

use super::{DeclaredType, Study};
use crate::sheet::{Sheet, TextColumn};

impl Study {
    pub(crate) fn is_ordinal(&self, column: &TextColumn) -> bool {
        let name = column.name.as_str();
        match self.declared_type(name) {
            DeclaredType::Undeclared => column.metadata.is_ordered,
            _ => self.variables.get(name).is_some_and(|entry| entry.is_ordinal),
        }
    }

    /// A model's `variable` with its states in the order of its column in `sheet`. `None` unless that is
    /// ordinal and has a place for each state.
    #[doc(hidden)]
    pub fn ordered(&self, sheet: &Sheet, variable: &Variable) -> Option<Variable> {
        let name = variable.name();
        let column = &sheet.columns[sheet.position(name).ok()?];
        if !self.is_ordinal(column) || !variable.cuts().is_empty() {
            return None;
        }
        let listed = match (self.declared_type(name), &column.metadata.levels) {
            (DeclaredType::States(states), _) => Some(Variable::new(name, states).ok()?),
            (_, levels) if !levels.is_empty() => Some(Variable::new(name, levels).ok()?),
            _ => None,
        };
        let mut ranked = Vec::new();
        for state in variable.states() {
            let rank = match &listed {
                Some(listed) => f64::from(listed.code(state).ok()?),
                None => state.parse().ok().filter(|number: &f64| number.is_finite())?,
            };
            ranked.push((rank, state));
        }
        ranked.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        Variable::new(name, ranked.into_iter().map(|(_, state)| state)).ok()
    }
}
