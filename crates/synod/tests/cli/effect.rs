//! `synod effect` as users run it.

use serde_json::json;
use synod_testkit::assert_close;

use crate::{CLINIC, Desk, list, number, reversed, rows};

const TIERS: &str = "[structure]\ntiers = [['age'], ['bmi'], ['pressure']]";
const QUESTION: &str = "effect clinic.csv --exposure bmi --outcome pressure";

#[test]
fn an_unsettled_direction_comes_first_and_its_line_settles_it() {
    let desk = Desk::new();
    let pair: String = rows(CLINIC).map(|cells| format!("{},{}\n", cells[0], cells[5])).collect();
    desk.write("pair.csv", format!("x,y\n{pair}"));
    let question = "effect pair.csv --exposure x --outcome y";
    let summary = desk.run(question);
    assert!(
        summary.starts_with("The data do not settle the direction between x and y."),
        "{summary}"
    );
    assert_close(number(&desk.json(question)["path_probability"]), 0.5, 0.1);

    let line = summary.lines().find(|line| line.contains("tiers = ")).unwrap();
    desk.write("order.toml", format!("[structure]\n{line}"));
    let settled = desk.json(&format!("{question} --study order.toml"));
    assert_eq!(settled["unsettled"], json!([]));
    assert_close(number(&settled["estimate"]), number(&settled["crude"]), 1e-9);
}

#[test]
fn the_answer_depends_on_neither_order_nor_threads_even_with_gaps() {
    let desk = Desk::new();
    let table = crate::learn::with_gaps();
    desk.write("clinic.csv", &table);
    desk.write("tiers.toml", TIERS);
    let line = format!("{QUESTION} --study tiers.toml");
    let expected = desk.json(&line);
    assert!(expected["notes"].to_string().contains("multiple imputation"));
    desk.write("clinic.csv", reversed(&table));
    assert_eq!(desk.json(&format!("{line} --threads 1")), expected);
}

#[test]
fn a_crude_risk_difference_is_that_of_the_counts_and_each_state_gets_a_line() {
    let desk = Desk::new();
    let result = desk.json(
        "effect clinic.csv --exposure stage --outcome relapse --graph [stage][relapse|stage]",
    );
    let header: Vec<_> = CLINIC.lines().next().unwrap().split(',').collect();
    let [stage, relapse] =
        ["stage", "relapse"].map(|name| header.iter().position(|&at| at == name).unwrap());
    let risk = |state| {
        let outcomes: Vec<_> = rows(CLINIC)
            .filter(|cells| cells[stage] == state)
            .map(|cells| cells[relapse])
            .collect();
        outcomes.iter().filter(|&&outcome| outcome == "yes").count() as f64 / outcomes.len() as f64
    };
    assert_eq!([&result["from"], &result["to"], &result["event"]], ["i", "iv", "yes"]);
    assert_close(number(&result["crude"]), risk("iv") - risk("i"), 1e-12);
    assert_close(number(&result["levels"][1]["estimate"]), risk("ii") - risk("i"), 0.02);
    assert_eq!(list(&result["levels"]).len(), 4);
}

#[test]
fn a_group_without_events_gets_a_warning_and_no_ratio() {
    let desk = Desk::new();
    desk.write("t.csv", format!("x,y\n{}", "no,no\nno,yes\nyes,no\n".repeat(20)));
    let result = desk.json("effect t.csv --exposure x --outcome y --graph [x][y|x]");
    assert!(
        result.get("risk_ratio").is_none() && result["notes"].to_string().contains("no row whose")
    );
    assert_close(number(&result["estimate"]), -0.5, 0.02);
}

#[test]
fn a_graph_without_a_path_means_no_effect() {
    let result = Desk::new().json(&format!("{QUESTION} --graph [age][bmi|age][pressure|age]"));
    assert_eq!(
        ["estimate", "low", "high", "path_probability"].map(|key| number(&result[key])),
        [0.0; 4]
    );
    assert!(number(&result["crude"]) > 1.0);
}

#[test]
fn the_report_has_its_figures_and_keeps_names_as_text() {
    let desk = Desk::new();
    desk.write("clinic.csv", CLINIC.replacen("age", "<b>age", 1));
    desk.write("tiers.toml", TIERS.replace("age", "<b>age"));
    desk.run(&format!("{QUESTION} --study tiers.toml -o out"));
    let report = desk.read("out/report.html");
    assert!(report.contains("would change the mean of pressure by") && !report.contains("<b>age"));
    assert!(desk.read("out/graph.svg").contains("(adjusted for)"));
    assert!(desk.read("out/estimates.svg").contains("Crude"));
    assert!(desk.read("out/dose-response.svg").contains("lower 95% limit"));
}

#[test]
fn bad_questions_get_their_cause_and_no_number() {
    let desk = Desk::new();
    let same: String = CLINIC.lines().skip(1).map(|line| format!("{line},1\n")).collect();
    desk.write("clinic.csv", format!("{},same\n{same}", CLINIC.lines().next().unwrap()));
    desk.write("tiers.toml", TIERS);
    desk.write("latent.toml", "[[latent]]\nname = 'diet'\nchildren = ['bmi', 'pressure']");
    for (flags, cause) in [
        ("--exposure bmi --outcome bmi", "both the exposure and the outcome"),
        ("--exposure same --outcome bmi", "never varies"),
        ("--exposure bmi --outcome same", "never varies"),
        ("--exposure bmi --outcome pressure --to 90", "--to is `90`, and the range"),
        ("--exposure bmi --outcome pressure --from low", "--from is `low`"),
        ("--exposure bmi --outcome pressure --from 25 --to 25", "the same value"),
        ("--exposure smoker --outcome pressure --to maybe", "maybe"),
        ("--exposure smoker --outcome stage", "--event"),
        ("--exposure smoker --outcome pressure --event high", "is a number"),
        ("--exposure bmi --outcome age --study tiers.toml", "earlier tier"),
        ("--exposure bmi --outcome pressure --study latent.toml", "bmi - diet - pressure"),
        ("--exposure bmi --outcome pressure --graph [age][bmi|age]", "variable of the graph"),
    ] {
        desk.fails(&format!("effect clinic.csv {flags}"), &[cause]);
    }
}
