//! The cells of a workbook that CSV does not have.

use std::io::{Cursor, Read, Write};

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};
use zip::write::SimpleFileOptions;

use super::*;

/// A workbook whose column A is `group`, with twelve rows. `fill` writes column B, which is called `x`.
fn workbook(fill: impl Fn(&mut Worksheet, u32)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["group", "x"]).unwrap();
    for row in 1..=12 {
        fill(sheet.write(row, 0, ["a", "b"][row as usize % 2]).unwrap(), row);
    }
    workbook.save_to_buffer().unwrap()
}

/// The workbook with its first sheet edited, and packed as a stream, which gives no sizes up front.
fn edited(workbook: &[u8], edit: impl Fn(String) -> String) -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut writer = zip::ZipWriter::new_stream(Vec::new());
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).unwrap();
        let name = file.name().unwrap().to_string();
        let mut xml = String::new();
        file.read_to_string(&mut xml).unwrap();
        let xml = if name.ends_with("sheet1.xml") { edit(xml) } else { xml };
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(xml.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn desk_with(workbook: Vec<u8>) -> Desk {
    let desk = Desk::new();
    desk.write("t.xlsx", workbook);
    desk
}

fn column_x(desk: &Desk, flags: &str) -> Value {
    desk.json(&format!("inspect t.xlsx {flags}"))["columns"][1].clone()
}

#[test]
fn a_stored_number_keeps_its_value_under_any_decimal_mark() {
    let desk = desk_with(workbook(|sheet, row| {
        sheet.write(row, 1, f64::from(991 + 10 * row) / 1000.0).unwrap();
        sheet
            .write(0, 2, "typed")
            .unwrap()
            .write(row, 2, ["0,5", "1,5"][row as usize % 2])
            .unwrap();
    }));
    for flags in ["", "--decimal comma", "--decimal point"] {
        assert_eq!(column_x(&desk, flags)["min"], 1.001, "{flags}");
    }
}

#[test]
fn failed_and_uncomputed_formulas_are_gaps_and_their_cells_are_named() {
    let saved = workbook(|sheet, row| {
        let result = match row {
            2 => "#DIV/0!",
            5 => "12345",
            _ => ["low", "high"][row as usize / 7],
        };
        sheet.write(row, 1, Formula::new("=A1").set_result(result)).unwrap();
    });
    let desk = desk_with(edited(&saved, |xml| xml.replace("<v>12345</v>", "")));
    let column = column_x(&desk, "");
    assert_eq!((list(&column["states"]).len(), &column["missing"]), (2, &2.into()));
    let said = desk.said("inspect t.xlsx");
    assert!(said.contains("#DIV/0! were read as gaps: `B3`"), "{said}");
    assert!(said.contains("saved result were read as gaps: `B6`"), "{said}");
}

#[test]
fn a_merged_cell_holds_for_all_its_rows() {
    let desk = desk_with(workbook(|sheet, row| {
        if row % 6 == 1 {
            sheet.merge_range(row, 1, row + 5, 1, &format!("site{row}"), &Format::new()).unwrap();
        }
    }));
    assert_eq!(column_x(&desk, "")["counts"], serde_json::json!({"site1": 6, "site7": 6}));
}

#[test]
fn a_time_of_day_has_no_date() {
    let desk = desk_with(workbook(|sheet, row| {
        let hours = [8.5, 14.0][row as usize / 7];
        sheet
            .write_with_format(row, 1, hours / 24.0, &Format::new().set_num_format("hh:mm"))
            .unwrap();
    }));
    assert_eq!(column_x(&desk, "")["states"], serde_json::json!(["08:30:00", "14:00:00"]));
}

#[test]
fn the_limit_holds_for_a_workbook_that_was_packed_as_a_stream() {
    let small = workbook(|sheet, row| {
        sheet.write(row, 1, row % 3).unwrap();
    });
    let desk = desk_with(edited(&small, |xml| xml + &" ".repeat(65 << 20)));
    desk.fails("inspect t.xlsx", &["it unpacks to", "the limit is"]);
}
