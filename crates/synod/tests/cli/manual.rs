//! The walk-throughs of the manual, run as they are printed.

use std::path::Path;

use crate::Desk;

fn from_root(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)).unwrap()
}

/// Runs the first block of commands on a page, beside a copy of the fixtures. Returns the desk and all output.
fn walk_through(page: &str) -> (Desk, String) {
    let desk = Desk::new();
    std::fs::create_dir(desk.0.path().join("fixtures")).unwrap();
    for name in [
        "fixtures/simulated_clinic.csv",
        "fixtures/invented_clinic_beliefs.toml",
        "fixtures/simulated_cohort.csv",
        "fixtures/invented_cohort_study.toml",
        "fixtures/invented_lab.csv",
    ] {
        desk.write(name, from_root(name));
    }
    let text = from_root(&format!("docs/{page}"));
    let lines =
        text.lines().skip_while(|line| *line != "```sh").skip(1).take_while(|line| *line != "```");
    let output = lines
        .map(|line| desk.run(line.split(" #").next().unwrap().strip_prefix("synod ").unwrap()))
        .collect();
    (desk, output)
}

#[test]
fn the_panel_walk_through_repeats_the_demo() {
    let (desk, output) = walk_through("panel.md");
    assert_eq!(output.matches("3 schools among 15 experts").count(), 2);
    let page = from_root("docs/panel.md");
    let definition = page.lines().find(|line| line.starts_with("Where ware is")).unwrap();
    assert!(output.contains(definition), "{output}");
    assert_eq!(desk.bytes("panel/model.synod"), desk.bytes("synod-demo/model.synod"));
    assert!(
        desk.read("schools.svg") == from_root("docs/schools.svg"),
        "docs/schools.svg is out of date"
    );
}

#[test]
fn the_learning_walk_through_ends_in_predictions() {
    let (desk, output) = walk_through("learning.md");
    assert!(output.contains("The Markov blanket of relapse"));
    assert!(desk.read("learned/report.html").contains("What bears on relapse"));
    assert_eq!(desk.read("predictions.csv").lines().count(), 121);
}

#[test]
fn the_models_walk_through_prints_what_the_page_shows() {
    let (_, output) = walk_through("models.md");
    let page = from_root("docs/models.md");
    let shown = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(output.contains(shown), "{output}");
}

#[test]
fn the_tables_walk_through_prints_what_the_page_shows() {
    let (desk, output) = walk_through("tables.md");
    assert!(from_root("docs/tables.md").contains(&output), "{output}");
    assert!(desk.read("study.toml").contains("# missing = [-99]"));
}

#[test]
fn the_adjusting_walk_through_prints_what_the_page_shows() {
    let (desk, output) = walk_through("adjusting.md");
    desk.write("edges.csv", "from,to\ndrug,bmi\nbmi,drug\ndrug,relapse\nbmi,relapse\n");
    let undirected = desk.run("adjust edges.csv --exposure drug --outcome relapse");
    let page = from_root("docs/adjusting.md");
    assert!(page.contains(&output) && page.contains(&undirected), "{output}{undirected}");
}

#[test]
fn the_effects_walk_through_prints_what_the_page_shows() {
    let (_, output) = walk_through("effects.md");
    let page = from_root("docs/effects.md");
    for block in page.split("```text\n").skip(1) {
        assert!(output.contains(block.split("```").next().unwrap()), "{output}");
    }
}

#[test]
fn the_prior_walk_through_ends_in_a_posterior() {
    let (desk, output) = walk_through("priors.md");
    assert!(output.contains("smoker directly causes relapse"));
    assert!(desk.read("posterior/report.html").contains("The chains agree"));
}
