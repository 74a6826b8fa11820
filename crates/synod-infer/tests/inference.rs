//! Inference against enumeration, and the cases that other tools get wrong.

use rand::RngExt;
use rand::seq::SliceRandom;
use synod_data::{Variable, random_stream};
use synod_graph::Dag;
use synod_infer::{Cpt, Model, Network, QueryError};
use synod_testkit::{assert_all_close, assert_close, random_dag, random_network, random_variables};

/// P(`variables`, `evidence`) by multiplying out every configuration.
fn enumerate(model: &Model, variables: &[usize], evidence: &[(usize, u8)]) -> Vec<f64> {
    let counts: Vec<_> = model.variables().iter().map(Variable::state_count).collect();
    let mut table = vec![0.0; variables.iter().map(|&variable| counts[variable]).product()];
    for mut code in 0..counts.iter().product() {
        let mut states = Vec::new();
        for count in &counts {
            states.push(code % count);
            code /= count;
        }
        if evidence.iter().all(|&(variable, state)| states[variable] == usize::from(state)) {
            let place = |axes: &[usize]| {
                axes.iter().fold(0, |place, &axis| place * counts[axis] + states[axis])
            };
            let component = model.selector().map_or(0, |selector| states[selector]);
            let tables = model.networks()[component].tables().iter().enumerate();
            let product: f64 = tables
                .map(|(node, cpt)| cpt.probabilities()[place(&[cpt.parents(), &[node]].concat())])
                .product();
            table[place(variables)] += model.weights()[component] * product;
        }
    }
    table
}

fn random_model(seed: u64) -> Model {
    let nodes = 1 + seed as usize % 8;
    let variables = random_variables(nodes, 1..=4, seed);
    let network = |seed| random_network(&variables, &random_dag(nodes, 4, nodes, seed), 0.2, seed);
    match seed % 3 {
        0 => Model::multinet(
            "cluster",
            vec![(0.5, network(seed)), (0.3, network(seed + 1)), (0.2, network(seed + 2))],
        )
        .unwrap(),
        _ => network(seed).into(),
    }
}

/// The model with a child of its first variable that is all but impossible, to force logarithms.
fn with_faint_child(network: &Network) -> Model {
    let (mut variables, mut tables) = (network.variables().to_vec(), network.tables().to_vec());
    tables.push(Cpt::new(vec![0], [1.0, 1e-290].repeat(variables[0].state_count())));
    variables.push(binary("faint"));
    Network::new(variables, tables).unwrap().into()
}

fn binary(name: &str) -> Variable {
    Variable::new(name, ["no", "yes"]).unwrap()
}

fn check(model: &Model, asked: &[usize], evidence: &[(usize, u8)]) -> bool {
    let total = enumerate(model, &[], evidence)[0];
    assert_close(model.ln_evidence(evidence).unwrap(), libm::log(total), 1e-9);
    if total == 0.0 {
        assert!(matches!(model.marginals(asked, evidence), Err(QueryError::ImpossibleEvidence(_))));
        assert!(matches!(
            model.most_probable(asked, evidence),
            Err(QueryError::ImpossibleEvidence(_))
        ));
        return false;
    }
    let posterior = |variables: &[usize]| -> Vec<f64> {
        enumerate(model, variables, evidence).iter().map(|p| p / total).collect()
    };
    let all: Vec<_> = (0..model.variables().len()).collect();
    for (&variable, marginal) in all.iter().zip(model.marginals(&all, evidence).unwrap().value) {
        assert_all_close(&marginal, &posterior(&[variable]), 1e-9);
    }
    let joint = posterior(asked);
    assert_all_close(&model.joint(asked, evidence).unwrap().value, &joint, 1e-9);
    let (states, ln_probability) = model.most_probable(asked, evidence).unwrap().value;
    let place = asked.iter().zip(states).fold(0, |place, (&v, state)| {
        place * model.variables()[v].state_count() + usize::from(state)
    });
    assert_close(joint[place], joint.iter().copied().fold(0.0, f64::max), 1e-9);
    assert_close(libm::exp(ln_probability), joint[place], 1e-9);
    true
}

#[test]
fn every_query_equals_enumeration() {
    let mut possible = 0;
    for seed in 0..600 {
        let model = random_model(seed);
        let mut rng = random_stream(seed, "query", 0);
        let mut variables: Vec<_> = (0..model.variables().len()).collect();
        variables.shuffle(&mut rng);
        let asked = variables[..rng.random_range(1..=variables.len())].to_vec();
        variables.retain(|_| rng.random_bool(0.3));
        let mut evidence: Vec<_> = variables
            .iter()
            .map(|&v| (v, rng.random_range(0..model.variables()[v].state_count()) as u8))
            .collect();
        possible += usize::from(check(&model, &asked, &evidence));
        if model.selector().is_none() {
            evidence.push((model.variables().len(), 0));
            check(&with_faint_child(&model.networks()[0]), &asked, &evidence);
        }
    }
    assert!((300..590).contains(&possible), "both outcomes should occur: {possible}");
}

/// A uniform root whose observed children have the given likelihoods.
fn check_no_underflow(likelihoods: &[(f64, f64)]) {
    let variables = (0..=likelihoods.len()).map(|node| binary(&format!("x{node}"))).collect();
    let children =
        likelihoods.iter().map(|&(a, b)| Cpt::new(vec![0], vec![1.0 - a, a, 1.0 - b, b]));
    let tables = [Cpt::new(vec![], vec![0.5, 0.5])].into_iter().chain(children).collect();
    let evidence: Vec<_> = (1..=likelihoods.len()).map(|child| (child, 1)).collect();
    let answer =
        Model::from(Network::new(variables, tables).unwrap()).marginals(&[0], &evidence).unwrap();
    assert_all_close(&answer.value[0], &[0.5, 0.5], 1e-9);
    assert_close(answer.ln_evidence, likelihoods.iter().map(|pair| libm::log(pair.0)).sum(), 1e-8);
}

#[test]
fn products_do_not_underflow() {
    check_no_underflow(&[(1e-10, 2e-10), (2e-10, 1e-10)].repeat(20));
    // Here even the ratio of the two states passes the smallest number before it comes back.
    check_no_underflow(&[[(1e-10, 0.5); 60], [(0.5, 1e-10); 60]].concat());
}

#[test]
fn the_mode_is_joint_and_not_per_variable() {
    let tables =
        vec![Cpt::new(vec![], vec![0.4, 0.6]), Cpt::new(vec![0], vec![1.0, 0.0, 0.5, 0.5])];
    let model = Model::from(Network::new(vec![binary("a"), binary("b")], tables).unwrap());
    assert_eq!(model.most_probable(&[0, 1], &[]).unwrap().value.0, [0, 0]);
    assert_eq!(model.most_probable(&[0], &[]).unwrap().value.0, [1]);
    let error = model.marginals(&[0], &[(0, 0), (1, 1)]).unwrap_err();
    assert!(error.to_string().contains("a=no, b=yes"));
}

/// Roots of which every pair has a child.
fn dense_model(roots: usize) -> Model {
    let pairs: Vec<_> = (0..roots).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    let arcs =
        pairs.iter().enumerate().flat_map(|(child, pair)| pair.map(|root| (root, roots + child)));
    let dag = Dag::from_arcs(roots + pairs.len(), arcs).unwrap();
    random_network(&random_variables(dag.node_count(), 4..=4, 0), &dag, 0.0, 0).into()
}

#[test]
fn a_dense_tree_is_refused_with_its_size() {
    let model = dense_model(20);
    let leaves: Vec<_> = (20..model.variables().len()).map(|leaf| (leaf, 0)).collect();
    assert_eq!(
        model.marginals(&[0, 1], &leaves),
        Err(QueryError::TreeTooLarge { cells: 4_f64.powi(20) })
    );
    assert!(matches!(
        model.joint(&(0..20).collect::<Vec<_>>(), &[]),
        Err(QueryError::JointTooLarge { .. })
    ));
}

#[test]
fn marginals_too_large_together_are_found_apart() {
    let model = dense_model(16);
    let (first, last) = (16, model.variables().len() - 1);
    let leaves: Vec<_> = (first..=last).collect();
    let together = model.marginals(&leaves, &[(first, 1)]).unwrap();
    let alone = model.marginals(&[last], &[(first, 1)]).unwrap();
    assert_all_close(&together.value[last - first], &alone.value[0], 1e-12);
}

#[test]
fn samples_follow_the_joint() {
    for seed in [3, 4, 12] {
        let model = random_model(seed);
        let table = model.sample(40_000, &mut random_stream(seed, "sample", 0));
        let all: Vec<_> = (0..model.variables().len()).collect();
        let columns: Vec<_> = model
            .variables()
            .iter()
            .map(|variable| table.position(variable.name()).unwrap())
            .collect();
        let counts = synod_data::Counter::new(&synod_data::Index::new(&table))
            .contingency_table(&columns)
            .unwrap();
        for (count, p) in counts.into_iter().zip(enumerate(&model, &all, &[])) {
            assert_close(
                f64::from(count),
                40_000.0 * p,
                if p > 0.0 { 2.0 + 5.0 * (40_000.0 * p).sqrt() } else { 0.0 },
            );
        }
    }
}
