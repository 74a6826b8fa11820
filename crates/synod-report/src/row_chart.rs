//! Named rows against one scale: points, intervals or box plots.

use crate::Figure;
use crate::axis::Axis;
use crate::figure::shifted;
use crate::markup::{Tag, line, rect, tag};
use crate::style::{FAINT, INK, colour, legend, symbol};
use crate::text::{Anchor, LINE, labels, widest, width, wrap};

const PLOT_WIDTH: f64 = 330.0;
const NARROW_WIDTH: f64 = 160.0;
const SIDE_BY_SIDE: usize = 4;
const LONGEST_LINE: f64 = 250.0;
/// The height that one series has within a row.
const LANE: f64 = 11.0;

/// What one series has in one row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mark {
    /// One value.
    Point(f64),
    /// A value, and the ends of its interval.
    Interval(f64, [f64; 2]),
    /// Many values, drawn as Tukey's box: the quartiles, and whiskers to the last value within 1.5 boxes.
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
        self.drawn(PLOT_WIDTH, true)
    }

    /// Draws narrow charts with the same rows side by side, each under its title, with the rows named at the left.
    pub fn side_by_side(charts: &[(String, Self)]) -> Option<Figure> {
        let line = |charts: &[(String, Self)]| {
            let panels = charts.iter().enumerate().map(|(place, (title, chart))| {
                Some((title.clone(), chart.drawn(NARROW_WIDTH, place == 0)?))
            });
            Some((String::new(), Figure::panels(panels.collect::<Option<Vec<_>>>()?)))
        };
        charts.first()?;
        Some(Figure::panels(charts.chunks(SIDE_BY_SIDE).map(line).collect::<Option<Vec<_>>>()?))
    }

    fn drawn(&self, plot_width: f64, is_named: bool) -> Option<Figure> {
        self.rows.first()?;
        let values = self.rows.iter().flat_map(|row| &row.1).flat_map(Mark::values);
        let plot_width = plot_width.max(width(&self.title));
        let axis = Axis::new(values.chain(self.covers.iter().copied()), plot_width);
        let names: Vec<_> = self.rows.iter().map(|row| wrap(&row.0, LONGEST_LINE)).collect();
        let (mut marks, mut top) = (Vec::new(), 0.0);
        for (lines, (name, own)) in names.iter().zip(&self.rows) {
            let height = 8.0 + (LINE * lines.len() as f64).max(LANE * own.len() as f64);
            let first = top + (height - LANE * (own.len() as f64 - 1.0)) / 2.0;
            marks.push(line([(0.0, top), (plot_width, top)], FAINT));
            marks
                .extend(labels(lines, -12.0, top + height / 2.0, Anchor::End).filter(|_| is_named));
            marks.extend(own.iter().enumerate().filter_map(|(series, mark)| {
                mark.draw(name, &axis, series, first + LANE * series as f64)
            }));
            top += height;
        }
        let (left, (key, key_height)) = (
            widest(names.iter().flatten().filter(|_| is_named)).max(12.0) + 12.0,
            legend(&self.series, plot_width),
        );
        let parts = vec![
            shifted(key, left, 0.0),
            shifted(axis.below(top, &self.title).into_iter().chain(marks), left, key_height),
        ];
        Some(Figure {
            width: left + plot_width.max(widest(&self.series)) + 20.0,
            height: key_height + top + 2.5 * LINE,
            parts,
        })
    }
}

impl Mark {
    fn values(&self) -> Vec<f64> {
        match self {
            Self::Point(value) => vec![*value],
            Self::Interval(value, [low, high]) => vec![*value, *low, *high],
            Self::Sample(values) => values.clone(),
        }
    }

    fn draw(&self, name: &str, axis: &Axis, series: usize, y: f64) -> Option<Tag> {
        let mut values = Some(self.values())
            .filter(|own| !own.is_empty() && own.iter().all(|value| value.is_finite()))?;
        let span = |low: f64, high: f64| {
            line([(axis.place(low), y), (axis.place(high), y)], colour(series))
                .set("stroke-width", 1.5)
        };
        let Self::Sample(_) = self else {
            let interval = values.get(2).map(|&high| span(values[1], high));
            return Some(
                tag("g").tip(format!("{name}: {:.3}", values[0])).children(interval).child(symbol(
                    series,
                    axis.place(values[0]),
                    y,
                )),
            );
        };
        values.sort_by(f64::total_cmp);
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| quantile(&values, share));
        let (inside, outside): (Vec<f64>, Vec<_>) = values
            .iter()
            .partition(|&&value| (low - value).max(value - high) <= 1.5 * (high - low));
        let (left, middle) = (axis.place(low), axis.place(median));
        let dot = |value| {
            tag("circle")
                .lengths(["cx", "cy", "r"], [axis.place(value), y, 1.6])
                .set("fill", colour(series))
        };
        let parts = [
            span(*inside.first()?, *inside.last()?),
            rect(left, y - 4.0, axis.place(high) - left, 8.0, colour(series)),
            line([(middle, y - 5.0), (middle, y + 5.0)], INK).set("stroke-width", 2),
        ];
        Some(
            tag("g")
                .tip(format!("{name}: quartiles {low:.3}, {median:.3}, {high:.3}"))
                .children(parts)
                .children(outside.into_iter().map(dot)),
        )
    }
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
    below + place.fract() * (above - below)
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
