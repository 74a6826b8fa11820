use crate::{assert_note, assert_refused, cells, column, parse};

const HEAD: &str = "% Invented\r\n@RELATION 'a test'\r\n@Attribute 'body mass' REAL % in kg\r\n\
    @attribute answer{no, 'yes, \\'often\\'', '?'}\r\n@attribute\tremark string\r\n@DATA\r\n";

#[test]
fn dense_rows_take_quotes_comments_and_weights() {
    let rows = "1.50, 'yes, \\'often\\'', \"5% off\" % comment\n\n?\t'?'\t?\n1e2,?,x, {3}\n";
    let table = parse("input", format!("{HEAD}{rows}")).unwrap();
    assert_eq!(cells(&table, "body mass"), ["1.5", "", "100"]);
    assert_eq!(cells(&table, "answer"), ["yes, 'often'", "?", ""]);
    assert_eq!(cells(&table, "remark"), ["5% off", "", "x"]);
    assert_eq!(column(&table, "answer").levels, ["yes, 'often'", "?"]);
    assert_note(&table, "weights");
}

#[test]
fn what_a_sparse_row_omits_is_zero_or_the_first_level() {
    let table = parse("input", format!("{HEAD}{{0 2, 2 a}}\n{{}}\n{{0 ?,1 '?'}}\n")).unwrap();
    assert_eq!(cells(&table, "body mass"), ["2", "0", ""]);
    assert_eq!(cells(&table, "answer"), ["no", "no", "?"]);
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    for (row, message) in [
        ("1,no", "the row ends before `remark`"),
        ("1,no,a,b", "the row has more values"),
        ("one,no,a", "`body mass` is numeric, but has `one`"),
        ("1,maybe,a", "`answer` has `maybe`"),
        ("1,no,'a", "the quote ' is not closed"),
        ("{3 1}", "`3` is no position from 0 to 2"),
        ("{0 1,", "the row has no `}`"),
    ] {
        assert_refused("t.arff", format!("{HEAD}{row}"), &format!("line 7: {message}"));
    }
}

#[test]
fn too_many_columns_or_omitted_cells_are_refused() {
    let head = |columns| format!("@relation r\n{}@data\n", "@attribute a real\n".repeat(columns));
    assert_refused("t.arff", head(20_001), "the limit is 20000");
    assert_refused("t.arff", head(10_000) + &"{}\n".repeat(10_000), "10000 rows of 10000 columns");
}
