use std::io::Write;

use super::*;

/// Expert, item, and two answers.
fn ratings() -> Vec<[String; 4]> {
    (0..120)
        .map(|row| {
            [
                format!("e{}", row / 30),
                (row % 30).to_string(),
                format!("s{}", row % 3 * (row / 60)),
                if row % 7 == 0 { String::new() } else { (row % 2).to_string() },
            ]
        })
        .collect()
}

fn csv<'a>(header: &str, rows: impl Iterator<Item = &'a [String]>) -> String {
    rows.fold(format!("{header}\n"), |text, row| text + &row.join(",") + "\n")
}

/// Each table below a title and beside an empty column, its numbers stored as numbers.
fn workbook(sheets: &[(String, String)]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, table) in sheets {
        let sheet =
            workbook.add_worksheet().set_name(name).unwrap().write(0, 1, "A title").unwrap();
        for (row, line) in (2..).zip(table.lines()) {
            for (column, cell) in (1..).zip(line.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_reads_as_its_csv_and_errors_name_its_row() {
    let desk = Desk::new();
    desk.write(
        "t.xlsx",
        workbook(&[
            ("data".into(), CLINIC.into()),
            ("bad".into(), "a,b\n1.5,2\n3.5,4\ntall,5\n2.5,6".into()),
        ]),
    );
    assert_eq!(desk.json("inspect t.xlsx"), desk.json("inspect clinic.csv"));
    desk.fails("inspect t.xlsx --sheet bad", &["sheet `bad`, line 6"]);
}

#[test]
fn ratings_give_one_result_in_every_shape() {
    let (desk, rows) = (Desk::new(), ratings());
    let result = |files: &str| desk.json(&format!("panel {files} --item item --bootstrap 5"));
    desk.write("wide.csv", csv("EXPERT,item,kind,size", rows.iter().map(|row| &row[..])));
    let parts: Vec<_> = rows
        .chunks(30)
        .map(|own| (own[0][0].clone(), csv("item,kind,size", own.iter().map(|row| &row[1..]))))
        .collect();
    std::fs::create_dir(desk.0.path().join("each")).unwrap();
    parts.iter().for_each(|(name, table)| {
        desk.write(
            &format!("each/{name}.csv"),
            if name == "e1" { reversed(table) } else { table.clone() },
        )
    });
    desk.write("each.xlsx", workbook(&parts));
    let tidy: Vec<_> = rows
        .iter()
        .flat_map(|row| {
            [(2, "kind"), (3, "size")]
                .map(|(place, name)| [&row[..2], &[name.to_owned(), row[place].clone()]].concat())
        })
        .filter(|row| !row[3].is_empty())
        .collect();
    desk.write("tidy.csv", csv("expert,item,attribute,value", tidy.iter().map(|row| &row[..])));
    ["each", "each.xlsx", "tidy.csv"]
        .into_iter()
        .for_each(|files| assert_eq!(result(files), result("wide.csv"), "{files}"));

    desk.write("each/e9.csv", "item,kind\n1,s0\n2,s0\n");
    desk.fails("panel each", &["e9.csv", "lacks the column `size`"]);
    desk.write("tidy.csv", desk.read("tidy.csv") + "e0,0,kind,s1\n");
    desk.fails("panel tidy.csv", &["already gave `kind`", "line 2"]);
}

#[test]
fn graphs_and_multinets_convert() {
    let desk = Desk::new();
    desk.write(
        "g.csv",
        "from,to,directed,confidence\n\"a \"\"&\"\" b\",größe,true,0.5\n</script>,größe,false,1\n",
    );
    ["h.csv", "g.dot", "g.graphml", "g.txt"]
        .into_iter()
        .for_each(|out| drop(desk.run(&format!("convert g.csv {out}"))));
    assert_eq!(
        (
            desk.json("compare h.csv g.csv")["shd"].clone(),
            desk.json("compare g.txt g.csv")["f1"].clone()
        ),
        (0.into(), 1.0.into())
    );
    assert!(
        desk.read("g.dot").contains(r#""a \"&\" b" -> "größe""#)
            && desk.read("g.graphml").contains("&lt;/script&gt;")
    );
    desk.fails("convert g.csv g.bif", &["without probabilities"]);

    desk.write("m.synod", include_bytes!("../../../../fixtures/simulated_multinet_v1.synod"));
    desk.run("convert m.synod school.xmlbif --per-cluster");
    let ware = |question: &str| {
        number(&desk.json(&format!("query {question}"))["posterior"]["ware"]["dining"])
    };
    synod_testkit::assert_close(
        ware("school-2.xmlbif ware"),
        ware("m.synod ware --given cluster=2"),
        1e-12,
    );
}

#[test]
fn oversized_input_is_refused_with_its_size() {
    let desk = Desk::new();
    std::fs::File::create(desk.0.path().join("huge.csv")).unwrap().set_len(3 << 30).unwrap();
    desk.fails("inspect huge.csv", &["3221225472 bytes", "limit"]);
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(&vec![b'0'; 1 << 20]).unwrap();
    desk.write("bomb.csv.gz", packer.finish().unwrap().repeat(100));
    desk.fails("inspect bomb.csv.gz", &["cannot unpack", "limit"]);
    desk.write(
        "wide.csv",
        (0..30_000).map(|column| format!("c{column},")).collect::<String>() + "last\n",
    );
    desk.fails("inspect wide.csv", &["30001 columns", "limit"]);
}

#[test]
fn a_failed_write_leaves_the_earlier_result_whole() {
    let desk = Desk::new();
    desk.run("learn clinic.csv --method hc -o out");
    let earlier = desk.bytes("out/model.synod");
    std::fs::create_dir(desk.0.path().join("out/pairs.csv")).unwrap();
    desk.fails("learn clinic.csv --method pc --bootstrap 5 -o out", &["cannot write", "pairs.csv"]);
    assert_eq!(desk.bytes("out/model.synod"), earlier);
}
