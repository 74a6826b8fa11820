//! Points against two scales, with labels that keep clear of each other.

use crate::Figure;
use crate::axis::Axis;
use crate::figure::shifted;
use crate::markup::{Tag, line};
use crate::style::{FAINT, GREY, colour, legend, symbol};
use crate::text::{Anchor, LINE, label, upright, widest, width};

const WIDTH: f64 = 440.0;
/// With more points, only their tips name them.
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

/// Left, top, right and bottom.
type Area = [f64; 4];

impl Scatter {
    /// Loose points.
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
        let height = width(&self.titles[1]).max(if self.is_curve { 220.0 } else { 380.0 });
        let values = |scale: usize| self.points.iter().map(move |point| point.at[scale]);
        let (across, up) = (
            Axis::new(values(0), WIDTH),
            Axis::new(values(1).chain(self.is_curve.then_some(0.0)), height),
        );
        let places: Vec<_> = self
            .points
            .iter()
            .map(|point| (across.place(point.at[0]), height - up.place(point.at[1])))
            .collect();
        let left = widest(up.ticks().map(|tick| tick.1)) + 10.0 + 1.5 * LINE;
        let mut parts = across.below(height, &self.titles[0]);
        parts.extend(up.ticks().flat_map(|(place, text)| {
            [
                line([(0.0, height - place), (WIDTH, height - place)], FAINT),
                label(text, -10.0, height - place - 3.0, Anchor::End),
            ]
        }));
        parts.extend([
            line([(0.0, 0.0), (0.0, height), (WIDTH, height)], GREY),
            upright(&self.titles[1], LINE / 2.0 - left, height / 2.0, Anchor::Middle),
        ]);
        let placed = || self.points.iter().zip(places.iter().copied());
        let mut taken: Vec<_> =
            places.iter().map(|&(x, y)| [x - 5.0, y - 5.0, x + 5.0, y + 5.0]).collect();
        for series in (0..self.series.len()).filter(|_| self.is_curve) {
            let own: Vec<_> = placed()
                .filter(|(point, _)| point.series == series)
                .map(|(_, place)| place)
                .collect();
            taken.extend(own.windows(2).map(|pair| {
                [
                    pair[0].0.min(pair[1].0),
                    pair[0].1.min(pair[1].1),
                    pair[0].0.max(pair[1].0),
                    pair[0].1.max(pair[1].1),
                ]
            }));
            parts.extend(
                (own.len() > 1).then(|| line(own, colour(series)).set("stroke-width", 1.5)),
            );
        }
        for (point, place) in
            placed().filter(|(point, _)| !point.name.is_empty() && places.len() <= MOST_LABELLED)
        {
            parts.extend(label_near(&point.name, place, height, &mut taken).into_iter().flatten());
        }
        parts.extend(placed().map(|(point, (x, y))| {
            symbol(point.series, x, y)
                .set("stroke", "#ffffff")
                .set("stroke-width", 0.6)
                .tip(format!("{} ({:.3}, {:.3})", point.name, point.at[0], point.at[1]))
        }));
        let (key, key_height) = legend(&self.series, WIDTH);
        Figure {
            width: left + WIDTH + 20.0,
            height: key_height + 6.0 + height + 2.5 * LINE,
            parts: vec![shifted(key, left, 0.0), shifted(parts, left, key_height + 6.0)],
        }
    }
}

/// The label at the nearest free spot, if there is one, with a line to its point where that is not plain.
fn label_near(
    name: &str,
    (x, y): (f64, f64),
    height: f64,
    taken: &mut Vec<Area>,
) -> Option<Vec<Tag>> {
    let (half_width, half_height) = (width(name) / 2.0 + 1.0, LINE / 2.0 - 0.5);
    let spots = (0..10).flat_map(|ring| {
        (0..16).map(move |turn| {
            (
                6.5 + 9.0 * f64::from(ring),
                libm::sincos(std::f64::consts::TAU * f64::from(turn) / 16.0),
            )
        })
    });
    let mut areas = spots.map(|(distance, (down, right))| {
        let (centre, middle) =
            (x + right * (distance + half_width), y + down * (distance + half_height));
        (
            distance,
            [centre - half_width, middle - half_height, centre + half_width, middle + half_height],
        )
    });
    let is_apart =
        |a: &Area, b: &Area| a[2] <= b[0] || b[2] <= a[0] || a[3] <= b[1] || b[3] <= a[1];
    let (distance, area) = areas.find(|(_, area)| {
        area[0] >= 0.0
            && area[1] >= -6.0
            && area[2] <= WIDTH + 20.0
            && area[3] <= height
            && taken.iter().all(|other| is_apart(area, other))
    })?;
    taken.push(area);
    let leader = (distance > 10.0).then(|| {
        line([(x, y), (x.clamp(area[0], area[2]), y.clamp(area[1], area[3]))], "#aab0b8")
            .set("stroke-width", 0.7)
    });
    Some(
        leader
            .into_iter()
            .chain([label(name, area[0] + half_width, area[1] + half_height, Anchor::Middle)])
            .collect(),
    )
}
