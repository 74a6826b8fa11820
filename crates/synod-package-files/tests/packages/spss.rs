use crate::{
    assert_note, assert_refused, cells, column, long_text, parse, replaced, source, table,
};

#[test]
fn a_few_labels_leave_the_numbers() {
    let table = table("survey.sav");
    assert_eq!(cells(&table, "hours"), ["35", "40", "99", "12", "20", "38"]);
    assert_eq!(cells(&table, "trust"), ["1", "2", "4", "5", "7", "3"]);
    assert!(column(&table, "trust").holds_numbers && column(&table, "trust").levels.is_empty());
    assert_note(&table, "`hours` and `trust` have labels");
    assert_note(&table, "99 in `hours` is `Refused`");
}

#[test]
fn codes_with_a_shared_label_or_none_stay_apart() {
    let table = table("survey.sav");
    assert_eq!(column(&table, "party").levels, ["Red", "Blue", "Other (3)", "Other (4)"]);
    assert_eq!(column(&table, "region").levels, ["North", "South", "East", "5"]);
    assert_note(&table, "`party` that share a label");
    assert_note(&table, "`region` have no label");
}

#[test]
fn declared_values_and_ranges_are_gaps() {
    let table = table("survey.sav");
    assert_eq!(cells(&table, "income"), ["1200.5", "", "", "", "800", "0"]);
    assert_eq!(cells(&table, "sex"), ["Female", "Male", "", "Female", "Male", "Female"]);
    assert_eq!(cells(&table, "a_rather_long_name"), ["N", "S", "", "N", "S", ""]);
    assert_note(&table, "7 cells");
}

#[test]
fn a_long_text_is_one_column_and_shifts_none_after_it() {
    let table = table("survey.sav");
    assert_eq!(table.columns.len(), 11);
    assert_eq!(cells(&table, "essay")[..3], [&long_text(), "", "short"]);
    assert_eq!(column(&table, "after").levels, ["one", "two", "three"]);
    assert!(column(&table, "after").is_ordered);
    assert_eq!(cells(&table, "moment")[1], "2020-02-29 13:05:01");
    assert_eq!(cells(&table, "clock")[1], "08:01:00");
}

#[test]
fn the_declared_encoding_holds() {
    let bytes = replaced(source("survey.sav").bytes(), b"UTF-8", b"CP866");
    let table = parse("old.sav", replaced(&bytes, b"Red", b"\x8c\xa8\xe0")).unwrap();
    assert_eq!(cells(&table, "party")[0], "Мир");
}

#[test]
fn a_letter_that_its_field_cuts_in_two_is_dropped() {
    let bytes = replaced(source("survey.sav").bytes(), b"Red", b"Re\xc3");
    assert_eq!(cells(&parse("cut.sav", bytes).unwrap(), "party")[0], "Re");
}

#[test]
fn the_count_of_rows_may_be_unknown_but_not_wrong() {
    let with_count = |rows: i32| {
        let mut bytes = source("same_bytecode.sav").bytes().to_vec();
        bytes[80..84].copy_from_slice(&rows.to_le_bytes());
        bytes
    };
    assert_eq!(parse("t.sav", with_count(-1)), Ok(table("same_bytecode.sav")));
    assert_refused("t.sav", with_count(23), "more rows than it announces");
    assert_refused("t.sav", with_count(25), "cut off");
    assert_refused("t.sav", with_count(i32::MAX), "announces 2147483647 rows");
}

#[test]
fn weights_are_pointed_out() {
    let mut bytes = source("same.sav").bytes().to_vec();
    bytes[76] = 3;
    assert_note(&parse("t.sav", bytes).unwrap(), "weights are not used");
}
