//! Choosing the threshold of the consensus by simulation.

use synod_data::{Index, Monitor, Table, random_stream};
use synod_graph::{Comparison, Pdag, resolve};
use synod_infer::simulate_like_checked;

use super::plan::Plan;
use crate::Error;

pub(super) const TABLES: usize = 8;
const MOST_REPLICATES: usize = 40;
/// The thresholds tried are the multiples of one over this.
const STEPS: usize = 20;

pub(super) const UNCONVERGED: &str = "a regression (L-BFGS) that simulates tables for --threshold auto did not converge, so the threshold may be off; consider giving one";

pub(super) struct Chosen {
    pub(super) threshold: f64,
    /// Whether every regression behind the simulated tables converged.
    pub(super) converged: bool,
}

/// Takes the graph learned from `table` as the truth, simulates `tables` of the same size from it, and
/// returns the threshold at which their consensus comes nearest to perfect precision and recall.
pub(super) fn by_simulation(
    plan: &Plan,
    table: &Table,
    tables: usize,
    replicates: usize,
    monitor: Monitor<'_>,
) -> Result<Chosen, Error> {
    let (truth, _) =
        resolve(&plan.run(&Index::new(table), Monitor::default())?.edges, &plan.constraints);
    let (reference, replicates) = (Pdag::from(&truth), replicates.min(MOST_REPLICATES));
    let tick = monitor.ticker("choosing the threshold", tables * replicates);
    let mut distances: Vec<_> = (1..STEPS).map(|step| (step as f64 / STEPS as f64, 0.0)).collect();
    let mut converged = true;
    for number in 0..tables {
        let (simulated, is_fitted) = simulate_like_checked(
            table,
            &truth,
            &mut random_stream(plan.settings.seed, "threshold", number),
        )?;
        converged &= is_fitted;
        let votes = plan.vote(&simulated, 0..replicates, &tick)?;
        for (threshold, sum) in &mut distances {
            let comparison = Comparison::new(
                &Pdag::from_edges(truth.node_count(), &plan.consensus(&votes, *threshold)),
                &reference,
            );
            *sum += libm::hypot(1.0 - comparison.precision(), 1.0 - comparison.recall());
        }
    }
    // The lowest of equally good thresholds is taken: real edges are weaker than those that were found.
    let (threshold, _) =
        distances.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are steps");
    Ok(Chosen { threshold, converged })
}
