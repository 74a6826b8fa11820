use std::path::Path;

use synod_data::Variable;
use synod_infer::Model;
use synod_io::{NamedGraph, ReadError, encode_model, parse_model};
use synod_testkit::{assert_close, random_dag, random_network, random_variables};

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

#[test]
fn random_networks_survive_every_format() {
    for seed in 0..20 {
        let model = Model::from(random_network(
            &random_variables(7, 1..=4, seed),
            &random_dag(7, 3, 7, seed),
            0.2,
            seed,
        ));
        for name in ["m.synod", "m.bif", "m.bif.gz"] {
            assert_eq!(round_trip(&model, name), (model.clone(), Vec::new()), "{name}");
        }
    }
}

#[test]
fn awkward_names_are_kept_or_renamed_with_a_note() {
    let variables = [
        Variable::new("a b", ["(0,5]", "1", "größer", "a b", "a_b"]).unwrap(),
        Variable::binned("bmi", vec![25.0]).unwrap(),
    ];
    let model = Model::from(random_network(&variables, &random_dag(2, 1, 1, 3), 0.0, 1));
    assert_eq!(round_trip(&model, "m.synod").0, model);
    let (renamed, notes) = round_trip(&model, "m.bif");
    assert_eq!(renamed.networks()[0].tables(), model.networks()[0].tables());
    assert!(notes.iter().any(|note| note.contains("`a b` became `a_b_2`")), "{notes:?}");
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
        graph
            .edges
            .iter()
            .map(|edge| {
                format!(
                    "{}{}{}",
                    graph.names[edge.from],
                    if edge.directed { '>' } else { '-' },
                    graph.names[edge.to]
                )
            })
            .collect::<Vec<_>>()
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
