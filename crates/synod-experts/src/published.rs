//! The method as López-Cruz, Larrañaga, DeFelipe and Bielza published it (2014).

use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use rayon::prelude::*;
use synod_data::{Index, Monitor, Table, random_stream};
use synod_graph::Constraints;
use synod_infer::{Network, Smoothing, fit};
use synod_score::{Score, Scorer};
use synod_search::Search;

use crate::consensus::multinet;
use crate::school::check_cluster_count;
use crate::{Consensus, Distribution, PanelError, Pool, Ratings, School, cluster};

/// The most admissible combinations that are listed, and the most for all experts together.
const MOST_COMBINATIONS: usize = 100_000;
const MOST_JOINT_CELLS: usize = 50_000_000;
const MOST_DRAWS: usize = 10_000_000;

/// The rows from which a school's network is learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Representative {
    /// Draws from each member's joint, in proportion to 1 minus its divergence from the centre.
    #[default]
    Proportional,
    /// Draws from the centre.
    Centre,
    /// The members' own ratings.
    Ratings,
}

/// Settings of the published method. The defaults are the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PublishedOptions {
    /// How a school's centre is formed.
    pub pool: Pool,
    /// What a school's network is learned from.
    pub representative: Representative,
    /// The rows drawn for each school. The paper gives no value.
    pub draws: usize,
    /// The seed of the clustering and the draws.
    pub seed: u64,
}

impl Default for PublishedOptions {
    fn default() -> Self {
        Self {
            pool: Pool::default(),
            representative: Representative::default(),
            draws: 10_000,
            seed: 1,
        }
    }
}

/// Learns a network for each expert, finds `clusters` schools, and builds their multinet.
pub fn published_consensus(
    ratings: &Ratings,
    clusters: usize,
    constraints: &Constraints,
    options: &PublishedOptions,
    monitor: Monitor<'_>,
) -> Result<Consensus, PanelError> {
    let experts = ratings.experts().len();
    check_cluster_count(clusters, experts)?;
    if !(1..=MOST_DRAWS).contains(&options.draws) {
        return Err(PanelError::DrawCount(options.draws));
    }
    let outcomes =
        ratings.skip_logic().admissible(MOST_COMBINATIONS.min(MOST_JOINT_CELLS / experts))?;
    let codes = outcomes.codes()?;

    let tick = monitor.ticker("learning the experts' networks", experts);
    let learn_expert = |expert| -> Result<_, PanelError> {
        let network = learn_network(&ratings.table().select(ratings.rows_of(expert)), constraints)?;
        let joint = Distribution::from_ln_weights(network.ln_probabilities(&codes));
        tick()?;
        Ok((network, joint))
    };
    let (networks, joints): (Vec<_>, Vec<_>) =
        (0..experts).into_par_iter().map(learn_expert).collect::<Result<_, _>>()?;

    let schools = cluster(&joints, clusters, options.pool, options.seed, monitor)?;
    let learn_school = |(number, school): (usize, &School)| {
        let mut rng = random_stream(options.seed, "school draws", number);
        let rows = match options.representative {
            Representative::Centre => {
                outcomes.select(&draw_outcomes(&school.centre, options.draws, &mut rng))
            }
            Representative::Proportional => {
                outcomes.select(&draw_from_members(school, &joints, options.draws, &mut rng))
            }
            Representative::Ratings => {
                ratings.table().select(&ratings.rows_of_all(&school.members))
            }
        };
        learn_network(&rows, constraints)
    };
    let school_networks =
        schools.par_iter().enumerate().map(learn_school).collect::<Result<_, _>>()?;
    let model = multinet(&schools, school_networks, ratings.skip_logic().variables())?;
    Ok(Consensus {
        networks,
        outcomes,
        joints,
        sampling_error: None,
        schools,
        model,
        evidence: Vec::new(),
        outliers: Vec::new(),
        explained: None,
        rival_counts: Vec::new(),
        uncertainty: None,
        // This K-means has no limit on its rounds.
        clustering_converged: true,
    })
}

/// The paper's learner: thick thinning with the K2 score, then Laplace smoothing.
fn learn_network(rows: &Table, constraints: &Constraints) -> Result<Network, PanelError> {
    let index = Index::new(rows);
    let mut scorer = Scorer::new(&index, Score::K2).expect("K2 suits any categorical table");
    let found = Search::ThickThinning.run(&mut scorer, constraints, Monitor::default())?;
    Ok(fit(rows, &found.dag, Smoothing::PerCell(1.0), Monitor::default())?)
}

/// Shares `draws` in proportion to 1 − divergence. Rounding the running sum loses no draw.
fn apportion(divergences: &[f64], draws: usize) -> Vec<usize> {
    let closeness = |divergence: &f64| (1.0 - divergence).max(f64::EPSILON);
    let total: f64 = divergences.iter().map(closeness).sum();
    let mut running_closeness = 0.0;
    let mut given_so_far = 0;
    let mut shares = Vec::new();
    for divergence in divergences {
        running_closeness += closeness(divergence);
        let due_so_far = (running_closeness / total * draws as f64).round() as usize;
        shares.push(due_so_far - given_so_far);
        given_so_far = due_so_far;
    }
    shares
}

/// Draws outcomes from the members' joints, more from those nearer the centre.
fn draw_from_members(
    school: &School,
    joints: &[Distribution],
    draws: usize,
    rng: &mut impl Rng,
) -> Vec<usize> {
    let mut drawn = Vec::new();
    for (&member, share) in school.members.iter().zip(apportion(&school.divergences, draws)) {
        drawn.extend(draw_outcomes(&joints[member], share, rng));
    }
    drawn
}

fn draw_outcomes(source: &Distribution, draws: usize, rng: &mut impl Rng) -> Vec<usize> {
    let outcomes = WeightedIndex::new(source.probabilities()).expect("a distribution sums to 1");
    (0..draws).map(|_| rng.sample(&outcomes)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn draws_follow_closeness_and_add_up() {
        assert_eq!(super::apportion(&[0.0, 0.5, 0.5], 100), [50, 25, 25]);
        assert_eq!(super::apportion(&[0.1; 3], 100), [33, 34, 33]);
    }
}
