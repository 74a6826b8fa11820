//! What Synod's two formats share: rebuilding a model from what they store.

use synod_data::{DataError, Variable};
use synod_infer::{Model, ModelError, Network};

/// A variable as Synod's formats store it. If it has cuts, its states follow from them.
pub fn stored_variable(
    name: impl Into<String>,
    states: Vec<impl Into<String>>,
    cuts: Vec<f64>,
) -> Result<Variable, DataError> {
    if cuts.is_empty() { Variable::new(name, states) } else { Variable::binned(name, cuts) }
}

/// A multinet of the weighted `networks`, or a plain network if there is one and no selector.
pub(crate) fn stored_model(
    selector: Option<&str>,
    mut networks: Vec<(f64, Network)>,
) -> Result<Model, ModelError> {
    if selector.is_none() && networks.len() == 1 {
        let (_, only) = networks.remove(0);
        return Ok(only.into());
    }
    Model::multinet(selector.unwrap_or("cluster"), networks)
}

/// The name of the variable that picks one of a multinet's networks.
pub(crate) fn selector_name(model: &Model) -> Option<&str> {
    model.selector().map(|selector| model.variables()[selector].name())
}
