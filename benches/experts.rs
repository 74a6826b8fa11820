//! Comparing and clustering simulated experts.

use criterion::Criterion;
use synod_data::Monitor;
use synod_experts::{
    Distribution, Pool, Ratings, RefinedOptions, SkipLogic, cluster, principal_components,
    refined_consensus,
};
use synod_graph::Constraints;
use synod_testkit::{Planted, random_dag, random_network, random_variables, sample};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();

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
    for (experts, items) in [(100, 100), (1000, 100), (100, 1000)] {
        let panel = Planted { experts, items, attributes: 12, ..Planted::default() };
        let (table, labels) = (panel.table(1), panel.labels());
        let [raters, names] =
            labels.each_ref().map(|labels| labels.iter().map(String::as_str).collect::<Vec<_>>());
        let ratings = Ratings::new(
            &table,
            &raters,
            &names,
            SkipLogic::none(table.variables().expect("it is categorical")),
        )
        .expect("there are no rules");
        criterion.bench_function(&format!("refined, {experts} experts, {items} items"), |b| {
            b.iter(|| {
                refined_consensus(
                    &ratings,
                    &Constraints::none(12),
                    &RefinedOptions::default(),
                    Monitor::default(),
                )
            })
        });
    }
    criterion.final_summary();
}
