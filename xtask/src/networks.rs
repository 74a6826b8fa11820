//! The benchmark networks, and rows simulated from them.

use std::path::Path;

use anyhow::Result;
use synod::{Model, Source, parse_model};
use synod_data::{Table, random_stream};
use synod_graph::Dag;

pub(crate) struct Benchmark {
    pub(crate) model: Model,
    /// The true graph, over the columns of a sample.
    pub(crate) truth: Dag,
}

impl Benchmark {
    pub(crate) fn read(folder: &Path, name: &str) -> Result<Self> {
        Self::of(parse_model(&Source::open(folder.join(format!("{name}.bif.gz")))?)?)
    }

    pub(crate) fn of(model: Model) -> Result<Self> {
        let columns = model.sample(0, &mut random_stream(0, "benchmark rows", 0));
        let node = model
            .variables()
            .iter()
            .map(|variable| columns.position(variable.name()))
            .collect::<Result<Vec<_>, _>>()?;
        let truth = Dag::from_arcs(
            node.len(),
            model.networks()[0].dag().arcs().map(|(from, to)| (node[from], node[to])),
        )?;
        Ok(Self { model, truth })
    }

    pub(crate) fn sample(&self, rows: usize, seed: u64) -> Table {
        self.model.sample(rows, &mut random_stream(seed, "benchmark rows", rows))
    }
}
