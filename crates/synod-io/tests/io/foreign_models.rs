//! Models as other programs write them.

use std::path::Path;

use synod_infer::Model;
use synod_io::{ReadError, encode_model, parse_model};
use synod_testkit::assert_all_close;

use crate::{assert_fails, source};

const BIF: &str = include_str!("../../../../fixtures/models/twin.bif");
const DNE: &str = include_str!("../../../../fixtures/models/twin.dne");
const DSL: &str = include_str!("../../../../fixtures/models/twin.dsl");
const UAI: &str = include_str!("../../../../fixtures/models/twin.uai");
const AGRUM_UAI: &str = include_str!("../../../../fixtures/models/twin_agrum.uai");
const AGRUM_XDSL: &str = include_str!("../../../../fixtures/models/twin_agrum.xdsl");

fn read(bytes: impl AsRef<[u8]>) -> Result<Model, ReadError> {
    parse_model(&source("m", bytes))
}

#[track_caller]
fn states(bytes: impl AsRef<[u8]>) -> Vec<Vec<String>> {
    read(bytes).unwrap().variables().iter().map(|variable| variable.states().to_vec()).collect()
}

fn names(model: &Model) -> Vec<&str> {
    model.variables().iter().map(|variable| variable.name()).collect()
}

#[test]
fn each_program_gives_the_same_distribution_and_no_part_of_a_file_is_read() {
    let joint = |text: &str| read(text).unwrap().joint(&[0, 1, 2, 3], &[]).unwrap().value;
    for text in [DNE, DSL, UAI, AGRUM_UAI, AGRUM_XDSL] {
        for ending in ["\n", "\r\n"] {
            assert_all_close(&joint(&text.replace('\n', ending)), &joint(BIF), 1e-12);
        }
        let whole = text.trim_end().trim_end_matches(';');
        assert_all_close(&joint(whole), &joint(BIF), 1e-12);
        for length in 0..whole.len() {
            assert!(read(&text[..length]).is_err(), "{}", &text[..length]);
        }
    }
    for text in [DNE, DSL, AGRUM_XDSL] {
        assert_eq!(read(text).unwrap().variables(), read(BIF).unwrap().variables());
    }
    assert_eq!(names(&read(UAI).unwrap()), ["v0", "v1", "v2", "v3"]);
    assert_eq!(names(&read(AGRUM_UAI).unwrap()), ["a", "b", "c", "default"]);
}

#[test]
fn an_unknown_version_of_agrum_is_not_guessed_at() {
    assert_eq!(read(AGRUM_XDSL.replace("3.3.1", "1.17.2")), read(AGRUM_XDSL));
    assert_fails(read(AGRUM_XDSL.replace("3.3.1", "3.10.0")), &["line 15", "aGrUM 3.10.0", "BIF"]);
}

#[test]
fn bnlearn_leaves_spaces_unquoted() {
    let bif = "network unknown {\n}
        variable my habit {\n type discrete [ 2 ] { never smoked, smokes a lot };\n}
        variable my {\n type discrete [ 2 ] { a b, c };\n}
        variable y {\n type discrete [ 2 ] { no, yes };\n}
        probability ( my habit ) {\n table 0.7, 0.3;\n}
        probability ( my ) {\n table 0.5, 0.5;\n}
        probability ( y | my habit, my ) {
          (never smoked, a b) 1, 0;\n (smokes a lot, a b) 0.5, 0.5;
          (never smoked, c) 0.75, 0.25;\n (smokes a lot, c) 0, 1;\n}";
    let net = r#"net { }
        node my habit { states = ( "never smoked" "smokes a lot" ); }
        node my { states = ( "a b" "c" ); }
        node y { states = ( "no" "yes" ); }
        potential ( my habit ) { data = ( 0.7 0.3 ); }
        potential ( my ) { data = ( 0.5 0.5 ); }
        potential ( y | my habit my ) { data = (((1 0)(0.75 0.25))((0.5 0.5)(0 1))) ; }"#;
    let model = read(bif).unwrap();
    assert_eq!(names(&model), ["my habit", "my", "y"]);
    assert_eq!(states(bif)[0], ["never smoked", "smokes a lot"]);
    assert_eq!(read(net).unwrap(), model);
    assert_fails(read(bif.replace("a b, c }", "a b, c, d }")), &["`my` declares 2 states"]);
}

#[test]
fn xml_is_read_in_its_declared_encoding() {
    let xml = |label: &str, state: &[u8]| {
        let start = format!(
            "<?xml version='1.0' encoding='{label}'?>\n<BIF VERSION='0.3'><NETWORK><VARIABLE>\
             <NAME>a</NAME><OUTCOME>"
        );
        let end = "</OUTCOME></VARIABLE><DEFINITION><FOR>a</FOR><TABLE>1</TABLE></DEFINITION>\
                   </NETWORK></BIF>";
        [start.as_bytes(), state, end.as_bytes()].concat()
    };
    for (label, bytes, state) in [
        ("ISO-8859-1", &b"cos\xEC"[..], "così"),
        ("ISO-8859-2", b"cos\xEC", "cosě"),
        ("windows-1251", b"\xE4\xE0", "да"),
        ("UTF-16", "così".as_bytes(), "così"),
    ] {
        assert_eq!(states(xml(label, bytes)), [[state]], "{label}");
    }
    let marked = [&b"\xEF\xBB\xBF"[..], &xml("ISO-8859-1", "così".as_bytes())].concat();
    assert_eq!(states(marked), [["così"]]);
    assert_fails(read(xml("klingon", b"a")), &["line 1", "`klingon`", "UTF-8"]);
}

#[test]
fn hugin_states_are_named_by_their_values_and_unescaped() {
    let node = |attributes: &str| {
        let potential = "potential (n) { data = (0.5 0.5); }";
        states(format!("net {{ }}\nnode n {{ {attributes} }}\n{potential}")).remove(0)
    };
    let interval = |bounds: &str| {
        node(&format!(r#"subtype = interval; states = ("" ""); state_values = ({bounds});"#))
    };
    assert_eq!(interval("-infinity 2.5 infinity"), ["<2.5", ">=2.5"]);
    assert_eq!(interval("0 18 99"), ["0 to <18", "18 to 99"]);
    assert_eq!(interval("0 0 5"), ["0", "0 to 5"]);
    assert_eq!(node(r#"subtype = number; states = ("" ""); state_values = (1 2);"#), ["1", "2"]);
    assert_eq!(node(r#"subtype = boolean; states = ("" "");"#), ["false", "true"]);
    assert_eq!(node(r#"states = ("6\" tall" "a\\b");"#), ["6\" tall", "a\\b"]);
}

#[test]
fn netica_states_come_from_levels_or_a_count() {
    let text = "bnet n {
        node a { discrete = TRUE; numstates = 2; probs = (0.25, 0.75); };
        node b { discrete = FALSE; levels = (INFINITY, 10, 0); parents = (a); functable = (10, 3.5); };
        node c { discrete = TRUE; levels = (1, 5); parents = (a); functable = (5, 1); };
    };";
    assert_eq!(states(text), [["state0", "state1"], [">=10", "0 to <10"], ["1", "5"]]);
    let model = read(text).unwrap();
    assert_eq!(model.networks()[0].tables()[1].probabilities(), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(model.networks()[0].tables()[2].probabilities(), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let netica = |node: &str| format!("bnet n {{\nnode act {{ {node} }};\n}};");
    for (text, parts) in [
        (netica("kind = DECISION;"), ["line 2", "`act`", "decision"]),
        (netica("discrete = FALSE;"), ["line 2", "`act`", "continuous"]),
        (netica("states = (a, b); delays = (1);"), ["line 2", "`act`", "dynamic"]),
        (netica("states = (a, b);"), ["line 2", "`act`", "no table"]),
        (netica("states = (a, b); functable = (#2);"), ["line 2", "`act`", "`#2`"]),
        (netica("numstates = 9999999999;"), ["line 2", "`act`", "limit"]),
        (format!("bnet n {{{}", "a {".repeat(100_000)), ["line 1", "nested", "limit"]),
        ("net old\n{\n HEADER = { ID = old; };\n};".to_owned(), ["GeNIe's old", "DSL", "XDSL"]),
        (DSL.replace("TRUTHTABLE", "NOISY_MAX"), ["`default`", "NOISY_MAX", "GeNIe's old"]),
        (UAI.replace("BAYES", "MARKOV"), ["line 1", "Markov network", "BAYES"]),
        (UAI.replace("2 0 3", "2 0 4"), ["line 8", "no variable 4", "from 0"]),
        ("BAYES 99999999999 2".to_owned(), ["line", "states", "cut off"]),
        ("BAYES 1 99999999999 0".to_owned(), ["line 1", "`v0`", "limit"]),
    ] {
        assert_fails(read(text), &parts);
    }
}

#[test]
fn writing_says_what_pyagrum_will_not_load() {
    let notes =
        |text: &str, name: &str| encode_model(&read(text).unwrap(), Path::new(name)).unwrap().1;
    assert!(notes(BIF, "m.bifxml").is_empty());
    assert!(notes(BIF, "m.xmlbif")[0].contains(".bifxml"));
    let constant = "variable same { type discrete [1] { x }; } probability (same) { table 1; }";
    for name in ["m.bifxml", "m.bif"] {
        assert!(notes(constant, name)[0].contains("only one state; for it, leave out `same`"));
    }
}
