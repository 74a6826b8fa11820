//! A matrix in shades of one colour.

use crate::Figure;
use crate::figure::{PAPER_WIDTH, shifted};
use crate::markup::{Tag, line, rect};
use crate::style::{GREY, ORANGE, WHITE, shade};
use crate::text::{Anchor, FONT_SIZE, LINE_HEIGHT, label, text_width, vertical_label, widest};

/// A matrix with more rows has no room for numbers in its cells.
const MOST_NUMBERED: usize = 24;
/// A matrix with more rows would be slow with a tooltip on each cell.
const MOST_WITH_TOOLTIPS: usize = 60;
/// On a darker shade than this, a number is white.
const DARKEST_UNDER_INK: f64 = 0.62;
const COLOUR_BAR_WIDTH: f64 = 160.0;
const COLOUR_BAR_STEPS: u32 = 20;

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
        let largest = self.values.iter().flatten().copied().fold(self.darkest, f64::max);
        let darkest = if largest > 0.0 { largest } else { 1.0 };
        let margin = widest(&self.names) + 6.0;
        let room = (PAPER_WIDTH - 2.0 * LINE_HEIGHT - margin) / self.names.len() as f64;
        let for_a_number = (text_width(&self.format(darkest)) + 6.0).max(22.0);
        let is_numbered = self.names.len() <= MOST_NUMBERED && for_a_number <= room;
        let cell_size = if is_numbered {
            for_a_number
        } else {
            room.clamp(FONT_SIZE, LINE_HEIGHT - 1.0).floor()
        };
        let side = cell_size * self.names.len() as f64;
        let mut parts = self.draw_rows(cell_size, darkest, is_numbered);
        parts.push(diagonal_square(0.0, side, GREY));
        let mut start = 0.0;
        for &size in &self.blocks {
            let end = start + cell_size * size as f64;
            parts.push(diagonal_square(start, end, ORANGE).set("stroke-width", 2));
            start = end;
        }

        parts.extend(colour_bar(side + 2.0 * LINE_HEIGHT));
        let scale_y = side + 3.4 * LINE_HEIGHT;
        parts.push(label(&self.title, 0.0, side + 1.3 * LINE_HEIGHT, Anchor::Start));
        parts.push(label("0", 0.0, scale_y, Anchor::Start));
        parts.push(label(self.format(darkest), COLOUR_BAR_WIDTH, scale_y, Anchor::End));
        let figure = Figure::new(
            margin + side.max(COLOUR_BAR_WIDTH).max(text_width(&self.title)),
            margin + scale_y + LINE_HEIGHT / 2.0,
            vec![shifted(parts, margin, margin)],
        );
        // A part would lack the names of its rows or its columns.
        Figure { can_be_split: false, ..figure }
    }

    fn format(&self, value: f64) -> String {
        format!("{value:.0$}", self.decimals)
    }

    /// The cells, and the names of the rows and the columns.
    fn draw_rows(&self, cell_size: f64, darkest: f64, is_numbered: bool) -> Vec<Tag> {
        let mut parts = Vec::new();
        for (row, (name, values)) in self.names.iter().zip(&self.values).enumerate() {
            let y = cell_size * row as f64;
            let middle = y + cell_size / 2.0;
            parts.push(label(name, -5.0, middle, Anchor::End));
            parts.push(vertical_label(name, middle, -5.0, Anchor::Start));
            for (column, &value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
                let x = cell_size * column as f64;
                let share = value / darkest;
                let mut cell = rect(x, y, cell_size, cell_size, &shade(share));
                if self.names.len() <= MOST_WITH_TOOLTIPS {
                    cell = cell.tooltip(format!(
                        "{name}, {}: {}",
                        self.names[column],
                        self.format(value)
                    ));
                }
                parts.push(cell);
                if is_numbered {
                    let number =
                        label(self.format(value), x + cell_size / 2.0, middle, Anchor::Middle);
                    parts.push(number.set_if(share > DARKEST_UNDER_INK, "fill", WHITE));
                }
            }
        }
        parts
    }
}

/// The outline of a square that covers the diagonal from `start` to `end`.
fn diagonal_square(start: f64, end: f64, colour: &str) -> Tag {
    line([(start, start), (end, start), (end, end), (start, end), (start, start)], colour)
}

/// All shades from the lightest to the darkest, with their top at `y`.
fn colour_bar(y: f64) -> impl Iterator<Item = Tag> {
    let steps = f64::from(COLOUR_BAR_STEPS);
    (0..COLOUR_BAR_STEPS).map(f64::from).map(move |step| {
        let x = COLOUR_BAR_WIDTH * step / steps;
        rect(x, y, COLOUR_BAR_WIDTH / steps, 10.0, &shade(step / (steps - 1.0)))
    })
}
