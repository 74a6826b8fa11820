//! Indexing and counting simulated tables.

use criterion::{Criterion, Throughput};
use synod_data::{Counter, Index};
use synod_testkit::{Simulation, random_dag, random_network, random_variables, sample, simulate};

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();

    for rows in [150, 5000, 200_000] {
        let (_, table) = simulate(40, rows, 1);
        criterion.bench_function(&format!("index/{rows} rows"), |b| b.iter(|| Index::new(&table)));
        let index = Index::new(&table);
        for given in [&[0][..], &[0, 1, 2], &[0, 1, 2, 3, 4, 5]] {
            criterion.bench_function(
                &format!("30 tallies/{rows} rows/split by {}", given.len()),
                |b| {
                    b.iter(|| {
                        let mut counter = Counter::new(&index);
                        (10..40)
                            .map(|variable| counter.tally(given, variable).cells().count())
                            .sum::<usize>()
                    })
                },
            );
        }
    }
    let (_, mixed) = Simulation::new(Simulation::CLINICAL, 40, 5000, 3.0).draw(1);
    criterion.bench_function("sorting rows/mixed", |b| b.iter(|| mixed.sorted_rows()));
    criterion
        .bench_function("additive terms/mixed", |b| b.iter(|| Index::new(&mixed).terms().rows()));

    // One variable with 24 states in 65,536 rows is 23 bit sets of 1,024 words.
    let variables = random_variables(6, 24..=24, 1);
    let index = Index::new(&sample(
        &random_network(&variables, &random_dag(6, 1, 6, 1), 0.0, 1),
        1 << 16,
        1,
    ));
    let mut counter = Counter::new(&index);
    criterion
        .benchmark_group("kernel")
        .throughput(Throughput::Elements(23 << 10))
        .bench_function("words", |b| b.iter(|| counter.tally(&[], 0).cells().count()));
    criterion.final_summary();
}
