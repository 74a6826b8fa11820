//! Queries, sampling and fitting on simulated networks.

use criterion::Criterion;
use synod_data::Monitor;
use synod_infer::{Finding, Findings, Inference, Model, Regressor, Smoothing, evidence_in, fit};
use synod_testkit::{random_dag, random_network, random_variables, sample, with_gaps};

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
    let (columns, all_rows) = (Vec::from_iter(&table.columns()[..40]), Vec::from_iter(0..5000));
    criterion.bench_function("regression on 39 categories", |b| {
        b.iter(|| Regressor::fit(columns[0], &columns[1..], &all_rows))
    });
    let incomplete = with_gaps(&table, &Vec::from_iter(0..40), 0.1, 1);
    criterion.bench_function("fit 5000 rows with gaps", |b| {
        b.iter(|| fit(&incomplete, &dag, Smoothing::PerTable(1.0), Monitor::default()))
    });
    let findings = |row: usize| -> Findings {
        let states = evidence_in(&table, &Vec::from_iter(0..200), row).into_iter();
        states
            .filter(|(node, _)| node % 2 == 1)
            .map(|(node, state)| (node, Finding::State(state)))
            .collect()
    };
    let rows: Vec<_> = (0..1000).map(findings).collect();
    criterion.bench_function("predict 1000 rows from half the columns", |b| {
        b.iter(|| model.beliefs_by_row(100, &rows, Inference::new(1), Monitor::default()))
    });

    let (dag, variables) = (random_dag(60, 3, 12, 1), random_variables(60, 5..=9, 1));
    for (name, zeros) in [("large cliques", 0.0), ("large cliques with zeros", 0.9)] {
        let model = Model::from(random_network(&variables, &dag, zeros, 1));
        let all = Vec::from_iter(0..60);
        criterion.bench_function(name, |b| b.iter(|| model.marginals(&all, &[])));
    }
    criterion.final_summary();
}
