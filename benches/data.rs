//! Indexing and counting simulated tables.

use criterion::Criterion;
use synod_data::{Counter, Index};
use synod_testkit::simulate;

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
    criterion.final_summary();
}
