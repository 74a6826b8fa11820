//! Choosing the threshold of a consensus by simulation.

use synod_data::{Index, Monitor, Table, random_stream};
use synod_graph::{Comparison, Pdag, resolve};
use synod_infer::simulate_like_checked;

use crate::LearnError;
use crate::jobs::Jobs;
use crate::plan::Plan;

const MOST_REPLICATES: usize = 40;
/// The thresholds tried are the multiples of one over this.
const STEPS: usize = 20;

pub(crate) struct Chosen {
    pub(crate) threshold: f64,
    /// Whether every regression behind the simulated tables converged.
    pub(crate) converged: bool,
}

struct Candidate {
    threshold: f64,
    /// From perfect precision and recall, summed over the simulated tables.
    distance: f64,
}

/// Takes the graph learned from `table` as the truth, simulates `tables` of the same size from it, and
/// returns the threshold at which their consensus comes nearest to perfect precision and recall.
pub(crate) fn by_simulation(
    plan: &Plan,
    table: &Table,
    tables: usize,
    replicates: usize,
    monitor: Monitor<'_>,
) -> Result<Chosen, LearnError> {
    let replicates = replicates.min(MOST_REPLICATES);
    let jobs = Jobs::new(monitor, "choosing the threshold", tables * replicates);
    let learned = jobs.run_uncounted(|monitor| plan.run(&Index::new(table), monitor))?;
    let (truth, _) = resolve(&learned.edges, &plan.constraints);
    let reference = Pdag::from(&truth);

    let mut candidates: Vec<_> = (1..STEPS)
        .map(|step| Candidate { threshold: step as f64 / STEPS as f64, distance: 0.0 })
        .collect();
    let mut converged = true;
    for number in 0..tables {
        let mut rng = random_stream(plan.settings.seed, "threshold", number);
        let (simulated, fit_converged) = simulate_like_checked(table, &truth, &mut rng)?;
        converged &= fit_converged;
        let votes = plan.vote(&simulated, 0..replicates, &jobs)?;
        for candidate in &mut candidates {
            let edges = plan.consensus(&votes, candidate.threshold);
            let graph = Pdag::from_edges(truth.node_count(), &edges);
            let found = Comparison::new(&graph, &reference);
            candidate.distance += libm::hypot(1.0 - found.precision(), 1.0 - found.recall());
        }
    }
    // The lowest of equally good thresholds is taken: real edges are weaker than those that were found.
    let best = candidates.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance));
    Ok(Chosen { threshold: best.expect("there are candidates").threshold, converged })
}
