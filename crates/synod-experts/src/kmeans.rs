//! K-means on distributions.
//!
//! A pool does not minimise the Jensen-Shannon divergence to its members, so the usual alternation
//! need not descend, and it stops at poor partitions. Here it only gives a start. Single experts
//! then move while the true objective falls, and whole centres are moved to escape what remains.

use foldhash::HashMap;
use rand::{Rng, RngExt};
use rayon::prelude::*;
use synod_data::{MAX_STATES, Monitor, random_stream};

use crate::{Distribution, PanelError, Pool};

const STARTS: usize = 32;
/// For each cluster, how often a start moves one centre to a random expert and descends again.
const RELOCATIONS: usize = 3;
/// A smaller fall of the objective is rounding.
const TOLERANCE: f64 = 1e-10;

/// Experts who think alike.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct School {
    /// The experts, ascending.
    pub members: Vec<usize>,
    /// The pool of their distributions.
    pub centre: Distribution,
    /// Each member's divergence from the centre, in bits.
    pub divergences: Vec<f64>,
}

impl School {
    pub(crate) fn of(points: &[Distribution], members: Vec<usize>, pool: Pool) -> Self {
        let centre = pool.of(members.iter().map(|&member| &points[member]));
        let divergences =
            members.iter().map(|&member| points[member].divergence(&centre)).collect();
        Self { members, centre, divergences }
    }

    /// The summed divergence of the members from the centre.
    pub fn objective(&self) -> f64 {
        self.divergences.iter().sum()
    }
}

/// Divides `points` into `clusters` schools with a small summed divergence, the largest first.
pub fn cluster(
    points: &[Distribution],
    clusters: usize,
    pool: Pool,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Vec<School>, PanelError> {
    check_cluster_count(clusters, points.len())?;
    let tick = monitor.ticker("clustering", STARTS);
    let run = |start| {
        let partition = Descent { points, pool, costs: HashMap::default() }
            .search(clusters, &mut random_stream(seed, "k-means", start));
        tick().map(|()| partition)
    };
    let partitions = (0..STARTS).into_par_iter().map(run).collect::<Result<Vec<_>, _>>()?;
    let best = partitions.into_iter().reduce(better).expect("there is a start");
    let mut schools: Vec<_> =
        best.into_iter().map(|group| School::of(points, group.members, pool)).collect();
    schools.sort_by_key(|school| (std::cmp::Reverse(school.members.len()), school.members[0]));
    Ok(schools)
}

pub(crate) fn check_cluster_count(clusters: usize, experts: usize) -> Result<(), PanelError> {
    if (1..=experts.min(MAX_STATES)).contains(&clusters) {
        Ok(())
    } else {
        Err(PanelError::ClusterCount { clusters, experts })
    }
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

fn better(held: Vec<Group>, rival: Vec<Group>) -> Vec<Group> {
    if objective(&rival) < objective(&held) - TOLERANCE { rival } else { held }
}

struct Descent<'a> {
    points: &'a [Distribution],
    pool: Pool,
    /// The objective of each set of members tried so far.
    costs: HashMap<Vec<usize>, f64>,
}

impl Descent<'_> {
    fn search(&mut self, clusters: usize, rng: &mut impl Rng) -> Vec<Group> {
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

    /// One expert as a centre, the more likely the further from all `centres` (k-means++).
    fn new_seed(&self, centres: &[Group], rng: &mut impl Rng) -> Group {
        let remoteness = |point: usize| {
            centres.iter().map(|centre| centre.distances[point]).fold(1.0, f64::min) + TOLERANCE
        };
        let weights: Vec<_> = (0..self.points.len()).map(remoteness).collect();
        let chosen = rng.sample(
            rand::distr::weighted::WeightedIndex::new(weights).expect("the weights are positive"),
        );
        self.group(vec![chosen])
    }

    fn descend(&mut self, centres: &[Group]) -> Vec<Group> {
        let mut partition = self.assign(centres);
        loop {
            let next = self.assign(&partition);
            if objective(&next) >= objective(&partition) - TOLERANCE {
                break;
            }
            partition = next;
        }
        while (0..self.points.len()).filter(|&point| self.move_point(&mut partition, point)).count()
            > 0
        {}
        partition
    }

    /// Gives each point to its nearest centre; a centre left with none takes the worst-served point.
    fn assign(&self, centres: &[Group]) -> Vec<Group> {
        let mut members = vec![Vec::new(); centres.len()];
        for point in 0..self.points.len() {
            let nearest = (0..centres.len()).min_by(|&a, &b| {
                centres[a].distances[point].total_cmp(&centres[b].distances[point])
            });
            members[nearest.expect("there is a centre")].push(point);
        }
        while let Some(empty) = members.iter().position(Vec::is_empty) {
            let donors = members.iter().enumerate().filter(|(_, points)| points.len() > 1);
            let spare =
                donors.flat_map(|(donor, points)| points.iter().map(move |&point| (donor, point)));
            let worst = spare
                .max_by(|a, b| centres[a.0].distances[a.1].total_cmp(&centres[b.0].distances[b.1]));
            let (donor, point) = worst.expect("there are at least as many points as centres");
            members[donor].retain(|&member| member != point);
            members[empty].push(point);
        }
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
        // The divergence is nearly a squared distance, for which Hartigan's factors give the exact
        // change. Their squares leave room for the difference, and spare large panels most trials.
        let relief = partition[home].distances[point] * (size / (size - 1.0)).powi(2);
        let promising = |group: &Group| {
            group.distances[point] * (1.0 - 1.0 / (group.members.len() + 1) as f64).powi(2) < relief
        };
        let without =
            || partition[home].members.iter().copied().filter(|&member| member != point).collect();
        let mut best = (-TOLERANCE, None);
        for (other, group) in
            partition.iter().enumerate().filter(|&(other, group)| other != home && promising(group))
        {
            let mut with = group.members.clone();
            with.insert(with.partition_point(|&member| member < point), point);
            let change = self.cost(without()) + self.cost(with.clone())
                - partition[home].cost()
                - group.cost();
            if change < best.0 {
                best = (change, Some((other, with)));
            }
        }
        let Some((other, with)) = best.1 else { return false };
        partition[home] = self.group(without());
        partition[other] = self.group(with);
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
