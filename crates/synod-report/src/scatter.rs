//! Points against two scales, with labels that keep clear of each other.

use synod_words::fixed;

use crate::Figure;
use crate::axis::{AXIS_HEIGHT, Axis};
use crate::figure::shifted;
use crate::markup::{Tag, line};
use crate::point_labels::{Area, LabelSpace};
use crate::style::{FAINT, GREY, Legend, WHITE, series_colour, symbol};
use crate::text::{Anchor, LINE_HEIGHT, label, text_width, vertical_label, widest};

const PLOT_WIDTH: f64 = 440.0;
const NARROW_WIDTH: f64 = 295.0;
/// The room beside and above the plot, into which labels may reach.
const RIGHT_MARGIN: f64 = 20.0;
const TOP_MARGIN: f64 = 6.0;
/// The distance of the tick labels from the vertical axis.
const TICK_GAP: f64 = 10.0;
/// With more points, only their tooltips name them.
const MOST_LABELLED: usize = 120;

/// A point of a [`Scatter`].
#[derive(Clone, Debug)]
pub struct Point {
    /// Its horizontal and vertical value.
    pub at: [f64; 2],
    /// The number of its series.
    pub series: usize,
    /// Its label, which may be empty.
    pub name: String,
}

/// A scatter plot or a curve.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scatter {
    /// What the horizontal and the vertical scale measure.
    pub titles: [String; 2],
    /// The name of each series.
    pub series: Vec<String>,
    /// The points.
    pub points: Vec<Point>,
    /// Whether a line joins the points of each series. The vertical scale then covers 0.
    pub is_curve: bool,
}

impl Scatter {
    /// Points that are not joined. Those that are not finite are left out.
    pub fn new(
        titles: [impl Into<String>; 2],
        series: Vec<String>,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let points =
            points.into_iter().filter(|point| point.at.iter().all(|value| value.is_finite()));
        Self { titles: titles.map(Into::into), series, points: points.collect(), is_curve: false }
    }

    /// The same with the points of each series joined.
    #[must_use]
    pub fn joined(self) -> Self {
        Self { is_curve: true, ..self }
    }

    /// Draws it.
    pub fn draw(&self) -> Figure {
        let narrow_width = NARROW_WIDTH.max(text_width(&self.titles[0]));
        self.draw_plot(PLOT_WIDTH).or_on_a_phone(|| vec![self.draw_plot(narrow_width)])
    }

    fn draw_plot(&self, width: f64) -> Figure {
        let least_height = if self.is_curve { 220.0 } else { 380.0 };
        let height = text_width(&self.titles[1]).max(least_height);
        let x_axis = Axis::new(self.points.iter().map(|point| point.at[0]), width);
        let mut y_values: Vec<_> = self.points.iter().map(|point| point.at[1]).collect();
        if self.is_curve {
            y_values.push(0.0);
        }
        let y_axis = Axis::new(y_values, height);
        let position =
            |&Point { at: [x, y], .. }: &Point| (x_axis.offset(x), height - y_axis.offset(y));
        let positions: Vec<_> = self.points.iter().map(position).collect();

        let y_ticks = y_axis.ticks();
        let left = widest(y_ticks.iter().map(|tick| &tick.text)) + TICK_GAP + 1.5 * LINE_HEIGHT;
        let mut parts = x_axis.draw_horizontal(height, &self.titles[0]);
        for tick in y_ticks {
            let y = height - tick.offset;
            parts.push(line([(0.0, y), (width, y)], FAINT));
            parts.push(label(tick.text, -TICK_GAP, y - 3.0, Anchor::End));
        }
        parts.push(line([(0.0, 0.0), (0.0, height), (width, height)], GREY));
        let title_x = LINE_HEIGHT / 2.0 - left;
        parts.push(vertical_label(&self.titles[1], title_x, height / 2.0, Anchor::Middle));
        parts.extend(self.draw_data(&positions, width, height));

        let legend = Legend::new(&self.series, width);
        let top = legend.height + TOP_MARGIN;
        Figure::new(
            left + width + RIGHT_MARGIN,
            top + height + AXIS_HEIGHT,
            vec![shifted(legend.parts, left, 0.0), shifted(parts, left, top)],
        )
    }

    /// The curves, then the labels, and on top the points, which lie at `positions`.
    fn draw_data(&self, positions: &[(f64, f64)], width: f64, height: f64) -> Vec<Tag> {
        let bounds =
            Area { left: 0.0, top: -TOP_MARGIN, right: width + RIGHT_MARGIN, bottom: height };
        let mut label_space = LabelSpace::new(bounds, positions);
        let placed_points = || self.points.iter().zip(positions.iter().copied());
        let mut parts = Vec::new();
        if self.is_curve {
            for series in 0..self.series.len() {
                let in_series = placed_points().filter(|(point, _)| point.series == series);
                let curve: Vec<_> = in_series.map(|(_, position)| position).collect();
                if curve.len() > 1 {
                    label_space.reserve_line(&curve);
                    parts.push(line(curve, series_colour(series)).set("stroke-width", 1.5));
                }
            }
        }
        if self.points.len() <= MOST_LABELLED {
            for (point, position) in placed_points().filter(|(point, _)| !point.name.is_empty()) {
                parts.extend(label_space.place(&point.name, position));
            }
        }
        for (point, (x, y)) in placed_points() {
            let tooltip =
                format!("{} ({})", point.name, point.at.map(|value| fixed(value, 3)).join(", "));
            let marker = symbol(point.series, x, y).set("stroke", WHITE).set("stroke-width", 0.6);
            parts.push(marker.tooltip(tooltip));
        }
        parts
    }
}
