//! A graph in layers. An edge runs straight through each layer and curves only between two, where there
//! are no nodes.

use synod_graph::Layout;

use crate::markup::{Tag, coordinates, tag, through};
use crate::style::{GREY, VERMILION};
use crate::{Figure, Node};

/// A graph that would be wider than this from top to bottom runs from left to right, if that is narrower.
const WIDEST_DOWNWARDS: f64 = 900.0;
const ARROW: f64 = 8.0;
/// The room along a node's side for each edge that ends there.
const PORT: f64 = 9.0;

/// An edge of a [`Graph`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Link {
    /// The number of the tail.
    pub from: usize,
    /// The number of the head.
    pub to: usize,
    /// Whether it has an arrowhead. Without one it is dashed.
    pub directed: bool,
    /// Sets the width, from 0 to 1.
    pub confidence: Option<f64>,
    /// Whether it is from the user and not the data. It is then orange, with a hollow arrowhead.
    pub by_user: bool,
}

impl Link {
    /// An edge of the usual width.
    pub fn new(from: usize, to: usize, directed: bool) -> Self {
        Self { from, to, directed, confidence: None, by_user: false }
    }
}

/// Nodes and the edges between them.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// The nodes.
    pub nodes: Vec<Node>,
    /// The edges, each between two different nodes. Where they form a cycle, the earlier ones run forwards.
    pub links: Vec<Link>,
}

/// Pairs of lengths are across the layers' direction and then along it.
struct Plan {
    is_sideways: bool,
    layout: Layout,
    sizes: Vec<[f64; 2]>,
    /// Where each layer starts and ends.
    bands: Vec<[f64; 2]>,
}

impl Graph {
    /// Lays it out and draws it.
    pub fn draw(&self) -> Figure {
        self.draw_with(|_, link| link)
    }

    /// `mark` may add to the element of each edge, given its number.
    pub(crate) fn draw_with(&self, mark: impl Fn(usize, Tag) -> Tag) -> Figure {
        let mut plan = Plan::new(self, false);
        if plan.size()[0] > WIDEST_DOWNWARDS {
            plan = Some(Plan::new(self, true))
                .filter(|sideways| sideways.size()[0] < plan.size()[0])
                .unwrap_or(plan);
        }
        let (ports, [width, height]) = (plan.ports(self), plan.size());
        let links = (0..self.links.len())
            .map(|number| mark(number, plan.link(self, number, ports[number])));
        let node = |(number, node): (usize, &Node)| {
            let ((layer, middle), [across, along]) =
                (plan.layout.nodes[number], plan.sizes[number]);
            node.draw(
                plan.turned([middle - across / 2.0, plan.centre(layer) - along / 2.0]),
                plan.turned([across, along]),
            )
        };
        Figure {
            width,
            height,
            parts: links.chain(self.nodes.iter().enumerate().map(node)).collect(),
        }
    }
}

impl Plan {
    fn new(graph: &Graph, is_sideways: bool) -> Self {
        let mut degrees = vec![[0.0; 2]; graph.nodes.len()];
        for link in &graph.links {
            degrees[link.from][0] += 0.5;
            degrees[link.to][1] += 1.0;
        }
        let size = |(node, [outgoing, incoming]): (&Node, [f64; 2])| {
            let [width, height] = node.size();
            let [across, along] = if is_sideways { [height, width] } else { [width, height] };
            [across.max(PORT * (1.0 + outgoing.max(incoming).min(12.0))), along]
        };
        let sizes: Vec<_> = graph.nodes.iter().zip(degrees).map(size).collect();
        let ends: Vec<_> = graph.links.iter().map(|link| (link.from, link.to)).collect();
        let layout = Layout::new(&sizes.iter().map(|size| size[0]).collect::<Vec<_>>(), &ends);
        let layers = layout.nodes.iter().map(|node| node.0 + 1).max().unwrap_or(0);
        let (mut depths, mut gaps) = (vec![0.0_f64; layers], vec![14.0_f64; layers]);
        layout
            .nodes
            .iter()
            .zip(&sizes)
            .for_each(|(&(layer, _), size)| depths[layer] = depths[layer].max(size[1]));
        // Edges that go far sideways need more room to be told apart.
        for pair in layout.routes.iter().flat_map(|route| route.windows(2)) {
            let (gap, shift) = (&mut gaps[pair[0].0.min(pair[1].0)], (pair[0].1 - pair[1].1).abs());
            *gap = gap.max(if is_sideways {
                (44.0 + 0.25 * shift).min(130.0)
            } else {
                (34.0 + 0.12 * shift).min(72.0)
            });
        }
        let bands = depths.iter().zip(gaps).scan(0.0, |next, (depth, gap)| {
            let start = std::mem::replace(next, *next + depth + gap);
            Some([start, start + depth])
        });
        Self { is_sideways, bands: bands.collect(), layout, sizes }
    }

    fn turned(&self, [across, along]: [f64; 2]) -> [f64; 2] {
        if self.is_sideways { [along, across] } else { [across, along] }
    }

    fn size(&self) -> [f64; 2] {
        self.turned([self.layout.width, self.bands.last().map_or(0.0, |band| band[1])])
    }

    fn centre(&self, layer: usize) -> f64 {
        f64::midpoint(self.bands[layer][0], self.bands[layer][1])
    }

    /// Where each edge meets its two nodes. The edges on one side of a node are spread so as not to cross.
    fn ports(&self, graph: &Graph) -> Vec<[f64; 2]> {
        let mut meetings = Vec::new();
        for (number, (link, route)) in graph.links.iter().zip(&self.layout.routes).enumerate() {
            for (end, node, next) in
                [(0, link.from, route[1]), (1, link.to, route[route.len() - 2])]
            {
                meetings.push(((node, next.0), next.1, number, end));
            }
        }
        meetings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut ports = vec![[0.0; 2]; graph.links.len()];
        for side in meetings.chunk_by(|a, b| a.0 == b.0) {
            let (node, count) = (side[0].0.0, side.len() as f64);
            let spacing = (self.sizes[node][0] / (count + 1.0)).min(2.0 * PORT);
            for (place, &(.., number, end)) in side.iter().enumerate() {
                ports[number][end] =
                    self.layout.nodes[node].1 + spacing * (place as f64 - (count - 1.0) / 2.0);
            }
        }
        ports
    }

    fn link(&self, graph: &Graph, number: usize, ports: [f64; 2]) -> Tag {
        let (link, mut route) = (graph.links[number], self.layout.routes[number].clone());
        let (last, is_forward) = (route.len() - 1, route[0].0 < route[1].0);
        (route[0].1, route[last].1) = (ports[0], ports[1]);
        let (sign, point) = (if is_forward { 1.0 } else { -1.0 }, |across, along| {
            <(f64, f64)>::from(self.turned([across, along]))
        });
        let start = self.centre(route[0].0) + sign * self.sizes[link.from][1] / 2.0;
        let tip = self.centre(route[last].0) - sign * (self.sizes[link.to][1] / 2.0 + 0.5);
        let base = tip - sign * ARROW;
        let mut path = through([point(ports[0], start)]);
        for (step, pair) in route.windows(2).enumerate() {
            let [(from, a), (to, b)] = [pair[0], pair[1]];
            let (leave, mut enter) = (
                self.bands[from][usize::from(is_forward)],
                self.bands[to][usize::from(!is_forward)],
            );
            if step + 1 == last && sign * enter > sign * base {
                enter = base;
            }
            let middle = f64::midpoint(leave, enter);
            let [straight, first, second, end] = [(a, leave), (a, middle), (b, middle), (b, enter)]
                .map(|(across, along)| coordinates(point(across, along)));
            path += &format!("L{straight}C{first} {second} {end}");
        }
        // The line stops at the arrowhead, or at the stub that stands in its place.
        path += &format!("L{}", coordinates(point(ports[1], base)));
        let (colour, thickness) = (
            if link.by_user { VERMILION } else { GREY },
            link.confidence.map_or(1.3, |own| 0.5 + 2.1 * own * own),
        );
        let half = 2.6 + 0.55 * thickness;
        let head = tag("path").set("class", "head").set(
            "d",
            through([
                point(ports[1], tip),
                point(ports[1] - half, base),
                point(ports[1] + half, base),
            ]) + "Z",
        );
        let head = head
            .set("stroke-width", if link.by_user { 1.3 } else { 0.0 })
            .set("fill", if link.by_user { "#ffffff" } else { colour });
        let stub = tag("path")
            .set("class", "stub")
            .set("d", through([point(ports[1], base), point(ports[1], tip)]));
        let line = tag("path")
            .set("class", "line")
            .set("d", path)
            .set_some("stroke-dasharray", (!link.directed).then_some("6 3"));
        let confidence = link.confidence.map(|own| format!(": {own:.2}")).unwrap_or_default();
        tag("g")
            .set("class", "edge")
            .set("fill", "none")
            .set("stroke", colour)
            .lengths(["stroke-width"], [thickness])
            .tip(format!(
                "{} {} {}{confidence}",
                graph.nodes[link.from].name,
                arrow(link.directed),
                graph.nodes[link.to].name
            ))
            .children([
                line,
                stub.set_some("display", link.directed.then_some("none")),
                head.set_some("display", (!link.directed).then_some("none")),
            ])
    }
}

pub(crate) fn arrow(directed: bool) -> &'static str {
    if directed { "→" } else { "—" }
}
