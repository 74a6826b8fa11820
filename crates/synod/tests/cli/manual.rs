//! The walk-throughs of the manual, run as they are printed.

use std::path::{Path, PathBuf};

use crate::Desk;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn from_root(name: &str) -> String {
    std::fs::read_to_string(root().join(name)).unwrap()
}

fn desk_with_fixtures() -> Desk {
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
    desk
}

/// Runs the first block of commands on a page. Returns the desk and all output.
fn walk_through(page: &str) -> (Desk, String) {
    let desk = desk_with_fixtures();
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
    assert_current(&desk, "schools.svg", "schools.svg");
}

/// Checks that a picture of the manual is the file that was just `drawn`. `UPDATE_MANUAL=1` makes it so.
fn assert_current(desk: &Desk, drawn: &str, picture: &str) {
    let picture = format!("docs/{picture}");
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        std::fs::write(root().join(&picture), desk.read(drawn)).unwrap();
    }
    assert!(
        desk.read(drawn) == from_root(&picture),
        "{picture} is out of date; set UPDATE_MANUAL=1"
    );
}

/// Runs every command of a tutorial, and checks that each output that it shows is printed by the last before it.
fn follow_tutorial(page: &str) -> Desk {
    let desk = desk_with_fixtures();
    let mut printed = String::new();
    for block in from_root(&format!("docs/{page}")).split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", command) => printed = desk.run(command.trim().strip_prefix("synod ").unwrap()),
            ("text", shown) => {
                assert!(shown.split("…\n").all(|part| printed.contains(part)), "{shown}{printed}");
            }
            _ => {}
        }
    }
    desk
}

#[test]
fn the_table_tutorial_shows_real_output_and_pictures() {
    let desk = follow_tutorial("tutorial-table.md");
    assert_current(&desk, "learned/graph.svg", "pictures/cohort-graph.svg");
    assert_current(&desk, "effect/estimates.svg", "pictures/cohort-estimates.svg");
}

#[test]
fn the_panel_tutorial_shows_real_output_and_pictures() {
    let desk = follow_tutorial("tutorial-panel.md");
    assert_current(&desk, "panel/distinctions.svg", "pictures/panel-distinctions.svg");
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
