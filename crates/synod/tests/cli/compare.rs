use serde_json::json;

use crate::{Desk, number};

#[test]
fn graphs_are_compared_as_essential_graphs() {
    let desk = Desk::new();
    assert_eq!(desk.json("compare [a][b|a][c|b] [c][b|c][a|b]")["shd"], 0);
    let result = desk.json("compare [a][c][b|a:c][d|a] [a][b|a][c|b][d]");
    assert_eq!(
        (number(&result["shd"]), number(&result["precision"]), number(&result["recall"])),
        (3.0, 2.0 / 3.0, 1.0)
    );
}

#[test]
fn directions_from_knowledge_are_kept_and_not_called_reversed() {
    let desk = Desk::new();
    // Only the second graph has a collider, so only its essential graph keeps `z -> b`.
    let (found, reference) = ("[z][b|z][c]", "[z][c][b|z:c]");
    let result = desk.json(&format!("compare {found} {reference}"));
    assert_eq!((&result["shd"], &result["shd_as_given"]), (&json!(2), &json!(1)));
    assert_eq!(result["turned"], json!([]));
    let result = desk.json(&format!("compare {found} [z][b][c]"));
    assert_eq!(result["extra"], json!([{"from": "z", "to": "b", "directed": true}]));
}

#[test]
fn each_difference_of_direction_is_listed_as_it_was_given() {
    let desk = Desk::new();
    desk.write("first.csv", "from,to,directed\nb,a,true\nc,d,true\nf,e,false\nh,g,false\n");
    desk.write("second.csv", "from,to,directed\na,b,true\nc,d,false\ne,f,true\ng,h,false\n");
    let result = desk.json("compare first.csv second.csv");
    assert_eq!((&result["shd"], &result["shd_as_given"]), (&json!(0), &json!(3)));
    let summary = desk.run("compare first.csv second.csv");
    let summary = summary.split_whitespace().collect::<Vec<_>>().join(" ");
    for line in ["b -> a reversed", "c -> d undirected", "f -- e directed in the second: e -> f"] {
        assert!(summary.contains(line), "{summary}");
    }
}
