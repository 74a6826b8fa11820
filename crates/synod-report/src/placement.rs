//! The pixel positions of a layered graph.
//!
//! The layers follow each other downwards or, in a sideways graph, to the right. `along` measures
//! in that direction, and `across` within a layer.

use synod_graph::Layout;

/// The room on a node's side for each edge that ends there.
const PORT_WIDTH: f64 = 9.0;
/// A node does not grow for more edges than this.
const MOST_PORTS: f64 = 12.0;
const LEAST_LAYER_GAP: f64 = 14.0;
/// A gap that has to shrink keeps room for a curve and an arrowhead.
const TIGHTEST_GAP: f64 = 22.0;

/// The room that a node takes.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) across: f64,
    pub(crate) along: f64,
}

/// Where a node lies, or where an edge passes through a layer.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) layer: usize,
    pub(crate) across: f64,
}

impl From<(usize, f64)> for Position {
    fn from((layer, across): (usize, f64)) -> Self {
        Self { layer, across }
    }
}

/// Where a layer starts and ends, measured along the graph.
#[derive(Clone, Copy)]
pub(crate) struct Band {
    pub(crate) start: f64,
    pub(crate) end: f64,
}

pub(crate) struct Placement {
    is_sideways: bool,
    /// The size of the whole, across the layers.
    breadth: f64,
    centres: Vec<Position>,
    nodes_in_layer: Vec<Vec<usize>>,
    pub(crate) extents: Vec<Extent>,
    pub(crate) bands: Vec<Band>,
    /// For each edge, its position in every layer from its tail to its head.
    pub(crate) routes: Vec<Vec<Position>>,
}

impl Placement {
    /// Places nodes of at least these widths and heights, and the `(tail, head)` edges between
    /// them.
    pub(crate) fn new(sizes: &[[f64; 2]], edges: &[(usize, usize)], is_sideways: bool) -> Self {
        let extents = node_extents(sizes, edges, is_sideways);
        let breadths: Vec<_> = extents.iter().map(|extent| extent.across).collect();
        let layout = Layout::new(&breadths, edges);
        let positions = |pairs: &Vec<(usize, f64)>| -> Vec<_> {
            pairs.iter().copied().map(Position::from).collect()
        };
        let centres = positions(&layout.nodes);
        let mut routes: Vec<_> = layout.routes.iter().map(positions).collect();
        let bands = bands(&centres, &extents, &routes, is_sideways);
        spread_ports(&mut routes, edges, &centres, &extents);
        let mut nodes_in_layer = vec![Vec::new(); bands.len()];
        for (node, centre) in centres.iter().enumerate() {
            nodes_in_layer[centre.layer].push(node);
        }
        Self { is_sideways, breadth: layout.width, centres, nodes_in_layer, extents, bands, routes }
    }

    /// Narrows the gaps between the layers so that they span at most `length`, if that can be done.
    pub(crate) fn tighten(&mut self, length: f64) {
        let gaps: Vec<_> = self.bands.windows(2).map(|pair| pair[1].start - pair[0].end).collect();
        let slack = |gap: &f64| (gap - TIGHTEST_GAP).max(0.0);
        let excess = self.bands.last().map_or(0.0, |band| band.end) - length;
        let share = excess / gaps.iter().map(slack).sum::<f64>();
        if !(0.0..=1.0).contains(&share) {
            return;
        }
        let mut shift = 0.0;
        for (band, gap) in self.bands.iter_mut().skip(1).zip(&gaps) {
            shift += share * slack(gap);
            *band = Band { start: band.start - shift, end: band.end - shift };
        }
    }

    /// The horizontal and the vertical coordinate.
    pub(crate) fn on_page(&self, across: f64, along: f64) -> (f64, f64) {
        if self.is_sideways { (along, across) } else { (across, along) }
    }

    /// The width and the height of the whole.
    pub(crate) fn size(&self) -> (f64, f64) {
        self.on_page(self.breadth, self.bands.last().map_or(0.0, |band| band.end))
    }

    pub(crate) fn width(&self) -> f64 {
        let (width, _) = self.size();
        width
    }

    pub(crate) fn middle_of(&self, layer: usize) -> f64 {
        f64::midpoint(self.bands[layer].start, self.bands[layer].end)
    }

    /// The top left corner of a node.
    pub(crate) fn node_corner(&self, node: usize) -> (f64, f64) {
        let centre = self.centres[node];
        let Extent { across, along } = self.extents[node];
        self.on_page(centre.across - across / 2.0, self.middle_of(centre.layer) - along / 2.0)
    }

    pub(crate) fn node_centre(&self, node: usize) -> (f64, f64) {
        self.on_page(self.centres[node].across, self.middle_of(self.centres[node].layer))
    }

    pub(crate) fn layer_of(&self, node: usize) -> usize {
        self.centres[node].layer
    }

    /// A node that is within `margin` of a point.
    pub(crate) fn node_at(&self, (x, y): (f64, f64), margin: f64) -> Option<usize> {
        let (across, along) = self.on_page(x, y);
        let layer = self.bands.partition_point(|band| band.end + margin < along);
        self.nodes_in_layer.get(layer)?.iter().copied().find(|&node| {
            let extent = self.extents[node];
            (across - self.centres[node].across).abs() < extent.across / 2.0 + margin
                && (along - self.middle_of(layer)).abs() < extent.along / 2.0 + margin
        })
    }

    /// The width and the height of a node.
    pub(crate) fn node_size(&self, node: usize) -> (f64, f64) {
        self.on_page(self.extents[node].across, self.extents[node].along)
    }
}

/// Each node's size, widened where its edges need more room.
fn node_extents(sizes: &[[f64; 2]], edges: &[(usize, usize)], is_sideways: bool) -> Vec<Extent> {
    let mut outgoing_ports = vec![0.0_f64; sizes.len()];
    let mut incoming_ports = vec![0.0_f64; sizes.len()];
    for &(tail, head) in edges {
        // A tail has no arrowhead, so it needs only half a port.
        outgoing_ports[tail] += 0.5;
        incoming_ports[head] += 1.0;
    }
    let mut extents = Vec::new();
    for (node, &[width, height]) in sizes.iter().enumerate() {
        let (across, along) = if is_sideways { (height, width) } else { (width, height) };
        let ports = outgoing_ports[node].max(incoming_ports[node]).min(MOST_PORTS);
        extents.push(Extent { across: across.max(PORT_WIDTH * (1.0 + ports)), along });
    }
    extents
}

/// Each layer is as deep as its deepest node, and is followed by a gap in which the edges curve.
fn bands(
    centres: &[Position],
    extents: &[Extent],
    routes: &[Vec<Position>],
    is_sideways: bool,
) -> Vec<Band> {
    let layer_count = centres.iter().map(|centre| centre.layer + 1).max().unwrap_or(0);
    let mut depths = vec![0.0_f64; layer_count];
    for (centre, extent) in centres.iter().zip(extents) {
        depths[centre.layer] = depths[centre.layer].max(extent.along);
    }
    let mut gaps = vec![LEAST_LAYER_GAP; layer_count];
    for pair in routes.iter().flat_map(|route| route.windows(2)) {
        // Edges that go far across need more room to be told apart.
        let shift = (pair[0].across - pair[1].across).abs();
        let needed = if is_sideways {
            (44.0 + 0.25 * shift).min(130.0)
        } else {
            (34.0 + 0.12 * shift).min(72.0)
        };
        let layer = pair[0].layer.min(pair[1].layer);
        gaps[layer] = gaps[layer].max(needed);
    }
    let mut bands = Vec::new();
    let mut start = 0.0;
    for (depth, gap) in depths.into_iter().zip(gaps) {
        let end = start + depth;
        bands.push(Band { start, end });
        start = end + gap;
    }
    bands
}

/// Where an edge meets one of its nodes.
struct EdgeEnd {
    edge: usize,
    /// Its index in the edge's route: the first or the last.
    index: usize,
    node: usize,
    /// The edge's position in the neighbouring layer.
    towards: Position,
}

impl EdgeEnd {
    /// Equal for the ends on the same side of the same node.
    fn side(&self) -> (usize, usize) {
        (self.node, self.towards.layer)
    }
}

/// Spreads the ends of the routes over the sides of their nodes, in an order in which they do not
/// cross.
fn spread_ports(
    routes: &mut [Vec<Position>],
    edges: &[(usize, usize)],
    centres: &[Position],
    extents: &[Extent],
) {
    let mut ends = Vec::new();
    for (edge, (&(tail, head), route)) in edges.iter().zip(routes.iter()).enumerate() {
        let last = route.len() - 1;
        ends.push(EdgeEnd { edge, index: 0, node: tail, towards: route[1] });
        ends.push(EdgeEnd { edge, index: last, node: head, towards: route[last - 1] });
    }
    ends.sort_by(|a, b| {
        a.side().cmp(&b.side()).then(a.towards.across.total_cmp(&b.towards.across))
    });
    for side in ends.chunk_by(|a, b| a.side() == b.side()) {
        let node = side[0].node;
        let count = side.len() as f64;
        let spacing = (extents[node].across / (count + 1.0)).min(2.0 * PORT_WIDTH);
        for (port, end) in side.iter().enumerate() {
            let offset = spacing * (port as f64 - (count - 1.0) / 2.0);
            routes[end.edge][end.index].across = centres[node].across + offset;
        }
    }
}
