//! A finished drawing.

use crate::markup::{Tag, coordinates, rect, tag};
use crate::style::INK;
use crate::text::{Anchor, FONT_SIZE, LINE, label, width};

const MARGIN: f64 = 10.0;
/// Figures are set side by side up to this width.
const WIDEST_ROW: f64 = 1200.0;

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
        let (mut all, mut x, mut y) =
            (Self { width: 0.0, height: 0.0, parts: Vec::new() }, 0.0, 0.0);
        for (title, figure) in panels {
            let own_width = figure.width.max(1.1 * width(&title));
            if x > 0.0 && x + own_width > WIDEST_ROW {
                (x, y) = (0.0, all.height + 2.0 * LINE);
            }
            all.parts.push(
                label(title, x + own_width / 2.0, y + LINE / 2.0, Anchor::Middle)
                    .set("font-weight", "bold"),
            );
            all.parts.push(shifted(figure.parts, x, y + 1.6 * LINE));
            (all.width, all.height) =
                (all.width.max(x + own_width), all.height.max(y + 1.6 * LINE + figure.height));
            x += own_width + 2.0 * LINE;
        }
        all
    }

    pub(crate) fn element(&self) -> Tag {
        let (width, height) =
            ((self.width + 2.0 * MARGIN).ceil(), (self.height + 2.0 * MARGIN).ceil());
        tag("svg")
            .set("xmlns", "http://www.w3.org/2000/svg")
            .set("viewBox", format!("{0} {0} {width} {height}", -MARGIN))
            .lengths(["width", "height", "font-size"], [width, height, FONT_SIZE])
            .set("font-family", "Helvetica, Arial, sans-serif")
            .set("fill", INK)
            .child(rect(-MARGIN, -MARGIN, width, height, "#ffffff"))
            .children(self.parts.iter().cloned())
    }
}

pub(crate) fn shifted(parts: impl IntoIterator<Item = Tag>, x: f64, y: f64) -> Tag {
    tag("g").set("transform", format!("translate({})", coordinates((x, y)))).children(parts)
}
