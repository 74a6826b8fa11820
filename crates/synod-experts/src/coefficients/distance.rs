//! How much two answers disagree.

use synod_data::dot;

use super::tallies::Tally;

/// The disagreement between two points of a scale. No coefficient depends on its unit.
pub(super) enum Distance {
    /// 1 for any two different points.
    Nominal,
    /// Gwet's ordinal distance: the number of pairs among the two points and those between them.
    Steps,
    /// The squared difference of these positions.
    Squared(Vec<f64>),
}

impl Distance {
    /// Krippendorff's ordinal distance, from how often each point was chosen.
    pub(super) fn between_midranks(totals: &[f64]) -> Self {
        let mut midranks = Vec::new();
        let mut below = 0.0;
        for total in totals {
            midranks.push(below + total / 2.0);
            below += total;
        }
        Self::Squared(midranks)
    }

    /// The mean distance between two answers on an `item` that has two or more.
    pub(super) fn within(&self, item: &Tally) -> f64 {
        let Tally { counts, answers } = item;
        let over_ordered_pairs: f64 = match self {
            Self::Nominal => counts.iter().map(|(_, count)| count * (answers - count)).sum(),
            Self::Steps => {
                let to_all = |from| steps_to(from, counts.iter().copied());
                counts.iter().map(|&(point, count)| count * to_all(point)).sum()
            }
            Self::Squared(positions) => 2.0 * answers * item.squares(positions),
        };
        over_ordered_pairs / (answers * (answers - 1.0))
    }

    /// For each point, its mean distance from an answer that is drawn with these `shares`.
    pub(super) fn expected(&self, shares: &[f64]) -> Vec<f64> {
        match self {
            Self::Nominal => shares.iter().map(|share| 1.0 - share).collect(),
            Self::Steps => (0..shares.len())
                .map(|point| steps_to(point, shares.iter().copied().enumerate()))
                .collect(),
            Self::Squared(positions) => {
                let mean = dot(shares, positions);
                let squares: Vec<_> =
                    positions.iter().map(|position| (position - mean).powi(2)).collect();
                let variance = dot(shares, &squares);
                squares.iter().map(|square| square + variance).collect()
            }
        }
    }

    /// The distance between the ends of a scale with so many points.
    pub(super) fn largest(&self, point_count: usize) -> f64 {
        match self {
            Self::Nominal => 1.0,
            Self::Steps => steps(0, point_count - 1),
            Self::Squared(positions) => (positions[point_count - 1] - positions[0]).powi(2),
        }
    }
}

fn steps(from: usize, to: usize) -> f64 {
    let apart = from.abs_diff(to) as f64;
    apart * (apart + 1.0) / 2.0
}

/// The weighted sum of the steps to some points, each given with its weight.
fn steps_to(from: usize, points: impl Iterator<Item = (usize, f64)>) -> f64 {
    points.map(|(to, weight)| weight * steps(from, to)).sum()
}
