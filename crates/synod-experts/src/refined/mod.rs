//! The refined method: any width, gaps, a chosen number of schools, and its uncertainty.

mod choice;
mod cloud;
mod form;
mod habits;
mod intervals;
mod joints;
mod resample;
mod uncertainty;

use rayon::prelude::*;
use synod_data::{Index, Monitor, random_stream};
use synod_graph::Constraints;
use synod_infer::Network;
use synod_search::{Search, TabuOptions};

pub use self::choice::Evidence;
use self::choice::{Choice, choose, without_loners};
use self::cloud::{Cloud, Division, Sketch, members};
use self::form::Form;
use self::habits::Habits;
pub use self::intervals::Intervals;
use self::intervals::{Frequencies, intervals};
use self::joints::{Joints, draw, joints};
use self::uncertainty::Resample;
pub use self::uncertainty::Uncertainty;
use crate::consensus::multinet;
use crate::kmeans::check_cluster_count;
use crate::ratings::rows_in;
use crate::{Consensus, PanelError, Pool, Ratings, School, SkipLogic};

/// Where there are no ratings, a school's network is learned from so many draws from its members.
const SCHOOL_DRAWS: usize = 50_000;
const RESAMPLE_STARTS: usize = 4;

/// Settings of the refined method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefinedOptions {
    /// The number of schools. By default the evidence chooses it.
    pub clusters: Option<usize>,
    /// How the centre of a school is formed, from which its members' divergences are measured.
    pub pool: Pool,
    /// Measures divergences on this many draws, even where all combinations could be listed.
    pub samples: Option<usize>,
    /// How often the items are resampled; 0 for not at all.
    pub resamples: usize,
    /// The variable given whose states intervals are wanted too.
    pub target: Option<usize>,
    /// The seed of everything random.
    pub seed: u64,
}

impl Default for RefinedOptions {
    fn default() -> Self {
        Self {
            clusters: None,
            pool: Pool::default(),
            samples: None,
            resamples: 200,
            target: None,
            seed: 1,
        }
    }
}

/// Learns a network for each expert, finds the schools, and learns each school's network from its ratings.
pub fn refined_consensus(
    ratings: &Ratings,
    constraints: &Constraints,
    options: &RefinedOptions,
    monitor: Monitor<'_>,
) -> Result<Consensus, PanelError> {
    let (skip_logic, seed) = (ratings.skip_logic(), options.seed);
    options.check(ratings.experts().len())?;
    let form = Form::new(ratings.table(), skip_logic, constraints)?;
    let tick = monitor.ticker("learning the experts' networks", ratings.experts().len());
    let networks = ratings
        .by_expert()
        .par_iter()
        .map(|rows| {
            tick()?;
            form.learn(rows, Search::HillClimbing)
        })
        .collect::<Result<Vec<_>, _>>()?;
    monitor.report("comparing the experts", 0, None)?;
    let joints = joints(&networks, skip_logic, options.samples, seed)?;

    let habits = Habits::new(ratings, &networks)?;
    let shuffler = |labels: &[usize], number| {
        habits.cloud(&resample::shuffled(
            ratings,
            labels,
            &mut random_stream(seed, "shuffles", number),
        ))
    };
    let choice = choose(
        &habits.cloud(ratings.by_expert()),
        options.clusters,
        Some(&shuffler),
        seed,
        monitor,
    )?;
    monitor.report("learning the schools' networks", 0, None)?;
    let learn_school = |members: &[usize], _: &[Network]| {
        form.learn(&ratings.rows_of_all(members), Search::Tabu(TabuOptions::default()))
    };
    let mut consensus =
        assemble(networks, joints, &choice, skip_logic, options.pool, learn_school)?;

    let tick = monitor.ticker("resampling the items", options.resamples);
    let frequencies = |rows_of: &[Vec<usize>]| {
        let indexes: Vec<_> = consensus
            .schools
            .iter()
            .map(|school| Index::of_rows(ratings.table(), &rows_in(&school.members, rows_of)))
            .collect();
        Frequencies::new(&indexes, consensus.model.weights(), options.target)
    };
    let resample = |number| -> Result<_, PanelError> {
        let mut rng = random_stream(seed, "item resamples", number);
        let rows_of = resample::resampled(ratings, &mut rng);
        let (labels, converged) = if consensus.schools.len() == 1 {
            (choice.labels.clone(), true)
        } else {
            let cloud = habits.cloud(&rows_of);
            let Division { labels: groups, converged } = cloud.divide(
                members(&choice.groups).len(),
                RESAMPLE_STARTS,
                &choice.groups,
                &mut rng,
            );
            let labels =
                if options.clusters.is_some() { groups } else { without_loners(&cloud, &groups) };
            (labels, converged)
        };
        tick()?;
        Ok((Resample { labels, frequencies: frequencies(&rows_of) }, converged))
    };
    let (resamples, converged): (Vec<_>, Vec<bool>) =
        (0..options.resamples).into_par_iter().map(resample).collect::<Result<_, _>>()?;
    consensus.clustering_converged &= !converged.contains(&false);
    if !resamples.is_empty() {
        let intervals = intervals(
            &consensus.model,
            options.target,
            skip_logic,
            &frequencies(ratings.by_expert()),
            &resamples,
        )?;
        consensus.uncertainty = Some(Uncertainty::new(&choice.labels, &resamples, intervals));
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
    // On this scale a squared distance is about χ², as for ratings.
    let sketch = Sketch::new(joints.outcomes.row_count());
    let points = joints
        .joints
        .iter()
        .map(|joint| sketch.of(joint.probabilities().iter().map(|p| 2.0 * p.sqrt())))
        .collect();
    let choice = choose(
        &Cloud { points, weights: vec![1.0; networks.len()] },
        options.clusters,
        None,
        options.seed,
        monitor,
    )?;
    monitor.report("learning the schools' networks", 0, None)?;
    assemble(networks, joints, &choice, &skip_logic, options.pool, |members, networks| {
        let own: Vec<_> = members.iter().map(|&member| networks[member].clone()).collect();
        if own.iter().all(|network| *network == own[0]) && constraints.admits(own[0].dag()) {
            return Ok(own[0].clone());
        }
        let drawn = draw(&own, &skip_logic, SCHOOL_DRAWS, options.seed)?;
        Form::new(&drawn, &skip_logic, constraints)?
            .learn(&Vec::from_iter(0..drawn.row_count()), Search::Tabu(TabuOptions::default()))
    })
}

impl RefinedOptions {
    fn check(&self, experts: usize) -> Result<(), PanelError> {
        check_cluster_count(self.clusters.unwrap_or(1), experts)?;
        if self.resamples > 100_000 {
            Err(PanelError::ResampleCount(self.resamples))
        } else {
            Ok(())
        }
    }
}

fn assemble(
    networks: Vec<Network>,
    Joints { outcomes, joints, sampling_error }: Joints,
    choice: &Choice,
    skip_logic: &SkipLogic,
    pool: Pool,
    learn_school: impl Fn(&[usize], &[Network]) -> Result<Network, PanelError> + Sync,
) -> Result<Consensus, PanelError> {
    let schools: Vec<_> = members(&choice.labels)
        .into_par_iter()
        .map(|members| School::of(&joints, members, pool))
        .collect();
    let learned = schools
        .par_iter()
        .map(|school| learn_school(&school.members, &networks))
        .collect::<Result<_, _>>()?;
    let model = multinet(&schools, learned, skip_logic.variables())?;
    Ok(Consensus {
        networks,
        outcomes,
        joints,
        sampling_error,
        schools,
        model,
        evidence: choice.evidence.clone(),
        outliers: choice.outliers.clone(),
        uncertainty: None,
        clustering_converged: choice.converged,
    })
}
