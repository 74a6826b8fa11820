//! A finished drawing.

use crate::markup::{Tag, coordinates, rect, tag};
use crate::style::{INK, WHITE};
use crate::text::{Anchor, FONT_SIZE, LINE_HEIGHT, label, text_width};

const MARGIN: f64 = 10.0;
/// Figures are set side by side up to this width.
const WIDEST_ROW: f64 = 1200.0;
const PANEL_GAP: f64 = 2.0 * LINE_HEIGHT;

/// A drawing of a known size.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) parts: Vec<Tag>,
}

impl Figure {
    /// The text of an SVG file, with no style sheet or script, so that any editor opens it.
    pub fn svg(&self) -> String {
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", self.element())
    }

    /// Several figures as one, each under its title.
    pub fn panels(panels: impl IntoIterator<Item = (String, Self)>) -> Self {
        let mut all = Self { width: 0.0, height: 0.0, parts: Vec::new() };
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

    /// The `svg` element, with a white margin.
    pub(crate) fn element(&self) -> Tag {
        let width = (self.width + 2.0 * MARGIN).ceil();
        let height = (self.height + 2.0 * MARGIN).ceil();
        tag("svg")
            .set("xmlns", "http://www.w3.org/2000/svg")
            .set("viewBox", format!("{0} {0} {width} {height}", -MARGIN))
            .lengths(["width", "height", "font-size"], [width, height, FONT_SIZE])
            .set("font-family", "Helvetica, Arial, sans-serif")
            .set("fill", INK)
            .child(rect(-MARGIN, -MARGIN, width, height, WHITE))
            .children(self.parts.iter().cloned())
    }
}

/// The `parts` as a group, moved right by `x` and down by `y`.
pub(crate) fn shifted(parts: impl IntoIterator<Item = Tag>, x: f64, y: f64) -> Tag {
    tag("g").set("transform", format!("translate({})", coordinates((x, y)))).children(parts)
}
