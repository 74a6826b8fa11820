//! Between the numbers that computing crates use and the names that results give.

use indexmap::IndexMap;
use synod_data::{UnknownName, Variable};
use synod_infer::Model;
use synod_learn::Marginals;

/// Each variable's marginal distribution, by the names of the variable and its states.
pub fn name_marginals<'a>(
    marginals: impl IntoIterator<Item = (&'a Variable, &'a Vec<f64>)>,
) -> Marginals {
    let mut named = Marginals::new();
    for (variable, marginal) in marginals {
        let by_state = variable.states().iter().cloned().zip(marginal.iter().copied());
        named.insert(variable.name().to_owned(), by_state.collect());
    }
    named
}

/// Each variable's name, with the name of its state.
pub fn name_states<'a>(
    states: impl IntoIterator<Item = (&'a Variable, u8)>,
) -> IndexMap<String, String> {
    let mut named = IndexMap::new();
    for (variable, state) in states {
        named.insert(variable.name().to_owned(), variable.states()[usize::from(state)].clone());
    }
    named
}

/// The node of `model` for each of `names`.
pub fn positions_in(
    model: &Model,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Vec<usize>, UnknownName> {
    names.into_iter().map(|name| model.position(name.as_ref())).collect()
}

/// Typed notes as the sentences that a result lists.
pub fn sentences(notes: &[impl ToString]) -> Vec<String> {
    notes.iter().map(ToString::to_string).collect()
}
