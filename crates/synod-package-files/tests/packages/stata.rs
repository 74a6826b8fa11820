use crate::{assert_note, assert_refused, cells, column, long_text, source, table};

#[test]
fn single_floats_long_texts_and_moments_keep_their_values() {
    let table = table("survey.dta");
    assert_eq!(cells(&table, "weight"), ["0.1", "72.3", ""]);
    assert_eq!(cells(&table, "essay"), [&long_text(), "", &long_text()]);
    assert_eq!(cells(&table, "moment"), ["1959-12-31 23:59:59.250", "2020-02-29 13:05:00", ""]);
    assert_eq!(column(&table, "answer").levels, ["yes", "no"]);
}

#[test]
fn lettered_missing_values_are_gaps_even_with_a_label() {
    let table = table("tagged.dta");
    assert_eq!(cells(&table, "vote"), ["for", "", "against", "", ""]);
    assert_note(&table, "2 cells of `vote`");
}

#[test]
fn a_guessed_encoding_is_named() {
    assert_note(&table("same_114.dta"), "windows-1252 was guessed");
    assert!(table("same_118.dta").notes.is_empty());
}

#[test]
fn a_length_beyond_the_file_is_refused() {
    for (tag, distance) in [(&b"<lbl>"[..], 8), (b"GSO", 19)] {
        let mut bytes = source("survey.dta").bytes().to_vec();
        let start = bytes.windows(tag.len()).position(|window| window == tag).unwrap();
        bytes[start + distance] = 0xff;
        assert_refused("t.dta", bytes, "a length is negative");
    }
}
