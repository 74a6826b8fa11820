//! Gaps, units, limits, codes and dates among the cells of a column.

use synod_data::Variable;
use synod_io::{Dialect, ReadError, Reading, Sheet, Study};

use crate::{assert_fails, assert_noted, column_of, read, source, values};

/// A column that starts with `first`, and goes on with twelve numbers from 20, each as `write` has it.
fn measurements(first: &[&str], write: impl Fn(u32) -> String) -> Result<Reading, ReadError> {
    let first = first.iter().map(|&cell| cell.to_owned());
    read(column_of(first.chain((0..12).map(|step| write(20 + 3 * step)))), "")
}

fn plain(number: u32) -> String {
    number.to_string()
}

fn states(reading: &Reading) -> Vec<String> {
    reading.table.columns()[1].categories().unwrap().0.states().to_vec()
}

#[test]
fn gap_words_are_gaps_among_numbers_and_get_a_note_among_labels() {
    for word in ["?", "*", ".", "NaN", "N/A", "#N/A", "NULL", ".b", "#DIV/0!"] {
        let reading = measurements(&[word], plain).unwrap();
        assert_eq!(values(&reading, "x")[..2], ["", "20"]);
        assert_noted(&reading.notes, &[word, "read as a gap"]);
        assert_eq!(states(&read(column_of(["1", word, "2"]), "").unwrap()), ["1", "2"]);
        assert_noted(&read(column_of(["a", word, "b"]), "").unwrap().notes, &[word, "gap"]);
    }
    assert_fails(measurements(&["?", "tall"], plain), &["line 3", "`tall`"]);
    assert!(read(column_of(["+", "-", "++"]), "").unwrap().notes.is_empty());
    assert_noted(&read(column_of(["EU", "NA", "AS"]), "").unwrap().notes, &["missing = []"]);
}

#[test]
fn a_gap_word_that_the_study_or_the_model_names_is_a_state() {
    let table = column_of(["1", "n/a", "2"]);
    for study in ["variables.x.type = 'categorical'", "variables.x.states = [1, 2, 'n/a']"] {
        assert_eq!(states(&read(&table, study).unwrap()), ["1", "2", "n/a"]);
    }
    let sheet = Sheet::parse(&source("t.csv", &table), &Dialect::default()).unwrap();
    let known = [Variable::new("x", ["1", "2", "n/a"]).unwrap()];
    let evidence = sheet.evidence(&Study::default(), &known).unwrap().unwrap();
    assert_eq!(evidence.codes().unwrap(), [[0, 2, 1]]);
}

#[test]
fn codes_for_a_gap_get_a_note_whose_line_works() {
    let table = "age,score,sum\n-99,1,-99\n30,2,-120\n41,9,15\n52,3,3\n47,9,0\n";
    let notes = read(table, "").unwrap().notes;
    assert_noted(&notes, &["`missing = [-99]` under `[variables.age]`"]);
    assert_noted(&notes, &["`missing = [9]` under `[variables.score]`"]);
    assert_eq!(notes.len(), 2);
    let mended = read(table, "[variables.age]\nmissing = [-99]").unwrap();
    assert_eq!((&*values(&mended, "age")[0], &*values(&mended, "sum")[0]), ("", "-99"));
    assert_noted(&measurements(&["998", "999"], plain).unwrap().notes, &["[998, 999]"]);
}

#[test]
fn the_end_of_a_scale_or_of_a_tail_is_no_code() {
    for cells in [&[-1, 0, 1, 2, 3][..], &[-1, 1], &[1, 3, 5, 7, 9, 9], &[7, 20, 35, 63, 99]] {
        assert_eq!(read(column_of(cells), "").unwrap().notes, [""; 0], "{cells:?}");
    }
}

#[test]
fn units_and_currencies_come_off_numbers() {
    let forms = ["{}%", "{} %", "{} mg", "{}mg/dL", "${}", "{} €", "EUR {}", "{} kg/m2", "{},0 °C"];
    for form in forms {
        let reading = measurements(&["N/A"], |number| form.replace("{}", &plain(number))).unwrap();
        assert_eq!(values(&reading, "x")[..3], ["", "20", "23"], "{form}");
    }
    let money = measurements(&["-$1,000", "($2,500)"], |number| format!("${number},250")).unwrap();
    assert_eq!(values(&money, "x")[..3], ["-1000", "-2500", "20250"]);
    assert_fails(measurements(&[], |number| format!("{number}.250 €")), &["fraction or thousands"]);
}

#[test]
fn mixed_units_are_refused_but_codes_are_no_units() {
    let in_mg = |number| format!("{number} mg");
    assert_fails(measurements(&["0.5 g"], in_mg), &["units are mixed", "`0.5 g`", "`20 mg`"]);
    assert_fails(measurements(&["150 lb"], plain), &["line 2", "units are mixed"]);
    assert_fails(measurements(&["1O"], plain), &["line 2", "stands among numbers"]);
    assert_eq!(values(&measurements(&["0"], in_mg).unwrap(), "x")[..2], ["0", "20"]);
    let seats = measurements(&["7C"], |number| format!("{number}B")).unwrap();
    assert_noted(&seats.notes, &["identifier"]);
}

#[test]
fn a_few_doses_stay_labels_in_the_order_of_their_numbers() {
    let doses = column_of(["10 mg", "0.5 mg", "0.25 mg"].repeat(4));
    assert_eq!(states(&read(doses, "").unwrap()), ["0.25 mg", "0.5 mg", "10 mg"]);
    let counts = column_of([">2", "1", "<1", "2"]);
    assert_eq!(states(&read(counts, "").unwrap()), ["<1", "1", "2", ">2"]);
}

#[test]
fn values_past_a_limit_lie_beyond_all_measured_ones() {
    let reading = measurements(&["<5", "> 100", "<30", "≥50"], plain).unwrap();
    assert_eq!(values(&reading, "x")[..4], ["2.5", "101", "10", "54"]);
    assert_noted(&reading.notes, &["`<5` as 2.5"]);
}

#[test]
fn a_model_reads_units_and_limits_but_knows_its_own_bins() {
    let table = column_of(["<10", "25 mg", ">90", "?", "<2"]);
    let sheet = Sheet::parse(&source("t.csv", table), &Dialect::default()).unwrap();
    let binned = [Variable::binned("x", vec![10.0, 50.0]).unwrap()];
    let evidence = sheet.evidence(&Study::default(), &binned).unwrap().unwrap();
    assert_eq!(evidence.codes().unwrap(), [[0, 1, 2, synod_data::GAP, 0]]);
}

#[test]
fn dates_are_left_out_unless_the_study_wants_them() {
    let forms = [
        "2021-03-1{}",
        "3/1{}/21",
        "1{}.03.2021",
        "1{}MAR2021",
        "March 1{}, 2021",
        "2021-03-11T1{}:30:00Z",
    ];
    for form in forms {
        let table = column_of([1, 2, 1, 2].map(|day| form.replace("{}", &plain(day))));
        assert_noted(&read(&table, "").unwrap().notes, &["`x` holds dates"]);
        assert_eq!(states(&read(&table, "variables.x.type = 'categorical'").unwrap()).len(), 2);
    }
    for label in ["1.2.10", "10-19", "120/80", "8:30"] {
        assert_eq!(states(&read(column_of([label, label, "z"]), "").unwrap()), [label, "z"]);
    }
    let as_numbers = |cells: &[&str]| read(column_of(cells), "variables.x.type = 'continuous'");
    let days = as_numbers(&["1970-01-02", "2020-03-01 12:00"]).unwrap();
    assert_eq!(values(&days, "x"), ["1", "18322.5"]);
    assert_fails(as_numbers(&["01/02/2020"]), &["line 2", "2021-03-31"]);
}

#[test]
fn codes_that_are_one_number_are_never_merged_in_silence() {
    let twins = column_of(["250.1", "250.10", "401.9"].repeat(3));
    let merged = read(&twins, "").unwrap();
    assert_eq!(states(&merged), ["250.1", "401.9"]);
    assert_noted(&merged.notes, &["`250.1` and `250.10`", "categorical"]);
    let declared = read(&twins, "variables.x.type = 'categorical'").unwrap();
    assert_eq!(states(&declared), ["250.1", "250.10", "401.9"]);
    assert_eq!(states(&read(twins + "038.9,g0\n", "").unwrap()).len(), 4);
}

#[test]
fn the_column_settles_what_groups_thousands() {
    let first = |table: &str| values(&read(table, "").unwrap(), "x")[0].clone();
    for beside in ["802", "1,000,000", "2,500.5", "850.5"] {
        assert_eq!(first(&column_of(["1,295", beside])), "1295", "{beside}");
    }
    assert_eq!(first("x;y\n1.295;a\n802;b\n963;a\n"), "1295");
    assert_eq!(first("x,y\n\"55,268\",802\n\"5,740\",\"1,295\"\n"), "55268");
    assert_eq!(first("x;y\n75.106;6,9\n1.200;2\n"), "75106");
    assert_eq!(first("x,y\n\"75,106\",6.9\n\"1,200\",2\n"), "75106");
    assert_fails(read("x,y\n1.001,\"0,5\"\n1.011,2\n", ""), &["fraction or thousands"]);
    for beside in ["2", "999", "0.25"] {
        assert_fails(read(column_of(["1,295", beside]), ""), &["fraction or thousands"]);
    }
    assert_eq!(first("x,y\n1.295,0.5\n802,1\n963,1\n"), "1.295");
    assert_eq!(first("x,ip\n1.295,192.168.100.200\n2,10.0.0.1\n"), "1.295");
}

#[test]
fn whole_numbers_of_the_same_size_make_no_thousands_of_fractions() {
    for separator in [",", "\t", ";"] {
        let table = "x|y\n212.407|7.114\n98.250|6.902\n250|7.381\n240|7.005\n131.775|6.850\n";
        let reading = read(table.replace('|', separator), "").unwrap();
        assert_eq!([&values(&reading, "x")[0], &values(&reading, "y")[0]], ["212.407", "7.114"]);
    }
    let reading = read("x;y\n412,305;1,250\n420;3,075\n398,118;2,004\n", "").unwrap();
    assert_eq!([&values(&reading, "x")[0], &values(&reading, "y")[0]], ["412.305", "1.25"]);
}

#[test]
fn the_thousands_of_one_column_do_not_multiply_another() {
    let table = "card|x\n31.204.870|1.012\n27.555.301|2.340\n40.018.226|1.775\n";
    assert_eq!(values(&read(table.replace('|', ","), "").unwrap(), "x")[0], "1.012");
    for separator in ["\t", ";"] {
        assert_fails(read(table.replace('|', separator), ""), &["`x`", "fraction or thousands"]);
    }
}

#[test]
fn a_fraction_that_may_be_thousands_gets_a_note() {
    for table in ["x;y\n4.210;a\n7.655;b\n", "x,y\n4.210,a\n640,b\n815,a\n"] {
        let reading = read(table, "").unwrap();
        assert_eq!(values(&reading, "x")[0], "4.21");
        assert_noted(&reading.notes, &["`4.210` was read as a fraction", "decimal = comma"]);
    }
    for table in ["x,y\n4.210,a\n7.655,b\n", "x;y\n4.210;0.5\n7.655;1\n"] {
        assert_eq!(read(table, "").unwrap().notes, [""; 0]);
    }
}

#[test]
fn lists_of_ticked_options_get_a_note_and_settle_no_other_column() {
    let reading = read("ticks,x\n2,11.204\n\"1,4\",8.316\n\"2,3\",9.950\n", "").unwrap();
    assert_eq!(values(&reading, "x")[0], "11.204");
    assert_noted(&reading.notes, &["`ticks`", "`1,4`", "several answers"]);
    assert_eq!(read("x;y\n2;a\n1,4;b\n", "").unwrap().notes, [""; 0]);
}

#[test]
fn a_value_under_a_limit_is_negative_only_among_negatives() {
    assert_eq!(values(&measurements(&["<1", "0"], plain).unwrap(), "x")[..2], ["0.5", "0"]);
    assert_eq!(values(&measurements(&["<1", "-3"], plain).unwrap(), "x")[0], "-4");
}

#[test]
fn the_decimal_mark_that_is_named_is_the_one_in_use() {
    for (table, marks) in [
        ("x;y\n1.204,50 €;a\n87,25 €;b\n", "cells, decimal commas and"),
        ("x;y\n1.5;a\n2;b\n", "cells, decimal points and"),
        ("x;y\n1.5;2,5\n2;3\n", "cells, both decimal marks and"),
        ("x;y\n1;a\n2;b\n", "cells and"),
    ] {
        let sheet = Sheet::parse(&source("t.csv", table), &Dialect::default()).unwrap();
        assert!(sheet.how_saved().unwrap().contains(marks), "{:?}", sheet.how_saved());
    }
}

#[test]
fn too_many_labels_are_not_called_an_identifier() {
    let with_labels =
        |count: usize| read(column_of((0..3 * count).map(|row| format!("s{}", row % count))), "");
    assert_eq!(states(&with_labels(255).unwrap()).len(), 255);
    assert_noted(&with_labels(256).unwrap().notes, &["256 different labels", "at most 255"]);
}
