//! Scoring every further parent of one family in a simulated table.

use criterion::Criterion;
use synod_data::Index;
use synod_score::{Score, Scorer};
use synod_testkit::simulate;

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();

    let index = Index::new(&simulate(100, 5000, 1).1);
    let extras: Vec<_> = (3..100).collect();
    for (name, score) in [
        ("k2", Score::K2),
        ("bdeu", Score::Bdeu { ess: 1.0 }),
        ("bic", Score::Bic),
        ("qnml", Score::Qnml),
    ] {
        let mut scorer = Scorer::new(&index, score).expect("the score suits the table");
        criterion.bench_function(&format!("extensions/{name}"), |b| {
            b.iter(|| scorer.extensions(0, &[1, 2], &extras))
        });
    }
    criterion.final_summary();
}
