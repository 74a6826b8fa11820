use std::io::Write;

use synod_io::{CodedColumn, CsvWriter, Dialect, Sheet, Source, Study};

use crate::{assert_fails, assert_noted, read, source};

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
    assert_fails(read("a,,c\n1,2,3\n", ""), &["t.csv, line 1", "column 2"]);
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
fn a_quote_that_swallows_rows_is_refused_however_it_ends() {
    let rows = "x,1\ny,2\nx,3\n";
    let open_to_the_end = format!("a,b\n{rows}y,\"4\n{rows}");
    let closed_by_another = format!("a,b\n{rows}\"y,4\n{rows}\"x,5\n{rows}");
    for table in [open_to_the_end, closed_by_another] {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_fails(read(table.replace('\n', line_end), ""), &["line 5", "is not closed"]);
        }
    }
    let comment = format!("a,b\n{rows}\"Hello\nwell, yes\nbye\",4\n");
    assert_eq!(read(comment, "").unwrap().table.row_count(), 4);
}

#[test]
fn joined_files_may_each_start_with_a_byte_order_mark() {
    assert_eq!(content(format!("\u{feff}{CLEAN}").repeat(2)), content(CLEAN.repeat(2)));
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

#[test]
fn runs_of_spaces_part_cells() {
    let aligned = "    x      y  z\n -0.5   10.25  0\n  1.5    2.5   1  \n 12.0  -3.75   0\n";
    assert_eq!(content(aligned), content("x,y,z\n-0.5,10.25,0\n1.5,2.5,1\n12,-3.75,0\n"));
    assert_eq!(content(format!("Run 7, second day of it\n\n{aligned}")), content(aligned));
    assert_eq!(states("mood\nvery low\nvery high\nvery low\n", ""), ["very high", "very low"]);
    let csv = "size,bin\nvery low,\"(0,1]\"\n\"a \"\"b\"\"\",\"(1,9]\"\n";
    let from_r =
        "\"size\" \"bin\"\n\"1\" \"very low\" \"(0,1]\"\n\"2\" \"a \\\"b\\\"\" \"(1,9]\"\n";
    assert_eq!(content(from_r), content(csv));
    assert_eq!(
        content("size      n\nvery low  1\nhigh      2\n"),
        content("size,n\nvery low,1\nhigh,2\n")
    );
    assert_eq!(content("a b c\n1  3\n4 5 6\n7 8 9\n"), content("a,b,c\n1,,3\n4,5,6\n7,8,9\n"));
}

#[test]
fn one_column_of_phrases_is_not_split_at_spaces() {
    let parse = |name, text: &str| Sheet::parse(&source(name, text), &Dialect::default()).unwrap();
    let phrases = "very low\nrather high\nvery high\nvery low\n".repeat(5);
    for header in ["mood", "mood today"] {
        let sheet = parse("t.csv", &format!("{header}\n{phrases}"));
        assert_eq!(sheet.cells(header).unwrap(), Vec::from_iter(phrases.lines()));
    }
    let neat = format!("degree side\n{phrases}");
    assert_noted(parse("t.csv", &neat).notes(), &["one column", "separator = space"]);
    assert!(parse("t.txt", &neat).headers().eq(["degree", "side"]));
    assert_eq!(parse("t.csv", "g x\na 1\nb 2\n").headers().count(), 2);
    assert_eq!(parse("t.csv", "a b c d\np q r s\nq p s r\n").headers().count(), 4);
}

#[test]
fn a_guessed_encoding_is_named_with_a_word_that_shows_it() {
    let notes = |bytes: &[u8], encoding: Option<&str>| {
        let mut dialect = Dialect::default();
        dialect.encoding = encoding.map(str::to_owned);
        Sheet::parse(&source("t.csv", bytes), &dialect).unwrap().notes().to_vec()
    };
    let western = encoding_rs::WINDOWS_1252.encode(CLEAN).0;
    assert_noted(&notes(&western, None), &["windows-125", "`größe`", "option `encoding`"]);
    assert!(notes(&western, Some("windows-1252")).is_empty());
    assert!(notes(CLEAN.as_bytes(), None).is_empty());
}

#[test]
fn a_line_past_the_limit_is_refused_wherever_it_starts() {
    let with_line = |bytes: usize| format!("a,b\nx,y\nx,{}\nz,y\n", "y".repeat(bytes - 2));
    assert_fails(read(with_line((4 << 20) + 1), ""), &["longer than the limit"]);
    assert!(Sheet::parse(&source("t.csv", with_line(4 << 20)), &Dialect::default()).is_ok());
}

#[test]
fn zeros_may_follow_each_part_of_a_gzip_file() {
    let packed = |text: &str, padding: usize| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        gzip.write_all(text.as_bytes()).unwrap();
        [gzip.finish().unwrap(), vec![0; padding]].concat()
    };
    let (head, tail) = CLEAN.split_at(4);
    for padding in [0, 1, 512] {
        assert_eq!(
            content([packed(head, padding), packed(tail, padding)].concat()),
            content(CLEAN)
        );
    }
    assert_fails(Source::new("t.gz", [packed(CLEAN, 4), b"junk".to_vec()].concat()), &["unpack"]);
}

#[test]
fn declared_levels_keep_their_order_through_stacking_unless_the_study_differs() {
    let levels = ["low", "unused", "NA", "high"].map(str::to_owned).to_vec();
    let grade = CodedColumn {
        name: "grade".to_owned(),
        texts: levels.clone(),
        codes: vec![3, 0, 2, 0],
        levels,
        is_ordered: true,
        ..CodedColumn::default()
    };
    let part =
        |name: &str| (name.to_owned(), Sheet::of_coded(name, [grade.clone()], None).unwrap());
    let stacked = Sheet::stack(&[part("p"), part("q")], "who").unwrap();
    let read_with = |study: &str| {
        let table = stacked.table(&Study::parse(&source("s.toml", study)).unwrap()).unwrap().table;
        (table.variables().unwrap()[0].states().join(" "), table.columns()[0].is_ordinal())
    };
    assert_eq!(read_with(""), ("low NA high".to_owned(), true));
    assert_eq!(read_with("missing = ['NA']"), ("low high".to_owned(), true));
    assert_eq!(
        read_with("variables.grade.type = 'categorical'"),
        ("low NA high".to_owned(), false)
    );
    assert_eq!(read_with("variables.grade.states = ['high', 'NA', 'low']").0, "high NA low");
}
