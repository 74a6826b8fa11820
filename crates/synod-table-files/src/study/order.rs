//! The order that a study gives the states of an ordinal column.

use synod_data::Variable;

use super::{DeclaredType, Study};

impl Study {
    pub(crate) fn is_ordinal(&self, column: &str) -> bool {
        self.variables.get(column).is_some_and(|entry| entry.is_ordinal)
    }

    /// A model's `variable` with its states in this study's order. `None` unless the study calls it
    /// ordinal and has a place for each state.
    #[doc(hidden)]
    pub fn ordered(&self, variable: &Variable) -> Option<Variable> {
        let name = variable.name();
        if !self.is_ordinal(name) || !variable.cuts().is_empty() {
            return None;
        }
        let listed = match self.declared_type(name) {
            DeclaredType::States(states) => Some(Variable::new(name, states).ok()?),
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
