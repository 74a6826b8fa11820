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
            writer.row(
                variables
                    .iter()
                    .zip(&columns)
                    .map(|(variable, codes)| &variable.states()[usize::from(codes[row])]),
            )?;
        }
    }
    writer.finish()?.flush()
}

/// The same rows in batches, each with the numbers of the states in one list for each variable.
#[doc(hidden)]
pub fn sample_codes(model: &Model, rows: usize, seed: u64) -> impl Iterator<Item = Vec<Vec<u8>>> {
    (0..rows).step_by(BATCH).enumerate().map(move |(batch, first)| {
        let table =
            model.sample(BATCH.min(rows - first), &mut random_stream(seed, "sample", batch));
        let codes = table.codes().expect("a model is categorical");
        model
            .variables()
            .iter()
            .map(|variable| {
                codes[table.position(variable.name()).expect("it was sampled")].to_vec()
            })
            .collect()
    })
}
