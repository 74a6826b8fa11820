//! The model that holds once some variables are set from outside.

use std::collections::BTreeMap;

use synod_data::{DataError, Variable};
use synod_graph::Dag;

use crate::{Cpt, Link, MixedNetwork, Model, ModelError, Network, Node, RegressionNode};

impl Model {
    /// This model with the arcs into each `(variable, state)` cut, and that state certain. A number has no
    /// certain value in a regression, so each setting must also be given as evidence.
    ///
    /// The variables keep their positions. A model with weak arcs may get more after them.
    #[doc(hidden)]
    pub fn intervened(&self, settings: &[(usize, u8)]) -> Result<Self, ModelError> {
        let Some(selector) = self.selector() else { return self.one_network_intervened(settings) };
        let selector_variable = &self.variables()[selector];
        let weights = match settings.iter().find(|&&(node, _)| node == selector) {
            Some(&(_, state)) => certain(selector_variable, state).probabilities().to_vec(),
            None => self.weights().to_vec(),
        };
        let mut components = Vec::new();
        for (weight, network) in weights.into_iter().zip(self.networks()) {
            let cut = Network::new(network.variables().to_vec(), cut_tables(network, settings))?;
            components.push((weight, cut));
        }
        Self::multinet(selector_variable.name(), components)
    }

    fn one_network_intervened(&self, settings: &[(usize, u8)]) -> Result<Self, ModelError> {
        let view = &self.networks()[0];
        let mut tables = cut_tables(view, settings);
        let Some(mixed) = self.mixed() else {
            return Ok(Network::new(view.variables().to_vec(), tables)?.into());
        };
        let mixed = cut_regressions(mixed, view.dag(), settings)?;
        // The view has no weak arcs, so there the further variables are idle.
        let further = &mixed.variables()[tables.len()..];
        tables.extend(further.iter().map(|variable| certain(variable, 0)));
        Self::from(Network::new(mixed.variables().to_vec(), tables)?).with_mixed(mixed)
    }
}

fn certain(variable: &Variable, state: u8) -> Cpt {
    let states = 0..variable.state_count();
    Cpt::new(Vec::new(), states.map(|other| f64::from(other == usize::from(state))).collect())
}

fn cut_tables(network: &Network, settings: &[(usize, u8)]) -> Vec<Cpt> {
    let mut tables = network.tables().to_vec();
    for (node, table) in tables.iter_mut().enumerate() {
        if let Some(&(_, state)) = settings.iter().find(|&&(set, _)| set == node) {
            *table = certain(&network.variables()[node], state);
        }
    }
    tables
}

/// A variable as it is when only some of the settings are made.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    node: usize,
    /// Those of the settings that the graph lets reach it.
    settings: Vec<(usize, u8)>,
}

impl Version {
    fn new(node: usize, settings: &[(usize, u8)], graph: &Dag) -> Self {
        if let Some(&own) = settings.iter().find(|&&(set, _)| set == node) {
            return Self { node, settings: vec![own] };
        }
        let is_ancestor = graph.ancestral_set(&[node]);
        Self {
            node,
            settings: settings.iter().copied().filter(|&(set, _)| is_ancestor[set]).collect(),
        }
    }
}

/// A weak arc carries association, in an arbitrary direction, so a setting must not follow it to a variable
/// that `graph` gives no path to. Dropping the arc would shift that variable too. It reads instead from a
/// copy of its parent, on which that setting has not acted.
fn cut_regressions(
    network: &MixedNetwork,
    graph: &Dag,
    settings: &[(usize, u8)],
) -> Result<MixedNetwork, ModelError> {
    let mut variables = network.variables().to_vec();
    let mut versions: Vec<_> =
        (0..variables.len()).map(|node| Version::new(node, settings, graph)).collect();
    let mut positions: BTreeMap<_, _> = versions.iter().cloned().zip(0..).collect();
    let mut nodes = Vec::new();
    while let Some(Version { node, settings }) = versions.get(nodes.len()).cloned() {
        if let Some(&(_, state)) = settings.iter().find(|&&(set, _)| set == node) {
            nodes.push(without_parents(network, node, state));
            continue;
        }
        nodes.push(with_parents_moved(&network.nodes()[node], |parent| {
            *positions.entry(Version::new(parent, &settings, graph)).or_insert_with_key(|version| {
                versions.push(version.clone());
                versions.len() - 1
            })
        }));
    }
    for copy in &versions[variables.len()..] {
        variables.push(copy_of(&variables[copy.node], &variables)?);
    }
    let scales = versions.iter().map(|version| network.scale(version.node).cloned()).collect();
    MixedNetwork::new(variables, scales, nodes)
}

fn without_parents(network: &MixedNetwork, node: usize, state: u8) -> Node {
    if network.scale(node).is_none() {
        return Node::Table(certain(&network.variables()[node], state));
    }
    let link = Link::Normal(1.0);
    Node::Regression(RegressionNode { link, intercepts: vec![0.0], effects: Vec::new() })
}

fn with_parents_moved(node: &Node, mut moved: impl FnMut(usize) -> usize) -> Node {
    match node {
        Node::Table(table) => {
            let parents = table.parents().iter().copied().map(moved).collect();
            Node::Table(Cpt::new(parents, table.probabilities().to_vec()))
        }
        Node::Regression(regression) => {
            let mut regression = regression.clone();
            for effect in &mut regression.effects {
                effect.parent = moved(effect.parent);
            }
            Node::Regression(regression)
        }
    }
}

/// `variable` under a name that none of the `others` has.
fn copy_of(variable: &Variable, others: &[Variable]) -> Result<Variable, DataError> {
    let mut name = variable.name().to_owned();
    while others.iter().any(|other| other.name() == name) {
        name.push('\'');
    }
    match variable.cuts() {
        [] => Variable::new(name, variable.states()),
        cuts => Variable::binned(name, cuts.to_vec()),
    }
}
