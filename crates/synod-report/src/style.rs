//! Colours and symbols. Nothing is told by hue alone.

use crate::markup::{Tag, tag, through};
use crate::text::{Anchor, LINE, label, width};

pub(crate) const INK: &str = "#222222";
pub(crate) const GREY: &str = "#555f6b";
pub(crate) const FAINT: &str = "#e3e6ea";
pub(crate) const BLUE: &str = "#0072b2";
pub(crate) const VERMILION: &str = "#d55e00";
/// Okabe and Ito's palette, which readers with any kind of colour blindness can tell apart.
const COLOURS: [&str; 7] = [BLUE, "#e69f00", "#009e73", VERMILION, "#cc79a7", "#56b4e9", "#000000"];

pub(crate) fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

/// Six shapes in seven colours, so that 42 series differ.
pub(crate) fn symbol(series: usize, x: f64, y: f64) -> Tag {
    let corners: &[(f64, f64)] = match series % 6 {
        0 => {
            return tag("circle")
                .lengths(["cx", "cy", "r"], [x, y, 4.2])
                .set("fill", colour(series));
        }
        1 => &[(-3.8, -3.8), (3.8, -3.8), (3.8, 3.8), (-3.8, 3.8)],
        2 => &[(0.0, -5.0), (5.0, 4.0), (-5.0, 4.0)],
        3 => &[(0.0, -5.2), (5.2, 0.0), (0.0, 5.2), (-5.2, 0.0)],
        4 => &[(0.0, 5.0), (5.0, -4.0), (-5.0, -4.0)],
        _ => &[(-4.5, -4.5), (4.5, -4.5), (-4.5, 4.5), (4.5, 4.5)],
    };
    tag("path")
        .set("d", through(corners.iter().map(|(right, down)| (x + right, y + down))) + "Z")
        .set("fill", colour(series))
}

/// The key to several series, set in lines from the top left corner, and its height.
pub(crate) fn legend(series: &[String], room: f64) -> (Vec<Tag>, f64) {
    let (mut parts, mut x, mut y) = (Vec::new(), 0.0, LINE / 2.0);
    for (number, name) in series.iter().enumerate().filter(|_| series.len() > 1) {
        if x > 0.0 && x + 16.0 + width(name) > room {
            (x, y) = (0.0, y + LINE + 2.0);
        }
        parts.extend([symbol(number, x + 6.0, y), label(name, x + 16.0, y, Anchor::Start)]);
        x += 28.0 + width(name);
    }
    let height = if parts.is_empty() { 0.0 } else { y + LINE };
    (parts, height)
}

/// From white at 0 to dark blue at 1, ever darker.
pub(crate) fn shade(share: f64) -> String {
    const STOPS: [[f64; 3]; 3] = [[250.0, 252.0, 255.0], [96.0, 165.0, 212.0], [8.0, 40.0, 98.0]];
    let place = 2.0 * share.clamp(0.0, 1.0);
    let low = (place as usize).min(1);
    let [red, green, blue] = [0, 1, 2].map(|part| {
        (STOPS[low][part] + (place - low as f64) * (STOPS[low + 1][part] - STOPS[low][part])) as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}
