//! Class sizes: exact on six variables, and estimated on twenty.

use criterion::Criterion;
use synod_data::Monitor;
use synod_graph::Constraints;
use synod_prior::{Beliefs, Feature, FeaturePrior, Stage};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for nodes in [6, 20] {
        let features = vec![
            ("sparse".to_owned(), Feature::MaxParents(2)),
            ("path".to_owned(), Feature::Ancestor(0, 1)),
        ];
        let names = (0..nodes).map(|node| format!("x{node}")).collect();
        let beliefs = Beliefs::new(names, features, vec![Stage::of_odds(&[(0, 3.0), (1, 2.0)])])
            .expect("the beliefs are sound");
        criterion.bench_function(&format!("review on {nodes} variables"), |b| {
            b.iter(|| {
                FeaturePrior::new(beliefs.clone(), &Constraints::none(nodes), 1)
                    .map(|prior| prior.classes(Monitor::default()))
            })
        });
    }
    criterion.final_summary();
}
