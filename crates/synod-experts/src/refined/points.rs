//! Weighted points, and K-means on them in time linear in their number.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use synod_data::{dot, random_stream};

/// Longer points are folded to this length, which keeps distances to within a few percent.
const MOST_DIMENSIONS: usize = 512;
/// Each start gets a few sweeps, and the best of them goes on until no point moves.
const TRIAL_SWEEPS: usize = 4;
const FINAL_SWEEPS: usize = 200;
/// Past so many points, local optima are alike and the starts get fewer.
const MANY_POINTS: usize = 200;
/// Not a limit but part of the statistic: the ratings and their shuffles get the same number of rounds.
const POWER_ROUNDS: usize = 16;

/// For each coordinate, where it goes and with which sign.
pub(super) struct Sketch(Vec<(usize, f64)>);

impl Sketch {
    pub(super) fn new(length: usize) -> Self {
        let mut rng = random_stream(0, "sketch", 0);
        let mut places: Vec<_> = (0..length)
            .map(|place| (place % MOST_DIMENSIONS, if rng.random() { 1.0 } else { -1.0 }))
            .collect();
        places.shuffle(&mut rng);
        Self(places)
    }

    pub(super) fn of(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut point = vec![0.0; self.0.len().min(MOST_DIMENSIONS)];
        values
            .into_iter()
            .zip(&self.0)
            .for_each(|(value, &(place, sign))| point[place] += sign * value);
        point
    }
}

pub(super) struct Cloud {
    pub(super) points: Vec<Vec<f64>>,
    pub(super) weights: Vec<f64>,
}

/// The group of each point. No group is empty.
pub(super) type Labels = Vec<usize>;

/// Where K-means ended.
pub(super) struct Division {
    pub(super) labels: Labels,
    /// False if points were still moving in the last sweep.
    pub(super) converged: bool,
}

pub(super) fn members(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().enumerate().for_each(|(point, &label)| groups[label].push(point));
    groups
}

struct Centre {
    mean: Vec<f64>,
    square: f64,
    weight: f64,
    size: usize,
}

impl Centre {
    /// A negative weight takes the point out.
    fn add(&mut self, point: &[f64], weight: f64) {
        (self.weight, self.size) =
            (self.weight + weight, self.size.wrapping_add_signed(weight.signum() as isize));
        let share = weight / self.weight;
        self.mean.iter_mut().zip(point).for_each(|(mean, value)| *mean += share * (value - *mean));
        self.square = dot(&self.mean, &self.mean);
    }

    /// What the scatter gains from a new point or, with a negative weight, loses with an old one.
    fn price(&self, point: &[f64], square: f64, weight: f64) -> f64 {
        (square + self.square - 2.0 * dot(point, &self.mean)).max(0.0) * weight.abs() * self.weight
            / (self.weight + weight)
    }
}

impl Cloud {
    fn centres(&self, labels: &[usize]) -> Vec<Centre> {
        let centre = |members: Vec<usize>| {
            let mut centre =
                Centre { mean: vec![0.0; self.points[0].len()], square: 0.0, weight: 0.0, size: 0 };
            members
                .into_iter()
                .for_each(|point| centre.add(&self.points[point], self.weights[point]));
            centre
        };
        members(labels).into_iter().map(centre).collect()
    }

    fn residuals(&self, labels: &[usize]) -> Vec<Vec<f64>> {
        let centres = self.centres(labels);
        let residual = |((point, weight), &label): ((&Vec<f64>, &f64), &usize)| {
            let scale = weight.sqrt();
            point.iter().zip(&centres[label].mean).map(|(own, mean)| scale * (own - mean)).collect()
        };
        self.points.iter().zip(&self.weights).zip(labels).map(residual).collect()
    }

    /// The weighted squared distances from the centres.
    pub(super) fn scatter(&self, labels: &[usize]) -> f64 {
        let centres = self.centres(labels);
        let squared = |point: &[f64], centre: &Centre| {
            (dot(point, point) + centre.square - 2.0 * dot(point, &centre.mean)).max(0.0)
        };
        self.points
            .iter()
            .zip(&self.weights)
            .zip(labels)
            .map(|((point, weight), &label)| weight * squared(point, &centres[label]))
            .sum()
    }

    /// The part of the scatter that lies along its strongest direction.
    pub(super) fn strongest_direction(&self, labels: &[usize]) -> f64 {
        let residuals = self.residuals(labels);
        // An irregular start, as equal ones would cancel between two schools of the same size.
        let mut scores: Vec<_> = (1..)
            .zip(&residuals)
            .map(|(number, own)| dot(own, own) * ((0.618 * f64::from(number)).fract() - 0.4))
            .collect();
        for _ in 0..POWER_ROUNDS {
            let mut direction = vec![0.0; residuals[0].len()];
            residuals.iter().zip(&scores).for_each(|(own, score)| {
                direction.iter_mut().zip(own).for_each(|(sum, value)| *sum += score * value)
            });
            let length = dot(&direction, &direction).sqrt().max(f64::MIN_POSITIVE);
            scores = residuals.iter().map(|own| dot(own, &direction) / length).collect();
        }
        dot(&scores, &scores)
    }

    /// For each point, the group of others that it would join most cheaply, and that price.
    /// Only groups of at least `fewest` are offered.
    pub(super) fn nearest(&self, labels: &[usize], fewest: usize) -> Vec<(usize, f64)> {
        let centres = self.centres(labels);
        let nearest = |(point, (&own, &weight)): (&Vec<f64>, (&usize, &f64))| {
            let offered = centres.iter().enumerate().filter(|&(label, centre)| {
                centre.size >= fewest && (label != own || centre.size > 1)
            });
            let prices = offered.map(|(label, centre)| {
                (
                    label,
                    centre.price(
                        point,
                        dot(point, point),
                        if label == own { -weight } else { weight },
                    ),
                )
            });
            prices.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((own, 0.0))
        };
        self.points.iter().zip(labels.iter().zip(&self.weights)).map(nearest).collect()
    }

    /// The best of `starts` random starts and of `known`, to which groups are added as needed.
    pub(super) fn divide(
        &self,
        groups: usize,
        starts: usize,
        known: &[usize],
        rng: &mut impl Rng,
    ) -> Division {
        let (mut known, starts) =
            (known.to_vec(), (starts * MANY_POINTS).div_ceil(self.points.len()).min(starts));
        for label in members(&known).len()..groups {
            let (sizes, residuals) = (members(&known), self.residuals(&known));
            let spare = (0..known.len()).filter(|&point| sizes[known[point]].len() > 1);
            let furthest = spare.max_by(|&a, &b| {
                dot(&residuals[a], &residuals[a]).total_cmp(&dot(&residuals[b], &residuals[b]))
            });
            known[furthest.expect("there are at least as many points as groups")] = label;
        }
        let trials = [known]
            .into_iter()
            .chain((0..starts).filter(|_| groups > 1).map(|_| self.seeded(groups, rng)));
        let trials = trials
            .map(|labels| self.descend(labels, TRIAL_SWEEPS).labels)
            .map(|labels| (self.scatter(&labels), labels));
        self.descend(
            trials
                .reduce(|best, next| if next.0 < best.0 * (1.0 - 1e-9) { next } else { best })
                .expect("there is a start")
                .1,
            FINAL_SWEEPS,
        )
    }

    /// k-means++.
    fn seeded(&self, groups: usize, rng: &mut impl Rng) -> Labels {
        let (mut labels, mut remoteness) =
            (vec![0; self.points.len()], vec![1e100; self.points.len()]);
        for label in 0..groups {
            let chances = remoteness
                .iter()
                .zip(&self.weights)
                .map(|(remoteness, weight)| remoteness * weight);
            let seed = rng.sample(
                rand::distr::weighted::WeightedIndex::new(chances).expect("a point is left"),
            );
            let square = dot(&self.points[seed], &self.points[seed]);
            for (place, point) in self.points.iter().enumerate() {
                let distance = if place == seed {
                    0.0
                } else {
                    (dot(point, point) + square - 2.0 * dot(point, &self.points[seed])).max(1e-30)
                };
                if distance < remoteness[place] {
                    (labels[place], remoteness[place]) = (label, distance);
                }
            }
        }
        labels
    }

    /// Hartigan's method: moves single points while the scatter falls.
    fn descend(&self, mut labels: Labels, sweeps: usize) -> Division {
        let mut centres = self.centres(&labels);
        for _ in 0..sweeps {
            let mut moved = false;
            for ((point, &weight), own) in self.points.iter().zip(&self.weights).zip(&mut labels) {
                if centres[*own].size == 1 {
                    continue;
                }
                let square = dot(point, point);
                let mut best = (centres[*own].price(point, square, -weight) - 1e-12, *own);
                for (label, centre) in
                    centres.iter().enumerate().filter(|&(label, _)| label != *own)
                {
                    best = Some((centre.price(point, square, weight), label))
                        .filter(|offer| offer.0 < best.0)
                        .unwrap_or(best);
                }
                if best.1 != *own {
                    centres[*own].add(point, -weight);
                    centres[best.1].add(point, weight);
                    (*own, moved) = (best.1, true);
                }
            }
            if !moved {
                return Division { labels, converged: true };
            }
        }
        Division { labels, converged: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_descent_that_is_cut_short_says_so() {
        let points = (0..20).rev().map(|place| vec![f64::from(place)]).collect();
        let cloud = Cloud { points, weights: vec![1.0; 20] };
        let start: Labels = (0..20).map(|point| usize::from(point == 19)).collect();
        assert!(!cloud.descend(start.clone(), 1).converged);
        let Division { labels, converged } = cloud.descend(start, FINAL_SWEEPS);
        assert!(converged);
        assert_eq!(labels, [[0; 10], [1; 10]].concat());
    }
}
