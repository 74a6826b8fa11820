//! The sparse reference, against sums over all DAGs and against closed forms.

use std::collections::BTreeMap;

use synod_data::{Index, Monitor};
use synod_graph::{Knowledge, SmallGraph};
use synod_prior::{ArcPrior, Reference, UniformDags};
use synod_score::{Score, Scorer, StructurePrior, sparse_arc_charge};
use synod_search::{Posterior, SamplerOptions};
use synod_testkit::{assert_all_close, assert_close, simulate};

use super::*;

/// The factor of one arc.
fn odds(nodes: usize) -> f64 {
    libm::exp(-sparse_arc_charge(nodes))
}

fn mass(dag: &Dag) -> f64 {
    libm::pow(odds(dag.node_count()), dag.arcs().count() as f64)
}

fn ln_prior(prior: &dyn StructurePrior, dag: &Dag) -> f64 {
    let arcs: f64 = dag.arcs().map(|(from, to)| prior.ln_arc(from, to)).sum();
    arcs + prior.joint().map_or(0.0, |mut joint| joint.ln_weight(&dag.into()))
}

/// Odds of 9 on each feature.
fn believed(nodes: usize, features: &[Feature]) -> Beliefs {
    let odds: Vec<_> = (0..features.len()).map(|feature| (feature, 9.0)).collect();
    beliefs(nodes, features, vec![Stage::of_odds(&odds)]).with_reference(Reference::Sparse)
}

fn total_order(nodes: usize) -> Constraints {
    let mut knowledge = Knowledge::default();
    knowledge.tiers = (0..nodes).map(|node| vec![node]).collect();
    Constraints::new(&names(nodes), &knowledge).unwrap()
}

#[test]
fn a_class_keeps_its_belief_and_shares_it_by_the_reference() {
    let mut knowledge = Knowledge::default();
    (knowledge.require, knowledge.max_parents) = (vec![(0, 1)], Some(3));
    let constraints = Constraints::new(&names(5), &knowledge).unwrap();
    for seed in 0..3 {
        let beliefs = random_beliefs(5, seed).with_reference(Reference::Sparse);
        let prior = FeaturePrior::new(beliefs, &constraints, 1).unwrap();
        let mut members = BTreeMap::<_, Vec<Dag>>::new();
        Dag::for_each(5, |dag| {
            if constraints.admits(dag) {
                members.entry(class_of(prior.beliefs(), dag)).or_default().push(dag.clone());
            }
        });
        let total: f64 = members.values().flatten().map(mass).sum();
        let classes = prior.classes(Monitor::default()).unwrap();
        assert_eq!(classes.len(), members.len());
        for class in classes {
            let class_mass: f64 = members[&class.levels].iter().map(mass).sum();
            assert_close(class.size.ln, libm::log(class_mass / total), 1e-9);
            for dag in members[&class.levels].iter().step_by(50) {
                let expected = class.probability * mass(dag) / class_mass;
                assert_close(ln_prior(&prior, dag) - libm::log(total), libm::log(expected), 1e-9);
            }
        }
    }
}

#[test]
fn vacuous_beliefs_are_exactly_the_reference() {
    for nodes in [5, 30] {
        for features in [vec![], vec![Feature::Arc(0, 1), Feature::MaxParents(1)]] {
            let vacuous = beliefs(nodes, &features, Vec::new()).with_reference(Reference::Sparse);
            let prior = FeaturePrior::for_learning(vacuous, &Constraints::none(nodes), 1).unwrap();
            let alone = ArcPrior::neutral(nodes, Reference::Sparse);
            assert_eq!(alone.ln_arc(0, 1), -sparse_arc_charge(nodes));
            for seed in 0..5 {
                let dag = random_dag(nodes, 2, nodes, seed);
                assert_eq!(ln_prior(&prior, &dag), ln_prior(&alone, &dag));
            }
        }
    }
}

/// Uniform DAGs, each weighed by its mass, are a witness that shares no code with the chains.
#[test]
fn estimates_agree_with_weighted_uniform_draws() {
    let (all, mut rng) = (UniformDags::new(7), random_stream(1, "test", 0));
    let dags: Vec<_> = (0..100_000).map(|_| all.draw(&mut rng).to_dag()).collect();
    let total: f64 = dags.iter().map(mass).sum();
    let joined = believed(7, &[Feature::Arc(0, 1), Feature::Adjacent(1, 2), Feature::Arc(2, 0)]);
    let mut compared = 0;
    for beliefs in (0..3).map(|seed| random_beliefs(7, seed)).chain([joined]) {
        let beliefs = beliefs.with_reference(Reference::Sparse);
        let mut moments = BTreeMap::<_, (f64, f64)>::new();
        for dag in &dags {
            let (sum, squares) = moments.entry(class_of(&beliefs, dag)).or_default();
            *sum += mass(dag);
            *squares += mass(dag).powi(2);
        }
        let prior = FeaturePrior::new(beliefs, &Constraints::none(7), 1).unwrap();
        for class in prior.classes(Monitor::default()).unwrap() {
            let Some(&(sum, squares)) = moments.get(&class.levels) else { continue };
            let error = squares.sqrt() / sum;
            if error < 0.1 {
                let tolerance = 4.0 * (error + class.size.error) + 0.1;
                assert_close(class.size.ln, libm::log(sum / total), tolerance);
                compared += 1;
            }
        }
    }
    assert!(compared >= 15, "{compared}");
}

/// Under a total order all arcs are independent, so every mass has a closed form.
#[test]
fn masses_for_learning_match_closed_forms_on_many_nodes() {
    let (nodes, chance) = (37, odds(37) / (1.0 + odds(37)));
    let arcs = [(0, 1), (1, 2), (0, 2), (3, 9), (4, 9), (9, 20), (11, 30), (12, 13), (5, 35)];
    let mut features: Vec<_> = arcs.iter().map(|&(from, to)| Feature::Arc(from, to)).collect();
    features.push(Feature::Root(25));
    let prior = FeaturePrior::for_learning(believed(nodes, &features), &total_order(nodes), 1);
    let classes = prior.unwrap().classes(Monitor::default()).unwrap();
    assert_eq!(classes.len(), 1024);
    let chances = [vec![chance; 9], vec![(1.0 - chance).powi(25)]].concat();
    for class in classes {
        let levels = class.levels.iter().zip(&chances);
        let truth: f64 = levels.map(|(&level, &p)| if level == 1 { p } else { 1.0 - p }).product();
        assert_close(class.size.ln, libm::log(truth), 0.25);
    }
}

#[test]
fn a_rare_class_of_the_whole_graph_matches_its_closed_form() {
    let (nodes, odds) = (30, odds(30));
    let at_most_one_parent =
        |earlier: i32| libm::log((1.0 + f64::from(earlier) * odds) / (1.0 + odds).powi(earlier));
    let beliefs = believed(nodes, &[Feature::MaxParents(1)]);
    let prior = FeaturePrior::for_learning(beliefs, &total_order(nodes), 1).unwrap();
    let size = prior.classes(Monitor::default()).unwrap()[0].size;
    assert!(size.error < 0.2, "{size:?}");
    assert_close(size.ln, (0..30).map(at_most_one_parent).sum(), 4.0 * size.error);
}

#[test]
fn weights_do_not_depend_on_threads_or_on_who_asks_first() {
    let features: Vec<_> = (0..7).map(|node| Feature::Arc(node, (2 * node + 1) % 12)).collect();
    let graphs: Vec<_> =
        (0..20).map(|seed| SmallGraph::from(&random_dag(12, 4, 12, seed))).collect();
    let weights = |threads, order: Vec<usize>| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let beliefs = believed(12, &features);
            let prior = FeaturePrior::for_learning(beliefs, &Constraints::none(12), 1).unwrap();
            let mut joint = prior.joint().unwrap();
            order
                .into_iter()
                .map(|at| (at, joint.ln_weight(&graphs[at])))
                .collect::<BTreeMap<_, _>>()
        })
    };
    assert_eq!(weights(1, (0..20).collect()), weights(2, (0..20).rev().collect()));
}

#[test]
fn draws_and_chains_agree_with_enumeration() {
    let none = Constraints::none(5);
    let beliefs = random_beliefs(5, 7).with_reference(Reference::Sparse);
    let prior = FeaturePrior::new(beliefs, &none, 1).unwrap();
    let drawn = Posterior::of_draws(&prior.draw(4000), &prior, 5);
    assert_all_close(
        &drawn.arcs.concat(),
        &Posterior::exact(None, &prior, &none).arcs.concat(),
        0.03,
    );

    let index = Index::new(&simulate(5, 100, 1).1);
    let mut scorer = Scorer::new(&index, Score::Bdeu { ess: 1.0 }).unwrap();
    let exact = Posterior::exact(Some(&mut scorer), &prior, &none);
    let sampled =
        Posterior::sampled(&mut scorer, &prior, &none, SamplerOptions::new(1), Monitor::default());
    assert_all_close(&sampled.unwrap().arcs.concat(), &exact.arcs.concat(), 0.02);
}

#[test]
fn draws_on_many_nodes_have_the_believed_arcs_and_few_others() {
    let features: Vec<_> = (0..6).map(|node| Feature::Arc(node, node + 10)).collect();
    let prior = FeaturePrior::for_learning(believed(20, &features), &total_order(20), 1).unwrap();
    let dags = prior.draw(300);
    assert_eq!(dags.len(), 300);
    let mean = |count: &dyn Fn(&Dag) -> usize| dags.iter().map(count).sum::<usize>() as f64 / 300.0;
    let stated = mean(&|dag| (0..6).filter(|&node| dag.has_arc(node, node + 10)).count());
    assert_close(stated, 6.0 * 0.9, 0.2);
    let others = mean(&|dag| dag.arcs().count()) - stated;
    assert_close(others, 184.0 * odds(20) / (1.0 + odds(20)), 1.0);
}

/// The probability of each arc among six nodes, by enumeration.
fn arc_chances(prior: &ArcPrior, constraints: &Constraints) -> Vec<Vec<f64>> {
    Posterior::exact(None, prior, constraints).arcs
}

#[test]
fn neutral_classic_priors_leave_the_reference() {
    let network = random_dag(20, 2, 20, 1);
    for prior in [
        ArcPrior::werhli(20, 3.0, |_, _| 0.5).restated_on(Reference::Sparse),
        ArcPrior::werhli(20, 0.0, |_, _| 1.0).restated_on(Reference::Sparse),
        ArcPrior::heckerman(&network, 1.0, 1).restated_on(Reference::Sparse),
        ArcPrior::heckerman(&network, 0.1, 1).restated_on(Reference::Sparse).tempered(0.0),
        ArcPrior::of_shares(20, 3.0, |_, _| 0.0),
        ArcPrior::of_shares(20, 0.0, |_, _| 0.5),
    ] {
        let prior = prior.clone().times(&prior);
        for cell in 0..400 {
            assert_eq!(prior.ln_arc(cell / 20, cell % 20), -sparse_arc_charge(20));
        }
    }
}

#[test]
fn stated_arcs_get_their_probabilities_and_the_rest_keep_the_reference() {
    let (ordered, usual) = (total_order(6), odds(6) / (1.0 + odds(6)));
    let stated = |from, to| ((from, to) == (1, 4)).then_some(0.8);
    let buntine = ArcPrior::buntine_on(Reference::Sparse, &[0, 1, 2, 3, 4, 5], stated);
    let chances = arc_chances(&buntine, &ordered);
    assert_all_close(&[chances[1][4], chances[0][3]], &[0.8, usual], 1e-9);

    // With β = 3 a source knows the answer with probability tanh(3/2), and otherwise leaves it open.
    let belief = |from, to| match (from, to) {
        (1, 4) => 1.0,
        (2, 5) => 0.0,
        _ => 0.5,
    };
    let werhli = ArcPrior::werhli(6, 3.0, belief).restated_on(Reference::Sparse);
    let (chances, open) = (arc_chances(&werhli, &ordered), 1.0 - libm::tanh(1.5));
    assert_all_close(
        &[chances[1][4], chances[2][5], chances[0][3]],
        &[1.0 - open + open * usual, open * usual, usual],
        1e-9,
    );
}

#[test]
fn an_arc_of_a_panel_is_about_as_probable_as_its_share() {
    let share = |from, to| match (from, to) {
        (0, 1) => 1.0,
        (2, 3) => 0.5,
        (3, 2) => 0.2,
        _ => 0.0,
    };
    let prior = ArcPrior::of_shares(6, 3.0, share);
    assert_eq!([prior.ln_arc(4, 5), prior.ln_arc(1, 0)], [-sparse_arc_charge(6); 2]);

    // Where no cycle can form, the mixture of the panel and the reference is exact.
    let mut knowledge = Knowledge::default();
    knowledge.tiers = vec![vec![0, 1], vec![2, 3], vec![4, 5]];
    let chances = arc_chances(&prior, &Constraints::new(&names(6), &knowledge).unwrap());
    let (trust, usual) = (libm::tanh(1.5), odds(6) / (1.0 + 2.0 * odds(6)));
    let mixed = |share: f64, joined: f64| trust * share + (1.0 - trust * joined) * usual;
    assert_all_close(
        &[chances[0][1], chances[2][3], chances[3][2], chances[4][5]],
        &[mixed(1.0, 1.0), mixed(0.5, 0.7), mixed(0.2, 0.7), usual],
        1e-9,
    );
    assert_close(arc_chances(&prior, &Constraints::none(6))[0][1], chances[0][1], 0.03);
}
