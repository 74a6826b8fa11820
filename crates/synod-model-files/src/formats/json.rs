//! The JSON twin of `model.synod`. The `Stored` types **are** version 1.

use serde::{Deserialize, Serialize};
use synod_data::{Variable, position_of};
use synod_files::{Header, check_version};
use synod_infer::{Cpt, Model, Network};

use crate::{parents_of, stored_model, stored_variable};

const FORMAT: &str = "synod-model";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredModel {
    #[serde(flatten)]
    header: Header,
    selector: Option<String>,
    variables: Vec<StoredVariable>,
    networks: Vec<StoredNetwork>,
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
    tables: indexmap::IndexMap<String, StoredTable>,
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
    let name = |variable: &Variable| variable.name().to_owned();
    let network = |(network, &weight): (&Network, &f64)| {
        let table = |(node, variable): (usize, &Variable)| {
            let rows = network.tables()[node]
                .probabilities()
                .chunks(variable.state_count())
                .map(<[f64]>::to_vec)
                .collect();
            (
                name(variable),
                StoredTable {
                    parents: parents_of(network, node).into_iter().map(name).collect(),
                    rows,
                },
            )
        };
        StoredNetwork {
            weight,
            tables: network.variables().iter().enumerate().map(table).collect(),
        }
    };
    let stored = StoredModel {
        header: Header { format: FORMAT.to_owned(), format_version: VERSION },
        selector: model.selector().map(|selector| name(&model.variables()[selector])),
        variables: model.networks()[0]
            .variables()
            .iter()
            .map(|own| StoredVariable {
                name: name(own),
                states: own.states().to_vec(),
                cuts: own.cuts().to_vec(),
            })
            .collect(),
        networks: model.networks().iter().zip(model.weights()).map(network).collect(),
    };
    serde_json::to_string_pretty(&stored).expect("plain data always encodes") + "\n"
}

pub(crate) fn decode(text: &str) -> Result<Model, Box<dyn std::error::Error>> {
    check_version("it", serde_json::from_str::<Header>(text)?.format_version, VERSION)?;
    let stored: StoredModel = serde_json::from_str(text)?;
    let variable = |own: StoredVariable| stored_variable(own.name, own.states, own.cuts);
    let variables = stored.variables.into_iter().map(variable).collect::<Result<Vec<_>, _>>()?;
    let mut components = Vec::new();
    for StoredNetwork { weight, tables: stored } in stored.networks {
        let mut tables = Vec::new();
        for variable in &variables {
            let table = stored
                .get(variable.name())
                .filter(|table| table.rows.iter().all(|row| row.len() == variable.state_count()));
            let table = table.ok_or_else(|| {
                format!(
                    "`{}` needs a table with {} probabilities in each row",
                    variable.name(),
                    variable.state_count()
                )
            })?;
            let parents = table.parents.iter().map(|parent| {
                position_of("variable", parent, variables.iter().map(Variable::name))
            });
            tables.push(Cpt::new(parents.collect::<Result<_, _>>()?, table.rows.concat()));
        }
        if stored.len() != variables.len() || variables.is_empty() {
            return Err("there must be variables, and one table for each".into());
        }
        components.push((weight, Network::new(variables.clone(), tables)?));
    }
    Ok(stored_model(stored.selector.as_deref(), components)?)
}
