//! How many schools there are, and who belongs to none.

use rayon::prelude::*;
use synod_data::{Cancelled, Monitor, random_stream};

use super::cloud::{Cloud, Labels, members};

const MOST_GROUPS: usize = 12;
const STARTS: usize = 24;
/// The shuffles of a test; the first few settle a clear case.
const SHUFFLES: usize = 30;
const FIRST_SHUFFLES: usize = 6;
/// Experts differ by more than chance past this many standard deviations of the shuffles.
const BEYOND_CHANCE: f64 = 3.5;
/// The separation needed where what remains is chance. Where it is not, twice the remaining direction is
/// needed, which is just above the 1.75 that comes from halving a single bell curve.
const CLEAR_OF_CHANCE: f64 = 1.3;
const CLEAR_OF_HABITS: f64 = 2.0;
/// Where experts differ greatly but by degrees, a group is worth having if it explains this share of the
/// differences, and this χ² for each rating, which is about 0.03 nats.
const USEFUL_SHARE: f64 = 0.05;
const USEFUL_SIZE: f64 = 0.06;
/// An outlier is so many times the median expert's squared distance from the nearest group.
const OUTLYING: f64 = 5.0;
/// Less scatter than this is rounding.
const NOTHING: f64 = 1e-12;

/// What speaks for one number of groups.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// The number of groups.
    pub groups: usize,
    /// How many of them have more than one expert.
    pub schools: usize,
    /// The share of the differences between experts that the groups explain.
    pub explained: f64,
    /// What the last group added to that, over what the strongest remaining direction holds. It is
    /// near 1 for an arbitrary cut, and at most 1000.
    pub separation: f64,
    /// By how many standard deviations that direction exceeds its size when ratings are shuffled within
    /// the groups. It is measured until a number of groups leaves no more than chance.
    pub excess: Option<f64>,
    /// Whether that excess is small enough to be chance.
    pub rest_is_chance: bool,
    /// Whether the separation is enough for the last group to stand apart, and not shade into another.
    pub is_distinct: bool,
    /// Whether this number is the one that the evidence favours.
    pub is_best: bool,
}

/// The experts once their ratings are shuffled within the given groups, for each number of a shuffle.
pub(super) type Shuffler<'a> = &'a (dyn Fn(&[usize], usize) -> Cloud + Sync);

pub(super) struct Choice {
    pub(super) evidence: Vec<Evidence>,
    /// The groups before lone experts joined a school.
    pub(super) groups: Labels,
    /// The schools, largest first.
    pub(super) labels: Labels,
    pub(super) outliers: Vec<usize>,
    /// Whether K-means converged for every number of groups.
    pub(super) converged: bool,
}

/// With `clusters` given, the evidence is still gathered, and a lone expert may be a school.
pub(super) fn choose(
    cloud: &Cloud,
    clusters: Option<usize>,
    shuffler: Option<Shuffler<'_>>,
    seed: u64,
    monitor: Monitor<'_>,
) -> Result<Choice, Cancelled> {
    let experts = cloud.points.len();
    let most = (2 * experts / 3).clamp(1, MOST_GROUPS);
    let mut converged = true;
    let mut divide = |groups, known: &[usize]| {
        let tries: Vec<_> = (0..4)
            .into_par_iter()
            .map(|job| {
                cloud.divide(
                    groups,
                    STARTS / 4,
                    known,
                    &mut random_stream(seed, "groups", 4 * groups + job),
                )
            })
            .collect();
        let best = tries
            .into_iter()
            .min_by(|a, b| cloud.scatter(&a.labels).total_cmp(&cloud.scatter(&b.labels)))
            .expect("there are tries");
        converged &= best.converged;
        best.labels
    };
    let (mut partitions, mut evidence) = (vec![vec![0; experts]], Vec::new());
    let (total, mut best, mut is_settled) = (cloud.scatter(&partitions[0]), 1, false);
    for groups in 1..=most {
        monitor.report("weighing the number of schools", groups - 1, Some(most))?;
        let (fewer, labels) = (&partitions[groups - 1], divide(groups, &partitions[groups - 1]));
        let (scatter, remaining) = (cloud.scatter(&labels), cloud.strongest_direction(&labels));
        let separation =
            ((cloud.scatter(fewer) - scatter) / (remaining + NOTHING)).clamp(0.0, 1000.0);
        let excess =
            shuffler.filter(|_| !is_settled).map(|shuffler| excess(remaining, &labels, shuffler));
        let is_chance = excess.is_some_and(|excess| excess < BEYOND_CHANCE) || remaining < NOTHING;
        // With few experts left over, the remaining direction is itself uncertain.
        let needed = if is_chance {
            CLEAR_OF_CHANCE
        } else {
            CLEAR_OF_HABITS + 4.0 / (experts - groups) as f64
        };
        let is_distinct = !is_settled && separation >= needed;
        if is_distinct {
            best = groups;
        }
        is_settled |= is_chance;
        let schools = members(&labels).iter().filter(|members| members.len() > 1).count().max(1);
        evidence.push(Evidence {
            groups,
            schools,
            explained: if total < NOTHING { 0.0 } else { (1.0 - scatter / total).max(0.0) },
            separation,
            excess,
            rest_is_chance: is_settled,
            is_distinct,
            is_best: false,
        });
        partitions.push(labels);
    }
    if evidence[best - 1].schools == 1 {
        // Setting any one expert apart explains about one expert's share, so a group must do twice that.
        let useful = USEFUL_SHARE
            .max(2.0 / (experts as f64 - 1.0))
            .max(USEFUL_SIZE * experts as f64 / total);
        best += evidence[best - 1..]
            .windows(2)
            .take_while(|pair| {
                !pair[0].rest_is_chance && pair[1].explained - pair[0].explained >= useful
            })
            .count();
    }
    evidence[best - 1].is_best = true;

    let wanted = clusters.unwrap_or(best);
    let groups =
        partitions.get(wanted).cloned().unwrap_or_else(|| divide(wanted, &partitions[most]));
    let prices: Vec<_> = cloud.nearest(&groups, 1).into_iter().map(|(_, price)| price).collect();
    let (mut sorted, sizes) = (prices.clone(), members(&groups));
    sorted.sort_by(f64::total_cmp);
    let is_outlier = |&expert: &usize| {
        prices[expert] > OUTLYING * sorted[experts / 2] + NOTHING
            || clusters.is_none() && experts > 1 && sizes[groups[expert]].len() == 1
    };
    let labels = if clusters.is_some() { by_size(&groups) } else { without_loners(cloud, &groups) };
    Ok(Choice {
        evidence,
        outliers: (0..experts).filter(is_outlier).collect(),
        groups,
        labels,
        converged,
    })
}

fn excess(remaining: f64, labels: &[usize], shuffler: Shuffler<'_>) -> f64 {
    let shuffled = |numbers: std::ops::Range<usize>| {
        numbers
            .into_par_iter()
            .map(|number| shuffler(labels, number).strongest_direction(labels))
            .collect::<Vec<_>>()
    };
    let mut sizes = shuffled(0..FIRST_SHUFFLES);
    if sizes.iter().any(|size| remaining < 4.0 * size) {
        sizes.extend(shuffled(FIRST_SHUFFLES..SHUFFLES));
    }
    let mean = sizes.iter().sum::<f64>() / sizes.len() as f64;
    let variance =
        sizes.iter().map(|size| (size - mean).powi(2)).sum::<f64>() / (sizes.len() - 1) as f64;
    ((remaining - mean) / (variance.sqrt() + NOTHING)).clamp(-1000.0, 1000.0)
}

/// Each expert who is alone joins the nearest school.
pub(super) fn without_loners(cloud: &Cloud, groups: &[usize]) -> Labels {
    let sizes = members(groups);
    by_size(
        &groups
            .iter()
            .zip(cloud.nearest(groups, 2))
            .map(|(&own, (nearest, _))| if sizes[own].len() > 1 { own } else { nearest })
            .collect::<Vec<_>>(),
    )
}

fn by_size(labels: &[usize]) -> Labels {
    let (mut groups, mut renamed) = (members(labels), labels.to_vec());
    groups.sort_by_key(|members| (std::cmp::Reverse(members.len()), members.first().copied()));
    groups
        .iter()
        .enumerate()
        .for_each(|(label, members)| members.iter().for_each(|&member| renamed[member] = label));
    renamed
}
