//! Drawing a model.

use synod_infer::{Model, Network};
use synod_report::{Figure, Graph, Link, Node};
use synod_words::percent;

use crate::Error;

/// The nodes of a larger network have no bars.
const MOST_NODES_WITH_BARS: usize = 30;
const MOST_ARCS: usize = 5000;

/// Draws a model as SVG. The nodes of a small one have a bar for each state.
pub fn draw(model: &Model) -> Result<String, Error> {
    let arcs: usize = model.networks().iter().map(|network| network.dag().arcs().count()).sum();
    if arcs > MOST_ARCS {
        return Err(Error::request(format!(
            "the model has {arcs} arcs, and a drawing takes at most {MOST_ARCS}; convert it to \
             .graphml for a graph viewer"
        )));
    }
    let Some(selector) = model.selector() else {
        return Ok(draw_network(&model.networks()[0]).svg());
    };
    let selector = model.variables()[selector].name();
    let mut panels = Vec::new();
    for (number, (network, &weight)) in (1..).zip(model.networks().iter().zip(model.weights())) {
        panels
            .push((format!("{selector} = {number} ({})", percent(weight)), draw_network(network)));
    }
    Ok(Figure::panels(panels).svg())
}

fn draw_network(network: &Network) -> Figure {
    let nodes = Vec::from_iter(0..network.variables().len());
    let mut marginals = Vec::new();
    if nodes.len() <= MOST_NODES_WITH_BARS
        && let Ok(answer) = Model::from(network.clone()).marginals(&nodes, &[])
    {
        marginals = answer.value;
    }
    graph_of(network, marginals).draw()
}

/// The graph of `network`, with bars for the nodes that have `marginals`.
pub fn graph_of(network: &Network, marginals: impl IntoIterator<Item = Vec<f64>>) -> Graph {
    let mut marginals = marginals.into_iter();
    let mut nodes = Vec::new();
    for variable in network.variables() {
        let mut node = Node::new(variable.name());
        if let Some(marginal) = marginals.next() {
            node.bars = variable.states().iter().cloned().zip(marginal).collect();
        }
        nodes.push(node);
    }
    let links = network.dag().arcs().map(|(from, to)| Link::new(from, to, true));
    Graph { nodes, links: links.collect() }
}
