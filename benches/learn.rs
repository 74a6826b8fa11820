//! The default learner on simulated tables of mixed columns with gaps, with and without a cross-validation.

use criterion::Criterion;
use synod_learn::{LearnerOptions, Monitor, learn};
use synod_testkit::Simulation;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for rows in [300, 3000] {
        let simulation =
            Simulation { gaps: 0.05, ..Simulation::new(Simulation::CLINICAL, 16, rows, 3.0) };
        let (_, table) = simulation.draw(1);
        for (name, target) in [("plain", None), ("target", Some(table.names()[0].to_owned()))] {
            let mut options = LearnerOptions::default();
            options.target = target;
            criterion.bench_function(&format!("{name}/{rows} rows"), |b| {
                b.iter(|| learn(&table, &options, Monitor::default()))
            });
        }
    }
    criterion.final_summary();
}
