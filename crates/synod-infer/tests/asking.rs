//! Soft evidence, integrals and sampling, against enumeration and closed forms.

use synod_data::Variable;
use synod_infer::{
    Belief, Cpt, Finding, Inference, Link, MixedNetwork, Model, Network, Node, NormalScale,
    ParentEffect, QueryError, RegressionNode,
};
use synod_testkit::{assert_all_close, assert_close, random_dag, random_network, random_variables};

const NODES: usize = 6;

fn network(seed: u64) -> Network {
    let variables = random_variables(NODES, 2..=3, seed / 100);
    random_network(&variables, &random_dag(NODES, 3, NODES, seed), 0.0, seed)
}

fn belief(model: &Model, node: usize, evidence: &[(usize, Finding)], how: Inference) -> Belief {
    model.beliefs(&[vec![node]], evidence, how).unwrap().value.remove(0)
}

fn with_draws(draws: usize, seed: u64) -> Inference {
    let mut how = Inference::new(seed);
    how.draws = Some(draws);
    how
}

/// The posterior of `node` and the probability of the evidence, by a sum over the whole joint.
fn enumerated(model: &Model, node: usize, evidence: &[(usize, Finding)]) -> (Vec<f64>, f64) {
    let all = Vec::from_iter(0..model.variables().len());
    let mut sums = vec![0.0; model.variables()[node].state_count()];
    for (cell, mut mass) in model.joint(&all, &[]).unwrap().value.into_iter().enumerate() {
        let states = model.states_at(&all, cell);
        for (at, finding) in evidence {
            mass *= match finding {
                Finding::State(state) => f64::from(states[*at] == *state),
                Finding::Likelihood(weights) => weights[usize::from(states[*at])],
                Finding::Number(_) => unreachable!(),
            };
        }
        sums[usize::from(states[node])] += mass;
    }
    let total: f64 = sums.iter().sum();
    (sums.iter().map(|sum| sum / total).collect(), total)
}

fn mixed_evidence(model: &Model) -> Vec<(usize, Finding)> {
    let likelihood = |node: usize, weights: [f64; 3]| {
        (node, Finding::Likelihood(weights[..model.variables()[node].state_count()].to_vec()))
    };
    vec![(0, Finding::State(1)), likelihood(1, [1.0, 0.2, 0.0]), likelihood(2, [0.3, 1.0, 0.6])]
}

#[test]
fn soft_evidence_equals_enumeration_in_networks_and_multinets() {
    for seed in 0..20 {
        let pair = vec![(0.3, network(100 * seed)), (0.7, network(100 * seed + 1))];
        for model in [network(100 * seed).into(), Model::multinet("cluster", pair).unwrap()] {
            let mut evidence = mixed_evidence(&model);
            let on_selector = |selector| (selector, Finding::Likelihood(vec![1.0, 0.25]));
            evidence.extend(model.selector().map(on_selector));
            for node in 1..model.variables().len() {
                let answer = model.beliefs(&[vec![node]], &evidence, Inference::new(1)).unwrap();
                let (expected, of_evidence) = enumerated(&model, node, &evidence);
                assert_all_close(&answer.value[0].probabilities, &expected, 1e-12);
                assert_close(answer.ln_evidence, libm::log(of_evidence), 1e-10);
                assert_eq!(answer.value[0].sampled, None);
            }
        }
    }
}

/// Errors in units of their stated size should look standard normal, or a little smaller.
#[track_caller]
fn assert_errors_are_as_stated(scaled_errors: &[f64]) {
    let mean_square =
        scaled_errors.iter().map(|error| error * error).sum::<f64>() / scaled_errors.len() as f64;
    assert!((0.5..1.4).contains(&mean_square), "{mean_square}");
    assert!(scaled_errors.iter().all(|error| error.abs() < 4.5), "{scaled_errors:?}");
}

#[test]
fn sampled_probabilities_lie_within_their_error_of_exact_ones() {
    let mut scaled_errors = Vec::new();
    for seed in 0..150 {
        let model = Model::from(network(100 * seed));
        let evidence = mixed_evidence(&model);
        let sampled = belief(&model, 4, &evidence, with_draws(4000, seed));
        let (expected, _) = enumerated(&model, 4, &evidence);
        let (error, _) = sampled.sampled.unwrap();
        scaled_errors.push((sampled.probabilities[0] - expected[0]) / error);
    }
    assert_errors_are_as_stated(&scaled_errors);
}

#[test]
fn a_network_past_the_junction_trees_limit_is_sampled() {
    // An observed child of every two roots joins them all. Only the first child tells anything.
    const ROOTS: usize = 32;
    let mut tables = vec![Cpt::new(vec![], vec![0.5, 0.5]); ROOTS];
    for second in 1..ROOTS {
        for first in 0..second {
            let [low, high] = if second == 1 { [0.2, 0.8] } else { [0.5, 0.5] };
            let rows = [[high, low], [high, low], [low, high], [low, high]];
            tables.push(Cpt::new(vec![first, second], rows.concat()));
        }
    }
    let children = ROOTS..tables.len();
    let variables = random_variables(tables.len(), 2..=2, 0);
    let model = Model::from(Network::new(variables, tables).unwrap());
    let hard: Vec<_> = children.clone().map(|child| (child, 1)).collect();
    assert!(matches!(model.marginals(&[0], &hard), Err(QueryError::TreeTooLarge { .. })));

    let evidence: Vec<_> = children.map(|child| (child, Finding::State(1))).collect();
    let answer = belief(&model, 0, &evidence, Inference::new(1));
    assert_close(answer.probabilities[1], 0.8, 4.0 * answer.sampled.unwrap().0);
}

/// A chain of four standard normal variables, in which neighbours have this `correlation`. The user's
/// numbers have mean 10 and standard deviation 2.
fn gaussian_chain(correlation: f64) -> Model {
    let knots = [-8.0, -3.0, 3.0, 8.0].map(|score| [10.0 + 2.0 * score, score]);
    let binned = |node| Variable::binned(format!("x{node}"), vec![10.0]).unwrap();
    let variables: Vec<_> = (0..4).map(binned).collect();
    let regression = |node: usize| {
        let effect = |parent| ParentEffect { parent, slopes: vec![correlation] };
        let effects = Vec::from_iter(node.checked_sub(1).map(effect));
        let noise = if node == 0 { 1.0 } else { (1.0 - correlation * correlation).sqrt() };
        Node::Regression(RegressionNode {
            link: Link::Normal(noise),
            intercepts: vec![0.0],
            effects,
        })
    };
    let scales = vec![NormalScale::new(&knots, 10.0, 2.0); 4];
    let mixed = MixedNetwork::new(variables.clone(), scales, (0..4).map(regression).collect());
    let view = Network::new(variables, vec![Cpt::new(vec![], vec![0.5, 0.5]); 4]).unwrap();
    Model::from(view).with_mixed(mixed.unwrap()).unwrap()
}

#[test]
fn a_number_with_its_blanket_observed_is_integrated() {
    let evidence = [(0, Finding::Number(12.0)), (2, Finding::Number(13.0))];
    let answer = belief(&gaussian_chain(0.6), 1, &evidence, Inference::new(1));
    let number = answer.number.unwrap();
    let mean = 10.0 + 0.6 * (2.0 + 3.0) / 1.36;
    let sd = 2.0 * (0.64_f64 / 1.36).sqrt();
    let half_width = 1.959964 * sd;
    assert_all_close(
        &[number.mean, number.median, number.sd, number.low, number.high],
        &[mean, mean, sd, mean - half_width, mean + half_width],
        3e-3,
    );
    let below_the_cut = 0.5 * libm::erfc((mean - 10.0) / sd / 2_f64.sqrt());
    assert_close(answer.probabilities[0], below_the_cut, 1e-4);
    assert_eq!((answer.sampled, number.standard_error), (None, None));
}

#[test]
fn sampled_means_lie_within_their_error_of_the_closed_form() {
    let model = gaussian_chain(0.8);
    let mut scaled_errors = Vec::new();
    for seed in 0..150 {
        let answer = belief(&model, 0, &[(3, Finding::Number(13.0))], with_draws(2000, seed));
        let number = answer.number.unwrap();
        scaled_errors.push((number.mean - (10.0 + 0.512 * 3.0)) / number.standard_error.unwrap());
        assert_close(number.sd, 2.0 * (1.0 - 0.512_f64.powi(2)).sqrt(), 0.2);
        assert!(!answer.sampled.unwrap().1.is_rare);
    }
    assert_errors_are_as_stated(&scaled_errors);
}

#[test]
fn chains_move_along_numbers_that_nearly_fix_each_other() {
    let model = gaussian_chain(0.9995);
    let network = model.mixed().unwrap();
    let mut rng = synod_data::random_stream(1, "test chain", 0);
    let mut chain = synod_infer::RowChain::new(network, &[f64::NAN; 4], None, &mut rng).unwrap();
    let mut squared_steps = 0.0;
    for _ in 0..1000 {
        let before = chain.values()[0];
        chain.sweep(&mut rng, |_, _| ());
        squared_steps += (chain.values()[0] - before).powi(2);
    }
    // Independent standard normal draws differ by 2 in the mean square.
    assert_close(squared_steps / 1000.0, 2.0, 0.3);
}

#[test]
fn rare_evidence_is_flagged_and_still_answered() {
    let far_out = [(3, Finding::Number(22.0))];
    let answer = belief(&gaussian_chain(0.9), 0, &far_out, Inference::new(1));
    assert!(answer.sampled.unwrap().1.is_rare);
    let number = answer.number.unwrap();
    assert_close(number.mean, 10.0 + 0.729 * 12.0, 4.0 * number.standard_error.unwrap());
}

#[test]
fn a_chain_that_advances_draws_lone_and_linked_gaps_from_their_posterior() {
    const DRAWS: usize = 4000;
    let model = Model::from(network(3));
    let mixed = MixedNetwork::from(&model.networks()[0]);
    for gaps in [&[2][..], &[0, 5], &[1, 2, 4]] {
        let mut row = [1.0; NODES];
        for &gap in gaps {
            row[gap] = f64::NAN;
        }
        let known = (0..NODES).filter(|node| !gaps.contains(node));
        let evidence: Vec<_> = known.map(|node| (node, Finding::State(1))).collect();
        let mut rng = synod_data::random_stream(1, "test chain", 0);
        let mut chain = synod_infer::RowChain::new(&mixed, &row, None, &mut rng).unwrap();
        let mut in_first_state = [0.0; NODES];
        for _ in 0..DRAWS {
            chain.advance(3, &mut rng);
            for (share, &value) in in_first_state.iter_mut().zip(chain.values()) {
                *share += f64::from(value == 0.0) / DRAWS as f64;
            }
        }
        for &gap in gaps {
            assert_close(in_first_state[gap], enumerated(&model, gap, &evidence).0[0], 0.03);
        }
    }
}
