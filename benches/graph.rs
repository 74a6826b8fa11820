//! Graph algorithms on a simulated DAG of 1,000 nodes.

use criterion::Criterion;
use synod_graph::Reachability;
use synod_testkit::random_dag;

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();

    let dag = random_dag(1000, 3, 1000, 1);
    let essential = dag.essential_graph();
    criterion.bench_function("essential graph", |b| b.iter(|| dag.essential_graph()));
    criterion.bench_function("extension", |b| b.iter(|| essential.extension()));
    criterion
        .bench_function("d-separation", |b| b.iter(|| dag.d_separated(&[0], &[1], &[2, 3, 4])));
    criterion.bench_function("reachability", |b| b.iter(|| Reachability::of(&dag)));
    criterion.final_summary();
}
