//! Ratings in other layouts, and repeated ratings.

use serde_json::{Value, json};

use crate::{Desk, list, reversed};

const EXPERTS: usize = 6;
const ITEMS: usize = 30;

/// The even experts are strict, and the odd ones lenient. Each skips an item.
fn grade(expert: usize, item: usize) -> &'static str {
    let line = 6 + 16 * (expert % 2) + expert / 2;
    match item {
        _ if item == expert => "",
        _ if item < line => "pass",
        _ => "fail",
    }
}

/// A table with a `corner`, and these prefixes for the names of its columns and its rows.
fn matrix(
    corner: &str,
    (across, columns): (&str, usize),
    (down, rows): (&str, usize),
    cell: impl Fn(usize, usize) -> &'static str,
) -> String {
    let headers: Vec<_> = (0..columns).map(|column| format!("{across}{column}")).collect();
    let mut text = format!("{corner},{}\n", headers.join(","));
    for row in 0..rows {
        let cells: Vec<_> = (0..columns).map(|column| cell(column, row)).collect();
        text += &format!("{down}{row},{}\n", cells.join(","));
    }
    text
}

/// The same ratings in `rows.csv`, `tidy.csv`, `experts.csv` and `items.csv`.
fn desk_with_every_layout() -> Desk {
    let mut rows = String::from("expert,item,rating\n");
    let mut tidy = String::from("expert,item,attribute,value\n");
    for expert in 0..EXPERTS {
        for item in (0..ITEMS).filter(|&item| item != expert) {
            rows += &format!("e{expert},i{item},{}\n", grade(expert, item));
            tidy += &format!("e{expert},i{item},rating,{}\n", grade(expert, item));
        }
    }
    let desk = Desk::new();
    desk.write("rows.csv", rows);
    desk.write("tidy.csv", tidy);
    desk.write("experts.csv", matrix("case", ("e", EXPERTS), ("i", ITEMS), grade));
    let transposed = |item, expert| grade(expert, item);
    desk.write("items.csv", matrix("expert", ("i", ITEMS), ("e", EXPERTS), transposed));
    desk
}

fn analysis(mut result: Value) -> Value {
    result["settings"].take();
    result["notes"].take();
    result
}

#[test]
fn every_layout_gives_the_same_analysis() {
    let desk = desk_with_every_layout();
    desk.write("reversed.csv", reversed(&desk.read("experts.csv")));
    let with_country = desk.read("items.csv").replace('\n', ",Peru\n").replacen("Peru", "land", 1);
    desk.write("country.csv", with_country);
    let expected = analysis(desk.json("panel rows.csv --item item"));
    for form in [
        "experts.csv --layout experts-in-columns --item case",
        "reversed.csv --layout experts-in-columns",
        "items.csv --layout items-in-columns",
        "country.csv --layout items-in-columns",
        "country.csv --layout items-in-columns --ignore land",
    ] {
        assert_eq!(analysis(desk.json(&format!("panel {form}"))), expected, "{form}");
    }
    assert!(desk.notes("panel country.csv --layout items-in-columns").contains("`land`"));
}

#[test]
fn another_layout_is_refused_by_the_name_of_its_flag() {
    let desk = desk_with_every_layout();
    desk.fails("panel experts.csv", &["--layout experts-in-columns"]);
    desk.fails("panel items.csv", &["--layout items-in-columns"]);
    desk.fails("panel items.csv --item item", &["--layout items-in-columns"]);
    desk.fails("panel rows.csv --layout items-in-columns", &["`item`", "change --layout"]);
    desk.fails("panel experts.csv --layout experts-in-columns --item cas", &["`case`"]);
}

#[test]
fn a_column_of_attributes_gives_several_in_any_layout() {
    let desk = Desk::new();
    desk.write("r.csv", "item,attribute,p,q\n1,size,big,big\n1,hue,red,tan\n2,size,wee,big\n");
    let result = desk.json("panel r.csv --layout experts-in-columns");
    assert_eq!((&result["variables"], &result["experts"]), (&json!(["hue", "size"]), &json!(2)));
}

#[test]
fn repeats_are_kept_as_asked_and_compared_with_each_other() {
    let desk = Desk::new();
    let rows = "expert,item,grade\np,1,a\np,2,a\np,1,b\np,1,b\nq,2,a\nq,3,b\nq,2,a\n";
    desk.write("rows.csv", rows);
    desk.write(
        "tidy.csv",
        rows.replace(",grade", ",value,attribute")
            .replace("a\n", "a,grade\n")
            .replace("b\n", "b,grade\n"),
    );
    for file in ["rows.csv", "tidy.csv"] {
        desk.fails(&format!("panel {file} --item item"), &["line 4", "--repeats first"]);
        for (kept, label, ratings) in [("first", "a", 2), ("last", "b", 2), ("all", "b", 4)] {
            let result = desk.json(&format!("panel {file} --repeats {kept}"));
            assert_eq!(result["items"][0]["consensus"]["grade"]["label"], label);
            assert_eq!(result["by_expert"][0]["ratings"], ratings);
            let expected = json!([
                {"name": "p", "items": 1, "pairs": 3, "agreement": 1.0 / 3.0, "with_others": null},
                {"name": "q", "items": 1, "pairs": 1, "agreement": 1.0, "with_others": 1.0},
            ]);
            assert_eq!(result["self_agreement"], expected);
        }
    }
    desk.write("reversed.csv", reversed(rows));
    assert_eq!(
        desk.json("panel reversed.csv --repeats all"),
        desk.json("panel rows.csv --repeats all")
    );
    assert!(desk.run("panel rows.csv --repeats last -o out").contains("agrees with self"));
    assert!(desk.read("out/report.html").contains("agrees with self"));
    assert_eq!(desk.read("out/self_agreement.csv").lines().count(), 3);
}

#[test]
fn experts_who_repeat_themselves_do_not_seem_to_differ() {
    let desk = Desk::new();
    let panel = synod_testkit::Planted { schools: 1, experts: 12, items: 60, ..Default::default() };
    let (table, [experts, items]) = (panel.table(1), panel.labels());
    let codes = table.codes().unwrap();
    let mut text = String::from("expert,item,a,b\n");
    for (row, (expert, item)) in experts.iter().zip(&items).enumerate() {
        text += &format!("{expert},{item},s{},s{}\n", codes[0][row], codes[1][row]).repeat(4);
    }
    desk.write("r.csv", text);
    let result = desk.json("panel r.csv --repeats all --bootstrap 0");
    assert_eq!(list(&result["evidence"])[0]["rest_is_chance"], true);
}

#[test]
fn place_reads_every_form() {
    let desk = desk_with_every_layout();
    desk.run("panel rows.csv --item item --clusters 2 -o out");
    let placed = |form: &str| desk.json(&format!("place out/model.synod {form}"))["experts"].take();
    let expected = placed("rows.csv");
    let rows = desk.read("rows.csv");
    desk.write("twice.csv", format!("{rows}e0,i1,fail\n"));
    for expert in ["e0", "e1"] {
        let own = rows.lines().filter_map(|line| line.strip_prefix(expert));
        let lines: Vec<_> = own.map(|line| line[1..].replace(',', ",rating,")).collect();
        desk.write(
            &format!("{expert}.csv"),
            format!("item,attribute,value\n{}\n", lines.join("\n")),
        );
    }
    for form in [
        "tidy.csv",
        "experts.csv --layout experts-in-columns",
        "items.csv --layout items-in-columns",
        "twice.csv --repeats first",
    ] {
        assert_eq!(placed(form), expected, "{form}");
    }
    assert_eq!(list(&placed("e0.csv e1.csv")), &list(&expected)[..2]);
    assert_eq!(placed("e1.csv")[0]["probabilities"], expected[1]["probabilities"]);
    desk.fails("place out/model.synod items.csv", &["--layout"]);
    desk.fails("place out/model.synod twice.csv --item item", &["--repeats"]);
}
