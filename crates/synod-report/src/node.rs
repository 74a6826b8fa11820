//! One node of a graph: a name and, if asked for, a bar for each state.

use crate::markup::{Tag, rect, tag};
use crate::style::{BLUE, FAINT, GREY, VERMILION};
use crate::text::{Anchor, LINE, label, labels, widest, wrap};

const PADDING: f64 = 7.0;
const LONGEST_LINE: f64 = 170.0;
const BAR: f64 = 44.0;
const PERCENT: f64 = 48.0;

/// How a node stands out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Not at all.
    #[default]
    Plain,
    /// Dark, with white text.
    Target,
    /// Light blue, with a thick rim.
    Blanket,
    /// With a dashed, round rim.
    Latent,
}

/// A node of a [`Graph`](crate::Graph).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Node {
    /// The name.
    pub name: String,
    /// A remark below the name.
    pub remark: Option<String>,
    /// Each state with its probability.
    pub bars: Vec<(String, f64)>,
    /// How it stands out.
    pub role: Role,
}

/// A probability as a whole number of thousandths, which is how it is shown.
pub(crate) fn thousandths(p: f64) -> u32 {
    (1000.0 * p).round() as u32
}

pub(crate) fn percent(p: f64) -> String {
    format!("{:.1}%", f64::from(thousandths(p)) / 10.0)
}

impl Node {
    /// A node with only a name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn heading(&self) -> Vec<String> {
        wrap(&self.name, LONGEST_LINE).into_iter().chain(self.remark.clone()).collect()
    }

    /// The least width and height.
    pub(crate) fn size(&self) -> [f64; 2] {
        let heading = self.heading();
        let bars = if self.bars.is_empty() {
            0.0
        } else {
            widest(self.bars.iter().map(|bar| &bar.0)) + PADDING + BAR + PERCENT
        };
        let boldness = if self.bars.is_empty() { 1.0 } else { 1.08 };
        [
            2.0 * PADDING + bars.max(boldness * widest(&heading)),
            10.0 + LINE * (heading.len() + self.bars.len()) as f64,
        ]
    }

    /// Draws it with its top left corner at `x` and `y`.
    pub(crate) fn draw(&self, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> Tag {
        let (fill, rim, thickness) = match self.role {
            Role::Plain => ("#ffffff", GREY, 1.0),
            Role::Target => ("#0b3d66", "#0b3d66", 2.2),
            Role::Blanket => ("#d3e9f8", BLUE, 2.2),
            Role::Latent => ("#fff4ea", VERMILION, 1.5),
        };
        let is_latent = self.role == Role::Latent;
        let frame = rect(x, y, width, height, fill)
            .set("rx", if is_latent { 12 } else { 4 })
            .set("stroke", rim)
            .set("stroke-width", thickness);
        let (heading, top) = (self.heading(), y + (height - self.size()[1]) / 2.0 + 5.0);
        let title = tag("g")
            .set_some("fill", (self.role == Role::Target).then_some("#ffffff"))
            .set_some("font-weight", (!self.bars.is_empty()).then_some("bold"))
            .children(labels(
                &heading,
                x + width / 2.0,
                top + LINE * heading.len() as f64 / 2.0,
                Anchor::Middle,
            ));
        let (right, first) = (x + width - PADDING, top + LINE * (heading.len() as f64 + 0.5));
        let bar = |(number, (state, p)): (usize, &(String, f64))| {
            let (middle, left) = (first + LINE * number as f64, right - PERCENT - BAR);
            tag("g").set("class", "state").tip(format!("{} = {state}", self.name)).children([
                rect(x + 2.0, middle - LINE / 2.0, width - 4.0, LINE, fill),
                rect(left, middle - 4.5, BAR, 9.0, FAINT),
                rect(left, middle - 4.5, BAR * p, 9.0, BLUE).set("class", "bar"),
                label(state, x + PADDING, middle, Anchor::Start),
                label(percent(*p), right, middle, Anchor::End).set("class", "percent"),
            ])
        };
        tag("g")
            .set("class", "node")
            .tip(&self.name)
            .children([frame.set_some("stroke-dasharray", is_latent.then_some("5 3")), title])
            .children(self.bars.iter().enumerate().map(bar))
    }
}
