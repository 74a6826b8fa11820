//! The walk-throughs of the manual, run as they are printed.

use std::path::Path;

use crate::Desk;

/// Runs the first block of commands on a page, beside a copy of the fixtures. Returns the desk and all output.
fn walk_through(page: &str) -> (Desk, String) {
    let (desk, root) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    std::fs::create_dir(desk.0.path().join("fixtures")).unwrap();
    for name in ["fixtures/simulated_clinic.csv", "fixtures/invented_clinic_beliefs.toml"] {
        desk.write(name, std::fs::read(root.join(name)).unwrap());
    }
    let text = std::fs::read_to_string(root.join("docs").join(page)).unwrap();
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
    assert_eq!(desk.bytes("panel/model.synod"), desk.bytes("synod-demo/model.synod"));
    assert!(
        desk.read("schools.svg") == include_str!("../../../../docs/schools.svg"),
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
fn the_prior_walk_through_ends_in_a_posterior() {
    let (desk, output) = walk_through("priors.md");
    assert!(output.contains("smoker directly causes relapse"));
    assert!(desk.read("posterior/report.html").contains("The chains agree"));
}
