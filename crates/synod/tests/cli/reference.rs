//! Choosing the reference prior, and what each command does with it.

use synod_score::sparse_arc_charge;
use synod_testkit::assert_close;

use super::*;

const BELIEF: &str = "[features]\nx = { kind = 'arc', from = 'smoker', to = 'relapse' }\n[[stage]]\nfeatures = ['x']\nodds = { x = 4 }\n";

/// The clinic's eight variables, with one belief in three files that differ in their reference.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("unstated.toml", BELIEF);
    for reference in ["sparse", "uniform"] {
        desk.write(&format!("{reference}.toml"), format!("reference = '{reference}'\n{BELIEF}"));
    }
    desk
}

#[test]
fn the_flag_comes_before_the_file_and_the_file_before_the_command() {
    let desk = desk();
    for (line, reference) in [
        ("learn clinic.csv", "sparse"),
        ("learn clinic.csv --prior unstated.toml", "sparse"),
        ("learn clinic.csv --prior uniform.toml", "uniform"),
        ("learn clinic.csv --method hc", "uniform"),
        ("learn clinic.csv --method hc --reference sparse", "sparse"),
        ("learn clinic.csv --method hc --prior unstated.toml", "uniform"),
        ("learn clinic.csv --method hc --prior sparse.toml --temper 0.5", "sparse"),
        ("learn clinic.csv --method hc --prior sparse.toml --reference uniform", "uniform"),
        ("posterior clinic.csv --steps 100", "uniform"),
        ("posterior clinic.csv --steps 100 --prior sparse.toml", "sparse"),
        ("prior review unstated.toml --table clinic.csv", "uniform"),
        ("prior review uniform.toml --table clinic.csv --reference sparse", "sparse"),
    ] {
        let result = desk.json(line);
        assert_eq!(result["settings"]["reference"], reference, "{line}");
        assert_eq!(
            result["notes"].to_string().contains("--reference sparse"),
            reference == "uniform" && line.contains(".toml"),
            "{line}"
        );
    }
    assert!(desk.json("learn clinic.csv --method pc")["settings"].get("reference").is_none());
    desk.fails("learn clinic.csv --method pc --reference sparse", &["no prior", "--reference"]);
    desk.write("bad.toml", format!("\nreference = 'dense'\n{BELIEF}"));
    desk.fails("learn clinic.csv --prior bad.toml", &["line 2", "dense", "sparse"]);
}

#[test]
fn silent_files_change_nothing() {
    let desk = desk();
    let line = "learn clinic.csv --method tabu --reference sparse";
    let alone = desk.json(line);
    for text in [
        "",
        "[features]\nx = { kind = 'root', node = 'age' }",
        "[[werhli]]",
        "[imoto]",
        "[heckerman]\nnetwork = ['age -> bmi']\nkappa = 1",
        r#"{"variables": ["age", "bmi", "relapse"], "edge_frequencies": []}"#,
    ] {
        desk.write("p.toml", text);
        assert_eq!(desk.json(&format!("{line} --prior p.toml"))["edges"], alone["edges"], "{text}");
    }
}

#[test]
fn a_review_gives_each_arc_of_a_classic_prior_its_whole_factor() {
    let desk = desk();
    let odds = libm::exp(-sparse_arc_charge(8));
    let trusted = |share: f64| libm::tanh(1.5) * share;
    let of_share =
        |share, joined| odds + trusted(share) * (1.0 + 2.0 * odds) / (1.0 - trusted(joined));
    let order = "['age', 'bmi', 'marker', 'pressure', 'relapse', 'site', 'smoker', 'stage']";
    let result = |edges: &str| format!(r#"{{"variables": ["age", "bmi", "site"], {edges}}}"#);
    let panel = result(r#""edge_frequencies": [{"from": "age", "to": "bmi", "share": 0.3}]"#);
    desk.write("panel.json", &panel);
    let undirected = result(
        r#""pairs": [{"from": "age", "to": "bmi", "adjacency": 0.4, "forward": 0.4, "backward": 0.4}]"#,
    );
    for (text, sparse, uniform) in [
        (format!("[buntine]\norder = {order}\narcs = {{ 'age -> bmi' = 0.8 }}"), 4.0, [4.0, 1.0]),
        (
            "[imoto]\narcs = { 'age -> bmi' = 0.25 }".to_owned(),
            odds * libm::exp(0.75),
            [-0.25, -1.0].map(libm::exp),
        ),
        (panel, of_share(0.3, 0.3), [-1.2, -3.0].map(libm::exp)),
        (undirected, of_share(0.2, 0.4), [-0.6, -3.0].map(libm::exp)),
        (
            "[[werhli]]\nresult = 'panel.json'\narcs = { 'age -> bmi' = 0.5 }".to_owned(),
            odds,
            [1.0, libm::exp(-3.0)],
        ),
    ] {
        desk.write("p.toml", text);
        for (reference, expected) in [("sparse", [sparse, odds]), ("uniform", uniform)] {
            let review = desk
                .json(&format!("prior review p.toml --table clinic.csv --reference {reference}"));
            for (to, expected) in ["bmi", "site"].into_iter().zip(expected) {
                let is_wanted = |arc: &&Value| arc["from"] == "age" && arc["to"] == to;
                let arc = list(&review["arcs"]).iter().find(is_wanted).unwrap();
                assert_close(number(&arc["factor"]), expected, 1e-9);
            }
        }
    }
}

#[test]
fn a_review_gives_each_class_its_probability_without_beliefs() {
    let review = desk().json("prior review sparse.toml --table clinic.csv");
    let masses = list(&review["classes"]).iter().map(|class| libm::exp(number(&class["ln_size"])));
    assert_close(masses.sum(), 1.0, 0.02);
    assert_close(number(&review["features"]["x"]["true"]), 0.8, 1e-12);
}

#[test]
fn a_posterior_stands_beside_the_prior_in_use() {
    let desk = desk();
    let tiers = "[['age'], ['bmi'], ['marker'], ['pressure'], ['site'], ['smoker'], ['stage'], ['relapse']]";
    desk.write("study.toml", format!("[structure]\ntiers = {tiers}"));
    let usual = 1.0 / (1.0 + libm::exp(sparse_arc_charge(8)));
    for (flags, believed) in [("--reference sparse", usual), ("--prior sparse.toml", 0.8)] {
        let result = desk
            .json(&format!("posterior clinic.csv --study study.toml --steps 100 {flags} -o out"));
        for (from, expected) in [("smoker", believed), ("age", usual)] {
            let is_wanted = |arc: &&Value| arc["from"] == from && arc["to"] == "relapse";
            let arc = list(&result["edges"]).iter().find(is_wanted).unwrap();
            assert_close(number(&arc["prior"]), expected, 0.04);
        }
        assert!(desk.read("out/report.html").contains("the sparse reference prior"));
    }
}

#[test]
fn a_posterior_lists_the_repairs_to_its_model() {
    // Each arc of a cycle is in two thirds of the believed graphs, and the data have no say.
    let desk = desk();
    let rows = (0..8).map(|row| format!("s{},s{},s{}\n", row % 2, row / 2 % 2, row / 4));
    desk.write("t.csv", "a,b,c\n".to_owned() + &rows.collect::<String>());
    desk.write(
        "p.toml",
        "[[werhli]]\nbeta = 20\ndefault = 0\narcs = { 'a -> b' = 1, 'b -> c' = 1, 'c -> a' = 1 }",
    );
    let output = desk.output("posterior t.csv --prior p.toml -o out");
    let result: Value = serde_json::from_str(&desk.read("out/result.json")).unwrap();
    let [change] = list(&result["model_changes"]) else { panic!("{result}") };
    let change = change.as_str().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains(change));
    assert!(desk.read("out/report.html").contains("departs from it at 1 edge"));
}

#[test]
fn shards_carry_the_reference() {
    let desk = desk();
    let line = "learn clinic.csv --method hc --prior uniform.toml --reference sparse --bootstrap 4";
    (1..=2).for_each(|shard| drop(desk.run(&format!("{line} --shard {shard}/2 -o shards"))));
    assert_eq!(desk.json("merge shards"), desk.json(line));
    desk.run(&format!("{} --shard 2/2 -o shards", line.replace(" --reference sparse", "")));
    desk.fails("merge shards", &["--reference"]);
}

#[test]
fn a_pool_keeps_the_reference_that_its_files_name() {
    let desk = desk();
    for (files, reference) in [
        ("unstated.toml unstated.toml", None),
        ("unstated.toml uniform.toml", Some("reference = \"uniform\"")),
        ("uniform.toml sparse.toml", Some("reference = \"sparse\"")),
    ] {
        let pool = desk.json(&format!("prior pool {files} --table clinic.csv"));
        let mut lines = pool["beliefs"].as_str().unwrap().lines();
        assert_eq!(lines.find(|line| line.starts_with("reference")), reference);
        assert_eq!(pool["notes"].to_string().contains("different"), files.contains("sparse"));
    }
}
