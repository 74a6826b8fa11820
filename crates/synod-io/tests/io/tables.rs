use std::io::Write;

use synod_io::{CsvWriter, Dialect, Sheet, Source, Study};

use crate::{assert_fails, read, source};

const CLEAN: &str =
    "dose,größe,cured\n0.5,groß,no\n1.25,klein,yes\n,klein,yes\n2.5,groß,no\n3.75,NA,yes\n";

fn content(table: impl AsRef<[u8]>) -> String {
    format!("{:?}", read(table, "").unwrap().table)
}

fn states(table: &str, study: &str) -> Vec<String> {
    read(table, study).unwrap().table.variables().unwrap()[0].states().to_vec()
}

#[test]
fn every_way_of_saving_gives_the_clean_table() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let with_row_names = |header: &str| {
        let rows = CLEAN.lines().enumerate().map(|(row, line)| {
            if row == 0 { format!("{header}{line}\n") } else { format!("\"{row}\",{line}\n") }
        });
        rows.collect::<String>().into_bytes()
    };
    let forms: [(&str, Vec<u8>); 15] = [
        ("byte-order mark", format!("\u{feff}{CLEAN}").into()),
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("tabs", CLEAN.replace(',', "\t").into()),
        ("decimal commas", CLEAN.replace(',', ";").replace('.', ",").into()),
        ("padding", CLEAN.replace(',', " , ").into()),
        ("empty rows", CLEAN.replace("no\n", "no\n\n,,\n").into()),
        ("title", format!("Trial 7,,\n\n{CLEAN}").into()),
        ("totals", format!("{CLEAN}Total,,\n").into()),
        ("write.csv", with_row_names("\"\",")),
        ("write.table", with_row_names("")),
        (
            "UTF-16",
            [0xfeff].into_iter().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
        ),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(CLEAN).0.into()),
        ("gzip", gzip.finish().unwrap()),
        (
            "other column order",
            CLEAN
                .lines()
                .map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n")
                .collect::<String>()
                .into(),
        ),
    ];
    for (name, bytes) in forms {
        assert_eq!(content(bytes), content(CLEAN), "{name}");
    }
}

#[test]
fn spellings_of_one_label_are_one_state() {
    assert_eq!(states("a\nyes\nyes\nYes\nyes.\nｙｅｓ\nNone\n", ""), ["None", "yes"]);
    assert_eq!(states("a\né\né\ne\u{301}\nb\n", ""), ["b", "é"]);
    assert_eq!(states("a\n1\n1.0\n2\n10\n", ""), ["1", "2", "10"]);
    assert_eq!(states("a\nAA\nAa\naa\n", ""), ["AA", "Aa", "aa"]);
    assert_eq!(states("a\nx\nX\ny\n", "variables.a.states = ['y', 'x', 'X']"), ["y", "x", "X"]);
    assert!(
        read("a\nyes\nyes\nYes\nno\n", "").unwrap().notes[0].contains("`Yes` was read as `yes`")
    );
}

#[test]
fn faults_name_their_place() {
    assert_fails(read("a,b,a\n1,2,3\n", ""), &["t.csv, line 1", "columns 1 and 3"]);
    assert_fails(read("a,b\nx,y\n\nx,y\nx,y,z\nx,y\n", ""), &["line 5", "3 cells"]);
    assert_fails(
        read("a,b\n0.5,x\n1.5,y\nhigh,x\n2.5,y\n", ""),
        &["line 4", "column `a`", "`high`"],
    );
    assert_fails(
        read("a,b\n\"1,234\",x\n\"2,500\",y\n", ""),
        &["line 2", "option `decimal = comma`"],
    );
    assert_fails(
        read("a,b\nx,y\n", "variables.a.states = ['p', 'q']"),
        &["line 2", "choose from: p, q"],
    );
    assert_fails(read("", ""), &["no table"]);
}

#[test]
fn identifiers_and_constants_get_a_note() {
    let rows: String = (1..=20).map(|row| format!("{row},p{row},same,{}\n", row % 2)).collect();
    let reading = read(format!("number,name,site,y\n{rows}"), "").unwrap();
    assert_eq!(reading.table.names(), ["site", "y"]);
    assert_eq!(reading.notes.len(), 3);
}

#[test]
fn written_formulas_stay_text_and_read_back() {
    let labels = ["=1+1", "@x", "NA", "-1", "'=quoted", "a,b", "+x"];
    let mut writer = CsvWriter::new(Vec::new());
    for label in ["=name"].into_iter().chain(labels) {
        writer.row([label, "k"]).unwrap();
    }
    let text = String::from_utf8(writer.finish().unwrap()).unwrap();
    assert!(text.lines().all(|line| !line.starts_with(['=', '@', '+'])), "{text}");
    let table = read(&text, "").unwrap().table;
    let (variable, codes) = table.columns()[0].categories().unwrap();
    assert_eq!(variable.name(), "=name");
    assert_eq!(
        codes.iter().map(|&code| &variable.states()[usize::from(code)]).collect::<Vec<_>>(),
        labels
    );
}

#[test]
fn spaces_and_apostrophes_group_thousands() {
    let column = |write: &dyn Fn(u32) -> String| {
        content(format!(
            "income;sex\n{}",
            (10..30).map(|row| write(row) + ";f\n").collect::<String>()
        ))
    };
    for spacer in [' ', '\u{a0}', '\u{202f}', '\''] {
        assert_eq!(
            column(&|row| format!("{row}{spacer}355,5")),
            column(&|row| format!("{row}355.5"))
        );
        assert_eq!(column(&|row| format!("{row}{spacer}355")), column(&|row| format!("{row}355")));
    }
    assert_eq!(states("code;n\n1 2;x\n12 34;x\n", ""), ["1 2", "12 34"]);
}

#[test]
fn rows_in_memory_give_the_table_of_their_csv() {
    let untidy = "a,b,c\n1, yes ,'=x\n1.0,Yes,NA\n,,\n2,no,\n2,yes,y\nTotal,,\n";
    for csv in [CLEAN, untidy] {
        let mut rows = csv.lines().map(|line| line.split(','));
        let header = rows.next().unwrap();
        let reading = Sheet::from_rows(header, rows).unwrap().table(&Study::default()).unwrap();
        assert_eq!(format!("{reading:?}"), format!("{:?}", read(csv, "").unwrap()));
    }
}

#[test]
fn cells_in_memory_are_anything_that_can_be_displayed() {
    let numbers = Sheet::from_rows(['x', 'y'], [[0.5, 1.0], [1.5, 0.0]]).unwrap();
    assert_eq!(numbers.cells("x").unwrap(), ["0.5", "1.5"]);
    // In a file, this cell would look like a quote that was left open.
    let awkward = "a,\"b\nc,d";
    let texts = Sheet::from_rows(["x", "y"], [[awkward, "e"]]).unwrap();
    assert_eq!(texts.cells("x").unwrap(), [awkward]);
}

#[test]
fn rows_in_memory_must_fit_their_header() {
    let from_rows = |rows: &[&[u8]]| Sheet::from_rows(["a", "b"], rows.iter().copied());
    assert_fails(from_rows(&[&[1, 2], &[3]]), &["row 2 has 1 cell,", "the header has 2"]);
    assert_fails(from_rows(&[&[1, 2, 3]]), &["row 1 has 3 cells"]);
    assert_fails(from_rows(&[]), &["no rows"]);
    assert_fails(Sheet::from_rows(["a", "a"], [[1, 2]]), &["both named `a`"]);
}

#[test]
fn reading_a_source_does_not_change_it() {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    fn assert_shareable<T: Clone + Eq + Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    assert_shareable::<Source>();

    let (used, unused) = (source("t.csv", CLEAN), source("t.csv", CLEAN));
    Sheet::parse(&used, &Dialect::default()).unwrap();
    assert_eq!(used, unused);
    assert_eq!(format!("{used:?}"), format!("{unused:?}"));
}

#[test]
fn a_workbook_that_cannot_be_read_says_what_to_do() {
    let advice = if cfg!(feature = "workbook") { "save it as .xlsx" } else { "feature `workbook`" };
    assert_fails(read(b"PK\x03\x04", ""), &[advice, "as CSV"]);
}
