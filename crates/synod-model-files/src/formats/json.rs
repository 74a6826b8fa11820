//! Synod's JSON format, which holds all that `model.synod` does.
//!
//! The `Stored` types define version 1, to which version 2 adds the keys of an [`Extension`]. A new layout needs new types and a new version.

use std::error::Error;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use synod_data::{Variable, position_of};
use synod_files::{Header, check_version};
use synod_infer::{Cpt, Model, Network};

use crate::export::Family;
use crate::extension::Extension;
use crate::stored::{selector_name, stored_model, stored_variable};

const FORMAT: &str = "synod-model";
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct StoredModel {
    #[serde(flatten)]
    header: Header,
    selector: Option<String>,
    variables: Vec<StoredVariable>,
    networks: Vec<StoredNetwork>,
    #[serde(flatten)]
    extension: Option<Extension>,
}

#[derive(Serialize, Deserialize)]
struct StoredVariable {
    name: String,
    states: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cuts: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    weight: f64,
    tables: IndexMap<String, StoredTable>,
}

/// A row for each configuration of the parents, the first of them varying slowest.
#[derive(Serialize, Deserialize)]
struct StoredTable {
    parents: Vec<String>,
    rows: Vec<Vec<f64>>,
}

pub(crate) fn is_json_model(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains(&format!("\"{FORMAT}\""))
}

pub(crate) fn encode(model: &Model) -> String {
    let variables = model.networks()[0].variables().iter().map(|variable| StoredVariable {
        name: variable.name().to_owned(),
        states: variable.states().to_vec(),
        cuts: variable.cuts().to_vec(),
    });
    let networks = model.networks().iter().zip(model.weights());
    let extension = Extension::of(model);
    let format_version = if extension.is_some() { 2 } else { 1 };
    let stored = StoredModel {
        header: Header { format: FORMAT.to_owned(), format_version },
        extension,
        selector: selector_name(model).map(str::to_owned),
        variables: variables.collect(),
        networks: networks.map(|(network, &weight)| store_network(network, weight)).collect(),
    };
    serde_json::to_string_pretty(&stored).expect("plain data always encodes") + "\n"
}

fn store_network(network: &Network, weight: f64) -> StoredNetwork {
    let mut tables = IndexMap::new();
    for family in Family::all(network) {
        let table = StoredTable {
            parents: family.parent_names().into_iter().map(str::to_owned).collect(),
            rows: family.rows().map(<[f64]>::to_vec).collect(),
        };
        tables.insert(family.child.name().to_owned(), table);
    }
    StoredNetwork { weight, tables }
}

pub(crate) fn decode(text: &str) -> Result<Model, Box<dyn Error>> {
    // The header is read alone first, as a newer version may not fit the types here.
    let header: Header = serde_json::from_str(text)?;
    check_version("it", header.format_version, VERSION)?;
    let stored: StoredModel = serde_json::from_str(text)?;

    let mut variables = Vec::new();
    for StoredVariable { name, states, cuts } in stored.variables {
        variables.push(stored_variable(name, states, cuts)?);
    }
    let mut networks = Vec::new();
    for network in stored.networks {
        networks.push((network.weight, restore_network(&network, &variables)?));
    }
    // Read on its own, as a flattened option would hide its faults.
    let extension =
        if header.format_version >= 2 { serde_json::from_str(text)? } else { Extension::default() };
    Ok(extension.add_to(stored_model(stored.selector.as_deref(), networks)?)?)
}

fn restore_network(
    stored: &StoredNetwork,
    variables: &[Variable],
) -> Result<Network, Box<dyn Error>> {
    let names = variables.iter().map(Variable::name);
    let mut tables = Vec::new();
    for variable in variables {
        let name = variable.name();
        let states = variable.state_count();
        let table = match stored.tables.get(name) {
            Some(table) if table.rows.iter().all(|row| row.len() == states) => table,
            _ => {
                let message =
                    format!("`{name}` needs a table with {states} probabilities in each row");
                return Err(message.into());
            }
        };
        let mut parents = Vec::new();
        for parent in &table.parents {
            parents.push(position_of("variable", parent, names.clone())?);
        }
        tables.push(Cpt::new(parents, table.rows.concat()));
    }
    if stored.tables.len() != variables.len() || variables.is_empty() {
        return Err("there must be variables, and one table for each".into());
    }
    Ok(Network::new(variables.to_vec(), tables)?)
}
