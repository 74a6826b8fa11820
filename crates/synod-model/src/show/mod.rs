//! `synod show`: what a model holds.

mod graph;
mod nodes;

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::{CommandResult, Grid, row};
use synod_infer::{Model, Network};
use synod_words::{counted, name_with_state, probability};

pub use self::graph::{GraphDescription, RecordedEdge};
pub use self::nodes::{NodeDescription, NodeKind};

/// The variables, arcs and, if asked for, tables of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelDescription {
    /// The variables, by name.
    pub variables: Vec<String>,
    /// The states of each variable.
    pub states: IndexMap<String, Vec<String>>,
    /// For each variable that is a binned number, the cut points between its bins.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub cuts: IndexMap<String, Vec<f64>>,
    /// In a multinet, the variable that says which network applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    /// The one network, or each of a multinet. If the model keeps its numbers, this is its discrete view.
    pub networks: Vec<NetworkDescription>,
    /// If the model keeps its numbers, each variable's regression or table.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub nodes: IndexMap<String, NodeDescription>,
    /// The graph that the model was made from, if it has a record of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphDescription>,
}

/// One network of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NetworkDescription {
    /// Its weight in the mixture; 1 if it is the only network.
    pub weight: f64,
    /// The number of its free parameters.
    pub parameters: usize,
    /// The parents of each variable.
    pub parents: IndexMap<String, Vec<String>>,
    /// If asked for, the conditional probability table of each variable. It has a row for each
    /// configuration of the parents, with the first parent varying slowest.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub tables: IndexMap<String, Vec<Vec<f64>>>,
}

/// Describes a model, `with_tables` of probabilities or without.
pub fn show(model: &Model, with_tables: bool) -> ModelDescription {
    let mut variables = Vec::new();
    let mut states = IndexMap::new();
    let mut cuts = IndexMap::new();
    for variable in model.variables() {
        let name = variable.name();
        variables.push(name.to_owned());
        states.insert(name.to_owned(), variable.states().to_vec());
        if !variable.cuts().is_empty() {
            cuts.insert(name.to_owned(), variable.cuts().to_vec());
        }
    }
    let selector = model.selector().map(|selector| variables[selector].clone());
    let mut networks = Vec::new();
    for (network, &weight) in model.networks().iter().zip(model.weights()) {
        networks.push(describe_network(network, weight, with_tables));
    }
    let nodes = nodes::describe_nodes(model, with_tables);
    let graph = model.graph_record().map(|record| GraphDescription::new(record, &variables));
    ModelDescription { variables, states, cuts, selector, networks, nodes, graph }
}

fn describe_network(network: &Network, weight: f64, with_tables: bool) -> NetworkDescription {
    let name_of = |&node: &usize| network.variables()[node].name().to_owned();
    let mut parents = IndexMap::new();
    let mut tables = IndexMap::new();
    for (variable, table) in network.variables().iter().zip(network.tables()) {
        let name = variable.name();
        parents.insert(name.to_owned(), table.parents().iter().map(name_of).collect());
        if with_tables {
            let rows = table.probabilities().chunks(variable.state_count());
            tables.insert(name.to_owned(), rows.map(<[f64]>::to_vec).collect());
        }
    }
    NetworkDescription { weight, parameters: network.parameter_count(), parents, tables }
}

impl ModelDescription {
    /// The size of `network`, its variables, and any tables of probabilities.
    fn write_network(
        &self,
        f: &mut fmt::Formatter<'_>,
        network: &NetworkDescription,
    ) -> fmt::Result {
        writeln!(
            f,
            "{}, {} and {}\n",
            counted(network.parents.len(), "variable"),
            counted(network.parents.values().map(Vec::len).sum(), "arc"),
            counted(network.parameters, "free parameter")
        )?;
        let mut families = Vec::new();
        for (name, parents) in &network.parents {
            families.push(row![name, parents.join(", "), self.states[name].join(", ")]);
        }
        write!(f, "{}", Grid::new(["variable", "parents", "states"], families))?;
        for (name, table) in &network.tables {
            write!(f, "\n{}", self.probability_grid(name, &network.parents[name], table))?;
        }
        Ok(())
    }

    /// The conditional probability `table` of the variable `name`, each row after the states of its `parents`.
    fn probability_grid(&self, name: &str, parents: &[String], table: &[Vec<f64>]) -> Grid {
        let mut header = parents.to_vec();
        header.extend(self.states[name].iter().map(|state| name_with_state(name, "=", state)));
        let mut rows = Vec::new();
        for (configuration, probabilities) in table.iter().enumerate() {
            let mut cells = self.parent_states(parents, configuration);
            cells.extend(probabilities.iter().map(|&p| probability(p)));
            rows.push(cells);
        }
        Grid::new(header, rows)
    }

    /// The state of each of `parents` in the configuration with this number. The last varies fastest.
    fn parent_states(&self, parents: &[String], mut configuration: usize) -> Vec<String> {
        let mut chosen = Vec::new();
        for parent in parents.iter().rev() {
            let states = &self.states[parent];
            chosen.push(states[configuration % states.len()].clone());
            configuration /= states.len();
        }
        chosen.reverse();
        chosen
    }
}

impl fmt::Display for ModelDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, network) in (1..).zip(&self.networks) {
            if let Some(selector) = &self.selector {
                if number > 1 {
                    writeln!(f)?;
                }
                write!(f, "{selector}={number} (weight {:.3}): ", network.weight)?;
            } else {
                write!(f, "A network of ")?;
            }
            self.write_network(f, network)?;
        }
        nodes::write_nodes(f, &self.nodes)?;
        self.graph.as_ref().map_or(Ok(()), |graph| graph.fmt(f))
    }
}

impl CommandResult for ModelDescription {
    fn notes(&self) -> &[String] {
        &[]
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        Vec::new()
    }
}
