//! One edge of a graph.

use synod_words::two_places;

use crate::markup::{Tag, coordinates, path_through, tag};
use crate::route::{Point, Route};
use crate::style::{BLUE, GREY, PURPLE, VERMILION, WHITE};

/// An edge with less confidence is drawn faintly.
pub(crate) const FIRM: f64 = 0.8;
pub(crate) const SIGN_RADIUS: f64 = 5.5;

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
    /// From 0 to 1. It sets the width, unless there is a strength; then an edge below 0.8 is faint.
    pub confidence: Option<f64>,
    /// Sets the width, from 0 to 1.
    pub strength: Option<f64>,
    /// Whether its ends rise together, if it has a sign. It is then blue with a plus, or purple with a minus.
    pub is_positive: Option<bool>,
    /// Whether it is from the user and not the data. It is then orange, with a hollow arrowhead.
    pub by_user: bool,
    /// Whether the graph lacks it, though the data ask for it. It is then a line of orange dots.
    pub is_missing: bool,
    /// Whether it is thick and blue.
    pub(crate) stands_out: bool,
}

impl Link {
    /// An edge of the usual width.
    pub fn new(from: usize, to: usize, directed: bool) -> Self {
        Self {
            from,
            to,
            directed,
            confidence: None,
            strength: None,
            is_positive: None,
            by_user: false,
            is_missing: false,
            stands_out: false,
        }
    }

    /// The symbol that stands for it in text.
    pub(crate) fn arrow(self) -> &'static str {
        if self.directed { "→" } else { "—" }
    }

    /// What is shown while the pointer rests on it, given the names of its nodes.
    pub(crate) fn description(self, [from, to]: [&str; 2]) -> String {
        let sign =
            self.is_positive.map(|is_positive| if is_positive { "positive" } else { "negative" });
        let facts = [
            sign.map(str::to_owned),
            self.strength.map(|strength| format!("strength {}", two_places(strength))),
            self.confidence.map(|confidence| format!("confidence {}", two_places(confidence))),
        ];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        format!("{from} {} {to}{}{facts}", self.arrow(), if facts.is_empty() { "" } else { ": " })
    }

    /// Draws it along `route`, with any sign at `mark_place`.
    ///
    /// It ends in both an arrowhead and a plain stub. One is hidden, and a report's script can swap
    /// them.
    pub(crate) fn draw(self, route: &Route, mark_place: Option<Point>, names: [&str; 2]) -> Tag {
        let (colour, thickness) = (self.colour(), self.thickness());
        let dashes = if self.is_missing { "2.6 3.4" } else { "6 3" };
        let line = tag("path").set("class", "line").set("d", &route.line);
        let stub = tag("path").set("class", "stub").set("d", path_through([route.base, route.tip]));
        let head = tag("path")
            .set("class", "head")
            .set("d", path_through(route.arrowhead(2.6 + 0.55 * thickness)) + "Z")
            .set("stroke-width", if self.by_user { 1.3 } else { 0.0 })
            .set("fill", if self.by_user { WHITE } else { colour });
        let is_faint = self.strength.is_some() && self.confidence.is_some_and(|share| share < FIRM);
        tag("g")
            .set("class", "edge")
            .set("data-ends", format!("{} {}", self.from, self.to))
            .set("fill", "none")
            .set("stroke", colour)
            .lengths(["stroke-width"], [thickness])
            .set_if(is_faint, "opacity", 0.5)
            .tooltip(self.description(names))
            .child(line.set_if(!self.directed, "stroke-dasharray", dashes))
            .child(stub.set_if(self.directed, "display", "none"))
            .child(head.set_if(!self.directed, "display", "none"))
            .children(self.is_positive.zip(mark_place).map(|(sign, place)| sign_mark(sign, place)))
    }

    fn colour(self) -> &'static str {
        match self.is_positive {
            _ if self.by_user || self.is_missing => VERMILION,
            Some(is_positive) => sign_colour(is_positive),
            None if self.stands_out => BLUE,
            None => GREY,
        }
    }

    fn thickness(self) -> f64 {
        match (self.strength, self.confidence) {
            (Some(strength), _) => 0.7 + 4.3 * strength,
            (None, Some(confidence)) => 0.5 + 2.1 * confidence * confidence,
            (None, None) if self.is_missing || self.stands_out => 2.6,
            (None, None) => 1.3,
        }
    }
}

fn sign_colour(is_positive: bool) -> &'static str {
    if is_positive { BLUE } else { PURPLE }
}

/// A plus in an open circle, or a minus in a filled one.
pub(crate) fn sign_mark(is_positive: bool, (x, y): Point) -> Tag {
    let colour = sign_colour(is_positive);
    let mut strokes = format!("M{}h6.4", coordinates((x - 3.2, y)));
    if is_positive {
        strokes += &format!("M{}v6.4", coordinates((x, y - 3.2)));
    }
    let (ground, ink) = if is_positive { (WHITE, colour) } else { (colour, WHITE) };
    let circle = tag("circle").lengths(["cx", "cy", "r"], [x, y, SIGN_RADIUS]).set("fill", ground);
    let sign = tag("path").set("d", strokes).set("stroke", ink).set("stroke-width", 1.6);
    tag("g")
        .set("class", "sign")
        .set("stroke", colour)
        .set("stroke-width", 1)
        .children([circle, sign])
}
