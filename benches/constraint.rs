//! RHPC and PC-stable on simulated tables.

use criterion::Criterion;
use synod_constraint::{Learner, LocalMethod, Strictness, TableTest, Test};
use synod_data::{Column, Index, Monitor, Table};
use synod_graph::Constraints;
use synod_testkit::{Kind, Simulation, simulate};

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();

    let none = Constraints::none(40);
    let mut strictness = Strictness::default();
    strictness.max_conditioning = 3;
    for rows in [150, 5000] {
        let index = Index::new(&simulate(40, rows, 1).1);
        let test = TableTest::new(&index, Test::G2Adjusted)
            .expect("the table is categorical")
            .with_power_rule(2.0);
        let learner = Learner::new(test, &none, strictness);
        criterion.bench_function(&format!("rhpc/{rows}"), |b| {
            b.iter(|| learner.clone().rhpc(Monitor::default()))
        });
        criterion.bench_function(&format!("pc/{rows}"), |b| {
            b.iter(|| learner.clone().pc_stable(Monitor::default()))
        });
    }

    let wide = Index::new(&Simulation::new(&[Kind::Normal], 500, 500, 4.0).draw(1).1);
    let none = Constraints::none(500);
    let test = TableTest::new(&wide, Test::Additive).expect("the test suits any table");
    let learner = Learner::new(test, &none, strictness);
    for (name, method) in [("hpc", LocalMethod::Hpc), ("hpc-fdr", LocalMethod::HpcFdr)] {
        criterion.bench_function(&format!("{name}/wide numbers"), |b| {
            b.iter(|| learner.clone().skeleton(method, Monitor::default()))
        });
    }

    let shared = Index::new(&with_hidden_cause(500, 500));
    let test = TableTest::new(&shared, Test::Additive).expect("the test suits any table");
    let learner = Learner::new(test, &none, strictness);
    criterion.bench_function("hpc-fdr/hidden cause", |b| {
        b.iter(|| learner.clone().skeleton(LocalMethod::HpcFdr, Monitor::default()))
    });
    criterion.final_summary();
}

/// Each column is noise of its own plus the same further noise.
fn with_hidden_cause(columns: usize, rows: usize) -> Table {
    let (_, noise) = Simulation::new(&[Kind::Normal], columns + 1, rows, 0.0).draw(1);
    let index = Index::new(&noise);
    let values = |column| index.standardised(column).expect("the columns are numeric");
    let sum = |column: usize| {
        let sums = values(column).iter().zip(values(columns)).map(|(own, shared)| own + shared);
        Column::numeric(format!("x{column}"), sums.collect()).expect("the sums are finite")
    };
    Table::new((0..columns).map(sum).collect()).expect("the names differ")
}
