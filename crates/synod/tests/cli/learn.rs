use serde_json::json;

use crate::Desk;

/// `c` follows `a` and `b`, `d` follows `c`, and `e` stands alone.
const COLLIDER: &str = "network n {}
variable a { type discrete [2] { n, y }; }
variable b { type discrete [2] { n, y }; }
variable c { type discrete [2] { n, y }; }
variable d { type discrete [2] { n, y }; }
variable e { type discrete [2] { n, y }; }
probability (a) { table 0.5, 0.5; }
probability (b) { table 0.5, 0.5; }
probability (c | a, b) { (n, n) 0.95, 0.05; (n, y) 0.5, 0.5; (y, n) 0.4, 0.6; (y, y) 0.05, 0.95; }
probability (d | c) { (n) 0.7, 0.3; (y) 0.3, 0.7; }
probability (e) { table 0.5, 0.5; }";

pub(crate) fn collider() -> Desk {
    let desk = Desk::new();
    desk.write("true.bif", COLLIDER);
    desk.run("sample true.bif --rows 3000 -o rows.csv");
    desk
}

#[test]
fn a_collider_is_found_and_a_lone_node_survives() {
    let desk = collider();
    let result = desk.json("learn rows.csv --method tabu -o out");
    let arc = |from, to| json!({"from": from, "to": to, "directed": true});
    assert_eq!(result["edges"], json!([arc("a", "c"), arc("b", "c"), arc("c", "d")]));
    assert_eq!(desk.json("show out/model.synod")["variables"], json!(["a", "b", "c", "d", "e"]));
    assert_eq!(
        desk.json("score out/result.json rows.csv")["score"],
        desk.json("score true.bif rows.csv")["score"]
    );
}
