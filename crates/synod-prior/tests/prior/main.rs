//! Priors against definitions written out on whole graphs, and against closed forms.

mod exact;
mod learning;
mod sizes;
mod sparse;

use rand::RngExt;
use rand::seq::SliceRandom;
use synod_data::random_stream;
use synod_graph::{Constraints, Dag};
use synod_prior::{Beliefs, Bins, Case, Feature, FeaturePrior, Stage};
use synod_testkit::random_dag;

fn names(nodes: usize) -> Vec<String> {
    (0..nodes).map(|node| format!("x{node}")).collect()
}

fn bins(labels: &[&str]) -> Bins {
    Bins::new(labels.iter().map(|label| label.to_string()).collect(), 0).unwrap()
}

fn beliefs(nodes: usize, features: &[Feature], stages: Vec<Stage>) -> Beliefs {
    let named =
        features.iter().enumerate().map(|(place, feature)| (format!("f{place}"), feature.clone()));
    Beliefs::new(names(nodes), named.collect(), stages).unwrap()
}

/// Independent odds on each feature, without constraints.
fn prior(nodes: usize, odds: &[(Feature, f64)], seed: u64) -> FeaturePrior {
    let (features, odds): (Vec<_>, Vec<_>) = odds
        .iter()
        .cloned()
        .enumerate()
        .map(|(place, (feature, odds))| (feature, (place, odds)))
        .unzip();
    let beliefs = beliefs(nodes, &features, vec![Stage::of_odds(&odds)]);
    FeaturePrior::new(beliefs, &Constraints::none(nodes), seed).unwrap()
}

fn random_feature(nodes: usize, rng: &mut impl rand::Rng) -> Feature {
    let mut order: Vec<_> = (0..nodes).collect();
    order.shuffle(rng);
    let (a, b, c) = (order[0], order[1], order[2]);
    let ranges = bins(&["0", "1-2", "3+"]);
    match rng.random_range(0..18) {
        0 => Feature::Arc(a, b),
        1 => Feature::Adjacent(a, b),
        2 => Feature::Ancestor(a, b),
        3 => Feature::Root(a),
        4 => Feature::Sink(a),
        5 => Feature::Hub(a, rng.random_range(0..4)),
        6 => Feature::Parents(a, ranges),
        7 => Feature::Children(a, ranges),
        8 => Feature::MaxParents(rng.random_range(0..3)),
        9 => Feature::MaxChildren(rng.random_range(1..3)),
        10 => Feature::InConnectivity(vec![0.4, 0.6, 1.0]),
        11 => Feature::OutConnectivity(vec![0.2, 0.8]),
        12 => Feature::Independent([vec![a], vec![b], order[2..rng.random_range(2..5)].to_vec()]),
        13 => Feature::Order(vec![a, b, c]),
        14 => Feature::Distance(
            random_dag(nodes, 2, nodes, rng.random()),
            rng.random_range(1..3),
            ranges,
        ),
        kind => [Feature::All, Feature::Any, Feature::Not][kind - 15](
            (0..2).map(|_| (random_feature(nodes, rng), rng.random_range(0..2))).collect(),
        ),
    }
}

/// Four features in two stages, with an interaction and cases.
fn random_beliefs(nodes: usize, seed: u64) -> Beliefs {
    let mut rng = random_stream(seed, "test beliefs", 0);
    let features: Vec<_> = (0..4).map(|_| random_feature(nodes, &mut rng)).collect();
    let mut odds = || rng.random_range(0.2..5.0);
    let first = Stage::of_odds(&[(0, odds())]);
    let case = |level| Case {
        when: vec![(0, level as u8)],
        odds: vec![(vec![(1, 1)], odds()), (vec![(2, 1)], odds()), (vec![(1, 1), (3, 1)], odds())],
    };
    let second = Stage {
        features: vec![1, 2, 3],
        cases: (0..features[0].levels().len()).map(case).collect(),
    };
    beliefs(nodes, &features, vec![first, second])
}

/// Each feature by its definition.
fn level(feature: &Feature, dag: &Dag) -> u8 {
    let nodes = dag.node_count();
    let bin = |count: usize| [0, 1, 1, 2][count.min(3)];
    let enough = |fractions: &[f64], degree: &dyn Fn(usize) -> usize| {
        fractions.iter().enumerate().all(|(b, fraction)| {
            (0..nodes).filter(|&node| degree(node) <= b).count() as f64 / nodes as f64 >= *fraction
        })
    };
    let held = |parts: &[(Feature, u8)]| {
        parts.iter().filter(|(part, wanted)| level(part, dag) == *wanted).count()
    };
    u8::from(match feature {
        Feature::Parents(node, _) => return bin(dag.parents(*node).len()),
        Feature::Children(node, _) => return bin(dag.children(*node).len()),
        Feature::Distance(other, reversal, _) => {
            let only_in =
                |one: &Dag, other: &Dag| one.arcs().filter(|&(a, b)| !other.adjacent(a, b)).count();
            return bin(only_in(dag, other)
                + only_in(other, dag)
                + *reversal as usize * dag.arcs().filter(|&(a, b)| other.has_arc(b, a)).count());
        }
        &Feature::Arc(a, b) => dag.has_arc(a, b),
        &Feature::Adjacent(a, b) => dag.adjacent(a, b),
        &Feature::Ancestor(a, b) => dag.ancestral_set(&[b])[a],
        &Feature::Root(node) => dag.parents(node).is_empty(),
        &Feature::Sink(node) => dag.children(node).is_empty(),
        &Feature::Hub(node, least) => dag.children(node).len() >= least as usize,
        &Feature::MaxParents(most) => {
            (0..nodes).all(|node| dag.parents(node).len() <= most as usize)
        }
        &Feature::MaxChildren(most) => {
            (0..nodes).all(|node| dag.children(node).len() <= most as usize)
        }
        Feature::InConnectivity(fractions) => enough(fractions, &|node| dag.parents(node).len()),
        Feature::OutConnectivity(fractions) => enough(fractions, &|node| dag.children(node).len()),
        Feature::Independent([a, b, given]) => dag.d_separated(a, b, given),
        Feature::Order(order) => (0..order.len())
            .all(|late| (0..late).all(|early| !dag.has_arc(order[late], order[early]))),
        Feature::All(parts) => held(parts) == parts.len(),
        Feature::Any(parts) => held(parts) > 0,
        Feature::Not(parts) => held(parts) == 0,
        _ => unreachable!(),
    })
}

fn class_of(beliefs: &Beliefs, dag: &Dag) -> Vec<u8> {
    beliefs.staged().iter().map(|(_, feature)| level(feature, dag)).collect()
}
