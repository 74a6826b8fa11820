//! The method as López-Cruz, Larrañaga, DeFelipe and Bielza published it (2014).

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;
use synod_data::{Index, Monitor, Table, random_stream};
use synod_graph::Constraints;
use synod_infer::{Network, Smoothing, fit};
use synod_score::{Score, Scorer};
use synod_search::Search;

use crate::consensus::multinet;
use crate::kmeans::check_cluster_count;
use crate::{Consensus, Distribution, PanelError, Pool, Ratings, School, cluster};

/// The most admissible combinations that are listed, and the most for all experts together.
const MOST_COMBINATIONS: usize = 100_000;
const MOST_JOINT_CELLS: usize = 50_000_000;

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
    if !(1..=10_000_000).contains(&options.draws) {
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
        let draw = |sources: &[(&Distribution, usize)]| {
            outcomes.select(&draw_outcomes(sources, options.seed, number))
        };
        let rows = match options.representative {
            Representative::Centre => draw(&[(&school.centre, options.draws)]),
            Representative::Proportional => {
                let members = school.members.iter().map(|&member| &joints[member]);
                draw(
                    &members.zip(apportion(&school.divergences, options.draws)).collect::<Vec<_>>(),
                )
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
        uncertainty: None,
        // This K-means has no limit.
        clustering_converged: true,
    })
}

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
    let (mut running, mut given) = (0.0, 0);
    let share = |divergence| {
        running += closeness(divergence);
        let due = (running / total * draws as f64).round() as usize;
        due - std::mem::replace(&mut given, due)
    };
    divergences.iter().map(share).collect()
}

fn draw_outcomes(sources: &[(&Distribution, usize)], seed: u64, school: usize) -> Vec<usize> {
    let mut rng = random_stream(seed, "school draws", school);
    let mut drawn = Vec::new();
    for &(source, count) in sources {
        let outcomes =
            WeightedIndex::new(source.probabilities()).expect("a distribution sums to 1");
        drawn.extend((0..count).map(|_| rng.sample(&outcomes)));
    }
    drawn
}

#[cfg(test)]
mod tests {
    #[test]
    fn draws_follow_closeness_and_add_up() {
        assert_eq!(super::apportion(&[0.0, 0.5, 0.5], 100), [50, 25, 25]);
        assert_eq!(super::apportion(&[0.1; 3], 100), [33, 34, 33]);
    }
}
