use std::path::Path;

use synod_data::Variable;
use synod_infer::Model;
use synod_io::{NamedGraph, ReadError, encode_model, parse_model};
use synod_testkit::{assert_all_close, assert_close, random_dag, random_network, random_variables};

use crate::{assert_fails, source};

const VERSION_1: &[u8] = include_bytes!("../../../../fixtures/simulated_multinet_v1.synod");
const VARIABLES: &str = "network n {}\nvariable a { type discrete [2] { x, y }; }\nvariable b { type discrete [3] { >=1, p/q, r }; }\n";

fn bif(tables: &str) -> Result<Model, ReadError> {
    parse_model(&source(
        "m.bif",
        format!("{VARIABLES}probability (a) {{ table 0.25, 0.75; }}\n{tables}"),
    ))
}

fn round_trip(model: &Model, name: &str) -> (Model, Vec<String>) {
    let (bytes, notes) = encode_model(model, Path::new(name)).unwrap();
    (parse_model(&source(name, bytes)).unwrap(), notes)
}

#[test]
fn every_form_of_a_bif_table_gives_the_same_model() {
    let expected = bif("probability (b | a) { (x) 0.5, 0.25, 0.25; (y) 0, 0, 1; }").unwrap();
    assert_eq!(
        expected.networks()[0].tables()[1].probabilities(),
        [0.5, 0.25, 0.25, 0.0, 0.0, 1.0]
    );
    for form in [
        "probability (b | a) { (y) 0, 0, 1; /* swapped */ (x) 0.5, 0.25, 0.25; }",
        "probability (\"b\" \"a\") { table 0.5 0 0.25 0 0.25 1; }",
        "probability (b | a) { default 0 0 1; (x) 0.5 0.25 0.25; }",
    ] {
        assert_eq!(bif(form).unwrap(), expected, "{form}");
    }
}

#[test]
fn a_defective_bif_is_refused_at_its_line() {
    assert_fails(bif("probability (b | a) { (x) 1, 0, 0; }"), &["line 5", "(y) is missing"]);
    assert_fails(bif("probability (b | a) { (x) 1, 0, 0;\n(x) 1, 0, 0; }"), &["line 6", "twice"]);
    assert_fails(bif("probability (b) { table 0.5, 0.2, 0.1; }"), &["line 5", "sum to 1"]);
    assert_fails(bif("probability (b) { table 0.5, "), &["cut off"]);
    assert_fails(bif(""), &["`b` has no table"]);
}

const FORMATS: [&str; 8] =
    ["m.synod", "m.json", "m.bif", "m.bif.gz", "m.net", "m.dsc", "m.xdsl", "m.xmlbif"];

#[test]
fn random_networks_survive_every_format() {
    for seed in 0..20 {
        let network = random_network(
            &random_variables(7, 1..=4, seed),
            &random_dag(7, 3, 7, seed),
            0.2,
            seed,
        );
        for name in FORMATS {
            let (read, mut notes) = round_trip(&network.clone().into(), name);
            notes.retain(|note| !note.starts_with("pyAgrum"));
            assert_eq!(
                (read.networks()[0].aligned(network.variables()).unwrap(), notes),
                (network.clone(), Vec::new()),
                "{name}"
            );
        }
    }
}

#[test]
fn awkward_names_are_kept_or_renamed_with_a_note() {
    let variables = [
        Variable::new("a b", ["(0,5]", "1", "größer", "a b", "a_b", "<\"&'>", "%", "default"])
            .unwrap(),
        Variable::binned("node", vec![25.0]).unwrap(),
    ];
    let model = Model::from(random_network(
        &variables,
        &synod_graph::Dag::from_arcs(2, [(0, 1)]).unwrap(),
        0.0,
        1,
    ));
    for name in FORMATS {
        let (read, notes) = round_trip(&model, name);
        assert_eq!(read.networks()[0].tables(), model.networks()[0].tables(), "{name}");
        match name {
            "m.synod" | "m.json" => assert_eq!(read, model),
            "m.xmlbif" => assert_eq!(read.variables()[0], variables[0]),
            _ => {
                assert!(notes.iter().any(|note| note.contains("`a b` became `a_b_2`")), "{notes:?}")
            }
        }
    }
}

#[test]
fn each_format_orders_its_entries_in_its_own_way() {
    let expected =
        parse_model(&source("m.bif", include_str!("../../../../fixtures/models/twin.bif")))
            .unwrap();
    for text in [
        include_str!("../../../../fixtures/models/twin.net"),
        include_str!("../../../../fixtures/models/twin.dsc"),
        include_str!("../../../../fixtures/models/twin.xdsl"),
        include_str!("../../../../fixtures/models/twin.xmlbif"),
        include_str!("../../../../fixtures/models/twin_old.xmlbif"),
        include_str!("../../../../fixtures/models/twin_v1.json"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let read = parse_model(&source("m", text.replace('\n', ending))).unwrap().networks()[0]
                .aligned(expected.variables())
                .unwrap();
            assert_all_close(
                &Model::from(read).joint(&[0, 1, 2, 3], &[]).unwrap().value,
                &expected.joint(&[0, 1, 2, 3], &[]).unwrap().value,
                1e-12,
            );
        }
        for length in 0..text.trim_end().len() {
            if let Ok(part) = parse_model(&source("m", &text[..length])) {
                assert!(part.variables().len() < 4, "{length}: {text}");
            }
        }
    }
}

#[test]
fn what_cannot_be_held_is_refused_by_name() {
    let wide: String = (0..40)
        .map(|node| format!("variable v{node} {{ type discrete [2] {{ a, b }}; }}\n"))
        .collect();
    let parents: String = (1..40).map(|node| format!(" v{node}")).collect();
    for (text, parts) in [
        ("net {}\ncontinuous node heat {}".to_owned(), ["`heat`", "continuous"]),
        ("net {}\ndiscrete decision act {}".to_owned(), ["`act`", "decision"]),
        ("<smile><nodes><utility id='gain'/></nodes></smile>".to_owned(), ["`gain`", "utility"]),
        ("<smile><nodes><equation id='e'/></nodes></smile>".to_owned(), ["`e`", "equation"]),
        ("<smile><nodes/><dynamic><cpt id='a'/></dynamic></smile>".to_owned(), ["`a`", "dynamic"]),
        (
            "<BIF><NETWORK><VARIABLE TYPE='decision'><NAME>d</NAME></VARIABLE></NETWORK></BIF>"
                .to_owned(),
            ["`d`", "decision"],
        ),
        ("<!DOCTYPE BIF [<!ENTITY e 'x'>]><BIF>&e;</BIF>".to_owned(), ["XML", "entity"]),
        ("<a>".repeat(100_000), ["nested", "limit"]),
        (
            format!("{wide}probability (v0 |{parents}) {{ default 0.5 0.5; }}"),
            ["1.100e12 cells", "limit"],
        ),
        (
            include_str!("../../../../fixtures/models/twin.dsc").replace("(1, 2)", "(0, 2)"),
            ["line", "twice"],
        ),
    ] {
        assert_fails(parse_model(&source("m", text)), &parts);
    }
}

#[test]
fn a_multinet_with_opposed_arcs_exports_as_one_equal_network() {
    let variables = random_variables(6, 2..=3, 1);
    let networks = [(0.5, 1), (0.3, 2), (0.2, 3)].map(|(weight, seed)| {
        (weight, random_network(&variables, &random_dag(6, 2, 6, seed), 0.2, seed))
    });
    let (model, all) = (Model::multinet("cluster", networks.into()).unwrap(), Vec::from_iter(0..7));
    assert_all_close(
        &round_trip(&model, "m.bif").0.joint(&all, &[]).unwrap().value,
        &model.joint(&all, &[]).unwrap().value,
        1e-12,
    );
    assert_eq!(round_trip(&model, "m.json").0, model);
}

#[test]
fn a_version_1_file_opens_whole() {
    let model = parse_model(&source("m.synod", VERSION_1)).unwrap();
    assert_eq!(model.weights(), [7.0 / 15.0, 5.0 / 15.0, 3.0 / 15.0]);
    let (rim, ware) = (model.position("rim").unwrap(), model.position("ware").unwrap());
    assert_eq!(model.variables()[ware].states(), ["cooking", "dining", "storage", "n/a"]);
    assert_close(
        model.marginals(&[ware], &[(rim, 0)]).unwrap().value[0][0],
        0.26195012415538493,
        1e-12,
    );
}

#[test]
fn a_cut_changed_or_newer_file_says_so() {
    for length in 1..VERSION_1.len() {
        assert_fails(
            parse_model(&source("m.synod", &VERSION_1[..length])),
            &["m.synod", "cut off"],
        );
    }
    for (place, expected) in [(9, "newer Synod"), (100, "damaged")] {
        let mut bytes = VERSION_1.to_vec();
        bytes[place] ^= 1;
        assert_fails(parse_model(&source("m.synod", bytes)), &[expected]);
    }
}

#[test]
fn graphs_come_as_strings_lists_and_results() {
    let edges = |text: &str| {
        let graph = NamedGraph::parse(&source("g", text)).unwrap();
        let mut texts = Vec::new();
        for edge in &graph.edges {
            let mark = if edge.directed { '>' } else { '-' };
            texts.push(format!("{}{mark}{}", graph.names[edge.from], graph.names[edge.to]));
        }
        texts
    };
    assert_eq!(edges("[C|A:B][A][B]"), ["A>C", "B>C"]);
    assert_eq!(edges("from,to\nA,C\nB,C\nC,B\n"), ["A>C", "B-C"]);
    assert_eq!(
        edges(
            r#"{"variables": ["A", "B"], "edges": [{"from": "B", "to": "A", "directed": false}]}"#
        ),
        ["B-A"]
    );
    assert_fails(NamedGraph::parse(&source("g", "[A|B][B|A]")), &["cycle"]);
}

#[test]
fn a_model_without_variables_is_refused() {
    let empty = Model::from(synod_infer::Network::new(Vec::new(), Vec::new()).unwrap());
    assert_fails(
        parse_model(&source("m.synod", encode_model(&empty, Path::new("m.synod")).unwrap().0)),
        &["damaged"],
    );
}
