use std::process::Stdio;

use serde_json::json;
use synod_testkit::assert_close;

use crate::{Desk, list, number, rows};

/// The joint is 0.4, 0, 0.3, 0.3, whose mode is not the mode of each variable.
const PAIR: &str = "network n {}
variable a { type discrete [2] { a0, a1 }; }
variable b { type discrete [2] { b0, b1 }; }
probability (a) { table 0.4, 0.6; }
probability (b | a) { (a0) 1, 0; (a1) 0.5, 0.5; }";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("pair.bif", PAIR);
    desk
}

#[test]
fn scores_equal_bnlearn() {
    let desk = Desk::new();
    for row in rows(include_str!("../../../../fixtures/bnlearn_scores.csv")) {
        let ess = if row[2].is_empty() { String::new() } else { format!("--ess {}", row[2]) };
        let result = desk.json(&format!("score {} clinic.csv --score {} {ess}", row[0], row[1]));
        assert_close(number(&result["score"]), row[3].parse().unwrap(), 1e-8);
    }
}

#[test]
fn queries_give_marginals_joints_and_the_joint_mode() {
    let desk = desk();
    assert_close(
        number(&desk.json("query pair.bif a --given b=b0")["posterior"]["a"]["a0"]),
        4.0 / 7.0,
        1e-12,
    );
    assert_eq!(
        list(&desk.json("query pair.bif --joint")["joint"])[1],
        json!({"states": {"a": "a0", "b": "b1"}, "p": 0.0})
    );
    assert_eq!(desk.json("query pair.bif --map")["map"], json!({"a": "a0", "b": "b0"}));
    desk.fails("query pair.bif --given a=a0 --given b=b1", &["a=a0, b=b1", "impossible"]);
    desk.fails("query pair.bif --given a=a2", &["choose from: a0, a1"]);
}

#[test]
fn a_sample_fits_back_to_its_model() {
    let desk = desk();
    desk.run("sample pair.bif --rows 20000 -o drawn.csv");
    desk.run("fit [a][b|a] drawn.csv --ess 0 -o fitted.synod");
    let tables = &desk.json("show fitted.synod --tables")["networks"][0]["tables"];
    assert_close(number(&tables["a"][0][0]), 0.4, 0.015);
    assert_eq!(tables["b"][0], json!([1.0, 0.0]));
    desk.fails("fit [a][b|a] drawn.csv -o drawn.csv", &["drawn.csv"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = desk();
    let mut child =
        desk.command("sample pair.bif --rows 100000000").stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_typed_cycle_is_refused() {
    Desk::new().fails("score [site|stage][smoker|site][stage|smoker] clinic.csv", &["cycle"]);
}

#[test]
fn a_drawing_writes_bins_as_comparisons() {
    let desk = Desk::new();
    desk.write("study.toml", "[variables.bmi]\ncuts = [25, 30]");
    desk.run("fit [bmi][smoker|bmi] clinic.csv --study study.toml -o model.synod");
    desk.run("show model.synod -o model.svg");
    let drawing = desk.read("model.svg");
    for label in ["bmi &lt; 25", "25 ≤ bmi &lt; 30", "bmi ≥ 30", "smoker = yes"] {
        assert!(drawing.contains(label), "{label}");
    }
}
