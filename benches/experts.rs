//! Comparing and clustering simulated experts.

use criterion::Criterion;
use synod_data::Monitor;
use synod_experts::{Distribution, Pool, cluster, principal_components};
use synod_testkit::{random_dag, random_network, random_variables, sample};

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();

    let variables = random_variables(6, 2..=4, 1);
    let network = |seed| random_network(&variables, &random_dag(6, 2, 6, seed), 0.0, seed);
    let outcomes = sample(&network(0), 500, 1);
    let codes = outcomes.codes().expect("a sample is categorical");
    let points: Vec<_> = (1..=50)
        .map(|seed| Distribution::from_ln_weights(network(seed).ln_probabilities(&codes)))
        .collect();
    criterion.bench_function("divergence", |b| b.iter(|| points[0].divergence(&points[1])));
    criterion.bench_function("k-means", |b| {
        b.iter(|| cluster(&points, 5, Pool::Logarithmic, 1, Monitor::default()))
    });
    criterion
        .bench_function("principal components", |b| b.iter(|| principal_components(&points, 3)));
    criterion.final_summary();
}
