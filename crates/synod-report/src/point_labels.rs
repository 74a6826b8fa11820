//! Labels for the points of a scatter plot, placed greedily so that nothing overlaps.

use std::f64::consts::TAU;

use crate::markup::{Tag, line};
use crate::text::{Anchor, LINE_HEIGHT, label, text_width};

/// A label is tried in this many directions from its point, at this many distances.
const DIRECTIONS: u32 = 16;
const RINGS: u32 = 10;
/// Half the side of the square that is kept clear around a point.
const POINT_CLEARANCE: f64 = 5.0;
/// A label further than this from its point is joined to it by a leader line.
const FURTHEST_WITHOUT_LEADER: f64 = 10.0;
const LEADER_COLOUR: &str = "#aab0b8";

#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Area {
    fn around((x, y): (f64, f64), half_width: f64, half_height: f64) -> Self {
        Self {
            left: x - half_width,
            top: y - half_height,
            right: x + half_width,
            bottom: y + half_height,
        }
    }

    fn contains(&self, other: &Self) -> bool {
        other.left >= self.left
            && other.top >= self.top
            && other.right <= self.right
            && other.bottom <= self.bottom
    }

    fn is_clear_of(&self, other: &Self) -> bool {
        self.right <= other.left
            || other.right <= self.left
            || self.bottom <= other.top
            || other.bottom <= self.top
    }
}

/// The room for labels, and what of it is already taken.
pub(crate) struct LabelSpace {
    bounds: Area,
    taken: Vec<Area>,
}

impl LabelSpace {
    /// The room within `bounds` that is clear of the `points`.
    pub(crate) fn new(bounds: Area, points: &[(f64, f64)]) -> Self {
        let clearance = |&point: &(f64, f64)| Area::around(point, POINT_CLEARANCE, POINT_CLEARANCE);
        Self { bounds, taken: points.iter().map(clearance).collect() }
    }

    /// Keeps labels out of the bounding box of each segment of a line through `points`.
    pub(crate) fn reserve_line(&mut self, points: &[(f64, f64)]) {
        for segment in points.windows(2) {
            let ((x0, y0), (x1, y1)) = (segment[0], segment[1]);
            self.taken.push(Area {
                left: x0.min(x1),
                top: y0.min(y1),
                right: x0.max(x1),
                bottom: y0.max(y1),
            });
        }
    }

    /// Draws `name` at the free spot nearest to its point, or nothing if no spot is free.
    pub(crate) fn place(&mut self, name: &str, (x, y): (f64, f64)) -> Vec<Tag> {
        let half_width = text_width(name) / 2.0 + 1.0;
        let half_height = LINE_HEIGHT / 2.0 - 0.5;
        let Some((area, distance)) = self.nearest_free((x, y), half_width, half_height) else {
            return Vec::new();
        };
        self.taken.push(area);
        let mut parts = Vec::new();
        if distance > FURTHEST_WITHOUT_LEADER {
            let nearest = (x.clamp(area.left, area.right), y.clamp(area.top, area.bottom));
            parts.push(line([(x, y), nearest], LEADER_COLOUR).set("stroke-width", 0.7));
        }
        parts.push(label(name, area.left + half_width, area.top + half_height, Anchor::Middle));
        parts
    }

    /// A free area of this size, and its distance from the point.
    fn nearest_free(
        &self,
        (x, y): (f64, f64),
        half_width: f64,
        half_height: f64,
    ) -> Option<(Area, f64)> {
        for ring in 0..RINGS {
            let distance = 6.5 + 9.0 * f64::from(ring);
            for direction in 0..DIRECTIONS {
                let (sin, cos) = libm::sincos(TAU * f64::from(direction) / f64::from(DIRECTIONS));
                let centre =
                    (x + cos * (distance + half_width), y + sin * (distance + half_height));
                let area = Area::around(centre, half_width, half_height);
                if self.bounds.contains(&area)
                    && self.taken.iter().all(|other| area.is_clear_of(other))
                {
                    return Some((area, distance));
                }
            }
        }
        None
    }
}
