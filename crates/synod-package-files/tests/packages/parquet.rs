use crate::{assert_note, cells, column, names, table};

#[test]
fn each_type_keeps_its_values() {
    let table = table("types.parquet");
    assert_eq!(cells(&table, "single"), ["0.1", "", ""]);
    assert_eq!(cells(&table, "long"), ["18446744073709551615", "0", ""]);
    assert_eq!(cells(&table, "money"), ["-12.34", "0.1", ""]);
    assert_eq!(cells(&table, "truth"), ["True", "False", ""]);
    assert_eq!(cells(&table, "moment"), ["2020-02-29 13:05:00", "1969-01-01 00:00:00", ""]);
    assert_eq!(cells(&table, "clock"), ["08:30:00", "00:00:00", ""]);
    assert_eq!(cells(&table, "place.x"), ["1", "", ""]);
    assert_note(&table, "left out `tags`");
}

#[test]
fn an_ordered_dictionary_needs_no_note_from_pandas() {
    let table = table("types.parquet");
    assert_eq!(cells(&table, "level"), ["high", "low", ""]);
    assert_eq!(column(&table, "level").levels, ["low", "high"]);
    assert!(column(&table, "level").is_ordered);
}

#[test]
fn the_row_numbers_of_a_filtered_frame_are_no_column() {
    let table = table("filtered.parquet");
    assert_eq!(names(&table), ["x", "size"]);
    assert_eq!(cells(&table, "size"), ["10", "2", "10"]);
}

#[test]
fn the_lost_order_of_numbered_categories_is_noted() {
    assert_note(&table("filtered.parquet"), "calls `size` ordered");
}

#[test]
fn a_duration_is_given_with_its_unit() {
    let table = table("durations.parquet");
    for (name, prefix) in [("s", ""), ("ms", "milli"), ("us", "micro"), ("ns", "nano")] {
        assert_eq!(cells(&table, name), ["90", "", "5"]);
        assert_note(&table, &format!("`{name}` were read as {prefix}seconds"));
    }
}

#[test]
fn an_order_that_is_not_stored_is_not_made_up() {
    let table = table("no_dictionary.parquet");
    assert_eq!(cells(&table, "grade"), ["high", "low", "medium"]);
    assert!(column(&table, "grade").levels.is_empty() && !column(&table, "grade").is_ordered);
    assert_note(&table, "calls `grade` ordered");
}
