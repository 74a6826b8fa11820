//! `synod sample`: rows drawn from a model.

use std::io::{self, Write};

use synod_data::random_stream;
use synod_infer::Model;
use synod_io::CsvWriter;

/// Rows are drawn this many at a time, so memory does not grow with their number.
const BATCH: usize = 4096;

/// Writes `rows` simulated rows to `sink` as CSV, with the model's variables as columns.
pub fn sample(model: &Model, rows: usize, seed: u64, sink: impl Write) -> io::Result<()> {
    let variables = model.variables();
    let mut writer = CsvWriter::new(sink);
    writer.row(variables.iter().map(|variable| variable.name()))?;
    for columns in sample_codes(model, rows, seed) {
        for row in 0..columns[0].len() {
            let cells = variables.iter().zip(&columns);
            writer
                .row(cells.map(|(variable, codes)| &variable.states()[usize::from(codes[row])]))?;
        }
    }
    writer.finish()?.flush()
}

/// The rows of [`sample`] in batches. A batch has a column of state numbers for each variable.
pub fn sample_codes(model: &Model, rows: usize, seed: u64) -> impl Iterator<Item = Vec<Vec<u8>>> {
    let first_rows = (0..rows).step_by(BATCH);
    first_rows.enumerate().map(move |(batch, first_row)| {
        let mut random = random_stream(seed, "sample", batch);
        let table = model.sample(BATCH.min(rows - first_row), &mut random);
        let codes = table.codes().expect("a model is categorical");
        let mut columns = Vec::new();
        for variable in model.variables() {
            let column = table.position(variable.name()).expect("it was sampled");
            columns.push(codes[column].to_vec());
        }
        columns
    })
}
