use synod_files::Source;
use synod_package_files::read;

use crate::{assert_note, assert_refused, cells, column, source, table};

#[test]
fn rows_of_zeros_are_rows_and_padding_is_none() {
    for name in ["zeros_5.xpt", "zeros_8.xpt", "zeros.sas7bdat"] {
        assert_eq!(cells(&table(name), "x"), ["1.1", "0", "", "-2e-9", "0", "0"], "{name}");
    }
}

#[test]
fn version_8_keeps_long_names_and_labels() {
    let table = table("long_8.xpt");
    let column = column(&table, "a_rather_long_name");
    assert_eq!(column.description, Some("A long question. ".repeat(4).trim().to_owned()));
    assert!(column.cells().eq(["a", "b", ""]));
}

#[test]
fn a_cut_within_a_row_is_refused() {
    let source = source("same_5.xpt");
    assert_refused("t.xpt", &source.bytes()[..source.bytes().len() - 160], "cut off");
}

#[test]
fn a_transport_file_gives_its_first_member_or_the_one_named() {
    let library_header = 240;
    let both =
        [source("same_5.xpt").bytes(), &source("zeros_5.xpt").bytes()[library_header..]].concat();
    let both = Source::new("both.xpt", both).unwrap();
    let first = read(&both, None).unwrap();
    assert_eq!(first.columns, table("same_5.xpt").columns);
    assert_note(&first, "and not `ZEROS`");
    assert_eq!(read(&both, Some("zeros")), Ok(table("zeros_5.xpt")));
}
