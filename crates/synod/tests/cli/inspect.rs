//! What `inspect` shows, and the study file that it writes.

use super::*;

/// A survey with most kinds of column that need a decision.
fn untidy() -> String {
    let mut table =
        "id,dose,the crp,grade,code,seen,\"\"\"a\"\".b\",age\n,,mg/L,,,,,years\n".to_owned();
    for row in 0..60 {
        let crp = if row % 9 == 0 { "<5".to_owned() } else { format!("{}.5", 5 + row * 7 % 40) };
        let grade = ["1", "2", "?", "3"][row % 4];
        let code = ["250.1", "250.10", "038.9"][row % 3];
        let answer = ["yes", "no", "Yes", "NA", "'NA"][row % 5];
        let age = if row % 20 == 0 { -99 } else { 30 + row as i32 * 11 % 37 };
        let (dose, day) = (10 + row * 3 % 29, 10 + row % 3);
        table += &format!("p{row},{dose} mg,{crp},{grade},{code},2021-03-{day},{answer},{age}\n");
    }
    table
}

fn without_notes(mut result: Value) -> Value {
    result.as_object_mut().unwrap().remove("notes");
    result
}

#[test]
fn each_decision_is_shown() {
    let desk = Desk::new();
    desk.write("t.csv", untidy());
    let result = desk.json("inspect t.csv");
    let columns = list(&result["columns"]);
    assert_eq!(columns[0]["reason"], "identifier or free text");
    assert_eq!(columns[1]["unit"], "mg");
    assert_eq!(columns[2]["description"], "mg/L");
    assert_eq!(columns[5]["reason"], "dates or times");
    let summary = desk.run("inspect t.csv");
    assert!(summary.contains("UTF-8 text with `,` between cells"), "{summary}");
}

#[test]
fn the_written_study_gives_the_same_result() {
    let desk = Desk::new();
    desk.write("t.csv", untidy());
    desk.run("inspect t.csv --write-study s.toml");
    let learned = |flags: &str| without_notes(desk.json(&format!("learn t.csv {flags}")));
    assert_eq!(learned("--study s.toml"), learned(""));

    let study = desk.read("s.toml");
    assert!(study.contains("\"seen\", # dates or times") && study.contains("# years"), "{study}");
    desk.write("mended.toml", study.replace("# missing = [-99]", "missing = [-99]"));
    assert_eq!(desk.json("inspect t.csv --study mended.toml")["columns"][7]["missing"], 3);
    desk.fails("inspect t.csv --write-study t.csv", &["would replace the input"]);
}

#[test]
fn the_written_study_keeps_what_the_user_stated() {
    let desk = Desk::new();
    desk.write(
        "given.toml",
        "missing = ['', 'x']\nvariables.age.bins = 3\nlatent = [{ name = 'u', children = ['age', 'bmi'] }]\n\
         [structure]\nroots = ['age']\nrequire = ['age -> smoker']\n",
    );
    let given = "--study given.toml --ignore site";
    desk.run(&format!("inspect clinic.csv {given} --write-study s.toml"));
    assert_eq!(
        desk.json("learn clinic.csv --study s.toml"),
        desk.json(&format!("learn clinic.csv {given}"))
    );
    desk.run("inspect clinic.csv --study s.toml --write-study again.toml");
    assert_eq!(desk.read("again.toml"), desk.read("s.toml"));
}

#[test]
fn the_written_study_replaces_no_other_text() {
    let desk = Desk::new();
    desk.write("mine.toml", "ignore = ['site']\n");
    desk.fails("inspect clinic.csv --write-study mine.toml", &["mine.toml exists", "another name"]);
    assert_eq!(desk.read("mine.toml"), "ignore = ['site']\n");
    for _ in 0..2 {
        assert!(!desk.said("inspect clinic.csv --write-study s.toml").contains("does not hold"));
    }
}

#[test]
fn writing_a_study_names_the_flags_that_it_does_not_hold() {
    let desk = Desk::new();
    let said = desk.said("inspect clinic.csv --decimal point --write-study s.toml");
    assert!(said.contains("does not hold --decimal"), "{said}");
    assert!(desk.read("s.toml").contains("does not hold"));
}

#[test]
fn a_table_without_names_needs_its_flag() {
    let desk = Desk::new();
    desk.write("bare.csv", CLINIC.split_once('\n').unwrap().1);
    desk.fails("inspect bare.csv", &["header seems to be missing", "--header-line 0"]);
    assert_eq!(desk.json("inspect bare.csv --header-line 0")["rows"], 120);
}

#[test]
fn filled_gaps_get_the_unit_of_their_column() {
    let desk = Desk::new();
    desk.write("t.csv", untidy().replace("p1,13 mg", "p1,NaN"));
    let filled = desk.json("impute t.csv --ignore code");
    assert!(filled["rows"][1][1].as_str().unwrap().ends_with(" mg"), "{}", filled["rows"][1]);
}
