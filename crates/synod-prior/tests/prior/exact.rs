use std::collections::BTreeMap;

use synod_data::Monitor;
use synod_graph::{Knowledge, SmallGraph};
use synod_prior::{ArcPrior, PoolRule, pool};
use synod_score::StructurePrior;
use synod_testkit::{assert_all_close, assert_close};

use super::*;

#[test]
fn random_beliefs_sum_to_one_and_share_evenly_within_the_constraints() {
    let mut knowledge = Knowledge::default();
    knowledge.require = vec![(0, 1)];
    knowledge.forbid = vec![(2, 3)];
    knowledge.max_parents = Some(2);
    for seed in 0..40 {
        let constraints = if seed % 2 == 0 {
            Constraints::none(5)
        } else {
            Constraints::new(&names(5), &knowledge).unwrap()
        };
        let prior = FeaturePrior::new(random_beliefs(5, seed), &constraints, 1).unwrap();
        let (mut joint, mut classes) = (prior.joint().unwrap(), BTreeMap::<_, (f64, f64)>::new());
        Dag::for_each(5, |dag| {
            if constraints.admits(dag) {
                let (count, probability) =
                    classes.entry(class_of(prior.beliefs(), dag)).or_default();
                *count += 1.0;
                *probability += libm::exp(joint.ln_weight(&dag.into()));
            }
        });
        assert_close(classes.values().map(|(_, probability)| probability).sum(), 1.0, 1e-10);
        let listed = prior.classes(Monitor::default()).unwrap();
        assert_eq!(listed.len(), classes.len());
        for class in listed {
            assert_all_close(
                &[libm::exp(class.size.ln), class.probability],
                &<[f64; 2]>::from(classes[&class.levels]),
                1e-8,
            );
        }
    }
}

#[test]
fn an_interaction_multiplies_and_each_case_is_normalised_alone() {
    let features = [Feature::Arc(0, 1), Feature::Arc(0, 2), Feature::Arc(0, 3), Feature::Arc(1, 3)];
    let case = |level, odds| Case { when: vec![(0, level)], odds };
    let second = Stage {
        features: vec![1, 2, 3],
        cases: vec![
            case(0, vec![]),
            case(1, vec![(vec![(1, 1)], 4.0), (vec![(1, 1), (2, 1)], 3.0)]),
        ],
    };
    let beliefs = beliefs(4, &features, vec![Stage::of_odds(&[(0, 3.0)]), second]);
    let expected = [[0.25 / 4.0; 4], [1.0, 1.0, 4.0, 12.0].map(|weight| 0.75 * weight / 18.0)];
    assert_all_close(&beliefs.stated(&[0, 1, 2]), expected.as_flattened(), 1e-12);
    let graph = beliefs.chain_graph();
    assert_eq!(graph.cliques(), [vec![0], vec![1, 2], vec![3]]);
    assert_eq!(
        graph.independences(),
        [(1, vec![3], vec![0, 2]), (2, vec![3], vec![0, 1]), (3, vec![0, 1, 2], vec![])]
    );
    assert_all_close(
        &beliefs.tempered(0.5).stated(&[0]),
        &[1.0, 3_f64.sqrt()].map(|weight| weight / (1.0 + 3_f64.sqrt())),
        1e-12,
    );
}

#[test]
fn clashes_are_named_with_or_without_counting() {
    for nodes in [4, 30] {
        let features = [
            Feature::Arc(0, 1),
            Feature::Arc(1, 2),
            Feature::Ancestor(2, 0),
            Feature::Ancestor(0, 1),
        ];
        let review = prior(nodes, &features.map(|feature| (feature, 1.0)), 1).review();
        let clashes: Vec<_> = review.clashes.iter().map(|clash| &clash.levels[..]).collect();
        assert!(
            clashes.contains(&&[(0, 1), (3, 0)][..])
                && clashes.contains(&&[(1, 1), (2, 1), (3, 1)][..]),
            "{clashes:?}"
        );
        assert_close(review.lost, 6.0 / 16.0, 1e-12);

        let cycle = beliefs(
            nodes,
            &[Feature::Arc(0, 1), Feature::Ancestor(1, 0)],
            vec![Stage::of_odds(&[(0, f64::INFINITY)]), Stage::of_odds(&[(1, f64::INFINITY)])],
        );
        assert_eq!(
            FeaturePrior::new(cycle, &Constraints::none(nodes), 1).unwrap_err().stage,
            Some(1)
        );
    }
}

#[test]
fn many_features_keep_exact_margins() {
    let odds: Vec<_> = (1..30).map(|node| (Feature::Arc(node - 1, node), node as f64)).collect();
    let review = prior(30, &odds, 1).review();
    assert!(review.is_sampled && review.lost == 0.0);
    for ((_, odds), margin) in odds.iter().zip(review.margins) {
        assert_close(margin[1], odds / (1.0 + odds), 1e-12);
    }
}

#[test]
fn classic_priors_follow_their_formulas() {
    let reference = random_dag(4, 2, 4, 3);
    let matrix = |from: usize, to: usize| ((3 * from + 5 * to) % 7) as f64 / 7.0 + 0.05;
    let pairs = || (0..4).flat_map(|a| (0..4).map(move |b| (a, b))).filter(|(a, b)| a != b);
    let check = |prior: ArcPrior, ln_formula: &dyn Fn(&Dag) -> f64| {
        let constraints = Constraints::none(4).and(&names(4), &prior.certainties()).unwrap();
        Dag::for_each(4, |dag| {
            let ln_prior = if constraints.admits(dag) {
                dag.arcs().map(|(a, b)| prior.ln_arc(a, b)).sum()
            } else {
                f64::NEG_INFINITY
            };
            assert_close(ln_prior, ln_formula(dag) - ln_formula(&Dag::new(4)), 1e-12);
        });
    };
    let chance = |dag: &Dag, (a, b)| {
        let p = if a > b { matrix(a, b) } else { 0.0 };
        if dag.has_arc(a, b) { p } else { 1.0 - p }
    };
    check(ArcPrior::buntine(&[3, 2, 1, 0], matrix), &|dag| {
        pairs().map(|pair| libm::log(chance(dag, pair))).sum()
    });
    check(ArcPrior::heckerman(&reference, 0.3, 2), &|dag| {
        libm::log(0.3)
            * pairs().filter(|&(a, b)| dag.has_arc(a, b) != reference.has_arc(a, b)).count() as f64
    });
    check(ArcPrior::imoto(4, 2.0, matrix), &|dag| {
        -2.0 * dag.arcs().map(|(a, b)| matrix(a, b)).sum::<f64>()
    });
    check(ArcPrior::werhli(4, 2.0, matrix), &|dag| {
        -2.0 * pairs()
            .map(|(a, b)| (matrix(a, b) - f64::from(dag.has_arc(a, b))).abs())
            .sum::<f64>()
    });
}

#[test]
fn pools_average_the_experts_priors() {
    let priors = [(1.0, 3.0), (9.0, 1.0)].map(|(odds, weight)| {
        (prior(4, &[(Feature::Arc(0, 1), odds), (Feature::Ancestor(0, 1), 1.0 / odds)], 1), weight)
    });
    let ln_weights = |prior: &FeaturePrior| {
        let (mut joint, mut all) = (prior.joint().unwrap(), Vec::new());
        SmallGraph::for_each_dag(4, |graph| all.push(joint.ln_weight(graph)));
        all
    };
    for rule in [PoolRule::Linear, PoolRule::Logarithmic] {
        let merge = |(a, b): (f64, f64)| {
            if rule == PoolRule::Linear {
                0.75 * libm::exp(a) + 0.25 * libm::exp(b)
            } else {
                libm::exp(0.75 * a + 0.25 * b)
            }
        };
        let expected: Vec<_> =
            ln_weights(&priors[0].0).into_iter().zip(ln_weights(&priors[1].0)).map(merge).collect();
        let pooled =
            FeaturePrior::new(pool(&priors, rule).unwrap().beliefs, &Constraints::none(4), 1)
                .unwrap();
        let total: f64 = expected.iter().sum();
        for (ln_weight, expected) in ln_weights(&pooled).into_iter().zip(expected) {
            assert_close(libm::exp(ln_weight), expected / total, 1e-12);
        }
    }
    let linked = FeaturePrior::new(random_beliefs(5, 1), &Constraints::none(5), 1).unwrap();
    let alone = linked.beliefs().stated(&[0, 1, 2, 3]);
    let beside_silence = pool(&[(linked, 1.0), (prior(5, &[], 1), 1.0)], PoolRule::Linear).unwrap();
    assert_all_close(&beside_silence.beliefs.stated(&[0, 1, 2, 3]), &alone, 1e-9);
    let apart = [
        (prior(4, &[(Feature::Root(0), 4.0)], 1), 1.0),
        (prior(4, &[(Feature::Root(1), 0.25)], 1), 1.0),
    ];
    assert_all_close(
        &pool(&apart, PoolRule::Linear).unwrap().beliefs.stated(&[0]),
        &[0.2, 0.8],
        1e-12,
    );
}
