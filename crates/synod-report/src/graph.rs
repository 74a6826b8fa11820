//! A graph drawn in layers.

use crate::markup::Tag;
use crate::placement::Placement;
use crate::{Figure, Link, Node};

/// A graph that would be wider than this from top to bottom runs from left to right, if that is
/// narrower.
const WIDEST_DOWNWARDS: f64 = 900.0;

/// Nodes and the edges between them.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// The nodes.
    pub nodes: Vec<Node>,
    /// The edges, each between two different nodes. Where they form a cycle, the earlier ones run
    /// forwards.
    pub links: Vec<Link>,
}

impl Graph {
    /// Lays it out and draws it.
    pub fn draw(&self) -> Figure {
        self.draw_with(|_, link| link)
    }

    /// `annotate` may add to the element of each edge, given its number.
    pub(crate) fn draw_with(&self, annotate: impl Fn(usize, Tag) -> Tag) -> Figure {
        let placement = self.place();
        let mut parts = Vec::new();
        for (number, link) in self.links.iter().enumerate() {
            let names = [link.from, link.to].map(|node| self.nodes[node].name.as_str());
            parts.push(annotate(number, link.draw(&placement, number, names)));
        }
        for (number, node) in self.nodes.iter().enumerate() {
            parts.push(node.draw(placement.node_corner(number), placement.node_size(number)));
        }
        let (width, height) = placement.size();
        Figure { width, height, parts }
    }

    fn place(&self) -> Placement {
        let sizes: Vec<_> = self.nodes.iter().map(Node::least_size).collect();
        let edges: Vec<_> = self.links.iter().map(|link| (link.from, link.to)).collect();
        let downwards = Placement::new(&sizes, &edges, false);
        if downwards.width() > WIDEST_DOWNWARDS {
            let sideways = Placement::new(&sizes, &edges, true);
            if sideways.width() < downwards.width() {
                return sideways;
            }
        }
        downwards
    }
}
