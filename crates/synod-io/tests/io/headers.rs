//! Headers of several rows, of none, and with repeated names.

use synod_io::{Dialect, ReadError, Sheet, Study};

use crate::{assert_fails, assert_noted, source};

fn sheet_at(table: &str, header_line: Option<usize>) -> Result<Sheet, ReadError> {
    let mut dialect = Dialect::default();
    dialect.header_line = header_line;
    Sheet::parse(&source("t.csv", table), &dialect)
}

#[track_caller]
fn sheet(table: &str) -> Sheet {
    sheet_at(table, None).unwrap()
}

/// Twelve rows of an identifier, a number and a word.
fn answers() -> String {
    (0..12).map(|row| format!("R_{row},{},{}\n", row % 5, ["agree", "disagree"][row % 2])).collect()
}

#[test]
fn the_questions_of_qualtrics_become_descriptions() {
    let questions = "Response ID,How old is it?,\"Say, is it good?\"\n";
    let ids =
        ["_recordId", "QID1", "QID2"].map(|id| format!("\"{{\"\"ImportId\"\":\"\"{id}\"\"}}\""));
    let ids = ids.join(",") + "\n";
    for subheader in [format!("{questions}{ids}"), questions.to_owned()] {
        let read = sheet(&format!("ResponseId,Q1,Q2\n{subheader}{}", answers()));
        assert_eq!(read.row_count(), 12);
        assert_eq!(read.descriptions().last(), Some(Some("Say, is it good?")));
    }
    assert_eq!(sheet(&format!("ResponseId,Q1,Q2\n{ids}{}", answers())).row_count(), 12);
    let unmarked = sheet(&format!("V1,Q1,Q2\nName,Age in years,Is it any good?\n{}", answers()));
    assert_eq!((unmarked.row_count(), unmarked.line(0)), (12, 3));
}

#[test]
fn a_row_of_units_is_no_data() {
    for units in [",kg,", "-,(mmol/L),y/n", ",10^9/L,", ",%,-", ",-,-"] {
        let read = sheet(&format!("id,x,y\n{units}\n{}", answers()));
        assert_eq!(read.row_count(), 12, "{units}");
        assert_noted(read.notes(), &["line 2", "units"]);
    }
}

#[test]
fn an_odd_first_row_stays_data() {
    for first in
        ["P,?,NA", "P,<5,maybe", "P,12 kg,", "P,tall,", ",,", "P,kg,agree", "P,,it is hard to say"]
    {
        let read = sheet(&format!("id,x,y\n{first}\n{}", answers()));
        assert_eq!(read.row_count(), 12 + usize::from(first != ",,"), "{first}");
    }
}

#[test]
fn an_identifier_or_a_refusal_shows_that_the_first_row_is_data() {
    for first in
        ["R_99,lost,it was hard to say", "P,N.D.,it was hard to say", "P,high,Prefer not to say"]
    {
        assert_eq!(sheet(&format!("id,x,y\n{first}\n{}", answers())).row_count(), 13, "{first}");
    }
}

#[test]
fn a_given_header_line_leaves_only_import_ids_to_be_skipped() {
    let table = format!("id,x,y\nName,Age in years,Is it any good?\n{}", answers());
    assert_noted(sheet(&table).notes(), &["line 2", "header_line = 1"]);
    assert_eq!(sheet_at(&table, Some(1)).unwrap().row_count(), 13);
    let marked = table.replace("?\n", "?\n{ImportId:a},{ImportId:b},{ImportId:c}\n");
    assert_eq!(sheet_at(&marked, Some(1)).unwrap().row_count(), 12);
}

#[test]
fn rows_below_the_data_are_skipped_or_noted() {
    let ending_in = |rows: &str| sheet(&format!("id,x,y\n{}{rows}\n", answers()));
    for rows in
        ["Total,21,\nAverage,1.8,", "Mean,1.8,\nS.D.,1.4,", "Gesamt:,21,", "Source: our files,,"]
    {
        let read = ending_in(rows);
        assert_eq!((read.row_count(), read.notes().len()), (12, rows.lines().count()), "{rows}");
        assert_noted(read.notes(), &["line 14", "skipped"]);
    }
    for row in ["Max,4,", "Counted by the night shift,,"] {
        let read = ending_in(row);
        assert_eq!(read.row_count(), 13);
        assert_noted(read.notes(), &["line 14", "read as data"]);
    }
    let plain = ending_in("Mean,4,agree");
    assert_eq!((plain.row_count(), plain.notes().len()), (13, 0));
}

#[test]
fn ticked_options_become_yes_or_no_under_their_question() {
    let header =
        "ID,Cycle?,Buy?,,,Rate,\n,Response,Figs,Limes,Other (please specify),Price,2nd try\n";
    for (figs, limes) in [("Figs", "Limes"), ("1", "2")] {
        let read = sheet(&format!(
            "{header}1,Yes,{figs},,,Good,Bad\n2,No,,{limes},kiwi,,Good\n3,No,{figs},{limes},,Good,Bad\n"
        ));
        assert_eq!(read.headers().nth(1), Some("Cycle?"));
        assert_eq!(read.cells("Buy? - Figs").unwrap(), ["yes", "no", "yes"]);
        assert_eq!(read.cells("Buy? - Limes").unwrap(), ["no", "yes", "yes"]);
        assert_eq!(read.cells("Buy? - Other (please specify)").unwrap(), ["", "kiwi", ""]);
        assert_eq!(read.cells("Rate - Price").unwrap(), ["Good", "", "Good"]);
    }
}

#[test]
fn a_question_with_many_options_is_no_title() {
    let read = sheet("ID,Buy?,,,,\n,a,b,c,d,e\n1,a,b,c,d,e\n2,a,b,c,d,\n3,,b,c,d,e\n4,a,,,,e\n");
    assert_eq!(read.cells("Buy? - e").unwrap(), ["yes", "no", "yes", "yes"]);
}

#[test]
fn repeated_names_are_numbered_without_taking_another() {
    let read = sheet("sure,sure,sure (2),sure\n1,2,3,4\n");
    assert!(read.headers().eq(["sure", "sure (3)", "sure (2)", "sure (4)"]));
    assert_noted(read.notes(), &["numbered", "`sure (3)`"]);
    assert!(Sheet::from_rows(["a", "a"], [[1, 2]]).unwrap().headers().eq(["a", "a (2)"]));
}

#[test]
fn a_missing_header_is_pointed_out_and_no_row_is_lost() {
    let words = "red,big\nred,small\nblue,big\nred,big\nblue,small\n";
    for table in [words, "5.1,3.5,oak\n4.9,3.0,elm\n4.7,3.2,fir\n", "1,1,0\n0,1,1\n"] {
        assert_fails(sheet_at(table, None), &["line 1", "seems to be missing", "header_line = 0"]);
        let read = sheet_at(table, Some(0)).unwrap();
        assert_eq!((read.row_count(), read.headers().next()), (table.lines().count(), Some("V1")));
    }
    assert_eq!(sheet_at(words, Some(1)).unwrap().row_count(), 4);
    assert_noted(sheet("7,3,12\n1,2,3\n").notes(), &["only numbers", "header_line = 0"]);
}

#[test]
fn years_and_wavelengths_may_name_columns() {
    assert!(sheet("land,1990,1991,1992\nA,1,2,3\nB,4,5,6\n").notes().is_empty());
    assert!(sheet("sample,400.5,401,401.5\nA,1,2,3\nB,4,5,6\n").notes().is_empty());
}

#[test]
fn a_header_that_comes_again_is_skipped() {
    let read = sheet("a,b\nx,1\na,b\ny,2\n");
    assert_noted(read.notes(), &["line 3", "repeats"]);
    assert_eq!(read.table(&Study::default()).unwrap().table.row_count(), 2);
}
