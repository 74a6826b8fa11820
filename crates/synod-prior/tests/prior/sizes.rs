use std::collections::{BTreeMap, HashMap};

use synod_data::Monitor;
use synod_graph::Knowledge;
use synod_prior::UniformDags;
use synod_testkit::assert_close;

use super::*;

#[test]
fn dags_are_counted() {
    for (nodes, ln) in [
        (1, 0.0),
        (4, libm::log(543.0)),
        (6, libm::log(3_781_503.0)),
        (12, 61.519594),
        (34, 464.476376),
    ] {
        assert_close(UniformDags::new(nodes).ln_count(), ln, 1e-6);
    }
}

#[test]
fn uniform_draws_pass_a_chi_square_test() {
    let (all, mut rng, mut seen) =
        (UniformDags::new(4), random_stream(1, "test", 0), HashMap::<_, f64>::new());
    for _ in 0..543 * 100 {
        *seen.entry(all.draw(&mut rng).to_dag()).or_default() += 1.0;
    }
    let statistic: f64 = seen.values().map(|count| (count - 100.0).powi(2) / 100.0).sum();
    // The 0.1% and 99.9% points with 542 degrees of freedom.
    assert!(seen.len() == 543 && (446.0..649.0).contains(&statistic), "{statistic}");
}

#[test]
fn a_rare_class_is_estimated_within_its_error() {
    for (limit, truth) in [(2, 43.316024), (3, 51.841980)] {
        let classes =
            prior(12, &[(Feature::MaxParents(limit), 9.0)], 1).classes(Monitor::default()).unwrap();
        assert!(classes[0].size.error < 0.1);
        assert_close(classes[0].size.ln, truth, 4.0 * classes[0].size.error);
    }
}

#[test]
fn constraints_shrink_the_classes() {
    // With a total order each of the 28 arcs is free; one is required, and the feature halves the rest.
    let mut knowledge = Knowledge::default();
    (knowledge.tiers, knowledge.require) = ((0..8).map(|node| vec![node]).collect(), vec![(0, 1)]);
    let beliefs = beliefs(
        8,
        &[Feature::Arc(2, 5), Feature::Arc(5, 2)],
        vec![Stage::of_odds(&[(0, 2.0), (1, 2.0)])],
    );
    let classes = FeaturePrior::new(beliefs, &Constraints::new(&names(8), &knowledge).unwrap(), 1)
        .unwrap()
        .classes(Monitor::default())
        .unwrap();
    assert_eq!(classes.len(), 2);
    for class in classes {
        assert_close(class.size.ln, 26.0 * std::f64::consts::LN_2, 0.15);
    }
}

/// Uniform draws are an independent witness of every class that is not rare.
#[test]
fn estimates_and_proofs_agree_with_uniform_draws() {
    const DRAWS: usize = 20_000;
    let (all, mut rng) = (UniformDags::new(7), random_stream(1, "test", 0));
    let mut dags: Vec<_> = (0..DRAWS).map(|_| all.draw(&mut rng).to_dag()).collect();
    dags.extend((0..2000).map(|seed| random_dag(7, 1 + seed as usize % 3, 7, seed)));
    for seed in 0..4 {
        let prior = FeaturePrior::new(random_beliefs(7, seed), &Constraints::none(7), 1).unwrap();
        let sizes: BTreeMap<_, _> = prior
            .classes(Monitor::default())
            .unwrap()
            .into_iter()
            .map(|class| (class.levels, class.size))
            .collect();
        let classes: Vec<_> = dags.iter().map(|dag| class_of(prior.beliefs(), dag)).collect();
        assert!(classes.iter().all(|class| sizes[class].found));
        for (levels, size) in sizes {
            let seen = classes[..DRAWS].iter().filter(|&class| *class == levels).count() as f64;
            if seen > 100.0 {
                assert_close(
                    size.ln,
                    all.ln_count() + libm::log(seen / DRAWS as f64),
                    4.0 * (size.error + 1.0 / seen.sqrt()),
                );
            }
        }
    }
}

#[test]
fn draws_have_the_believed_features() {
    for nodes in [5, 12] {
        let prior =
            prior(nodes, &[(Feature::MaxParents(2), f64::INFINITY), (Feature::Hub(0, 3), 3.0)], 1);
        let classes: Vec<_> =
            prior.draw(400).iter().map(|dag| class_of(prior.beliefs(), dag)).collect();
        assert!(classes.len() == 400 && classes.iter().all(|class| class[0] == 1));
        assert_close(
            classes.iter().filter(|class| class[1] == 1).count() as f64 / 400.0,
            0.75,
            0.08,
        );
    }
}
