//! Choosing the threshold of the consensus by simulation.

use synod_data::{Index, Monitor, Table, random_stream};
use synod_graph::{Comparison, Pdag, resolve};
use synod_infer::simulate_like;

use super::plan::Plan;
use crate::Error;

const TABLES: usize = 8;
const MOST_REPLICATES: usize = 40;
/// The thresholds tried are the multiples of one over this.
const STEPS: usize = 20;

/// Takes the graph learned from all rows as the truth, simulates tables of the same size from it, and
/// returns the threshold at which their consensus comes nearest to perfect precision and recall.
pub(super) fn by_simulation(
    plan: &Plan,
    table: &Table,
    replicates: usize,
    monitor: Monitor<'_>,
) -> Result<f64, Error> {
    let (truth, _) =
        resolve(&plan.run(&Index::new(table), Monitor::default())?.edges, &plan.constraints);
    let (reference, replicates) = (Pdag::from(&truth), replicates.min(MOST_REPLICATES));
    let tick = monitor.ticker("choosing the threshold", TABLES * replicates);
    let mut distances: Vec<_> = (1..STEPS).map(|step| (step as f64 / STEPS as f64, 0.0)).collect();
    for number in 0..TABLES {
        let simulated = simulate_like(
            table,
            &truth,
            &mut random_stream(plan.settings.seed, "threshold", number),
        )?;
        let votes = plan.vote(&simulated, 0..replicates, &tick)?;
        for (threshold, sum) in &mut distances {
            let comparison = Comparison::new(
                &Pdag::from_edges(truth.node_count(), &votes.consensus(*threshold)),
                &reference,
            );
            *sum += libm::hypot(1.0 - comparison.precision(), 1.0 - comparison.recall());
        }
    }
    // The lowest of equally good thresholds is taken: real edges are weaker than those that were found.
    Ok(distances.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are steps").0)
}
