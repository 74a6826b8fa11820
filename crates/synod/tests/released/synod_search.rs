//! The items of `synod-search` 0.1.0.

use std::fmt::Debug;

use synod_data::{Cancelled, Monitor};
use synod_graph::{Constraints, Dag};
use synod_score::{Scorer, StructurePrior};
use synod_search::{Found, Posterior, SamplerOptions, Search, TabuOptions, plausible_graphs};

use crate::macros::Auto;

fields! {
    open Found { dag: Dag, score: f64 }
    open Posterior { arcs: Vec<Vec<f64>>, features: Vec<Vec<f64>>, rounds: Vec<(usize, f64)> }
    open SamplerOptions { seed: u64, steps: Option<usize> }
    open TabuOptions { tenure: usize, patience: usize }
}

variants! {
    open Search { ThickThinning, HillClimbing, Tabu(TabuOptions) }
}

implements! {
    [Clone + Debug + PartialEq + Auto] Found, Posterior;
    [Copy + Debug + Default + Eq + Auto] TabuOptions;
    [Copy + Debug + Eq + Auto] SamplerOptions, Search;
}

functions! {
    fn Posterior::exact(
        scorer: Option<&mut Scorer<'_>>, prior: &dyn StructurePrior, constraints: &Constraints,
    ) -> Posterior;
    fn Posterior::sampled(
        scorer: &mut Scorer<'_>, prior: &dyn StructurePrior, constraints: &Constraints,
        options: SamplerOptions, monitor: Monitor<'_>,
    ) -> Result<Posterior, Cancelled>;
    fn Posterior::of_draws(dags: &[Dag], prior: &dyn StructurePrior, nodes: usize) -> Posterior;
    fn SamplerOptions::new(seed: u64) -> SamplerOptions;
    fn Search::run(
        this: Search, scorer: &mut Scorer<'_>, constraints: &Constraints, monitor: Monitor<'_>,
    ) -> Result<Found, Cancelled>;
    fn Search::run_with_prior(
        this: Search, scorer: &mut Scorer<'_>, prior: &dyn StructurePrior,
        constraints: &Constraints, monitor: Monitor<'_>,
    ) -> Result<Found, Cancelled>;
    fn plausible_graphs(
        scorer: &mut Scorer<'_>, prior: &dyn StructurePrior, constraints: &Constraints, seed: u64,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Dag>, Cancelled>;
}
