//! A matrix in shades of one colour.

use crate::Figure;
use crate::figure::shifted;
use crate::markup::{line, rect};
use crate::style::{GREY, shade};
use crate::text::{Anchor, LINE, label, upright, widest, width};

/// A larger matrix has no room for numbers in its cells, and a far larger one would be slow with tips.
const MOST_NUMBERED: usize = 24;
const MOST_TIPPED: usize = 60;
const KEY: f64 = 160.0;

/// A square matrix of numbers from 0 up.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HeatMap {
    /// What the numbers are.
    pub title: String,
    /// The name of each row, and of the column with the same number.
    pub names: Vec<String>,
    /// The rows. A cell that is NaN stays blank.
    pub values: Vec<Vec<f64>>,
    /// The value that is darkest, unless there is a larger one.
    pub darkest: f64,
    /// The decimals of a value.
    pub decimals: usize,
    /// The sizes of the blocks to outline along the diagonal.
    pub blocks: Vec<usize>,
}

impl HeatMap {
    /// A map whose values have two decimals.
    pub fn new(title: impl Into<String>, names: Vec<String>, values: Vec<Vec<f64>>) -> Self {
        Self { title: title.into(), names, values, decimals: 2, ..Self::default() }
    }

    /// Draws it.
    pub fn draw(&self) -> Figure {
        let darkest = Some(self.values.iter().flatten().copied().fold(self.darkest, f64::max))
            .filter(|&own| own > 0.0)
            .unwrap_or(1.0);
        let (count, spelt) = (self.names.len(), |value: f64| format!("{value:.0$}", self.decimals));
        let is_numbered = count <= MOST_NUMBERED;
        let cell = if is_numbered { (width(&spelt(darkest)) + 6.0).max(22.0) } else { LINE - 1.0 };
        let (margin, side) = (widest(&self.names) + 6.0, cell * count as f64);
        let mut parts = Vec::new();
        for (row, (name, values)) in self.names.iter().zip(&self.values).enumerate() {
            let y = cell * row as f64;
            parts.extend([
                label(name, -5.0, y + cell / 2.0, Anchor::End),
                upright(name, y + cell / 2.0, -5.0, Anchor::Start),
            ]);
            for (column, &value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
                let (x, share) = (cell * column as f64, value / darkest);
                let square = rect(x, y, cell, cell, &shade(share));
                parts.push(if count > MOST_TIPPED {
                    square
                } else {
                    square.tip(format!("{name}, {}: {}", self.names[column], spelt(value)))
                });
                parts.extend(is_numbered.then(|| {
                    label(spelt(value), x + cell / 2.0, y + cell / 2.0, Anchor::Middle)
                        .set_some("fill", (share > 0.62).then_some("#ffffff"))
                }));
            }
        }
        let square = |low: f64, high: f64, colour| {
            line([(low, low), (high, low), (high, high), (low, high), (low, low)], colour)
        };
        parts.push(square(0.0, side, GREY));
        let mut start = 0.0;
        for &size in &self.blocks {
            parts.push(square(start, start + cell * size as f64, "#e69f00").set("stroke-width", 2));
            start += cell * size as f64;
        }
        parts.extend((0..20).map(|step| {
            rect(
                KEY * f64::from(step) / 20.0,
                side + 2.0 * LINE,
                KEY / 20.0,
                10.0,
                &shade(f64::from(step) / 19.0),
            )
        }));
        let below = side + 3.4 * LINE;
        parts.extend([
            label(&self.title, 0.0, side + 1.3 * LINE, Anchor::Start),
            label("0", 0.0, below, Anchor::Start),
            label(spelt(darkest), KEY, below, Anchor::End),
        ]);
        Figure {
            width: margin + side.max(KEY).max(width(&self.title)),
            height: margin + below + LINE / 2.0,
            parts: vec![shifted(parts, margin, margin)],
        }
    }
}
