use synod_package_files::read;

use crate::{assert_note, assert_refused, cells, column, names, replaced, source, table};

#[test]
fn vectors_stored_by_a_recipe_are_expanded() {
    let table = table("survey.rds");
    assert_eq!(cells(&table, "id"), ["1", "2", "3", "4"]);
    assert_eq!(cells(&table, "id_as_text"), ["11", "12", "13", "14"]);
    assert_eq!(cells(&table, "sorted"), ["1e-7", "0.30000000000000004", "2.5", "3e20"]);
    assert_eq!(cells(&table, "count"), ["10", "2", "2", ""]);
    assert_eq!(column(&table, "count").levels, ["2", "10"]);
}

#[test]
fn the_labels_and_missing_values_of_haven_carry_over() {
    let table = table("survey.rds");
    assert_eq!(cells(&table, "vote"), ["no", "yes", "", ""]);
    assert_eq!(column(&table, "vote").levels, ["yes", "no"]);
    assert_eq!(column(&table, "vote").description.as_deref(), Some("Did you vote?"));
    assert_eq!(cells(&table, "tagged"), ["once", "", "once", "once"]);
}

#[test]
fn a_column_is_read_if_it_has_one_value_in_each_row() {
    let table = table("survey.rds");
    assert_eq!(cells(&table, "truth"), ["TRUE", "FALSE", "", "TRUE"]);
    assert_eq!(cells(&table, "latin"), ["café", "sì", "", "a"]);
    assert_eq!(cells(&table, "moment")[3], "2020-02-29 13:05:03");
    assert_eq!(cells(&table, "scaled"), ["-1", "-1", "1", "1"]);
    assert_note(&table, "left out `nested` and `pairs`");
}

#[test]
fn a_workspace_gives_its_first_data_frame_or_the_one_named() {
    let first = table("workspace.RData");
    assert_eq!(cells(&first, "x"), ["1.5", "2"]);
    assert_note(&first, "`first` was read, and not `second`");
    assert_note(&first, "names of the rows");

    let source = source("workspace.RData");
    let second = read(&source, Some("second")).unwrap();
    assert_eq!((names(&second), second.notes.len()), (vec!["y"], 0));
    let message = read(&source, Some("third")).unwrap_err().to_string();
    assert!(message.ends_with("can name `first` and `second`"), "{message}");
}

#[test]
fn what_is_no_table_is_refused_with_advice() {
    assert_refused("t.rds", source("no_table.rds").bytes(), "as.data.frame");
    assert_refused("t.rds", "A\n3\n263427\n197888\n", "defaults of `saveRDS`");
}

#[test]
fn endless_nesting_and_endless_sequences_are_refused() {
    let list_of_one = b"\0\0\0\x13\0\0\0\x01";
    let nested = [&b"X\n\0\0\0\x02\0\0\0\0\0\0\0\0"[..], &list_of_one.repeat(10_000)].concat();
    assert_refused("t.rds", nested, "nested over 200 deep");

    let sequence = |length: f64| [length.to_be_bytes(), 11_f64.to_be_bytes()].concat();
    let long = replaced(source("survey.rds").bytes(), &sequence(4.0), &sequence(1e12));
    assert_refused("t.rds", long, "the limit for a file of its size");
}
