//! Signs, strengths and a target's relations, wherever they are shown.

use crate::{CLINIC, Desk, list, number, reversed};

#[test]
fn every_edge_has_a_sign_and_a_strength_in_every_view() {
    let desk = Desk::new();
    desk.write("t.csv", CLINIC.replace(",yes,", ",current,").replace(",no,", ",never,"));
    desk.write("s.toml", "[variables.stage]\ntype = 'ordinal'\nstates = ['i', 'ii', 'iii', 'iv']");
    let summary = desk.run("learn t.csv --study s.toml -o out");
    assert!(summary.contains("strength  sign") && summary.contains("the higher: smoker = never."));
    assert!(desk.read("out/edges.csv").lines().next().unwrap().ends_with("backward,strength,sign"));
    assert!(desk.read("out/report.html").contains("the higher: smoker = never."));

    for (line, key) in [("learn t.csv", "edges"), ("posterior t.csv --steps 2000", "graph")] {
        let result = desk.json(line);
        for edge in list(&result[key]) {
            let has = |name| edge["from"] == name || edge["to"] == name;
            assert!((0.1..1.0).contains(&number(&edge["strength"])), "{edge}");
            if has("stage") || has("site") {
                assert_eq!(edge["sign"], "none");
            } else if has("age") && has("pressure") {
                assert_eq!(edge["sign"], "+");
            }
        }
    }
}

#[test]
fn relations_are_in_the_units_of_the_table_whatever_its_order() {
    let desk = Desk::new();
    let summary = desk.run("learn clinic.csv --target pressure -o out");
    for text in [summary, desk.read("out/report.html")] {
        for part in
            ["change in the mean of pressure", "per 10 more", "120 complete rows", "not effects"]
        {
            assert!(text.contains(part), "{part}: {text}");
        }
        assert!(!text.contains("than no predictors"));
    }

    desk.write("reversed.csv", reversed(CLINIC));
    for flags in ["--target pressure", "--target stage", "--bins 3", "--score k2"] {
        let result = desk.json(&format!("learn clinic.csv --method hc {flags}"));
        assert_eq!(
            result,
            desk.json(&format!("learn reversed.csv --method hc {flags} --threads 1"))
        );
    }
}

#[test]
fn a_useless_prediction_is_called_so() {
    let desk = Desk::new();
    let rows = (0..210).map(|row| format!("{},{},{}\n", row % 2, row % 3, row % 35));
    desk.write("t.csv", format!("a,b,c\n{}", rows.collect::<String>()));
    for target in ["a", "b", "c"] {
        let summary = desk.run(&format!("learn t.csv --target {target} -o out"));
        assert!(summary.contains("better than no predictors"), "{summary}");
        assert!(desk.read("out/report.html").contains("better than no predictors"));
    }
}
