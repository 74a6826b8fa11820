//! Labels and reliability, on the demo's simulated panel.

use crate::{Desk, list, number, reversed, rows};

const PANEL: &str =
    "panel ratings.csv --study synod-demo/simulated_study.toml --expert expert --item sherd";

fn desk_with_ratings() -> (Desk, String) {
    let desk = Desk::new();
    desk.run("demo");
    let ratings = desk.read("synod-demo/simulated_ratings.csv");
    desk.write("ratings.csv", &ratings);
    (desk, ratings)
}

#[test]
fn labels_are_a_table_that_keeps_to_the_skip_logic_in_any_order_of_rows() {
    let (desk, ratings) = desk_with_ratings();
    let result = desk.json(&format!("{PANEL} -o out"));
    let saved = desk.read("out/labels.csv");
    assert!(saved.starts_with("sherd,decorated,fabric,legible,motif,rim,ware,P(decorated),"));
    assert_eq!(rows(&saved).count(), list(&result["items"]).len());
    for cells in rows(&saved) {
        assert_eq!(cells[3] == "no", cells[6] == "n/a");
        assert_eq!(cells[1] == "yes", cells[4] != "n/a");
    }
    assert!(desk.read("out/report.html").contains("The items and their labels"));

    desk.write("ratings.csv", reversed(&ratings));
    let again = desk.json(&format!("{PANEL} --threads 1"));
    assert_eq!((&again["labels"], &again["raters"]), (&result["labels"], &result["raters"]));
}

#[test]
fn a_shuffled_rater_is_flagged_and_shapes_no_school() {
    let (desk, ratings) = desk_with_ratings();
    let before = desk.json(PANEL);
    let own: Vec<_> = rows(&ratings).filter(|cells| cells[0] == "A1").collect();
    let shuffled = |(cells, other): (&Vec<&str>, &Vec<&str>)| {
        format!("Zed,{},{}\n", cells[1], other[2..].join(","))
    };
    let added: String = own.iter().zip(own.iter().rev()).map(shuffled).collect();
    desk.write("ratings.csv", ratings + &added);

    let after = desk.json(PANEL);
    let flagged: Vec<_> =
        list(&after["raters"]).iter().filter(|rater| rater["unreliable"] == true).collect();
    assert!(flagged.len() == 1 && flagged[0]["name"] == "Zed");
    assert!(number(&flagged[0]["high"]) < number(&after["raters"][0]["low"]));
    assert_eq!((&after["clusters"], &after["labels"]), (&before["clusters"], &before["labels"]));
    let alpha = |result: &serde_json::Value| number(&result["agreement"]["ware"]["alpha"]);
    assert!(alpha(&after) < alpha(&before));
    assert!(after["notes"].to_string().contains("no better than chance"));
}
