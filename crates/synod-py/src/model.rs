//! A network or a multinet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use synod::{Choice, Files, PredictOptions, QueryKind, QueryOptions};

use crate::inputs::{Content, Reading, Table};
use crate::outcome::{Kind, Outcome};
use crate::run::{Runner, raised};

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
        Ok(synod::encode_model(&self.0, Path::new("model.synod")).map_err(raised)?.0)
    }

    fn json(&self, with_tables: bool) -> String {
        synod::to_json(&synod::show(&self.0, with_tables))
    }

    /// A note for each iteration that stopped at its limit while it was fitted.
    fn convergence_notes(&self) -> Vec<String> {
        let unconverged = self.0.networks().iter().flat_map(|network| network.unconverged());
        unconverged.map(ToString::to_string).collect()
    }

    fn summary(&self) -> String {
        synod::show(&self.0, false).to_string()
    }

    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| synod::draw(&self.0)).map_err(raised)
    }

    /// Returns the notes on what the format cannot hold.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
        let save = || {
            let ((bytes, notes), mut files) =
                (synod::encode_model(&self.0, &path)?, Files::default());
            files.add(&path, bytes);
            files.write().map(|()| notes)
        };
        py.detach(save).map_err(raised)
    }

    fn query(
        &self,
        runner: Runner<'_>,
        variables: Vec<String>,
        given: Vec<(String, String)>,
        kind: &str,
    ) -> PyResult<Outcome> {
        let (model, mut options) = (self.clone(), QueryOptions::default());
        (options.variables, options.given, options.kind) =
            (variables, given, QueryKind::from_name(kind).map_err(raised)?);
        runner.run(move |_| {
            Ok(Outcome::new(Kind::Query(synod::query(&model.0, &options)?.into()), Vec::new()))
        })
    }

    /// The JSON of the prediction, the header of its CSV, and the notes on reading the table.
    fn predict(
        &self,
        runner: Runner<'_>,
        table: Table,
        reading: Reading,
        target: String,
        keep: Vec<String>,
    ) -> PyResult<(String, Vec<String>, Vec<String>)> {
        let (model, mut options) = (self.clone(), PredictOptions::new(target));
        options.keep = keep;
        runner.run(move |monitor| {
            let (sheet, study, notes) = reading.open(&table)?;
            let result = synod::predict(&model.0, &sheet, &study, &options, monitor)?;
            Ok((synod::to_json(&result), result.header(), notes))
        })
    }

    /// For each variable, the code of each row's state.
    fn sample(&self, runner: Runner<'_>, rows: usize, seed: u64) -> PyResult<Vec<Vec<u8>>> {
        let model = self.clone();
        runner.run(move |monitor| {
            let mut columns = vec![Vec::new(); model.0.variables().len()];
            for batch in synod::sample_codes(&model.0, rows, seed) {
                monitor.report("sampling", columns[0].len(), Some(rows))?;
                columns.iter_mut().zip(batch).for_each(|(column, codes)| column.extend(codes));
            }
            Ok(columns)
        })
    }
}
