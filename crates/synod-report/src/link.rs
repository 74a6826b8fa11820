//! One edge of a graph. It runs straight through each layer, and curves only in the gaps between
//! layers, where there are no nodes.

use crate::markup::{Tag, coordinates, path_through, tag};
use crate::placement::Placement;
use crate::style::{GREY, VERMILION, WHITE};

const ARROWHEAD_LENGTH: f64 = 8.0;

/// An edge of a [`Graph`](crate::Graph).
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
    /// Whether the graph lacks it, though the data ask for it. It is then a line of orange dots.
    pub is_missing: bool,
}

impl Link {
    /// An edge of the usual width.
    pub fn new(from: usize, to: usize, directed: bool) -> Self {
        Self { from, to, directed, confidence: None, by_user: false, is_missing: false }
    }

    /// The symbol that stands for it in text.
    pub(crate) fn arrow(self) -> &'static str {
        if self.directed { "→" } else { "—" }
    }

    /// Draws it along the route with this `number`. The names of its nodes go into its tooltip.
    ///
    /// It ends in both an arrowhead and a plain stub. One is hidden, and a report's script can swap
    /// them.
    pub(crate) fn draw(self, placement: &Placement, number: usize, [from, to]: [&str; 2]) -> Tag {
        let colour = if self.by_user || self.is_missing { VERMILION } else { GREY };
        let (usual_thickness, dashes) =
            if self.is_missing { (2.6, "2.6 3.4") } else { (1.3, "6 3") };
        let thickness = self
            .confidence
            .map_or(usual_thickness, |confidence| 0.5 + 2.1 * confidence * confidence);
        let paths = self.paths(placement, number, 2.6 + 0.55 * thickness);
        let line = tag("path").set("class", "line").set("d", paths.line).set_if(
            !self.directed,
            "stroke-dasharray",
            dashes,
        );
        let stub = tag("path").set("class", "stub").set("d", paths.stub).set_if(
            self.directed,
            "display",
            "none",
        );
        let head = tag("path")
            .set("class", "head")
            .set("d", paths.head)
            .set("stroke-width", if self.by_user { 1.3 } else { 0.0 })
            .set("fill", if self.by_user { WHITE } else { colour })
            .set_if(!self.directed, "display", "none");
        let confidence =
            self.confidence.map(|confidence| format!(": {confidence:.2}")).unwrap_or_default();
        tag("g")
            .set("class", "edge")
            .set("fill", "none")
            .set("stroke", colour)
            .lengths(["stroke-width"], [thickness])
            .tooltip(format!("{from} {} {to}{confidence}", self.arrow()))
            .children([line, stub, head])
    }

    fn paths(self, placement: &Placement, number: usize, head_half_width: f64) -> Paths {
        let route = &placement.routes[number];
        let last = route.len() - 1;
        let (tail, head) = (route[0], route[last]);
        let is_forward = tail.layer < route[1].layer;
        let sign = if is_forward { 1.0 } else { -1.0 };
        let point = |across, along| placement.on_page(across, along);
        let half_depth = |node: usize| placement.extents[node].along / 2.0;

        // These are measured along the graph.
        let start = placement.middle_of(tail.layer) + sign * half_depth(self.from);
        let tip = placement.middle_of(head.layer) - sign * (half_depth(self.to) + 0.5);
        let base = tip - sign * ARROWHEAD_LENGTH;

        let mut line = path_through([point(tail.across, start)]);
        for step in 1..=last {
            let (from, to) = (route[step - 1], route[step]);
            let (from_band, to_band) = (placement.bands[from.layer], placement.bands[to.layer]);
            let leave = if is_forward { from_band.end } else { from_band.start };
            let mut enter = if is_forward { to_band.start } else { to_band.end };
            // The last curve must end before the arrowhead begins.
            if step == last && sign * enter > sign * base {
                enter = base;
            }
            let halfway = f64::midpoint(leave, enter);
            let curve_start = coordinates(point(from.across, leave));
            let first_control = coordinates(point(from.across, halfway));
            let second_control = coordinates(point(to.across, halfway));
            let curve_end = coordinates(point(to.across, enter));
            line += &format!("L{curve_start}C{first_control} {second_control} {curve_end}");
        }
        line += &format!("L{}", coordinates(point(head.across, base)));
        let corners = [
            point(head.across, tip),
            point(head.across - head_half_width, base),
            point(head.across + head_half_width, base),
        ];
        Paths {
            line,
            head: path_through(corners) + "Z",
            stub: path_through([point(head.across, base), point(head.across, tip)]),
        }
    }
}

/// The SVG path data of the parts of an edge.
struct Paths {
    /// Up to the base of the arrowhead.
    line: String,
    head: String,
    /// The rest of the line, for an edge without an arrowhead.
    stub: String,
}
