//! `synod adjust`.

use serde_json::json;

use crate::{Desk, list};

const X_ON_Y: &str = "--exposure x --outcome y";

#[test]
fn harmful_variables_are_named_by_their_harm() {
    let graph = "[a][b][bias|a:b][x|a][m|x][y|m:b][both|x:y][late|m][harmless|x]";
    let result = Desk::new().json(&format!("adjust {graph} {X_ON_Y}"));
    assert_eq!((&result["minimal"], &result["optimal"]), (&json!([[]]), &json!(["b"])));
    assert_eq!(result["mediators"], json!(["m"]));
    assert_eq!(result["colliders"], json!(["bias", "both"]));
    assert_eq!(result["descendants"], json!(["late"]));
}

#[test]
fn the_printed_line_settles_an_undirected_edge() {
    let desk = Desk::new();
    desk.write("edges.csv", "from,to\nx,z\nz,x\nx,y\nz,y\n");
    let line = format!("adjust edges.csv {X_ON_Y}");
    let summary = desk.run(&line);
    assert!(summary.contains("x -- z -> y"), "{summary}");
    desk.write("printed.toml", &summary[summary.find("[structure]").unwrap()..]);
    assert_eq!(desk.json(&format!("{line} --study printed.toml"))["mediators"], json!(["z"]));
    for knowledge in
        ["tiers = [['z'], ['*']]", "roots = ['z']", "forbid = ['x -> z']", "require = ['z -> x']"]
    {
        desk.write("s.toml", format!("structure.{knowledge}"));
        assert_eq!(desk.json(&format!("{line} --study s.toml"))["minimal"], json!([["z"]]));
    }
}

#[test]
fn a_model_and_a_result_keep_their_undirected_edges_and_latent_variables() {
    let desk = Desk::new();
    desk.write("edges.csv", "from,to\nage,bmi\nbmi,age\n");
    desk.run("fit edges.csv clinic.csv -o open.synod");
    desk.run("fit open.synod clinic.csv -o refitted.synod");
    for model in ["open.synod", "refitted.synod"] {
        let result = desk.json(&format!("adjust {model} --exposure age --outcome bmi"));
        assert_eq!(result["undecided"], json!([["age", "bmi"]]));
    }

    let study = "structure.require = ['bmi -> pressure']\n[[latent]]\nname = 'diet'\nchildren = ['bmi', 'pressure']";
    desk.write("s.toml", study);
    desk.run("learn clinic.csv --study s.toml -o learned");
    for graph in ["learned/result.json", "learned/model.synod"] {
        let summary = desk.run(&format!("adjust {graph} --exposure bmi --outcome pressure"));
        assert!(summary.contains("bmi <- diet -> pressure"), "{summary}");
        desk.fails(&format!("adjust {graph} --exposure diet --outcome bmi"), &["`diet` is latent"]);
        let line = format!("check {graph} clinic.csv");
        assert_eq!(desk.json(&line), desk.json(&format!("{line} --study s.toml")));
    }
}

#[test]
fn a_learned_cycle_gives_no_set_until_an_arc_is_turned() {
    let desk = Desk::new();
    let arcs = [("x", "y"), ("y", "z"), ("z", "x")];
    let edges = arcs.map(|(from, to)| json!({"from": from, "to": to, "directed": true}));
    desk.write("result.json", json!({"variables": ["x", "y", "z"], "edges": edges}).to_string());
    let line = format!("adjust result.json {X_ON_Y}");
    assert_eq!(desk.json(&line)["optimal"], json!(null));
    assert!(desk.notes(&line).contains("no DAG matches"));
    desk.write("s.toml", "structure.orient = ['z -> y']");
    assert_eq!(desk.json(&format!("{line} --study s.toml"))["minimal"], json!([["z"]]));
}

#[test]
fn a_long_list_is_capped_whatever_the_order_of_the_edges() {
    let desk = Desk::new();
    let doors: Vec<_> =
        (0..8).map(|door| format!("a{door},x\na{door},b{door}\nb{door},y\n")).collect();
    desk.write("edges.csv", format!("from,to\nx,y\n{}", doors.concat()));
    desk.write(
        "turned.csv",
        format!("from,to\n{}x,y\n", String::from_iter(doors.into_iter().rev())),
    );
    let result = desk.json(&format!("adjust edges.csv {X_ON_Y}"));
    assert_eq!((list(&result["minimal"]).len(), &result["complete"]), (100, &json!(false)));
    assert_eq!(result, desk.json(&format!("adjust turned.csv {X_ON_Y}")));
}

#[test]
fn knowledge_that_disagrees_with_the_graph_gets_a_note() {
    let desk = Desk::new();
    desk.write("edges.csv", "from,to\nx,y\ny,x\ny,z\nz,y\nw,z\n");
    desk.write("s.toml", "structure.tiers = [['x', 'z', 'typo'], ['*']]");
    let notes = desk.notes(&format!("adjust edges.csv {X_ON_Y} --study s.toml"));
    assert!(
        ["collider at `y`", "has `w -> z`", "`typo`"].iter().all(|part| notes.contains(part)),
        "{notes}"
    );
}

#[test]
fn bad_input_is_named() {
    let desk = Desk::new();
    desk.fails("adjust [x][y|x] --exposure x --outcome x", &["both the exposure and the outcome"]);
    desk.fails("adjust [x][y|x] --exposure x --outcome w", &["`w`"]);
    desk.write("s.toml", "structure.tiers = [['y'], ['*']]");
    desk.fails(&format!("adjust [x][y] {X_ON_Y} --study s.toml"), &["earlier tier"]);
    desk.write("cycle.csv", "from,to\nx,y\ny,z\nz,x\n");
    desk.fails(&format!("adjust cycle.csv {X_ON_Y}"), &["cycle"]);
    assert!(desk.run(&format!("adjust [y][x|y] {X_ON_Y}")).starts_with("No directed path"));
}
