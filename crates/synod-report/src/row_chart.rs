//! Named rows against one scale: points, intervals or box plots.

use synod_words::three_places;

use crate::Figure;
use crate::axis::{AXIS_HEIGHT, Axis};
use crate::figure::{PHONE_WIDTH, shifted};
use crate::markup::{Tag, line, rect, tag};
use crate::style::{FAINT, INK, Legend, series_colour, symbol};
use crate::text::{Anchor, LINE_HEIGHT, labels, text_width, widest, wrap};

const PLOT_WIDTH: f64 = 330.0;
const NARROW_WIDTH: f64 = 160.0;
/// The width of a plot that has its names above the marks.
const STACKED_WIDTH: f64 = 330.0;
/// A page shows so many rows under one scale.
const MOST_ROWS_IN_A_PIECE: usize = 24;
const MOST_SIDE_BY_SIDE: usize = 4;
/// A row's name is wrapped at this width.
const LONGEST_LINE: f64 = 250.0;
/// The distance of the names from the plot.
const NAME_GAP: f64 = 12.0;
/// The height that one series has within a row.
const LANE_HEIGHT: f64 = 11.0;

/// What one series has in one row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mark {
    /// One value.
    Point(f64),
    /// A value, and the ends of its interval.
    Interval(f64, [f64; 2]),
    /// Many values, drawn as Tukey's box plot: the quartiles, and whiskers to the last value within
    /// 1.5 interquartile ranges.
    Sample(Vec<f64>),
}

/// A chart with a row for each thing compared.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RowChart {
    /// What the scale measures.
    pub title: String,
    /// The name of each series.
    pub series: Vec<String>,
    /// Each row's name, and its mark in each series.
    pub rows: Vec<(String, Vec<Mark>)>,
    /// Values that the scale must cover, such as 0 and 1.
    pub covers: Vec<f64>,
}

impl RowChart {
    /// A chart whose scale covers 0.
    pub fn new(
        title: impl Into<String>,
        series: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = (String, Vec<Mark>)>,
    ) -> Self {
        Self {
            title: title.into(),
            series: series.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
            covers: vec![0.0],
        }
    }

    /// The same with a scale from 0 to 1.
    #[must_use]
    pub fn of_shares(self) -> Self {
        Self { covers: vec![0.0, 1.0], ..self }
    }

    /// Draws it, unless it has no rows.
    pub fn draw(&self) -> Option<Figure> {
        let whole = self.draw_rows(&self.rows, PLOT_WIDTH, Names::AtTheLeft)?;
        let on_a_phone = || self.pieces(STACKED_WIDTH, Names::Above);
        Some(whole.shown_as(self.pieces(PLOT_WIDTH, Names::AtTheLeft)).or_on_a_phone(on_a_phone))
    }

    /// Draws narrow charts with the same rows side by side, each under its title, with the rows
    /// named at the left.
    pub fn side_by_side(charts: &[(String, Self)]) -> Option<Figure> {
        if charts.is_empty() {
            return None;
        }
        let mut lines = Vec::new();
        for line in charts.chunks(MOST_SIDE_BY_SIDE) {
            let mut panels = Vec::new();
            for (position, (title, chart)) in line.iter().enumerate() {
                let names = if position == 0 { Names::AtTheLeft } else { Names::Omitted };
                panels.push((title.clone(), chart.draw_rows(&chart.rows, NARROW_WIDTH, names)?));
            }
            lines.push((String::new(), Figure::panels(panels)));
        }
        // On a page any chart may start a line, so each has its names.
        let apart = |width, names| {
            let mut titled = Vec::new();
            for (title, chart) in charts {
                let pieces = chart.pieces(width, names).into_iter();
                titled.extend(pieces.map(|piece| Figure::panels([(title.clone(), piece)])));
            }
            titled
        };
        let mut figure = Figure::panels(lines).shown_as(apart(NARROW_WIDTH, Names::AtTheLeft));
        if figure.pieces.iter().any(|piece| piece.width > PHONE_WIDTH) {
            figure.on_a_phone = apart(STACKED_WIDTH, Names::Above);
        }
        Some(figure)
    }

    /// The chart in parts of about equal length, each short enough for a sheet of paper.
    fn pieces(&self, least_width: f64, names: Names) -> Vec<Figure> {
        let count = self.rows.len().div_ceil(MOST_ROWS_IN_A_PIECE).max(1);
        let parts = self.rows.chunks(self.rows.len().div_ceil(count).max(1));
        parts.filter_map(|rows| self.draw_rows(rows, least_width, names)).collect()
    }

    /// Draws some of the rows, against the scale of all.
    fn draw_rows(
        &self,
        rows: &[(String, Vec<Mark>)],
        least_width: f64,
        names: Names,
    ) -> Option<Figure> {
        if rows.is_empty() {
            return None;
        }
        let values = self.rows.iter().flat_map(|(_, marks)| marks).flat_map(Mark::values);
        let plot_width = least_width.max(text_width(&self.title));
        let axis = Axis::new(values.chain(self.covers.iter().copied()), plot_width);
        let longest_line = if names == Names::Above { plot_width } else { LONGEST_LINE };
        let widest_name = widest(self.rows.iter().flat_map(|(name, _)| wrap(name, longest_line)));

        let mut row_parts = Vec::new();
        let mut top = 0.0;
        for (name, marks) in rows {
            let lines = wrap(name, longest_line);
            let name_height = LINE_HEIGHT * lines.len() as f64;
            let lanes = marks.len() as f64;
            let mut height = 8.0 + name_height.max(LANE_HEIGHT * lanes);
            row_parts.push(line([(0.0, top), (plot_width, top)], FAINT));
            match names {
                Names::AtTheLeft => {
                    row_parts.extend(labels(&lines, -NAME_GAP, top + height / 2.0, Anchor::End));
                }
                Names::Above => {
                    row_parts.extend(labels(
                        &lines,
                        0.0,
                        top + 2.0 + name_height / 2.0,
                        Anchor::Start,
                    ));
                    top += name_height;
                    height = 6.0 + LANE_HEIGHT * lanes;
                }
                Names::Omitted => {}
            }
            let first_y = top + (height - LANE_HEIGHT * (lanes - 1.0)) / 2.0;
            for (series, mark) in marks.iter().enumerate() {
                let lane = Lane { axis: &axis, series, y: first_y + LANE_HEIGHT * series as f64 };
                row_parts.extend(lane.draw(name, mark));
            }
            top += height;
        }

        let (at_the_left, above) = match names {
            Names::AtTheLeft => (widest_name, 0.0),
            Names::Above => (0.0, widest_name),
            Names::Omitted => (0.0, 0.0),
        };
        let left = at_the_left.max(12.0) + NAME_GAP;
        let legend = Legend::new(&self.series, plot_width);
        let mut plot = axis.draw_horizontal(top, &self.title);
        plot.extend(row_parts);
        Some(Figure::new(
            left + plot_width.max(widest(&self.series)).max(above) + 20.0,
            legend.height + top + AXIS_HEIGHT,
            vec![shifted(legend.parts, left, 0.0), shifted(plot, left, legend.height)],
        ))
    }
}

/// Where the names of the rows stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Names {
    AtTheLeft,
    Above,
    Omitted,
}

impl Mark {
    fn values(&self) -> Vec<f64> {
        match self {
            Self::Point(value) => vec![*value],
            Self::Interval(value, [low, high]) => vec![*value, *low, *high],
            Self::Sample(values) => values.clone(),
        }
    }
}

/// The line within a row on which one series has its mark.
struct Lane<'a> {
    axis: &'a Axis,
    series: usize,
    y: f64,
}

impl Lane<'_> {
    /// `None` if the mark has no values, or one that is not finite. `name` goes into the tooltip.
    fn draw(&self, name: &str, mark: &Mark) -> Option<Tag> {
        let values = mark.values();
        if values.is_empty() || values.iter().any(|value| !value.is_finite()) {
            return None;
        }
        match *mark {
            Mark::Point(value) => Some(self.point(name, value, None)),
            Mark::Interval(value, [low, high]) => {
                Some(self.point(name, value, Some(self.segment(low, high))))
            }
            Mark::Sample(_) => self.box_plot(name, values),
        }
    }

    fn point(&self, name: &str, value: f64, interval: Option<Tag>) -> Tag {
        let marker = symbol(self.series, self.axis.offset(value), self.y);
        tag("g")
            .tooltip(format!("{name}: {}", three_places(Some(value))))
            .children(interval)
            .child(marker)
    }

    fn segment(&self, low: f64, high: f64) -> Tag {
        let ends = [low, high].map(|value| (self.axis.offset(value), self.y));
        line(ends, series_colour(self.series)).set("stroke-width", 1.5)
    }

    fn box_plot(&self, name: &str, mut values: Vec<f64>) -> Option<Tag> {
        let Self { axis, series, y } = *self;
        let colour = series_colour(series);
        values.sort_by(f64::total_cmp);
        let quartiles = [0.25, 0.5, 0.75].map(|share| quantile(&values, share));
        let [lower, median, upper] = quartiles;
        let is_within_whiskers =
            |&value: &f64| (lower - value).max(value - upper) <= 1.5 * (upper - lower);
        let (within, outliers): (Vec<_>, Vec<_>) = values.into_iter().partition(is_within_whiskers);

        let [left, middle, right] = quartiles.map(|value| axis.offset(value));
        let whiskers = self.segment(*within.first()?, *within.last()?);
        let quartile_box = rect(left, y - 4.0, right - left, 8.0, colour);
        let median_line = line([(middle, y - 5.0), (middle, y + 5.0)], INK).set("stroke-width", 2);
        let dot = |value| {
            tag("circle")
                .lengths(["cx", "cy", "r"], [axis.offset(value), y, 1.6])
                .set("fill", colour)
        };
        let plot = tag("g")
            .tooltip(format!("{name}: quartiles {lower:.3}, {median:.3}, {upper:.3}"))
            .children([whiskers, quartile_box, median_line])
            .children(outliers.into_iter().map(dot));
        Some(plot)
    }
}

/// Interpolates linearly between the two nearest values.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let below = sorted[position as usize];
    let above = sorted[position.ceil() as usize];
    below + position.fract() * (above - below)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_has_the_quartiles_and_the_outliers_of_its_sample() {
        let sample = Mark::Sample(vec![4.0, 1.0, 2.0, 3.0, 30.0, 5.0]);
        let svg =
            RowChart::new("x", ["one"], [("row".to_owned(), vec![sample])]).draw().unwrap().svg();
        assert!(svg.contains("quartiles 2.250, 3.500, 4.750"), "{svg}");
        assert_eq!(svg.matches("<circle").count(), 1);
    }
}
