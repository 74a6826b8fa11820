//! Fitting regressions to simulated tables of mixed columns with gaps, and imputing from them.

use criterion::Criterion;
use synod_data::{Monitor, Table};
use synod_graph::{Constraints, Dag};
use synod_infer::MixedNetwork;
use synod_mixed::{Design, fit_mixed, impute};
use synod_testkit::{Simulation, with_gaps};

fn simulated(columns: usize, rows: usize) -> (Dag, Table) {
    let (dag, table) = Simulation::new(Simulation::CLINICAL, columns, rows, 3.0).draw(1);
    (dag, with_gaps(&table, &Vec::from_iter(0..columns), 0.1, 1))
}

fn fit_with_weak_arcs(dag: &Dag, table: &Table) -> MixedNetwork {
    let constraints = Constraints::none(dag.node_count());
    let mut design = Design::new(dag);
    design.weak_arcs_within = Some(&constraints);
    fit_mixed(table, design, Monitor::default()).unwrap().network
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();

    for (columns, rows) in [(20, 2000), (20, 20_000), (200, 500)] {
        let (dag, table) = simulated(columns, rows);
        criterion.bench_function(&format!("fit {rows} rows of {columns} columns"), |b| {
            b.iter(|| fit_with_weak_arcs(&dag, &table))
        });
    }
    for columns in [20, 200] {
        let (dag, table) = simulated(columns, 500);
        let network = fit_with_weak_arcs(&dag, &table);
        let row = |row| table.columns().iter().map(|it| it.get(row).unwrap_or(f64::NAN)).collect();
        let rows = (0..50).map(row).collect();
        criterion.bench_function(&format!("impute 50 rows of {columns} columns"), |b| {
            b.iter(|| impute(&network, &rows, 1, Monitor::default()))
        });
    }
    criterion.final_summary();
}
