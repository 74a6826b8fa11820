//! Choosing the number of schools.
//!
//! K-means is run for each number of groups. The last group counts as distinct if it explains
//! clearly more scatter than the leading principal component of the residuals holds. A permutation
//! test of that component says when only chance is left, so that no further group can count.

use std::ops::Range;

use rayon::prelude::*;
use synod_data::{Cancelled, Monitor, random_stream};

use super::hartigan::k_means;
use super::outliers::{explained_without, outliers};
use super::points::WeightedPoints;
use crate::Evidence;
use crate::partition::{Labels, members_of, renumbered_by_size};

const MOST_GROUPS: usize = 12;
/// The random starts of K-means, and the parallel jobs that share them.
const STARTS: usize = 24;
const JOBS: usize = 4;
/// Up to so many experts, one of them can tip the choice and starts are cheap, so more are made.
const FEW_EXPERTS: usize = 100;
const STARTS_FOR_FEW: usize = 96;
/// The choice is close if thresholds that differ by this factor would change it,
const CLOSE_FACTOR: f64 = 1.1;
/// or if a partition with other schools explains within this share of the scatter as much.
const CLOSE_SHARE: f64 = 0.005;
/// The permutations of a test. The first few are enough in a clear case.
const PERMUTATIONS: usize = 30;
const FIRST_PERMUTATIONS: usize = 6;
/// Experts differ by more than chance past this z-score among the permutations.
const SIGNIFICANT_Z: f64 = 3.5;
/// The separation that a distinct group needs where the residuals are chance.
const SEPARATION_OVER_CHANCE: f64 = 1.3;
/// The same where they are not. It is just above the 1.75 that halving a single Gaussian gives.
const SEPARATION_OVER_STRUCTURE: f64 = 2.0;
/// The needed separation is higher by this, divided by the degrees of freedom within the groups.
const SMALL_PANEL_MARGIN: f64 = 4.0;
/// Where experts differ greatly but form no distinct groups, a group is still useful if it explains
/// this share of the scatter, and this χ² for each rating, which is about 0.03 nats.
const USEFUL_SHARE: f64 = 0.05;
const USEFUL_CHI_SQUARE: f64 = 0.06;
/// With no more dimensions than this, or under half as many as experts, K-means finds clean cuts in
/// mere noise. There a further group needs a component of this many times its size by chance: half of
/// it is then real, and an expert's place on it means something.
const FEW_DIMENSIONS: usize = 8;
const LEAST_TIMES_CHANCE: f64 = 2.0;
/// Less scatter than this is rounding.
pub(super) const NEGLIGIBLE_SCATTER: f64 = 1e-12;

/// Takes group labels and the number of a permutation, and gives the experts' points after the
/// ratings are permuted within those groups.
pub(super) type PermutedPoints<'a> = &'a (dyn Fn(&[usize], usize) -> WeightedPoints + Sync);

/// The chosen partition of the experts.
pub(super) struct Choice {
    pub(super) evidence: Vec<Evidence>,
    /// The groups that K-means found, before lone experts joined a school.
    pub(super) groups: Labels,
    /// The schools, numbered from the largest.
    pub(super) schools: Labels,
    pub(super) outliers: Vec<usize>,
    /// The share of the scatter that the schools explain, outliers aside.
    pub(super) explained: f64,
    /// The other numbers of schools that are nearly as well supported as the best.
    pub(super) rivals: Vec<usize>,
    /// Whether K-means converged for every number of groups.
    pub(super) converged: bool,
}

/// With `clusters` given, the evidence is still gathered, and a lone expert may be a school.
/// Without `permuted` there is no permutation test.
pub(super) fn choose_schools(
    points: &WeightedPoints,
    clusters: Option<usize>,
    permuted: Option<PermutedPoints<'_>>,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Choice, Cancelled> {
    let mut partitions = Partitions::new(points, seed);
    let total_scatter = points.scatter(partitions.last());
    let (mut evidence, credible) =
        gather_evidence(&mut partitions, total_scatter, permuted, monitor)?;
    let best = best_group_count(&evidence[..credible], points.len(), total_scatter, 1.0);
    evidence[best - 1].is_best = true;
    let rivals = rival_school_counts(&partitions, &evidence[..credible], best, total_scatter);

    let wanted = clusters.unwrap_or(best);
    let groups = match partitions.by_group_count.get(wanted) {
        Some(labels) => labels.clone(),
        None => partitions.refine_last(wanted),
    };
    let schools = match clusters {
        Some(_) => renumbered_by_size(&groups),
        None => merge_lone_experts(points, &groups),
    };
    let outliers = outliers(points, &groups, clusters.is_none(), permuted);
    let explained = explained_without(points, &schools, &outliers);
    Ok(Choice {
        evidence,
        groups,
        schools,
        outliers,
        explained,
        rivals,
        converged: partitions.converged,
    })
}

/// The best partition found for each number of groups so far.
struct Partitions<'a> {
    points: &'a WeightedPoints,
    seed: u64,
    /// Entry 0 is only the start for entry 1. It has all experts in one group.
    by_group_count: Vec<Labels>,
    /// Whether K-means converged for all of them.
    converged: bool,
}

impl<'a> Partitions<'a> {
    fn new(points: &'a WeightedPoints, seed: u64) -> Self {
        Self { points, seed, by_group_count: vec![vec![0; points.len()]], converged: true }
    }

    fn last(&self) -> &[usize] {
        self.by_group_count.last().expect("entry 0 is always there")
    }

    /// Runs K-means for `groups` groups, with the last partition as a warm start.
    fn refine_last(&mut self, groups: usize) -> Labels {
        let points = self.points;
        let starts = if points.len() <= FEW_EXPERTS { STARTS_FOR_FEW } else { STARTS };
        let run = |job| {
            let mut rng = random_stream(self.seed, "groups", JOBS * groups + job);
            k_means(points, groups, starts / JOBS, self.last(), &mut rng)
        };
        let clusterings: Vec<_> = (0..JOBS).into_par_iter().map(run).collect();
        let best = clusterings
            .into_iter()
            .min_by(|a, b| points.scatter(&a.labels).total_cmp(&points.scatter(&b.labels)))
            .expect("there are tries");
        self.converged &= best.converged;
        best.labels
    }
}

/// Adds a partition for each number of groups from 1, and measures it. Also returns the most
/// groups that the ratings can tell apart.
fn gather_evidence(
    partitions: &mut Partitions<'_>,
    total_scatter: f64,
    permuted: Option<PermutedPoints<'_>>,
    monitor: Monitor<'_>,
) -> Result<(Vec<Evidence>, usize), Cancelled> {
    let points = partitions.points;
    let most_groups = (2 * points.len() / 3).clamp(1, MOST_GROUPS);
    let mut evidence = Vec::new();
    // Whether a smaller number of groups left no more than chance.
    let mut is_settled = false;
    let dimensions = points.points[0].len();
    let is_narrow = dimensions <= FEW_DIMENSIONS || 2 * dimensions < points.len();
    let mut credible = most_groups;
    for groups in 1..=most_groups {
        monitor.report("weighing the number of schools", groups - 1, Some(most_groups))?;
        let labels = partitions.refine_last(groups);
        let scatter = points.scatter(&labels);
        let leading = points.leading_scatter(&labels);
        let gain = points.scatter(partitions.last()) - scatter;
        let separation = (gain / (leading + NEGLIGIBLE_SCATTER)).clamp(0.0, 1000.0);
        let test = match permuted {
            Some(permuted) if !is_settled => Some(permutation_test(leading, &labels, permuted)),
            _ => None,
        };
        let excess = test.map(|test| test.z_score);
        if is_narrow && test.is_some_and(|test| leading < LEAST_TIMES_CHANCE * test.mean) {
            credible = credible.min(groups);
        }
        let is_chance = excess.is_some_and(|z| z < SIGNIFICANT_Z) || leading < NEGLIGIBLE_SCATTER;
        let needed_separation = if is_chance && !is_narrow {
            SEPARATION_OVER_CHANCE
        } else {
            // With few degrees of freedom, the leading component is itself uncertain.
            SEPARATION_OVER_STRUCTURE + SMALL_PANEL_MARGIN / (points.len() - groups) as f64
        };
        let needed_separation = (!is_settled && groups <= credible).then_some(needed_separation);
        let is_distinct = needed_separation.is_some_and(|needed| separation >= needed);
        is_settled |= is_chance;
        let explained = if total_scatter < NEGLIGIBLE_SCATTER {
            0.0
        } else {
            (1.0 - scatter / total_scatter).max(0.0)
        };
        evidence.push(Evidence {
            groups,
            schools: school_count(&labels),
            explained,
            separation,
            excess,
            rest_is_chance: is_settled,
            is_distinct,
            needed_separation,
            is_best: false,
        });
        partitions.by_group_count.push(labels);
    }
    Ok((evidence, credible))
}

/// The leading scatter among those of permutations within the groups.
#[derive(Clone, Copy)]
struct PermutationTest {
    /// The mean of the permutations.
    mean: f64,
    z_score: f64,
}

fn permutation_test(
    observed: f64,
    labels: &[usize],
    permuted: PermutedPoints<'_>,
) -> PermutationTest {
    let statistics_of = |permutations: Range<usize>| -> Vec<f64> {
        let statistic = |number| permuted(labels, number).leading_scatter(labels);
        permutations.into_par_iter().with_max_len(1).map(statistic).collect()
    };
    let mut statistics = statistics_of(0..FIRST_PERMUTATIONS);
    let is_in_doubt = statistics.iter().any(|statistic| observed < 4.0 * statistic);
    if is_in_doubt {
        statistics.extend(statistics_of(FIRST_PERMUTATIONS..PERMUTATIONS));
    }
    let mean = statistics.iter().sum::<f64>() / statistics.len() as f64;
    let sum_of_squares: f64 = statistics.iter().map(|statistic| (statistic - mean).powi(2)).sum();
    let variance = sum_of_squares / (statistics.len() - 1) as f64;
    let z_score = (observed - mean) / (variance.sqrt() + NEGLIGIBLE_SCATTER);
    PermutationTest { mean, z_score: z_score.clamp(-1000.0, 1000.0) }
}

/// The largest number whose last group is distinct. If that leaves a single school, further groups
/// are added for as long as each is useful. Both thresholds are multiplied by `strictness`.
fn best_group_count(
    evidence: &[Evidence],
    experts: usize,
    total_scatter: f64,
    strictness: f64,
) -> usize {
    let is_distinct = |row: &&Evidence| {
        row.needed_separation.is_some_and(|needed| row.separation >= strictness * needed)
    };
    let distinct = evidence.iter().rfind(is_distinct).map_or(1, |row| row.groups);
    if evidence[distinct - 1].schools > 1 {
        return distinct;
    }
    // Setting any one expert apart explains about one expert's share, so a group must do twice
    // that.
    let useful_gain = USEFUL_SHARE
        .max(2.0 / (experts as f64 - 1.0))
        .max(USEFUL_CHI_SQUARE * experts as f64 / total_scatter);
    let is_useful_step = |fewer: &Evidence, more: &Evidence| {
        !fewer.rest_is_chance && more.explained - fewer.explained >= strictness * useful_gain
    };
    let steps = evidence[distinct - 1..].windows(2);
    distinct + steps.take_while(|pair| is_useful_step(&pair[0], &pair[1])).count()
}

/// The other numbers of schools that a slightly different threshold or start would have given.
fn rival_school_counts(
    partitions: &Partitions<'_>,
    evidence: &[Evidence],
    best: usize,
    total_scatter: f64,
) -> Vec<usize> {
    let points = partitions.points;
    let mut counts = Vec::new();
    for strictness in [1.0 / CLOSE_FACTOR, CLOSE_FACTOR] {
        let groups = best_group_count(evidence, points.len(), total_scatter, strictness);
        counts.push(evidence[groups - 1].schools);
    }
    if best > 1 && points.len() <= FEW_EXPERTS {
        let limit = points.scatter(&partitions.by_group_count[best]) + CLOSE_SHARE * total_scatter;
        for start in 0..STARTS {
            let mut rng = random_stream(partitions.seed, "rival groups", start);
            let found = k_means(points, best, 1, &partitions.by_group_count[0], &mut rng);
            if points.scatter(&found.labels) <= limit {
                counts.push(school_count(&found.labels));
            }
        }
    }
    counts.retain(|&count| count != evidence[best - 1].schools);
    counts.sort_unstable();
    counts.dedup();
    counts
}

/// The number of groups with more than one expert, but at least 1.
fn school_count(labels: &[usize]) -> usize {
    members_of(labels).iter().filter(|members| members.len() > 1).count().max(1)
}

/// Moves each expert who is alone to the nearest school, and numbers the schools from the largest.
pub(super) fn merge_lone_experts(points: &WeightedPoints, groups: &[usize]) -> Labels {
    let members = members_of(groups);
    let mut labels = groups.to_vec();
    for (label, nearest) in labels.iter_mut().zip(points.nearest_groups(groups, 2)) {
        if members[*label].len() == 1 {
            *label = nearest.label;
        }
    }
    renumbered_by_size(&labels)
}
