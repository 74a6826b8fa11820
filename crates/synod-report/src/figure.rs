//! A finished drawing.

use crate::markup::{Tag, coordinates, rect, tag};
use crate::style::{INK, WHITE};
use crate::text::{Anchor, FONT_SIZE, LINE_HEIGHT, label, text_width};

const MARGIN: f64 = 10.0;
/// Figures are set side by side up to this width.
const WIDEST_ROW: f64 = 1200.0;
const PANEL_GAP: f64 = 2.0 * LINE_HEIGHT;
/// The largest drawing that fits on A4 or Letter with a caption, when its text is 7 pt.
pub(crate) const PAPER_WIDTH: f64 = 870.0;
pub(crate) const PAPER_HEIGHT: f64 = 1100.0;
/// The widest that fits on a phone, when its text is 10 px.
pub(crate) const PHONE_WIDTH: f64 = 390.0;

/// A drawing of a known size.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) parts: Vec<Tag>,
    /// What a page shows in its place, if anything: pieces that flow like words.
    pub(crate) pieces: Vec<Self>,
    /// The same for a narrow screen.
    pub(crate) on_a_phone: Vec<Self>,
    /// Whether a part of it can be read without the rest.
    pub(crate) can_be_split: bool,
}

impl Figure {
    pub(crate) fn new(width: f64, height: f64, parts: Vec<Tag>) -> Self {
        Self {
            width,
            height,
            parts,
            pieces: Vec::new(),
            on_a_phone: Vec::new(),
            can_be_split: true,
        }
    }

    pub(crate) fn shown_as(self, pieces: Vec<Self>) -> Self {
        Self { pieces, ..self }
    }

    /// Keeps what `rearrange` gives for a phone, if this is too wide for one.
    pub(crate) fn or_on_a_phone(mut self, rearrange: impl FnOnce() -> Vec<Self>) -> Self {
        if self.width > PHONE_WIDTH {
            self.on_a_phone = rearrange();
        }
        self
    }

    /// The text of an SVG file, with no style sheet or script, so that any editor opens it.
    pub fn svg(&self) -> String {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", self.element())
    }

    /// Several figures as one, each under its title.
    pub fn panels(panels: impl IntoIterator<Item = (String, Self)>) -> Self {
        let mut all = Self::new(0.0, 0.0, Vec::new());
        let mut left = 0.0;
        let mut top = 0.0;
        for (title, figure) in panels {
            // The title is bold, and so a little wider.
            let panel_width = figure.width.max(1.1 * text_width(&title));
            if left > 0.0 && left + panel_width > WIDEST_ROW {
                left = 0.0;
                top = all.height + PANEL_GAP;
            }
            let title =
                label(title, left + panel_width / 2.0, top + LINE_HEIGHT / 2.0, Anchor::Middle);
            let figure_top = top + 1.6 * LINE_HEIGHT;
            all.parts.push(title.set("font-weight", "bold"));
            all.parts.push(shifted(figure.parts, left, figure_top));
            all.width = all.width.max(left + panel_width);
            all.height = all.height.max(figure_top + figure.height);
            left += panel_width + PANEL_GAP;
        }
        all
    }

    /// The `svg` element.
    pub(crate) fn element(&self) -> Tag {
        svg_element(self.corner(), self.outer_size()).children(self.contents())
    }

    /// The top left corner of its white margin.
    pub(crate) fn corner(&self) -> [f64; 2] {
        [-MARGIN; 2]
    }

    pub(crate) fn outer_size(&self) -> [f64; 2] {
        [self.width, self.height].map(|length| (length + 2.0 * MARGIN).ceil())
    }

    pub(crate) fn contents(&self) -> impl Iterator<Item = Tag> {
        let [width, height] = self.outer_size();
        [rect(-MARGIN, -MARGIN, width, height, WHITE)].into_iter().chain(self.parts.iter().cloned())
    }

    pub(crate) fn fits_on_paper(&self) -> bool {
        fits_on_paper((self.width, self.height))
    }
}

pub(crate) fn fits_on_paper((width, height): (f64, f64)) -> bool {
    width + 2.0 * MARGIN <= PAPER_WIDTH && height + 2.0 * MARGIN <= PAPER_HEIGHT
}

/// An empty `svg` element that shows this part of the plane.
pub(crate) fn svg_element([left, top]: [f64; 2], [width, height]: [f64; 2]) -> Tag {
    tag("svg")
        .set("xmlns", "http://www.w3.org/2000/svg")
        .set("viewBox", format!("{left} {top} {width} {height}"))
        .lengths(["width", "height", "font-size"], [width, height, FONT_SIZE])
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("fill", INK)
}

/// The `parts` as a group, moved right by `x` and down by `y`.
pub(crate) fn shifted(parts: impl IntoIterator<Item = Tag>, x: f64, y: f64) -> Tag {
    tag("g").set("transform", format!("translate({})", coordinates((x, y)))).children(parts)
}
