//! `synod query --do`.

use synod::data::Variable;
use synod::graph::Dag;
use synod::infer::{Cpt, Link, MixedNetwork, Node, NormalScale, ParentEffect, RegressionNode};
use synod::{Likelihood, Model, Network, QueryKind, QueryOptions, query};
use synod_testkit::{assert_all_close, assert_close, random_dag, random_network, random_variables};

use crate::{Desk, number};

fn pair(name: &str, value: &str) -> (String, String) {
    (name.to_owned(), value.to_owned())
}

/// The product of the tables of all nodes but the `set` ones.
fn truncated_product(network: &Network, states: &[usize], set: &[usize]) -> f64 {
    let mut product = 1.0;
    for (node, table) in network.tables().iter().enumerate().filter(|(node, _)| !set.contains(node))
    {
        let family = table.parents().iter().chain([&node]);
        product *= table.probabilities()[family.fold(0, |cell, &member| 3 * cell + states[member])];
    }
    product
}

#[test]
fn networks_and_multinets_give_the_truncated_product() {
    for seed in 0..30 {
        let variables = random_variables(6, 3..=3, seed);
        let network = |seed| random_network(&variables, &random_dag(6, 3, 6, seed), 0.0, seed);
        let multinet =
            Model::multinet("cluster", vec![(0.3, network(seed)), (0.7, network(seed + 99))]);
        for model in [network(seed).into(), multinet.unwrap()] {
            let mut options = QueryOptions::default();
            options.interventions = vec![pair("x0", "s1"), pair("x1", "s2")];
            options.given = vec![pair("x2", "s0")];
            let weights = [1.0, 0.5, 0.2];
            let by_state = (0..3).map(|state| (format!("s{state}"), weights[state])).collect();
            options.likelihoods = vec![Likelihood::new("x3", by_state)];
            options.variables = vec!["x4".into(), "x5".into()];
            options.kind = QueryKind::Joint;
            let answer = query(&model, &options).unwrap();

            let mut joint = [0.0; 9];
            for (network, weight) in model.networks().iter().zip(model.weights()) {
                for cell in 0..27 {
                    let states = [1, 2, 0, cell / 9, cell / 3 % 3, cell % 3];
                    joint[cell % 9] +=
                        weight * weights[cell / 9] * truncated_product(network, &states, &[0, 1]);
                }
            }
            let total: f64 = joint.iter().sum();
            let found: Vec<_> = answer.joint.unwrap().iter().map(|row| row.p).collect();
            assert_all_close(&found, &joint.map(|p| p / total), 1e-9);
            assert_close(answer.ln_evidence, libm::log(total), 1e-9);
        }
    }
}

/// Linear regressions on the graph c -> x -> y <- c and z -> w, with the weak arcs x -> w and y -> z.
fn linear_model() -> Model {
    let names = ["c", "x", "y", "z", "w"];
    let variables = names.map(|name| Variable::binned(name, vec![0.0]).unwrap()).to_vec();
    let slopes: [&[(usize, f64)]; 5] =
        [&[], &[(0, 1.0)], &[(0, 1.0), (1, 0.5)], &[(2, 0.3)], &[(3, 0.7), (1, 0.2)]];
    let nodes = slopes.map(|slopes| {
        let effects =
            slopes.iter().map(|&(parent, slope)| ParentEffect { parent, slopes: vec![slope] });
        let link = Link::Normal(1.0);
        Node::Regression(RegressionNode { link, intercepts: vec![0.0], effects: effects.collect() })
    });
    let identity = NormalScale::new(&[-20.0, -1.0, 1.0, 20.0].map(|knot| [knot, knot]), 0.0, 1.0);
    let mixed = MixedNetwork::new(variables.clone(), vec![identity; 5], nodes.to_vec()).unwrap();
    let dag = Dag::from_arcs(5, [(0, 1), (0, 2), (1, 2), (3, 4)]).unwrap();
    let table =
        |node| Cpt::new(dag.parents(node).to_vec(), vec![0.5; 2 << dag.parents(node).len()]);
    let view = Network::new(variables, (0..5).map(table).collect()).unwrap();
    Model::from(view).with_mixed(mixed).unwrap()
}

#[test]
fn a_number_acts_along_the_graph_and_not_along_weak_arcs() {
    let model = linear_model();
    let mut options = QueryOptions::default();
    let before = query(&model, &options).unwrap().numeric;
    options.interventions = vec![pair("x", "2")];
    let after = query(&model, &options).unwrap().numeric;
    assert_close(after["y"].mean, 1.0, 0.02);
    for name in ["c", "z", "w"] {
        assert_close(after[name].mean, 0.0, 0.02);
        assert_close(after[name].sd, before[name].sd, 0.02);
    }
    // A second setting that does reach w opens no way for the first.
    options.interventions.push(pair("z", "1"));
    assert_close(query(&model, &options).unwrap().numeric["w"].mean, 0.7, 0.02);

    options.given = vec![pair("c", "1")];
    options.variables = vec!["y".into()];
    let exact = query(&model, &options).unwrap();
    assert_eq!(exact.standard_error, None);
    assert_close(exact.numeric["y"].mean, 2.0, 1e-3);
}

#[test]
fn an_answer_that_rests_on_a_chosen_direction_warns() {
    let desk = Desk::new();
    desk.write("edges.csv", "from,to\nsmoker,stage\nstage,smoker\nage,bmi\n");
    desk.run("fit edges.csv clinic.csv -o open.synod");
    assert!(
        desk.notes("query open.synod stage --do smoker=yes")
            .contains("`smoker -- stage`, which was chosen")
    );
    for question in ["bmi --do smoker=yes", "--do age=60", "--do age=60 --binned"] {
        assert!(desk.json(&format!("query open.synod {question}"))["notes"].is_null());
    }
    desk.run("convert open.synod open.bif");
    assert!(desk.notes("query open.bif stage --do smoker=yes").contains("does not record"));

    desk.write("s.toml", "[[latent]]\nname = 'diet'\nchildren = ['bmi', 'pressure']");
    desk.run("fit [bmi][pressure|bmi] clinic.csv --study s.toml -o latent.synod");
    assert!(desk.notes("query latent.synod pressure --do bmi=30").contains("`diet` may confound"));
    assert!(desk.json("query latent.synod bmi --do pressure=140")["notes"].is_null());
}

#[test]
fn to_set_the_school_is_to_observe_it() {
    let desk = Desk::new();
    desk.write("m.synod", include_bytes!("../../../../fixtures/simulated_multinet_v1.synod"));
    let set = desk.json("query m.synod --do cluster=2");
    assert_eq!(set["posterior"], desk.json("query m.synod --given cluster=2")["posterior"]);
    assert_close(number(&set["ln_evidence"]), 0.0, 1e-12);
    assert!(desk.notes("query m.synod --do rim=flared").contains("data alone cannot tell"));
}

#[test]
fn bad_settings_are_named() {
    let desk = Desk::new();
    desk.run("fit [smoker][bmi|smoker] clinic.csv -o m.synod");
    desk.fails("query m.synod --do smoker=yes --do smoker=no", &["`smoker` is set twice"]);
    desk.fails("query m.synod --do smoker=yes --given smoker=no", &["both set and observed"]);
    let bin =
        desk.json("query m.synod --given bmi=30")["given"]["bmi"].as_str().unwrap().to_owned();
    let output = desk.command("query m.synod --do").arg(format!("bmi={bin}")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("--binned"));
}
