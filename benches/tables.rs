//! From the bytes of a CSV file to a typed table.

use criterion::{Criterion, Throughput};
use synod_table_files::{Dialect, Sheet, Source, Study};

const COLUMNS: usize = 40;

fn csv(rows: usize, cell: fn(usize) -> String) -> String {
    let line = |cells: Vec<String>| cells.join(",") + "\n";
    let row =
        |row: usize| line((0..COLUMNS).map(|column| cell(row * 7919 + column * 104_729)).collect());
    line((0..COLUMNS).map(|column| format!("x{column}")).collect())
        + &String::from_iter((0..rows).map(row))
}

fn label(number: usize) -> String {
    ["low", "normal", "high"][number % 101 % 3].to_owned()
}

fn measurement(number: usize) -> String {
    format!("{:.4}", (number % 1_000_003) as f64 / 997.0)
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (kind, cell) in [("labels", label as fn(usize) -> String), ("numbers", measurement)] {
        for rows in [5000, 50_000] {
            let source = Source::new("table.csv", csv(rows, cell)).unwrap();
            let read = || {
                Sheet::parse(&source, &Dialect::default())
                    .unwrap()
                    .table(&Study::default())
                    .unwrap()
            };
            criterion
                .benchmark_group(kind)
                .throughput(Throughput::Elements((rows * COLUMNS) as u64))
                .bench_function(format!("{rows} rows"), |b| b.iter(read));
        }
    }
    criterion.final_summary();
}
