//! K-means on distributions.
//!
//! A pool does not minimise the Jensen-Shannon divergence to its members, so Lloyd's algorithm need
//! not descend, and it stops at poor partitions. Here it only gives a start. Single experts then
//! move while the true objective falls, and whole centres are moved to escape local optima.

use foldhash::HashMap;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use rayon::prelude::*;
use synod_data::{Monitor, random_stream};

use crate::partition::largest_first;
use crate::school::check_cluster_count;
use crate::{Distribution, PanelError, Pool, School};

const STARTS: usize = 32;
/// For each cluster, how often a start moves one centre to a random expert and descends again.
const RELOCATIONS: usize = 3;
/// A smaller fall of the objective is rounding.
const TOLERANCE: f64 = 1e-10;

/// Divides `points` into `clusters` schools with a small summed divergence, the largest first.
pub fn cluster(
    points: &[Distribution],
    clusters: usize,
    pool: Pool,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Vec<School>, PanelError> {
    check_cluster_count(clusters, points.len())?;
    let tick = monitor.ticker("finding the schools", STARTS);
    let run = |start| {
        let mut search = LocalSearch { points, pool, costs: HashMap::default() };
        let partition = search.run(clusters, &mut random_stream(seed, "k-means", start));
        tick().map(|()| partition)
    };
    let partitions = (0..STARTS).into_par_iter().map(run).collect::<Result<Vec<_>, _>>()?;
    let best = partitions.into_iter().reduce(better).expect("there is a start");
    let mut schools: Vec<_> =
        best.into_iter().map(|group| School::of(points, group.members, pool)).collect();
    schools.sort_by_key(|school| largest_first(&school.members));
    Ok(schools)
}

/// A cluster during the search, with every point's divergence from its centre.
#[derive(Clone)]
struct Group {
    members: Vec<usize>,
    distances: Vec<f64>,
}

impl Group {
    fn cost(&self) -> f64 {
        self.members.iter().map(|&member| self.distances[member]).sum()
    }
}

fn objective(partition: &[Group]) -> f64 {
    partition.iter().map(Group::cost).sum()
}

/// A tie within rounding goes to the `incumbent`.
fn better(incumbent: Vec<Group>, candidate: Vec<Group>) -> Vec<Group> {
    if objective(&candidate) < objective(&incumbent) - TOLERANCE { candidate } else { incumbent }
}

/// The search from one random start.
struct LocalSearch<'a> {
    points: &'a [Distribution],
    pool: Pool,
    /// The objective of each set of members tried so far.
    costs: HashMap<Vec<usize>, f64>,
}

impl LocalSearch<'_> {
    fn run(&mut self, clusters: usize, rng: &mut impl Rng) -> Vec<Group> {
        let mut seeds = Vec::new();
        while seeds.len() < clusters {
            seeds.push(self.new_seed(&seeds, rng));
        }
        let mut best = self.descend(&seeds);
        for _ in 0..RELOCATIONS * (clusters - 1) {
            let mut centres = best.clone();
            centres.swap_remove(rng.random_range(0..clusters));
            centres.push(self.new_seed(&centres, rng));
            best = better(best, self.descend(&centres));
        }
        best
    }

    /// Draws one expert as a new centre, in proportion to the divergence from the nearest of the
    /// `centres` (k-means++).
    fn new_seed(&self, centres: &[Group], rng: &mut impl Rng) -> Group {
        let distance_to_nearest = |point: usize| {
            centres.iter().map(|centre| centre.distances[point]).fold(1.0, f64::min) + TOLERANCE
        };
        let weights: Vec<_> = (0..self.points.len()).map(distance_to_nearest).collect();
        let chosen = rng.sample(WeightedIndex::new(weights).expect("the weights are positive"));
        self.group(vec![chosen])
    }

    /// Runs Lloyd's algorithm while it descends, and then moves single points.
    fn descend(&mut self, centres: &[Group]) -> Vec<Group> {
        let mut partition = self.assign(centres);
        loop {
            let next = self.assign(&partition);
            if objective(&next) >= objective(&partition) - TOLERANCE {
                break;
            }
            partition = next;
        }
        loop {
            let mut moved = false;
            for point in 0..self.points.len() {
                moved |= self.move_point(&mut partition, point);
            }
            if !moved {
                return partition;
            }
        }
    }

    /// One step of Lloyd's algorithm: gives each point to its nearest centre, and pools anew.
    fn assign(&self, centres: &[Group]) -> Vec<Group> {
        let mut members = vec![Vec::new(); centres.len()];
        for point in 0..self.points.len() {
            let nearest = (0..centres.len()).min_by(|&a, &b| {
                centres[a].distances[point].total_cmp(&centres[b].distances[point])
            });
            members[nearest.expect("there is a centre")].push(point);
        }
        fill_empty_groups(&mut members, centres);
        let regroup = |(members, old): (Vec<usize>, &Group)| {
            if members == old.members { old.clone() } else { self.group(members) }
        };
        members.into_iter().zip(centres).map(regroup).collect()
    }

    /// Moves `point` to where the true objective falls most, and says whether it fell.
    fn move_point(&mut self, partition: &mut [Group], point: usize) -> bool {
        let home = partition
            .iter()
            .position(|group| group.members.binary_search(&point).is_ok())
            .expect("a partition covers all");
        let size = partition[home].members.len() as f64;
        if size == 1.0 {
            return false;
        }
        // Pooling is slow, so unpromising moves are not tried. The divergence is nearly a squared
        // distance, for which Hartigan's factors n/(n ± 1) give the exact change. Squaring the
        // factors leaves a margin for the difference.
        let most_saved = partition[home].distances[point] * (size / (size - 1.0)).powi(2);
        let least_added = |group: &Group| {
            group.distances[point] * (1.0 - 1.0 / (group.members.len() + 1) as f64).powi(2)
        };
        let home_without_point =
            || partition[home].members.iter().copied().filter(|&member| member != point).collect();
        let mut best_change = -TOLERANCE;
        let mut best_move = None;
        for (destination, group) in partition.iter().enumerate() {
            let is_promising = destination != home && least_added(group) < most_saved;
            if !is_promising {
                continue;
            }
            let mut enlarged = group.members.clone();
            enlarged.insert(enlarged.partition_point(|&member| member < point), point);
            let cost_after = self.cost(home_without_point()) + self.cost(enlarged.clone());
            let change = cost_after - partition[home].cost() - group.cost();
            if change < best_change {
                best_change = change;
                best_move = Some((destination, enlarged));
            }
        }
        let Some((destination, enlarged)) = best_move else { return false };
        partition[home] = self.group(home_without_point());
        partition[destination] = self.group(enlarged);
        true
    }

    fn cost(&mut self, members: Vec<usize>) -> f64 {
        *self.costs.entry(members).or_insert_with_key(|members| {
            School::of(self.points, members.clone(), self.pool).objective()
        })
    }

    fn group(&self, members: Vec<usize>) -> Group {
        let centre = self.pool.of(members.iter().map(|&member| &self.points[member]));
        Group {
            members,
            distances: self.points.iter().map(|point| point.divergence(&centre)).collect(),
        }
    }
}

/// Gives each empty group the point that is furthest from its centre and not alone.
fn fill_empty_groups(members: &mut [Vec<usize>], centres: &[Group]) {
    while let Some(empty) = members.iter().position(Vec::is_empty) {
        let donors = members.iter().enumerate().filter(|(_, points)| points.len() > 1);
        let movable =
            donors.flat_map(|(donor, points)| points.iter().map(move |&point| (donor, point)));
        let distance = |&(donor, point): &(usize, usize)| centres[donor].distances[point];
        let (donor, point) = movable
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("there are at least as many points as centres");
        members[donor].retain(|&member| member != point);
        members[empty].push(point);
    }
}
