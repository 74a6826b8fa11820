//! The key below a graph whose edges have signs and strengths, so that a saved figure explains itself.

use crate::link::{FIRM, sign_mark};
use crate::markup::{Tag, line};
use crate::style::GREY;
use crate::text::{Anchor, LINE_HEIGHT, label, text_width};
use crate::{Figure, Link};

const SAMPLE_WIDTH: f64 = 22.0;
const LEAST_WIDTH: f64 = 320.0;

/// Draws what an entry stands for, from its left end.
type DrawSample = fn(f64, f64) -> Tag;

/// `figure` with a key to those kinds of edge that `links` has, if they have strengths.
pub(crate) fn with_key(mut figure: Figure, links: &[Link]) -> Figure {
    let any = |holds: fn(&Link) -> bool| links.iter().any(holds);
    if !any(|link| link.strength.is_some()) {
        return figure;
    }
    let has_signs = any(|link| link.is_positive.is_some());
    let entries: [(bool, &str, DrawSample); 5] = [
        (has_signs, "rise together", |x, y| sign_mark(true, (x + SAMPLE_WIDTH / 2.0, y))),
        (has_signs, "move apart", |x, y| sign_mark(false, (x + SAMPLE_WIDTH / 2.0, y))),
        (true, "thicker: stronger", |x, y| sample(x, y).set("stroke-width", 4)),
        (any(|link| !link.directed), "direction not settled", |x, y| {
            sample(x, y).set("stroke-width", 1.6).set("stroke-dasharray", "6 3")
        }),
        (
            any(|link| link.confidence.is_some_and(|share| share < FIRM)),
            "confidence below 0.8",
            |x, y| sample(x, y).set("stroke-width", 1.6).set("opacity", 0.5),
        ),
    ];
    figure.width = figure.width.max(LEAST_WIDTH);
    let (mut x, mut y) = (0.0, figure.height + 1.6 * LINE_HEIGHT);
    for (_, meaning, draw_sample) in entries.into_iter().filter(|&(is_needed, ..)| is_needed) {
        let width = SAMPLE_WIDTH + 5.0 + text_width(meaning);
        if x + width > figure.width {
            (x, y) = (0.0, y + LINE_HEIGHT + 2.0);
        }
        figure.parts.push(draw_sample(x, y));
        figure.parts.push(label(meaning, x + SAMPLE_WIDTH + 5.0, y, Anchor::Start));
        x += width + 6.0;
    }
    figure.height = y + LINE_HEIGHT / 2.0;
    figure
}

fn sample(x: f64, y: f64) -> Tag {
    line([(x, y), (x + SAMPLE_WIDTH, y)], GREY)
}
