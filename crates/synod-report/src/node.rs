//! One node of a graph: a name and, if asked for, a bar for each state.

use synod_words::{name_with_state, percent_to_a_tenth};

use crate::markup::{Tag, rect, tag};
use crate::style::{BLUE, FAINT, GREY, VERMILION, WHITE};
use crate::text::{Anchor, LINE_HEIGHT, label, labels, widest, wrap};

const PADDING: f64 = 7.0;
const LONGEST_LINE: f64 = 170.0;
const VERTICAL_PADDING: f64 = 5.0;
const BAR_WIDTH: f64 = 44.0;
const BAR_HEIGHT: f64 = 9.0;
const PERCENT_WIDTH: f64 = 48.0;

/// How a node stands out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Not at all.
    #[default]
    Plain,
    /// Dark, with white text.
    Target,
    /// Light blue, with a thick border.
    Blanket,
    /// With a dashed, rounded border.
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

/// The look of a node's box.
struct FrameStyle {
    fill: &'static str,
    border: &'static str,
    border_width: f64,
}

impl Role {
    fn frame_style(self) -> FrameStyle {
        match self {
            Self::Plain => FrameStyle { fill: WHITE, border: GREY, border_width: 1.0 },
            Self::Target => FrameStyle { fill: "#0b3d66", border: "#0b3d66", border_width: 2.2 },
            Self::Blanket => FrameStyle { fill: "#d3e9f8", border: BLUE, border_width: 2.2 },
            Self::Latent => FrameStyle { fill: "#fff4ea", border: VERMILION, border_width: 1.5 },
        }
    }
}

impl Node {
    /// A node with only a name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The lines of the name, then the remark.
    fn heading(&self) -> Vec<String> {
        wrap(&self.name, LONGEST_LINE).into_iter().chain(self.remark.clone()).collect()
    }

    /// The least width and height.
    pub(crate) fn least_size(&self) -> [f64; 2] {
        let heading = self.heading();
        let content_width = if self.bars.is_empty() {
            widest(&heading)
        } else {
            let states = self.bars.iter().map(|(state, _)| state);
            let bars_width = widest(states) + PADDING + BAR_WIDTH + PERCENT_WIDTH;
            // Above bars the heading is bold, and so a little wider.
            bars_width.max(1.08 * widest(&heading))
        };
        let lines = (heading.len() + self.bars.len()) as f64;
        [2.0 * PADDING + content_width, 2.0 * VERTICAL_PADDING + LINE_HEIGHT * lines]
    }

    /// Draws it with its top left corner at `x` and `y`.
    pub(crate) fn draw(&self, (x, y): (f64, f64), (width, height): (f64, f64)) -> Tag {
        let style = self.role.frame_style();
        let is_latent = self.role == Role::Latent;
        let frame = rect(x, y, width, height, style.fill)
            .set("rx", if is_latent { 12 } else { 4 })
            .set("stroke", style.border)
            .set("stroke-width", style.border_width)
            .set_if(is_latent, "stroke-dasharray", "5 3");

        // The content is centred in a frame that may be taller than it needs.
        let [_, least_height] = self.least_size();
        let top = y + (height - least_height) / 2.0 + VERTICAL_PADDING;
        let heading = self.heading();
        let heading_middle = top + LINE_HEIGHT * heading.len() as f64 / 2.0;
        let title = tag("g")
            .set_if(self.role == Role::Target, "fill", WHITE)
            .set_if(!self.bars.is_empty(), "font-weight", "bold")
            .children(labels(&heading, x + width / 2.0, heading_middle, Anchor::Middle));

        let mut node = tag("g").set("class", "node").tooltip(&self.name).children([frame, title]);
        let first_middle = top + LINE_HEIGHT * (heading.len() as f64 + 0.5);
        for (number, (state, p)) in self.bars.iter().enumerate() {
            let middle = first_middle + LINE_HEIGHT * number as f64;
            node = node.child(self.draw_state(state, *p, x, width, middle));
        }
        node
    }

    /// One state's name, bar and percentage, at the height `middle` in a frame of this `x` and
    /// `width`.
    fn draw_state(&self, state: &str, p: f64, x: f64, width: f64, middle: f64) -> Tag {
        let right = x + width - PADDING;
        let bar_left = right - PERCENT_WIDTH - BAR_WIDTH;
        let bar_top = middle - BAR_HEIGHT / 2.0;
        let fill = self.role.frame_style().fill;
        tag("g").set("class", "state").tooltip(name_with_state(&self.name, " = ", state)).children(
            [
                // The background makes the whole line respond to the pointer.
                rect(x + 2.0, middle - LINE_HEIGHT / 2.0, width - 4.0, LINE_HEIGHT, fill),
                rect(bar_left, bar_top, BAR_WIDTH, BAR_HEIGHT, FAINT),
                rect(bar_left, bar_top, BAR_WIDTH * p, BAR_HEIGHT, BLUE).set("class", "bar"),
                label(state, x + PADDING, middle, Anchor::Start),
                label(percent_to_a_tenth(p), right, middle, Anchor::End).set("class", "percent"),
            ],
        )
    }
}
