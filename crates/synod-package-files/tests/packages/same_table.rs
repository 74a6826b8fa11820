//! One table in every format.

use synod_files::Source;
use synod_package_files::is_package_file;

use crate::{column, fixtures, folder, names, source, table};

#[test]
fn every_format_gives_the_cells_of_the_csv_file() {
    let mut csv = csv::Reader::from_path(folder().join("same.csv")).unwrap();
    let header = csv.headers().unwrap().clone();
    let rows: Vec<_> = csv.records().map(Result::unwrap).collect();
    assert_eq!(fixtures("same").len(), 17);
    for name in fixtures("same") {
        let table = table(&name);
        assert_eq!(header, names(&table), "{name}");
        for (position, column) in table.columns.iter().enumerate() {
            let expected: Vec<_> = rows.iter().map(|row| &row[position]).collect();
            assert_eq!(column.cells().collect::<Vec<_>>(), expected, "{name}");
            assert_eq!(column.holds_numbers, matches!(&*column.name, "age" | "dose"), "{name}");
        }
        assert!(table.notes.iter().all(|note| note.contains("windows-1252")), "{name}");
    }
}

#[test]
fn levels_their_order_and_variable_labels_carry_over_where_a_format_has_them() {
    for name in fixtures("same") {
        let is = |extensions: &[&str]| extensions.iter().any(|extension| name.ends_with(extension));
        let table = table(&name);
        let (grade, town) = (column(&table, "grade"), column(&table, "town"));
        if !is(&["xpt", "sas7bdat"]) {
            assert_eq!(grade.levels, ["low", "medium", "high"], "{name}");
            assert_eq!(town.levels, ["Århus", "Forlì", "Zürich"], "{name}");
        }
        assert_eq!(grade.is_ordered, is(&["sav", "rds", "rda", "parquet"]), "{name}");
        assert!(!town.is_ordered && town.description.is_none(), "{name}");
        let question = (!is(&["arff", "parquet"])).then_some("How severe was it?");
        assert_eq!(grade.description.as_deref(), question, "{name}");
    }
}

#[test]
fn the_content_tells_a_package_file_from_text() {
    for name in fixtures("") {
        assert!(is_package_file(&Source::new("input", source(&name).bytes()).unwrap()), "{name}");
    }
    for text in ["", "PAR1,PAR2\n1,2\n", "X\n1\n", "$FL2,b\n1,2\n", "% share,b\n1,2\n", "BZh,b\n"] {
        assert!(!is_package_file(&Source::new("table.dta", text).unwrap()), "{text}");
    }
}
