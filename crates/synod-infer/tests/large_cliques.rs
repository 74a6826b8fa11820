//! Networks whose cliques are large enough for relays, matrix products and narrowing, against enumeration.

use rand::RngExt;
use synod_data::{Monitor, random_stream};
use synod_graph::Dag;
use synod_infer::{Cpt, Finding, Inference, Model, Network, QueryError};
use synod_testkit::{assert_all_close, assert_close, random_dag, random_network, random_variables};

const HIDDEN: usize = 7;
const LEAVES: usize = 12;

/// Each leaf has two or three of the hidden variables as parents, and so ties them together.
fn tangle(zeros: f64, seed: u64) -> Network {
    let mut rng = random_stream(seed, "test tangle", 0);
    let mut arcs: Vec<_> = random_dag(HIDDEN, 2, HIDDEN, seed).arcs().collect();
    for leaf in HIDDEN..HIDDEN + LEAVES {
        arcs.extend((0..2 + leaf % 2).map(|_| (rng.random_range(0..HIDDEN), leaf)));
    }
    arcs.sort_unstable();
    arcs.dedup();
    let dag = Dag::from_arcs(HIDDEN + LEAVES, arcs).unwrap();
    random_network(&random_variables(HIDDEN + LEAVES, 4..=7, 0), &dag, zeros, seed)
}

fn drawn_leaves(model: &Model, seed: u64) -> Vec<(usize, u8)> {
    let row = model.sample(1, &mut random_stream(seed, "test leaves", 0));
    let state = |leaf: usize| {
        row.codes().unwrap()[row.position(model.variables()[leaf].name()).unwrap()][0]
    };
    (HIDDEN..HIDDEN + LEAVES).map(|leaf| (leaf, state(leaf))).collect()
}

/// The probability of the `leaves` with each combination of the hidden variables, the last varying fastest.
fn enumerate(network: &Network, leaves: &[(usize, u8)]) -> Vec<f64> {
    let counts: Vec<_> = network.variables().iter().map(|it| it.state_count()).collect();
    let mut states = vec![0; HIDDEN];
    states.extend(leaves.iter().map(|&(_, state)| usize::from(state)));
    let mut joint = Vec::new();
    for mut code in 0..counts[..HIDDEN].iter().product::<usize>() {
        for node in (0..HIDDEN).rev() {
            states[node] = code % counts[node];
            code /= counts[node];
        }
        let entry = |(node, cpt): (usize, &Cpt)| {
            let row = cpt.parents().iter().fold(0, |row, &at| row * counts[at] + states[at]);
            cpt.probabilities()[row * counts[node] + states[node]]
        };
        joint.push(network.tables().iter().enumerate().map(entry).product());
    }
    joint
}

/// The posterior of one hidden `node`.
fn marginal(model: &Model, joint: &[f64], node: usize) -> Vec<f64> {
    let variables = model.variables();
    let stride: usize = variables[node + 1..HIDDEN].iter().map(|it| it.state_count()).product();
    let total: f64 = joint.iter().sum();
    let mut sums = vec![0.0; variables[node].state_count()];
    for (block, cells) in joint.chunks(stride).enumerate() {
        sums[block % variables[node].state_count()] += cells.iter().sum::<f64>() / total;
    }
    sums
}

#[test]
fn marginals_and_modes_equal_enumeration() {
    let hidden = Vec::from_iter(0..HIDDEN);
    for (seed, zeros) in (0..12).zip([0.0, 0.3, 0.7].into_iter().cycle()) {
        let network = tangle(zeros, seed);
        let model = Model::from(network.clone());
        let leaves = drawn_leaves(&model, seed);
        let joint = enumerate(&network, &leaves);
        let total: f64 = joint.iter().sum();

        let answer = model.marginals(&hidden, &leaves).unwrap();
        assert_close(answer.ln_evidence, libm::log(total), 1e-9);
        for (node, found) in answer.value.iter().enumerate() {
            assert_all_close(found, &marginal(&model, &joint, node), 1e-9);
            assert_all_close(found, &model.joint(&[node], &leaves).unwrap().value, 1e-9);
        }
        let (_, ln_mode) = model.most_probable(&hidden, &leaves).unwrap().value;
        assert_close(libm::exp(ln_mode), joint.iter().copied().fold(0.0, f64::max) / total, 1e-9);
    }
}

#[test]
fn rows_that_share_a_plan_get_their_own_answers_from_a_multinet() {
    let networks = [tangle(0.6, 1), tangle(0.2, 2)];
    let parts = vec![(0.4, networks[0].clone()), (0.6, networks[1].clone())];
    let model = Model::multinet("cluster", parts).unwrap();
    let rows: Vec<_> = (0..4).map(|seed| drawn_leaves(&model, seed)).collect();
    let findings = |row: &Vec<(usize, u8)>| {
        row.iter().map(|&(leaf, state)| (leaf, Finding::State(state))).collect()
    };
    let evidence: Vec<_> = rows.iter().map(findings).collect();
    let beliefs = model.beliefs_by_row(2, &evidence, Inference::new(1), Monitor::default());
    for (row, belief) in rows.iter().zip(beliefs.unwrap()) {
        let [first, second] = networks.each_ref().map(|network| enumerate(network, row));
        let joint: Vec<_> = first.iter().zip(second).map(|(a, b)| 0.4 * a + 0.6 * b).collect();
        assert_all_close(&belief.unwrap().probabilities, &marginal(&model, &joint, 2), 1e-9);
    }
}

#[test]
fn impossible_evidence_is_refused() {
    let network = tangle(0.8, 3);
    let leaves: Vec<_> = (HIDDEN..HIDDEN + LEAVES).map(|leaf| (leaf, 1)).collect();
    assert!(enumerate(&network, &leaves).iter().all(|&p| p == 0.0));
    let answer = Model::from(network).marginals(&[0], &leaves);
    assert!(matches!(answer, Err(QueryError::ImpossibleEvidence(_))));
}
