//! What the encoders of the text formats share.

use std::slice::Chunks;

use synod_data::Variable;
use synod_graph::Layout;
use synod_infer::Network;

// The sizes in a drawing, in pixels.
const MARGIN: i64 = 20;
const LAYER_SPACING: i64 = 100;
const NODE_HEIGHT: i64 = 40;
const MIN_NODE_WIDTH: f64 = 80.0;
const NODE_PADDING: f64 = 30.0;
const CHARACTER_WIDTH: f64 = 7.0;

/// A variable with its parents and its conditional probability table.
pub(crate) struct Family<'a> {
    pub(crate) child: &'a Variable,
    pub(crate) parents: Vec<&'a Variable>,
    pub(crate) probabilities: &'a [f64],
}

impl<'a> Family<'a> {
    pub(crate) fn of(network: &'a Network, node: usize) -> Self {
        let variables = network.variables();
        let table = &network.tables()[node];
        Self {
            child: &variables[node],
            parents: table.parents().iter().map(|&parent| &variables[parent]).collect(),
            probabilities: table.probabilities(),
        }
    }

    /// The family of each node, in order.
    pub(crate) fn all(network: &'a Network) -> impl Iterator<Item = Self> {
        (0..network.variables().len()).map(move |node| Self::of(network, node))
    }

    /// The child's distribution for each configuration of the parents, the first varying slowest.
    pub(crate) fn rows(&self) -> Chunks<'a, f64> {
        self.probabilities.chunks(self.child.state_count())
    }

    pub(crate) fn parent_names(&self) -> Vec<&'a str> {
        self.parents.iter().map(|parent| parent.name()).collect()
    }

    /// `C | A, B` with `separator` between the parents, or just `C` if there are none.
    pub(crate) fn heading(&self, separator: &str) -> String {
        if self.parents.is_empty() {
            return self.child.name().to_owned();
        }
        format!("{} | {}", self.child.name(), self.parent_names().join(separator))
    }
}

/// The numbers with every digit, so that they read back unchanged.
pub(crate) fn join_numbers(numbers: &[f64], separator: &str) -> String {
    let texts: Vec<_> = numbers.iter().map(|number| format!("{number:?}")).collect();
    texts.join(separator)
}

pub(crate) fn join_quoted(states: &[String], separator: &str) -> String {
    let texts: Vec<_> = states.iter().map(|state| format!("\"{state}\"")).collect();
    texts.join(separator)
}

/// Where a node stands in a drawing, in pixels from the top left.
#[derive(Clone, Copy)]
pub(crate) struct NodeBox {
    pub(crate) left: i64,
    pub(crate) top: i64,
    pub(crate) right: i64,
    pub(crate) bottom: i64,
}

/// A box for each node, in layers, for the programs that draw a network as its file says.
pub(crate) fn node_boxes(network: &Network) -> Vec<NodeBox> {
    let width_of = |variable: &Variable| {
        (NODE_PADDING + CHARACTER_WIDTH * variable.name().len() as f64).max(MIN_NODE_WIDTH)
    };
    let widths: Vec<_> = network.variables().iter().map(width_of).collect();
    let arcs: Vec<_> = network.dag().arcs().collect();
    let layout = Layout::new(&widths, &arcs);

    let mut boxes = Vec::new();
    for (&(layer, x), width) in layout.nodes.iter().zip(widths) {
        let centre = MARGIN as f64 + x;
        let top = MARGIN + LAYER_SPACING * layer as i64;
        boxes.push(NodeBox {
            left: (centre - width / 2.0) as i64,
            top,
            right: (centre + width / 2.0) as i64,
            bottom: top + NODE_HEIGHT,
        });
    }
    boxes
}
