//! Filling gaps.

use crate::{CLINIC, Desk, reversed, rows};

/// The clinic, in its own order of columns, with an identifier and a gap in every fifth cell.
fn with_gaps() -> String {
    let mut lines = vec![format!("{},id", CLINIC.lines().next().unwrap())];
    for (row, mut cells) in rows(CLINIC).enumerate() {
        for (place, cell) in cells.iter_mut().enumerate() {
            if (row + 2 * place) % 5 == 0 {
                *cell = if row % 2 == 0 { "" } else { "NA" };
            }
        }
        lines.push(format!("{},p{row:03}", cells.join(",")));
    }
    lines.join("\n") + "\n"
}

fn is_gap(cell: &str) -> bool {
    ["", "NA"].contains(&cell)
}

#[test]
fn gaps_are_filled_and_everything_else_stays() {
    let desk = Desk::new();
    let table = with_gaps();
    desk.write("gaps.csv", &table);
    desk.run("learn clinic.csv -o learned");
    for flags in ["", "--model learned/model.synod"] {
        let filled = desk.run(&format!("impute gaps.csv {flags}"));
        assert_eq!(filled.lines().next(), table.lines().next());
        assert_eq!(filled.lines().count(), table.lines().count());
        for (given, filled) in rows(&table).flatten().zip(rows(&filled).flatten()) {
            assert!(if is_gap(given) { !is_gap(filled) } else { given == filled }, "{filled}");
        }
    }
    assert_eq!(desk.run("impute clinic.csv"), CLINIC);
}

#[test]
fn the_order_of_rows_and_columns_changes_no_guess() {
    let desk = Desk::new();
    desk.write("gaps.csv", with_gaps());
    desk.write("reversed.csv", reversed(&with_gaps()));
    assert_eq!(reversed(&desk.run("impute reversed.csv --threads 1")), desk.run("impute gaps.csv"));
}

#[test]
fn copies_are_numbered_and_differ_in_their_gaps_alone() {
    let desk = Desk::new();
    let table = with_gaps();
    desk.write("gaps.csv", &table);
    let stacked = desk.run("impute gaps.csv --copies 2");
    assert!(stacked.lines().next().unwrap().ends_with(",id,copy"));
    let stacked: Vec<_> = rows(&stacked).collect();
    let (first, second) = stacked.split_at(120);
    let mut differing = 0;
    for ((given, first), second) in rows(&table).zip(first).zip(second) {
        assert_eq!([first[9], second[9]], ["1", "2"]);
        for place in (0..9).filter(|&place| first[place] != second[place]) {
            assert!(is_gap(given[place]));
            differing += 1;
        }
    }
    assert!(differing > 100, "{differing}");
    desk.fails("impute gaps.csv --copies 0", &["--copies"]);
}

#[test]
fn signs_and_decimal_commas_come_back_as_they_were_and_an_empty_row_is_mentioned() {
    let desk = Desk::new();
    let row = |row: usize| format!("-{row},25;{}\n", ["+ve", "-ve"][row % 2]);
    let table = format!("level;test\n{}", (0..30).map(row).collect::<String>());
    desk.write("t.csv", format!("{table};\n;+ve\n"));
    let filled = desk.run("impute t.csv");
    let last = filled.strip_prefix(&table).unwrap();
    assert!(last.starts_with("-1") && last.contains(',') && last.ends_with(";+ve\n"), "{last}");
    assert!(desk.notes("impute t.csv").contains("the first on line 32"));
}

#[test]
fn a_column_with_nothing_observed_is_left_and_named() {
    let desk = Desk::new();
    let table: String = with_gaps().lines().map(|line| format!("{line},\n")).collect();
    desk.write("gaps.csv", table.replacen("id,", "id,never", 1));
    assert!(desk.notes("impute gaps.csv").contains("`never`"));
    assert!(rows(&desk.run("impute gaps.csv")).all(|cells| cells[9].is_empty()));
}

#[test]
fn an_empty_column_gets_the_digits_that_its_spread_in_the_model_needs() {
    let desk = Desk::new();
    let line =
        |row: i32| format!("{row},{:.5}\n", 0.001 * f64::from(row) + 0.0001 * f64::from(row % 3));
    desk.write(
        "doses.csv",
        format!("x,y\n{}", String::from_iter((1..=60).map(|row| line(row * 7 % 64)))),
    );
    desk.run("fit [x][y|x] doses.csv -o doses.synod");
    desk.write("new.csv", "x,y\n20,\n40,\n");
    for flags in ["", "--copies 2"] {
        let filled = desk.run(&format!("impute new.csv --model doses.synod {flags}"));
        for row in filled.lines().skip(1) {
            let cells = Vec::from_iter(row.split(',').map(|cell| cell.parse::<f64>().unwrap()));
            assert!((cells[1] - 0.001 * cells[0]).abs() < 0.01, "{row}");
        }
    }
}
