//! A network or a multinet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use synod::Files;

use crate::inputs::Content;
use crate::messages::{for_python, raised};
use crate::run::Runner;

const ROWS_BETWEEN_REPORTS: usize = 4096;

#[pyclass(frozen, eq, from_py_object, module = "synod._native")]
#[derive(Clone, PartialEq)]
pub(crate) struct Model(Arc<synod::Model>);

impl From<synod::Model> for Model {
    fn from(model: synod::Model) -> Self {
        Self(model.into())
    }
}

impl Model {
    pub(crate) fn inner(&self) -> &synod::Model {
        &self.0
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, content: Content) -> PyResult<Self> {
        py.detach(|| Ok::<_, synod::Error>(synod::parse_model(&content.source()?)?.into()))
            .map_err(raised)
    }

    /// The content of a `model.synod`.
    fn stored(&self) -> PyResult<Vec<u8>> {
        let (bytes, _) =
            synod::encode_model(self.inner(), Path::new("model.synod")).map_err(raised)?;
        Ok(bytes)
    }

    fn json(&self, with_tables: bool) -> String {
        synod::to_json(&synod::show(self.inner(), with_tables))
    }

    fn summary(&self) -> String {
        synod::show(self.inner(), false).to_string()
    }

    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| synod::draw(self.inner())).map_err(raised)
    }

    /// Returns the notes on what the format cannot hold.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
        let save = || -> Result<_, synod::Error> {
            let (bytes, notes) = synod::encode_model(self.inner(), &path)?;
            let mut files = Files::default();
            files.add(&path, bytes);
            files.write()?;
            Ok(for_python(&notes))
        };
        py.detach(save).map_err(raised)
    }

    /// For each variable, the code of each row's state.
    fn sample(&self, runner: Runner<'_>, rows: usize, seed: u64) -> PyResult<Vec<Vec<u8>>> {
        let model = self.clone();
        runner.run(move |monitor| {
            let mut columns = vec![Vec::new(); model.inner().variables().len()];
            for batch in synod::sample_codes(model.inner(), rows, seed) {
                monitor.report("sampling", columns[0].len(), Some(rows))?;
                for (column, codes) in columns.iter_mut().zip(batch) {
                    column.extend(codes);
                }
            }
            Ok(columns)
        })
    }

    /// For each variable, each row's number or the code of its state, as the bytes of an `f64`.
    fn sample_numbers(&self, runner: Runner<'_>, rows: usize, seed: u64) -> PyResult<Vec<Vec<u8>>> {
        let model = self.clone();
        runner.run(move |monitor| {
            let mut columns = vec![Vec::new(); model.inner().variables().len()];
            let sampler = synod::NumberSampler::new(model.inner())?;
            for (done, values) in sampler.rows(rows, seed).enumerate() {
                if done % ROWS_BETWEEN_REPORTS == 0 {
                    monitor.report("sampling", done, Some(rows))?;
                }
                for (column, value) in columns.iter_mut().zip(values) {
                    column.extend(value.to_ne_bytes());
                }
            }
            Ok(columns)
        })
    }
}
