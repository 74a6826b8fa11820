//! Models that keep their numbers: queries, predictions, samples and files.

use serde_json::{Value, json};
use synod_testkit::assert_close;

use crate::{CLINIC, Desk, list, number, reversed, rows};

const GRAPH: &str = "[age][bmi][pressure|age:bmi][relapse|pressure]";

fn desk_with_model() -> Desk {
    let desk = Desk::new();
    desk.run(&format!("fit {GRAPH} clinic.csv -o m.synod"));
    desk
}

#[test]
fn a_query_takes_a_number_as_it_is_and_binned_answers_as_a_discrete_model_does() {
    let desk = desk_with_model();
    let ask = |model: &str, age: u32, flag: &str| {
        desk.json(&format!("query {model} pressure --given age={age} --given bmi=28 {flag}"))
    };
    let (younger, older) = (ask("m.synod", 65, ""), ask("m.synod", 72, ""));
    assert_eq!(younger["given"], older["given"]);
    let mean = |answer: &Value| number(&answer["numeric"]["pressure"]["mean"]);
    assert!(mean(&older) > mean(&younger) + 2.0);
    assert!(older.get("standard_error").is_none());

    desk.run(&format!("fit {GRAPH} clinic.csv --bins 3 -o bins.synod"));
    assert_eq!(ask("m.synod", 72, "--binned"), ask("bins.synod", 72, ""));
    for model in ["m", "bins"] {
        desk.run(&format!("convert {model}.synod {model}.bif"));
    }
    let tables = |name| desk.json(&format!("show {name} --tables"));
    assert_eq!(tables("m.bif"), tables("bins.bif"));
}

#[test]
fn a_sampled_answer_has_its_error_and_depends_on_the_seed_alone() {
    let desk = desk_with_model();
    let line = "query m.synod age --given relapse=yes --draws 5000";
    let answer = desk.json(line);
    assert!((0.001..0.02).contains(&number(&answer["standard_error"])));
    assert_eq!(answer, desk.json(&format!("{line} --threads 1")));
    assert_ne!(answer, desk.json(&format!("{line} --seed 2")));
    assert!(desk.run(line).contains("Sampled from 5000 draws"));
}

#[test]
fn a_likelihood_multiplies_the_odds_and_a_bad_one_names_its_fault() {
    let desk = desk_with_model();
    let odds = |flag: &str| {
        let answer = desk.json(&format!("query m.synod relapse --given pressure=140 {flag}"));
        let relapse = &answer["posterior"]["relapse"];
        number(&relapse["yes"]) / number(&relapse["no"])
    };
    assert_close(odds("--likelihood relapse=yes:0.9,no:0.3") / odds(""), 3.0, 1e-9);
    for (weights, fault) in [
        ("yes:-1,no:1", "0 or more"),
        ("yes:NaN,no:1", "0 or more"),
        ("yes:0,no:0", "zero"),
        ("yes:1,yes:2", "two weights"),
        ("maybe:1", "maybe"),
        ("yes", "STATE:W"),
    ] {
        desk.fails(&format!("query m.synod age --likelihood relapse={weights}"), &[fault]);
    }
}

#[test]
fn a_number_far_outside_the_data_gets_a_finite_answer_and_a_warning() {
    let desk = desk_with_model();
    for age in ["900", "-1e308"] {
        let line = format!("query m.synod pressure --given age={age}");
        assert!(desk.notes(&line).contains("far outside"));
        assert!(number(&desk.json(&line)["numeric"]["pressure"]["high"]).is_finite());
    }
    assert!(desk.json("query m.synod pressure --given age=70").get("notes").is_none());
}

#[test]
fn intervals_cover_new_rows_and_an_unseen_state_counts_as_a_gap() {
    let desk = desk_with_model();
    desk.run("sample m.synod --rows 2000 --numbers -o new.csv");
    let predicted = desk.json("predict m.synod new.csv --target pressure");
    let new = desk.read("new.csv");
    let ends = list(&predicted["low"]).iter().zip(list(&predicted["high"]));
    let is_covered = |(cells, (low, high)): &(Vec<&str>, (&Value, &Value))| {
        (number(low)..number(high)).contains(&cells[2].parse().unwrap())
    };
    let covered = rows(&new).zip(ends).filter(is_covered).count();
    assert!((1870..=1930).contains(&covered), "{covered}");

    desk.write("odd.csv", "age,relapse\n60,perhaps\n60,\n60,yes\n");
    let predicted = desk.json("predict m.synod odd.csv --target pressure");
    assert_eq!(predicted["mean"][0], predicted["mean"][1]);
    assert_ne!(predicted["mean"][0], predicted["mean"][2]);
    assert!(predicted["notes"].to_string().contains("`perhaps`"));
}

#[test]
fn a_learned_model_remembers_its_graph_and_the_users_knowledge_in_both_formats() {
    let desk = Desk::new();
    desk.write(
        "study.toml",
        "[structure]\nroots = ['age']\n[[latent]]\nname = 'diet'\nchildren = ['bmi', 'marker']\n",
    );
    let learned = desk.json("learn clinic.csv --study study.toml -o out");
    desk.run("convert out/model.synod m.json");
    desk.run("convert m.json back.synod");
    assert_eq!(desk.bytes("back.synod"), desk.bytes("out/model.synod"));

    let graph = &desk.json("show m.json")["graph"];
    assert_eq!(graph["roots"], json!(["age"]));
    assert_eq!(graph["latent"], json!({"diet": ["bmi", "marker"]}));
    let outline =
        |edge: &Value| ["from", "to", "directed", "confidence"].map(|key| edge[key].to_string());
    let outlines =
        |edges| list(edges).iter().map(outline).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(outlines(&graph["edges"]), outlines(&learned["edges"]));

    desk.write("reversed.csv", reversed(CLINIC));
    desk.run("learn reversed.csv --study study.toml --threads 1 -o other");
    assert_eq!(desk.bytes("other/model.synod"), desk.bytes("out/model.synod"));
}

#[test]
fn a_model_that_is_fitted_anew_keeps_its_numbers_and_its_bins() {
    let desk = desk_with_model();
    desk.write("half.csv", CLINIC.lines().take(60).collect::<Vec<_>>().join("\n"));
    let (before, after) = (desk.json("show m.synod"), desk.json("fit m.synod half.csv"));
    assert_eq!(after["cuts"], before["cuts"]);
    assert_eq!(after["nodes"]["pressure"]["kind"], "normal");
}

#[test]
fn files_of_format_2_open_and_answer_as_when_they_were_saved() {
    let desk = Desk::new();
    desk.write("m.synod", include_bytes!("../../../../fixtures/simulated_clinic_v2.synod"));
    desk.write("m.json", include_bytes!("../../../../fixtures/simulated_clinic_v2.json"));
    assert_eq!(desk.json("show m.synod --tables"), desk.json("show m.json --tables"));
    let model = desk.json("show m.synod");
    assert_eq!(model["graph"]["latent"], json!({"diet": ["bmi", "marker"]}));
    let given = "--given age=60 --given bmi=30 --given marker=7 --given smoker=yes --given site=east \
                 --given stage=iii --given relapse=yes";
    let answer = desk.json(&format!("query m.synod pressure {given}"));
    assert_close(number(&answer["numeric"]["pressure"]["mean"]), 137.555, 1e-3);
}
