//! The refined method. Unlike the published one, it takes forms of any width and missing values,
//! chooses the number of schools, and measures its own uncertainty.

mod bootstrap;
mod choice;
mod expert_profiles;
mod frequencies;
mod hartigan;
mod intervals;
mod joints;
mod learner;
mod options;
mod outliers;
mod points;
mod resample;
mod sketch;

use rayon::prelude::*;
use synod_data::{Monitor, random_stream};
use synod_graph::Constraints;
use synod_infer::Network;
use synod_search::{Search, TabuOptions};

use self::bootstrap::Bootstrap;
use self::choice::{Choice, choose_schools};
use self::expert_profiles::ExpertProfiles;
use self::joints::{Joints, joints, sample_mixture};
use self::learner::NetworkLearner;
pub use self::options::RefinedOptions;
use self::points::WeightedPoints;
use self::resample::permuted_rows;
use self::sketch::CountSketch;
use crate::consensus::multinet;
use crate::partition::members_of;
use crate::{Consensus, Distribution, PanelError, Pool, Ratings, School, SkipLogic};

/// Without ratings, a school's network is learned from this many draws from its members' networks.
const SCHOOL_DRAWS: usize = 50_000;

/// Learns a network for each expert, finds the schools, and learns each school's network from its
/// ratings.
pub fn refined_consensus(
    ratings: &Ratings,
    constraints: &Constraints,
    options: &RefinedOptions,
    monitor: Monitor<'_>,
) -> Result<Consensus, PanelError> {
    let skip_logic = ratings.skip_logic();
    options.check(ratings.experts().len())?;
    let learner = NetworkLearner::new(ratings.table(), skip_logic, constraints)?;
    let tick = monitor.ticker("learning the experts' networks", ratings.experts().len());
    let learn_expert = |rows: &Vec<usize>| {
        tick()?;
        learner.learn(rows, Search::HillClimbing)
    };
    let networks: Vec<_> =
        ratings.by_expert().par_iter().map(learn_expert).collect::<Result<_, _>>()?;

    monitor.report("comparing the experts", 0, None)?;
    let joints = joints(&networks, skip_logic, options.samples, options.seed)?;
    let profiles = ExpertProfiles::new(ratings, &networks)?;
    let points = profiles.points(ratings.by_expert());
    let permuted = |labels: &[usize], number| {
        let mut rng = random_stream(options.seed, "shuffles", number);
        profiles.points(&permuted_rows(ratings, labels, &mut rng))
    };
    let choice = choose_schools(&points, options.clusters, Some(&permuted), options.seed, monitor)?;

    monitor.report("learning the schools' networks", 0, None)?;
    let learn_school = |members: &[usize], _: &[Network]| {
        learner.learn(&ratings.rows_of_all(members), Search::Tabu(TabuOptions::default()))
    };
    let mut consensus =
        assemble(networks, joints, &choice, skip_logic, options.pool, learn_school)?;

    if options.resamples > 0 {
        let bootstrap = Bootstrap {
            ratings,
            profiles: &profiles,
            choice: &choice,
            consensus: &consensus,
            options,
        };
        let (uncertainty, converged) = bootstrap.run(monitor)?;
        consensus.uncertainty = Some(uncertainty);
        consensus.clustering_converged &= converged;
    }
    Ok(consensus)
}

/// Finds the schools among `networks` that experts built themselves.
///
/// # Panics
/// Unless all have the same variables, in the order of their names.
pub fn network_consensus(
    networks: Vec<Network>,
    constraints: &Constraints,
    options: &RefinedOptions,
    monitor: Monitor<'_>,
) -> Result<Consensus, PanelError> {
    options.check(networks.len())?;
    let skip_logic = SkipLogic::none(networks[0].variables().to_vec());
    monitor.report("comparing the experts", 0, None)?;
    let joints = joints(&networks, &skip_logic, options.samples, options.seed)?;
    let points = hellinger_points(&joints);
    let choice = choose_schools(&points, options.clusters, None, options.seed, monitor)?;

    monitor.report("learning the schools' networks", 0, None)?;
    let learn_school = |members: &[usize], networks: &[Network]| {
        let of_members: Vec<_> = members.iter().map(|&member| networks[member].clone()).collect();
        merge_networks(&of_members, &skip_logic, constraints, options.seed)
    };
    assemble(networks, joints, &choice, &skip_logic, options.pool, learn_school)
}

/// Each joint as the point 2√p. A squared distance is then about χ², as it is for ratings.
fn hellinger_points(Joints { outcomes, joints, .. }: &Joints) -> WeightedPoints {
    let sketch = CountSketch::new(outcomes.row_count());
    let point =
        |joint: &Distribution| sketch.project(joint.probabilities().iter().map(|p| 2.0 * p.sqrt()));
    WeightedPoints { points: joints.iter().map(point).collect(), weights: vec![1.0; joints.len()] }
}

/// One network for the equal mixture of `networks`. It is learned from a sample, unless they are
/// all the same network and the constraints admit it.
fn merge_networks(
    networks: &[Network],
    skip_logic: &SkipLogic,
    constraints: &Constraints,
    seed: u64,
) -> Result<Network, PanelError> {
    let first = &networks[0];
    if networks.iter().all(|network| network == first) && constraints.admits(first.dag()) {
        return Ok(first.clone());
    }
    let sample = sample_mixture(networks, skip_logic, SCHOOL_DRAWS, seed)?;
    let learner = NetworkLearner::new(&sample, skip_logic, constraints)?;
    learner.learn(&Vec::from_iter(0..sample.row_count()), Search::Tabu(TabuOptions::default()))
}

/// Builds the chosen schools and their multinet. `learn_school` takes the members of one school
/// and the networks of all experts.
fn assemble(
    networks: Vec<Network>,
    Joints { outcomes, joints, sampling_error }: Joints,
    choice: &Choice,
    skip_logic: &SkipLogic,
    pool: Pool,
    learn_school: impl Fn(&[usize], &[Network]) -> Result<Network, PanelError> + Sync,
) -> Result<Consensus, PanelError> {
    let schools: Vec<_> = members_of(&choice.schools)
        .into_par_iter()
        .map(|members| School::with_outliers(&joints, members, &choice.outliers, pool))
        .collect();
    let school_networks = schools
        .par_iter()
        .map(|school| learn_school(&school.core(&choice.outliers), &networks))
        .collect::<Result<_, _>>()?;
    let model = multinet(&schools, school_networks, skip_logic.variables())?;
    Ok(Consensus {
        networks,
        outcomes,
        joints,
        sampling_error,
        schools,
        model,
        evidence: choice.evidence.clone(),
        outliers: choice.outliers.clone(),
        explained: Some(choice.explained),
        rival_counts: choice.rivals.clone(),
        uncertainty: None,
        clustering_converged: choice.converged,
    })
}
