//! `synod sample`: rows drawn from a model.

use std::io::{self, Write};

use synod_analysis::Error;
use synod_data::random_stream;
use synod_infer::{MixedNetwork, Model};
use synod_io::CsvWriter;
use synod_words::{Setting, to_digits_of};

/// Rows are drawn this many at a time, so memory does not grow with their number.
const BATCH: usize = 4096;

/// Writes `rows` simulated rows to `sink` as CSV, with the model's variables as columns. A number is drawn
/// as its bin, from the discrete view.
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

/// Draws rows from a model with its numbers, and not their bins.
#[derive(Clone, Debug)]
pub struct NumberSampler {
    network: MixedNetwork,
}

impl NumberSampler {
    /// Fails if `model` has bins and has not kept the numbers behind any of them.
    pub fn new(model: &Model) -> Result<Self, Error> {
        if let Some(network) = model.mixed() {
            return Ok(Self { network: network.clone() });
        }
        if let Some(binned) = model.variables().iter().find(|variable| !variable.cuts().is_empty())
        {
            return Err(Error::request(format!(
                "this model keeps only the bins of `{}`; drop {}, or fit it again without bins",
                binned.name(),
                Setting::Numbers
            )));
        }
        Ok(Self { network: MixedNetwork::from(&model.flattened()?) })
    }

    /// The simulated rows. Each has a number or the code of a state for each variable.
    pub fn rows(&self, rows: usize, seed: u64) -> impl Iterator<Item = Vec<f64>> {
        let mut random = random_stream(seed, "sample of numbers", 0);
        (0..rows).map(move |_| {
            let mut values = vec![0.0; self.network.variables().len()];
            self.network.draw_row(&mut values, &mut random);
            for (node, value) in values.iter_mut().enumerate() {
                if let Some(scale) = self.network.scale(node) {
                    *value = scale.number(*value);
                }
            }
            values
        })
    }

    /// Writes those rows to `sink` as CSV, each number to a millionth of its variable's spread.
    pub fn write(&self, rows: usize, seed: u64, sink: impl Write) -> io::Result<()> {
        let variables = self.network.variables();
        let mut writer = CsvWriter::new(sink);
        writer.row(variables.iter().map(|variable| variable.name()))?;
        for values in self.rows(rows, seed) {
            writer.row(values.into_iter().enumerate().map(|(node, value)| {
                match self.network.scale(node) {
                    Some(scale) => to_digits_of(value, scale.deviation(), 7),
                    None => variables[node].states()[value as usize].clone(),
                }
            }))?;
        }
        writer.finish()?.flush()
    }
}
