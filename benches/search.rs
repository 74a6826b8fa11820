//! Whole searches on a simulated table of 50 variables.

use criterion::Criterion;
use synod_data::{Index, Monitor};
use synod_graph::Constraints;
use synod_score::{Score, Scorer};
use synod_search::{Search, TabuOptions};
use synod_testkit::simulate;

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();

    let (index, free) = (Index::new(&simulate(50, 5000, 1).1), Constraints::none(50));
    for (name, search) in [
        ("gtt", Search::ThickThinning),
        ("hc", Search::HillClimbing),
        ("tabu", Search::Tabu(TabuOptions::default())),
    ] {
        criterion.bench_function(name, |b| {
            b.iter(|| {
                let mut scorer =
                    Scorer::new(&index, Score::Bic).expect("the score suits the table");
                search.run(&mut scorer, &free, Monitor::default())
            })
        });
    }
    criterion.final_summary();
}
