//! Predicting the rows of a wide sheet, whose time should grow as the rows do.

use criterion::{Criterion, Throughput};
use synod_infer::Model;
use synod_io::{Sheet, Study};
use synod_model::{Monitor, PredictOptions, predict};
use synod_testkit::simulate;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for rows in [3000, 30_000] {
        let (network, table) = simulate(200, rows, 1);
        let columns = table.columns().iter().map(|column| {
            let (variable, codes) = column.categories().unwrap();
            (variable.name(), variable.states(), codes.iter().map(|&code| code.into()).collect())
        });
        let sheet = Sheet::of_columns("simulated", columns).unwrap();
        let (model, options) = (Model::from(network), PredictOptions::new(table.names()[100]));
        criterion
            .benchmark_group("predict")
            .throughput(Throughput::Elements(rows as u64))
            .bench_function(format!("{rows} rows"), |b| {
                b.iter(|| {
                    predict(&model, &sheet, &Study::default(), &options, Monitor::default())
                        .unwrap()
                })
            });
    }
    criterion.final_summary();
}
