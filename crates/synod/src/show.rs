//! `synod show`: what a model holds.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_data::Variable;
use synod_infer::{Model, Network};
use synod_report::Figure;

use crate::Error;
use crate::output::{Grid, counted, percent, probability, row};
use crate::report::graph_of;

/// The variables, arcs and, if asked for, tables of a model.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelDescription {
    variables: Vec<String>,
    states: IndexMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    cuts: IndexMap<String, Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<String>,
    networks: Vec<NetworkDescription>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct NetworkDescription {
    weight: f64,
    parameters: usize,
    parents: IndexMap<String, Vec<String>>,
    /// For each variable, a row for each configuration of its parents, the first parent slowest.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    tables: IndexMap<String, Vec<Vec<f64>>>,
}

/// Describes a model, `with_tables` of probabilities or without.
pub fn show(model: &Model, with_tables: bool) -> ModelDescription {
    let name = |variable: &Variable| variable.name().to_owned();
    let describe = |(network, &weight): (&Network, &f64)| {
        let families = || network.variables().iter().zip(network.tables());
        let names =
            |nodes: &[usize]| nodes.iter().map(|&node| name(&network.variables()[node])).collect();
        let rows = |variable: &Variable, cells: &[f64]| {
            cells.chunks(variable.state_count()).map(<[f64]>::to_vec).collect()
        };
        NetworkDescription {
            weight,
            parameters: network.parameter_count(),
            parents: families()
                .map(|(variable, table)| (name(variable), names(table.parents())))
                .collect(),
            tables: families()
                .filter(|_| with_tables)
                .map(|(variable, table)| (name(variable), rows(variable, table.probabilities())))
                .collect(),
        }
    };
    let variables = || model.variables().iter();
    ModelDescription {
        variables: variables().map(name).collect(),
        states: variables().map(|variable| (name(variable), variable.states().to_vec())).collect(),
        cuts: variables()
            .filter(|variable| !variable.cuts().is_empty())
            .map(|variable| (name(variable), variable.cuts().to_vec()))
            .collect(),
        selector: model.selector().map(|selector| name(&model.variables()[selector])),
        networks: model.networks().iter().zip(model.weights()).map(describe).collect(),
    }
}

/// Draws a model as SVG. The nodes of a small one have a bar for each state.
pub fn draw(model: &Model) -> Result<String, Error> {
    const MOST_WITH_BARS: usize = 30;
    const MOST_ARCS: usize = 5000;
    let arcs: usize = model.networks().iter().map(|network| network.dag().arcs().count()).sum();
    if arcs > MOST_ARCS {
        return Err(Error::request(format!(
            "the model has {arcs} arcs, and a drawing takes at most {MOST_ARCS}; convert it to .graphml for a graph viewer"
        )));
    }
    let panel = |(number, (network, weight)): (usize, (&Network, &f64))| {
        let nodes = Vec::from_iter(0..network.variables().len());
        let marginals = (nodes.len() <= MOST_WITH_BARS)
            .then(|| Model::from(network.clone()).marginals(&nodes, &[]).ok())
            .flatten();
        let selector = model.selector().map_or("", |selector| model.variables()[selector].name());
        (
            format!("{selector} = {number} ({})", percent(*weight)),
            graph_of(network, marginals.into_iter().flat_map(|own| own.value)).draw(),
        )
    };
    let mut panels: Vec<_> =
        (1..).zip(model.networks().iter().zip(model.weights())).map(panel).collect();
    Ok(if model.selector().is_some() { Figure::panels(panels) } else { panels.remove(0).1 }.svg())
}

impl ModelDescription {
    fn table(&self, name: &str, parents: &[String], rows: &[Vec<f64>]) -> Grid {
        let header = parents
            .iter()
            .cloned()
            .chain(self.states[name].iter().map(|state| format!("{name}={state}")));
        let labelled = rows.iter().enumerate().map(|(mut number, row)| {
            let mut cells: Vec<_> = row.iter().map(|&p| probability(p)).collect();
            for states in parents.iter().rev().map(|parent| &self.states[parent]) {
                cells.insert(0, states[number % states.len()].clone());
                number /= states.len();
            }
            cells
        });
        Grid::new(header, labelled)
    }
}

impl fmt::Display for ModelDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, network) in self.networks.iter().enumerate() {
            match &self.selector {
                Some(selector) => write!(
                    f,
                    "{}{selector}={} (weight {:.3}): ",
                    if number > 0 { "\n" } else { "" },
                    number + 1,
                    network.weight
                )?,
                None => write!(f, "A network of ")?,
            }
            let arcs = counted(network.parents.values().map(Vec::len).sum(), "arc");
            writeln!(
                f,
                "{}, {arcs} and {}\n",
                counted(network.parents.len(), "variable"),
                counted(network.parameters, "free parameter")
            )?;
            let rows = network.parents.iter().map(|(name, parents)| {
                row![name, parents.join(", "), self.states[name].join(", ")]
            });
            write!(f, "{}", Grid::new(["variable", "parents", "states"], rows))?;
            for (name, rows) in &network.tables {
                write!(f, "\n{}", self.table(name, &network.parents[name], rows))?;
            }
        }
        Ok(())
    }
}
