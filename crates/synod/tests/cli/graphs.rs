//! Other programs' graphs and knowledge, in the commands that take them.

use serde_json::json;

use super::*;

const FORBID: &str = "from,to\nrelapse,smoker\npressure,age\nage,pressure\n";
const REQUIRE: &str = "\"\",\"from\",\"to\"\n\"1\",\"smoker\",\"bmi\"\n";
const STUDY: &str = "[structure]
forbid = ['relapse -> smoker', 'pressure -- age']
require = ['smoker -> bmi']";
const LISTS: &str = "--require white.csv --forbid black.csv";

fn desk_with_knowledge() -> Desk {
    let desk = Desk::new();
    desk.write("black.csv", FORBID);
    desk.write("white.csv", REQUIRE);
    desk.write("study.toml", STUDY);
    desk
}

#[test]
fn lists_and_tetrad_knowledge_work_as_the_study_does() {
    let desk = desk_with_knowledge();
    desk.write(
        "tetrad.txt",
        "/knowledge\nforbiddirect\nrelapse smoker\npressure age\nage pressure\nrequiredirect\nsmoker bmi\n",
    );
    desk.write("g.txt", "pdag { smoker -- relapse; smoker -- bmi; age; pressure }");
    for command in [
        "learn clinic.csv --method hc",
        "neighbors clinic.csv pressure",
        "posterior clinic.csv --max-parents 1",
        "adjust g.txt --exposure smoker --outcome relapse",
        "effect clinic.csv --graph g.txt --exposure smoker --outcome relapse",
    ] {
        let expected = desk.json(&format!("{command} --study study.toml"));
        assert_ne!(desk.json(command), expected, "{command}");
        assert_eq!(desk.json(&format!("{command} {LISTS}")), expected, "{command}");
        assert_eq!(desk.json(&format!("{command} --study tetrad.txt")), expected, "{command}");
    }
    desk.write("typo.csv", "from,to\nage,bmi\nsmokr,age\n");
    desk.fails("learn clinic.csv --forbid typo.csv", &["typo.csv, line 3", "`smoker`"]);
}

#[test]
fn lists_survive_shards_and_are_quoted_in_the_report() {
    let desk = desk_with_knowledge();
    let learn = "learn clinic.csv --method hc --bootstrap 4";
    desk.run(&format!("{learn} {LISTS} -o whole"));
    for part in ["1/2", "2/2"] {
        desk.run(&format!("{learn} {LISTS} --shard {part} -o shards"));
    }
    desk.run("merge shards -o merged");
    for name in ["result.json", "model.synod", "report.html"] {
        assert!(
            desk.bytes(&format!("merged/{name}")) == desk.bytes(&format!("whole/{name}")),
            "{name}"
        );
    }
    assert!(desk.read("merged/report.html").contains("Forbidden by black.csv"));

    desk.run(&format!("{learn} --require white.csv --shard 2/2 -o shards"));
    desk.fails("merge shards", &["different runs", "`forbid`"]);
}

#[test]
fn a_latent_cause_in_dagitty_blocks_adjustment() {
    let desk = Desk::new();
    let adjusted = |graph: &str| {
        desk.write("g.txt", graph);
        desk.json("adjust g.txt --exposure x --outcome y")
    };
    assert_eq!(adjusted("dag { u -> x -> y <- u }")["minimal"], json!([["u"]]));
    assert_eq!(adjusted("dag { u [latent] u -> x -> y <- u }")["minimal"], json!([]));
    assert_eq!(adjusted("dag { x -> y; x <-> y }")["minimal"], json!([]));
    let through_latent = adjusted("dag { u [latent] z -> u -> x -> y <- z }");
    assert_eq!(through_latent["minimal"], json!([["z"]]));
    assert!(through_latent["notes"][0].as_str().unwrap().contains("`u` as latent"));
    assert!(desk.notes("compare g.txt [x][y|x]").contains("`u` as latent"));
}

#[test]
fn graphs_convert_for_dagitty_and_bnlearn() {
    let desk = Desk::new();
    desk.write("g.csv", "from,to,directed,confidence\na,b c,true,0.9\nb c,d,false,0.5\n");
    desk.run("convert g.csv arcs.csv --as bnlearn-arcs");
    assert_eq!(desk.read("arcs.csv"), "from,to\na,b c\nb c,d\nd,b c\n");
    assert_eq!(
        desk.run("convert g.csv - --as dagitty"),
        "pdag {\na\n\"b c\"\nd\na -> \"b c\"\n\"b c\" -- d\n}\n"
    );
    desk.run("convert g.csv same.csv");
    assert_eq!(desk.read("same.csv"), desk.read("g.csv"));

    desk.write("cycle.csv", "from,to,confidence\na,b,0.5\nb,c,0.9\nc,a,0.8\n");
    assert!(
        desk.notes("convert cycle.csv arcs.csv --as bnlearn-arcs")
            .contains("a -> b closes a cycle")
    );
    assert_eq!(desk.read("arcs.csv"), "from,to\nb,c\nc,a\nb,a\n");

    desk.write("latent.txt", "dag { age -> bmi; age <-> bmi }");
    assert!(desk.notes("convert latent.txt lost.csv").contains("--as dagitty"));
    desk.run("fit latent.txt clinic.csv -o m.synod");
    assert!(desk.run("convert m.synod - --as dagitty").contains("age <-> bmi\nage -> bmi\n"));
}

#[test]
fn a_matrix_may_be_a_workbook() {
    let desk = Desk::new();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 1, ["a", "b", "c"]).unwrap().write_column(1, 0, ["a", "b", "c"]).unwrap();
    sheet.write_row_matrix(1, 1, [[0, 1, 0], [0, 0, 1], [0, 0, 0]]).unwrap();
    desk.write("g.xlsx", workbook.save_to_buffer().unwrap());
    assert_eq!(desk.json("compare g.xlsx [a][b|a][c|b]")["shd_as_given"], 0);
}
