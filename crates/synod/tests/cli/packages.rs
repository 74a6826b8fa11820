//! The files of statistical packages, wherever a CSV file can stand.

use super::*;

const SAME: [&str; 6] =
    ["same.sav", "same_118.dta", "same.rds", "same_xz.rda", "same.parquet", "same.arff"];
/// What some of those formats hold and the others cannot.
const LEVELS: &str = "variables.grade = { type = 'ordinal', states = ['low', 'medium', 'high'] }\n\
                      variables.town.states = ['Århus', 'Forlì', 'Zürich']\n";

fn desk() -> Desk {
    let desk = Desk::new();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/packages");
    for name in SAME.into_iter().chain(["same.csv", "workspace.RData"]) {
        desk.write(name, std::fs::read(folder.join(name)).unwrap());
    }
    desk.write("levels.toml", LEVELS);
    desk
}

fn as_workbook(csv: &[u8]) -> Vec<u8> {
    let source = synod::Source::new("same.csv", csv).unwrap();
    let table = synod::Sheet::parse(&source, &synod::Dialect::default()).unwrap();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    for (column, header) in (0..).zip(table.headers()) {
        for (row, cell) in (0..).zip([header].into_iter().chain(table.cells(header).unwrap())) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn one_table_gives_one_result_in_every_format() {
    let desk = desk();
    desk.write("same.xlsx", as_workbook(&desk.bytes("same.csv")));
    for command in ["learn", "score [grade][town][age|grade][dose|age]"] {
        let result = |name: &str| desk.json(&format!("{command} {name} --study levels.toml"));
        for name in SAME.into_iter().chain(["same.xlsx"]) {
            assert_eq!(result(name), result("same.csv"), "{command} {name}");
        }
    }
    assert_eq!(desk.json("learn same.sav --decimal comma"), desk.json("learn same.sav"));
}

#[test]
fn levels_order_and_labels_need_no_study() {
    let desk = desk();
    let declared = desk.json("learn same.csv --study levels.toml");
    for name in ["same.sav", "same.rds", "same.parquet"] {
        assert_eq!(desk.json(&format!("learn {name}")), declared, "{name}");
    }
    let grade = &desk.json("inspect same.sav --write-study s.toml")["columns"][0];
    assert_eq!(
        (&grade["type"], &grade["description"]),
        (&"ordinal".into(), &"How severe was it?".into())
    );
    assert_eq!(desk.json("learn same.csv --study s.toml")["edges"], declared["edges"]);
}

#[test]
fn sheet_names_the_data_frame_of_a_workspace() {
    desk().fails("inspect workspace.RData --sheet absent", &["`absent`"]);
}

#[test]
fn a_folder_of_ratings_may_hold_such_files() {
    let desk = desk();
    std::fs::create_dir(desk.0.path().join("each")).unwrap();
    for (name, file) in
        [("ann.sav", "same.sav"), ("bo.RDS", "same.rds"), ("cy.parquet", "same.parquet")]
    {
        desk.write(&format!("each/{name}"), desk.bytes(file));
    }
    let summary = desk.run("panel each --ignore age --ignore dose --ignore remark --ignore visit --bootstrap 5 --clusters 1");
    assert!(summary.contains("3 experts"), "{summary}");
}
