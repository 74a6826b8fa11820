//! The benchmark networks, and rows simulated from them.

use std::path::Path;

use anyhow::Result;
use synod::{Model, Source, encode_model, parse_model};
use synod_data::{Table, random_stream};
use synod_graph::Dag;

pub(crate) fn read_model(path: &Path) -> Result<Model> {
    Ok(parse_model(&Source::open(path)?)?)
}

pub(crate) fn read_benchmark(folder: &Path, name: &str) -> Result<Model> {
    read_model(&folder.join(format!("{name}.bif.gz")))
}

/// Saves `model` and reads it back, to get the names and the order that a peer will see.
pub(crate) fn write_and_read(model: &Model, path: &Path) -> Result<Model> {
    let (bytes, _notes) = encode_model(model, path)?;
    std::fs::write(path, bytes)?;
    read_model(path)
}

pub(crate) struct Benchmark {
    pub(crate) model: Model,
    /// The true graph, over the columns of a sample.
    pub(crate) truth: Dag,
}

impl Benchmark {
    pub(crate) fn read(folder: &Path, name: &str) -> Result<Self> {
        let model = read_benchmark(folder, name)?;
        let empty_sample = model.sample(0, &mut random_stream(0, "benchmark rows", 0));
        let mut column_of = Vec::new();
        for variable in model.variables() {
            column_of.push(empty_sample.position(variable.name())?);
        }
        let arcs = model.networks()[0].dag().arcs();
        let truth = Dag::from_arcs(
            column_of.len(),
            arcs.map(|(from, to)| (column_of[from], column_of[to])),
        )?;
        Ok(Self { model, truth })
    }

    pub(crate) fn sample(&self, rows: usize, seed: u64) -> Table {
        self.model.sample(rows, &mut random_stream(seed, "benchmark rows", rows))
    }
}
