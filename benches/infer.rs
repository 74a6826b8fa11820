//! Queries, sampling and fitting on a simulated network of 200 variables.

use criterion::Criterion;
use synod_data::Monitor;
use synod_infer::{Model, Smoothing, fit};
use synod_testkit::{random_dag, random_network, random_variables, sample};

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();

    let dag = random_dag(200, 3, 10, 1);
    let network = random_network(&random_variables(200, 2..=4, 1), &dag, 0.0, 1);
    let (model, table) = (Model::from(network.clone()), sample(&network, 5000, 1));
    let (leaves, inner): (Vec<_>, Vec<_>) =
        (0..200).partition(|&node| dag.children(node).is_empty());
    let evidence: Vec<_> = leaves.iter().map(|&leaf| (leaf, 0)).collect();
    criterion.bench_function("all marginals", |b| b.iter(|| model.marginals(&inner, &evidence)));
    criterion
        .bench_function("most probable", |b| b.iter(|| model.most_probable(&inner, &evidence)));
    criterion.bench_function("sample 5000 rows", |b| b.iter(|| sample(&network, 5000, 1)));
    criterion.bench_function("fit 5000 rows", |b| {
        b.iter(|| fit(&table, &dag, Smoothing::PerTable(1.0), Monitor::default()))
    });
    criterion.final_summary();
}
