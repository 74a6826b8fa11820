//! Simulated files that are long enough to be read by several threads.

use std::fmt::Write;

use synod_io::{Dialect, Sheet};

use crate::source;

const ROWS: usize = 40_000;

/// A table whose `remark` in each row is given as it stands in the file.
fn long_table(remark: impl Fn(usize) -> &'static str) -> String {
    let mut text = "dose,site,remark\n".to_owned();
    for row in 0..ROWS {
        // The sites outgrow a byte only late in the file.
        writeln!(text, "{}.5,clinic no. {},{}", row * 7919 % 9973, row / 140, remark(row)).unwrap();
    }
    text
}

/// The line and the cells of each row, or the error.
fn rows_on(threads: usize, text: &str) -> Result<Vec<(usize, [String; 3])>, String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let source = source("long.csv", text);
    let sheet = pool.install(|| Sheet::parse(&source, &Dialect::default()));
    let sheet = sheet.map_err(|error| error.to_string())?;
    let columns = ["dose", "site", "remark"].map(|name| sheet.cells(name).unwrap());
    let row = |row| (sheet.line(row), columns.each_ref().map(|cells| cells[row].to_owned()));
    Ok((0..sheet.row_count()).map(row).collect())
}

#[test]
fn threads_change_no_cell_and_no_line() {
    let plain = long_table(|row| ["well", "\"ill, at home\"", ""][row % 3]);
    let forms = [
        ("CRLF", plain.replace('\n', "\r\n")),
        ("CR", plain.replace('\n', "\r")),
        ("blank lines", plain.replace("well\n", "well\n\n,,\n")),
        ("marks of pasted files", plain.replace('\n', "\n\u{feff}")),
        ("lines in cells", long_table(|_| "\"a\n\nb, c, d\ne, f, g\nh\"")),
        ("plain", plain),
    ];
    for (name, text) in forms {
        let text = text.trim_end_matches('\u{feff}');
        let expected = rows_on(1, text).unwrap();
        assert_eq!(expected.len(), ROWS, "{name}");
        assert_eq!(expected[ROWS - 1].1[1], "clinic no. 285", "{name}");
        for threads in [2, 3] {
            assert!(rows_on(threads, text).unwrap() == expected, "{name}, {threads} threads");
        }
    }
}

/// One quote early in a file sends all of it through the CSV parser.
#[test]
fn lines_without_quotes_are_read_as_the_parser_reads_them() {
    let plain = long_table(|row| ["well", " ill ", "", "größer als fünfzehn Bytes"][row % 4]);
    let late = |old: &str, new: &str| {
        let (early, late) = plain.split_at(plain.rfind("no. 200,well").unwrap());
        early.to_owned() + &late.replacen(old, new, 1)
    };
    let forms = [
        plain.clone(),
        plain.replace('\n', "\r\n"),
        plain.trim_end().to_owned(),
        late("\n", "\n\n"),
        late("\n", "\n, ,\n"),
        late("\n", "\r"),
        late("\n", ",\n"),
        late("\n", ",a\n1,b\n"),
        late("well", "\"we,ll\""),
    ];
    for (number, text) in forms.iter().enumerate() {
        let quoted = text.replacen("no. 1,well", "no. 1,\"well\"", 1);
        assert!(rows_on(1, text) == rows_on(1, &quoted), "form {number}");
    }
}

#[test]
fn threads_report_the_first_bad_row() {
    let text = long_table(|row| if [25_000, 39_000].contains(&row) { "ill, at home" } else { "" });
    for threads in [1, 3] {
        let error = rows_on(threads, &text).unwrap_err();
        assert!(error.contains("25002") && error.contains("4 cells"), "{error}");
    }
}
