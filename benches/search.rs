//! Whole searches on simulated tables of 50 variables, and a posterior.

use criterion::Criterion;
use synod_data::{Index, Monitor};
use synod_graph::Constraints;
use synod_score::{Score, Scorer, Uniform};
use synod_search::{Averaging, Posterior, SamplerOptions, Search, TabuOptions};
use synod_testkit::{Kind, Simulation, simulate};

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

    let numbers = Index::new(&Simulation::new(&[Kind::Normal], 50, 1000, 4.0).draw(1).1);
    let scorer = Scorer::new(&numbers, Score::Additive).expect("the score suits any table");
    criterion.bench_function("averaging/numbers", |b| {
        b.iter(|| Averaging::new(1).run(&scorer, &Uniform, &free, Monitor::default()))
    });

    let mixed = Index::new(&Simulation::new(Simulation::CLINICAL, 20, 500, 3.0).draw(1).1);
    let mut scorer = Scorer::new(&mixed, Score::Additive).expect("the score suits any table");
    let (free, options) = (Constraints::none(20), SamplerOptions::new(1));
    criterion.bench_function("posterior/20 mixed columns", |b| {
        b.iter(|| Posterior::sampled(&mut scorer, &Uniform, &free, options, Monitor::default()))
    });
    criterion.final_summary();
}
