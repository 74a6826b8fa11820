//! A graph drawn in layers.

use std::collections::BTreeMap;

use crate::figure::{PAPER_HEIGHT, fits_on_paper};
use crate::key::with_key;
use crate::link::SIGN_RADIUS;
use crate::markup::Tag;
use crate::placement::Placement;
use crate::route::{Point, Route, distance};
use crate::{Figure, Link, Node};

/// The height of the margins and of a key.
const ROOM_FOR_THE_KEY: f64 = 90.0;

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
        let ends = self.links.iter().map(|link| (link.from, link.to)).collect();
        Layout::new(&self.nodes, ends).draw(&self.links, |_, edge| edge)
    }

    /// Draws graphs that have the same nodes with each node in the same place. An edge that some lack is blue.
    #[doc(hidden)]
    pub fn draw_alike(graphs: &[Self]) -> Vec<Figure> {
        let Some(first) = graphs.first() else { return Vec::new() };
        let mut by_pair = BTreeMap::new();
        for link in graphs.iter().flat_map(|graph| &graph.links) {
            let pair = (link.from.min(link.to), link.from.max(link.to));
            by_pair.entry(pair).or_insert(((link.from, link.to), 0)).1 += 1;
        }
        let mut counted: Vec<_> = by_pair.values().copied().collect();
        counted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let layout = Layout::new(&first.nodes, counted.into_iter().map(|(ends, _)| ends).collect());
        let marked = |&link: &Link| {
            let (_, count) = by_pair[&(link.from.min(link.to), link.from.max(link.to))];
            Link { stands_out: count < graphs.len(), ..link }
        };
        let draw = |graph: &Self| {
            layout.draw(&Vec::from_iter(graph.links.iter().map(marked)), |_, edge| edge)
        };
        graphs.iter().map(draw).collect()
    }
}

/// The places of some nodes, with room for edges between some pairs of them.
pub(crate) struct Layout<'a> {
    nodes: &'a [Node],
    placement: Placement,
    /// The number of each `(tail, head)` that has room.
    numbers: BTreeMap<(usize, usize), usize>,
}

impl<'a> Layout<'a> {
    /// The graph runs from top to bottom, or from left to right if it then takes less paper.
    pub(crate) fn new(nodes: &'a [Node], edges: Vec<(usize, usize)>) -> Self {
        let sizes: Vec<_> = nodes.iter().map(Node::least_size).collect();
        let fits = |placement: &Placement| fits_on_paper(placement.size());
        let mut placement = Placement::new(&sizes, &edges, false);
        placement.tighten(PAPER_HEIGHT - ROOM_FOR_THE_KEY);
        if !fits(&placement) {
            let sideways = Placement::new(&sizes, &edges, true);
            if fits(&sideways) || sideways.width() < placement.width() {
                placement = sideways;
            }
        }
        Self { nodes, placement, numbers: edges.into_iter().zip(0..).collect() }
    }

    pub(crate) fn names(&self, link: &Link) -> [&str; 2] {
        [link.from, link.to].map(|node| self.nodes[node].name.as_str())
    }

    /// `annotate` may add to the element of each edge, given its number.
    pub(crate) fn draw(&self, links: &[Link], annotate: impl Fn(usize, Tag) -> Tag) -> Figure {
        let placement = &self.placement;
        let mut parts = Vec::new();
        let mut marks = Vec::new();
        for (number, link) in links.iter().enumerate() {
            let route = self.route(link);
            let mark = link.is_positive.and_then(|_| clearest(&route.mark_places, &marks));
            marks.extend(mark);
            parts.push(annotate(number, link.draw(&route, mark, self.names(link))));
        }
        for (number, node) in self.nodes.iter().enumerate() {
            parts.push(node.draw(placement.node_corner(number), placement.node_size(number)));
        }
        let (width, height) = placement.size();
        with_key(Figure::new(width, height, parts), links)
    }

    fn route(&self, &Link { from, to, .. }: &Link) -> Route {
        match self.numbers.get(&(from, to)).or(self.numbers.get(&(to, from))) {
            Some(&number) => Route::through_layers(&self.placement, number, [from, to]),
            None => Route::around_nodes(&self.placement, [from, to]),
        }
    }
}

/// The first of the `places` that is clear of the `marks`, or else the one that is furthest from them.
fn clearest(places: &[Point], marks: &[Point]) -> Option<Point> {
    let room = |place: &Point| {
        marks.iter().map(|&mark| distance(*place, mark)).fold(2.6 * SIGN_RADIUS, f64::min)
    };
    places.iter().rev().copied().max_by(|a, b| room(a).total_cmp(&room(b)))
}
