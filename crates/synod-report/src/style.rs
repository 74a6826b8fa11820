//! Colours and symbols. No information is carried by hue alone.

use crate::markup::{Tag, path_through, tag};
use crate::text::{Anchor, LINE_HEIGHT, label, text_width};

pub(crate) const WHITE: &str = "#ffffff";
pub(crate) const ORANGE: &str = "#e69f00";
pub(crate) const INK: &str = "#222222";
pub(crate) const GREY: &str = "#555f6b";
pub(crate) const FAINT: &str = "#e3e6ea";
pub(crate) const BLUE: &str = "#0072b2";
pub(crate) const PURPLE: &str = "#8e2a68";
pub(crate) const VERMILION: &str = "#d55e00";
/// Okabe and Ito's palette, which readers with any kind of colour blindness can tell apart.
const COLOURS: [&str; 7] = [BLUE, ORANGE, "#009e73", VERMILION, "#cc79a7", "#56b4e9", "#000000"];

pub(crate) fn series_colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

/// The marker of a series: a circle, square, triangle, diamond, inverted triangle or hourglass. Six
/// shapes in seven colours tell 42 series apart.
pub(crate) fn symbol(series: usize, x: f64, y: f64) -> Tag {
    let corners: &[(f64, f64)] = match series % 6 {
        0 => {
            return tag("circle")
                .lengths(["cx", "cy", "r"], [x, y, 4.2])
                .set("fill", series_colour(series));
        }
        1 => &[(-3.8, -3.8), (3.8, -3.8), (3.8, 3.8), (-3.8, 3.8)],
        2 => &[(0.0, -5.0), (5.0, 4.0), (-5.0, 4.0)],
        3 => &[(0.0, -5.2), (5.2, 0.0), (0.0, 5.2), (-5.2, 0.0)],
        4 => &[(0.0, 5.0), (5.0, -4.0), (-5.0, -4.0)],
        _ => &[(-4.5, -4.5), (4.5, -4.5), (-4.5, 4.5), (4.5, 4.5)],
    };
    tag("path")
        .set("d", path_through(corners.iter().map(|(right, down)| (x + right, y + down))) + "Z")
        .set("fill", series_colour(series))
}

/// The markers and the names of the series, drawn from the top left corner.
pub(crate) struct Legend {
    pub(crate) parts: Vec<Tag>,
    pub(crate) height: f64,
}

impl Legend {
    /// Wraps its lines at the width `room`. A single series needs no legend, and gets an empty one.
    pub(crate) fn new(series: &[String], room: f64) -> Self {
        let mut parts = Vec::new();
        if series.len() <= 1 {
            return Self { parts, height: 0.0 };
        }
        let mut x = 0.0;
        let mut y = LINE_HEIGHT / 2.0;
        for (number, name) in series.iter().enumerate() {
            if x > 0.0 && x + 16.0 + text_width(name) > room {
                x = 0.0;
                y = y + LINE_HEIGHT + 2.0;
            }
            parts.push(symbol(number, x + 6.0, y));
            parts.push(label(name, x + 16.0, y, Anchor::Start));
            x += 28.0 + text_width(name);
        }
        Self { parts, height: y + LINE_HEIGHT }
    }
}

/// A sequential colour scale, from white at 0 to dark blue at 1.
pub(crate) fn shade(share: f64) -> String {
    const STOPS: [[f64; 3]; 3] = [[250.0, 252.0, 255.0], [96.0, 165.0, 212.0], [8.0, 40.0, 98.0]];
    let position = 2.0 * share.clamp(0.0, 1.0);
    let stop = (position as usize).min(1);
    let fraction = position - stop as f64;
    let (lighter, darker) = (STOPS[stop], STOPS[stop + 1]);
    let [red, green, blue] = [0, 1, 2]
        .map(|channel| (lighter[channel] + fraction * (darker[channel] - lighter[channel])) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
