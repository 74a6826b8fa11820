//! The regressions and tables of a model that keeps its numbers.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use synod_analysis::{Grid, row};
use synod_infer::{Link, MixedNetwork, Model, Node, RegressionNode};
use synod_learn::choice;
use synod_words::with_decimals;

/// The terms of a numeric parent, of which it has only the first without a curve.
const NUMBER_TERMS: [&str; 4] = ["score", "number", "square", "cube"];

choice! {
    /// How a variable depends on its parents.
    NodeKind {
        #[default] Table = "table": "A table of probabilities",
        Normal = "normal": "A normal regression of the number's normal score",
        Logistic = "logistic": "A logistic regression of the second state against the first",
        CumulativeLogit = "cumulative logit": "A proportional-odds regression of ordered states",
        Multinomial = "multinomial": "A logistic regression of each state against the first",
    }
}

/// One variable of a model that keeps its numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NodeDescription {
    /// Its kind.
    pub kind: NodeKind,
    /// The variables beyond its parents in the graph that it leans on slightly, to predict better.
    pub weak_parents: Vec<String>,
    /// For a number, the smallest and the largest that the model was fitted to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// If asked for, a regression's intercepts, or the thresholds of a cumulative logit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub intercepts: Vec<f64>,
    /// If asked for, the slopes of each parent, by its state or by the term of its number.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub slopes: IndexMap<String, IndexMap<String, Vec<f64>>>,
    /// If asked for, the standard deviation of a normal regression's noise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deviation: Option<f64>,
}

pub(super) fn describe_nodes(
    model: &Model,
    with_parameters: bool,
) -> IndexMap<String, NodeDescription> {
    let Some(network) = model.mixed() else { return IndexMap::new() };
    let name = |node: usize| network.variables()[node].name().to_owned();
    let drawn = model.networks()[0].dag();
    let mut described = IndexMap::new();
    for (node, content) in network.nodes().iter().enumerate() {
        let parents = network.dag().parents(node).iter().copied();
        let mut description = NodeDescription {
            weak_parents: parents
                .filter(|&parent| !drawn.has_arc(parent, node))
                .map(name)
                .collect(),
            range: network.scale(node).map(|scale| scale.range()),
            ..NodeDescription::default()
        };
        if let Node::Regression(regression) = content {
            description.kind = match regression.link {
                Link::Normal(_) => NodeKind::Normal,
                Link::Logit if regression.intercepts.len() == 1 => NodeKind::Logistic,
                Link::Logit => NodeKind::Multinomial,
                Link::CumulativeLogit => NodeKind::CumulativeLogit,
            };
            if with_parameters {
                description.add_parameters(regression, network);
            }
        }
        described.insert(name(node), description);
    }
    described
}

impl NodeDescription {
    fn add_parameters(&mut self, regression: &RegressionNode, network: &MixedNetwork) {
        self.intercepts.clone_from(&regression.intercepts);
        if let Link::Normal(deviation) = regression.link {
            self.deviation = Some(deviation);
        }
        for effect in &regression.effects {
            let parent = &network.variables()[effect.parent];
            let terms = match network.scale(effect.parent) {
                Some(_) => NUMBER_TERMS.map(str::to_owned).into(),
                None => parent.states().to_vec(),
            };
            let by_term = effect.slopes.chunks(regression.outputs()).map(<[f64]>::to_vec);
            self.slopes.insert(parent.name().to_owned(), terms.into_iter().zip(by_term).collect());
        }
    }

    fn parameter_grid(&self, name: &str) -> Grid {
        let numbers = |values: &[f64]| {
            values.iter().map(|&value| with_decimals(value, 4)).collect::<Vec<_>>().join(", ")
        };
        let first = if self.kind == NodeKind::CumulativeLogit { "thresholds" } else { "intercept" };
        let mut rows = vec![row![first, "", numbers(&self.intercepts)]];
        for (parent, terms) in &self.slopes {
            rows.extend(terms.iter().map(|(term, slopes)| row![parent, term, numbers(slopes)]));
        }
        rows.extend(self.deviation.map(|deviation| row!["noise", "sd", numbers(&[deviation])]));
        Grid::new([&format!("{name} ({})", self.kind), "term", "coefficient"], rows)
    }
}

pub(super) fn write_nodes(
    f: &mut fmt::Formatter<'_>,
    nodes: &IndexMap<String, NodeDescription>,
) -> fmt::Result {
    if nodes.is_empty() {
        return Ok(());
    }
    writeln!(
        f,
        "\nThat is the discrete view. The model also keeps the numbers, and answers from these nodes:"
    )?;
    let rows = nodes.iter().map(|(name, node)| {
        let range = node.range.map(|[low, high]| format!("{low} to {high}"));
        row![name, node.kind, range.unwrap_or_default(), node.weak_parents.join(", ")]
    });
    let header = ["variable", "node", "fitted range", "also leans slightly on"];
    Grid::new(header, rows).without_empty_columns().write_after_a_line(f)?;
    for (name, node) in nodes.iter().filter(|(_, node)| !node.intercepts.is_empty()) {
        node.parameter_grid(name).write_after_a_line(f)?;
    }
    Ok(())
}
