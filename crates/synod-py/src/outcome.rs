//! A finished command.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use synod::{
    Error, Files, LearnResult, Monitor, NeighborsResult, Page, PanelResult, PosteriorResult,
    QueryResult, ReviewResult, to_json,
};

use crate::model::Model;
use crate::run::Runner;

/// Shared, as the threads that work on a result may outlive an interrupted call.
#[derive(Clone)]
pub(crate) enum Kind {
    Panel(Arc<PanelResult>),
    Learn(Arc<LearnResult>),
    Posterior(Arc<PosteriorResult>),
    Review(Arc<ReviewResult>),
    Neighbors(Arc<NeighborsResult>),
    Query(Arc<QueryResult>),
}

macro_rules! for_any {
    ($kind:expr, $result:ident => $body:expr) => {
        match $kind {
            Kind::Panel($result) => $body,
            Kind::Learn($result) => $body,
            Kind::Posterior($result) => $body,
            Kind::Review($result) => $body,
            Kind::Neighbors($result) => $body,
            Kind::Query($result) => $body,
        }
    };
}

impl Kind {
    fn page(&self, monitor: Monitor<'_>) -> Result<Page, Error> {
        match self {
            Self::Panel(result) => result.report(monitor),
            Self::Learn(result) => Ok(result.report()),
            Self::Posterior(result) => Ok(result.report()),
            Self::Review(result) => Ok(result.report()),
            _ => Err(Error::Request("this result has no report".to_owned())),
        }
    }
}

#[pyclass(frozen, module = "synod._native")]
pub(crate) struct Outcome {
    kind: Kind,
    /// The notes on reading the table, which are no part of the JSON.
    #[pyo3(get)]
    reading_notes: Vec<String>,
}

impl Outcome {
    pub(crate) fn new(kind: Kind, reading_notes: Vec<String>) -> Self {
        Self { kind, reading_notes }
    }
}

#[pymethods]
impl Outcome {
    fn json(&self) -> String {
        for_any!(&self.kind, result => to_json(&**result))
    }

    fn summary(&self) -> String {
        for_any!(&self.kind, result => result.to_string())
    }

    /// Each table by name: its header, then its rows.
    fn tables(&self) -> Vec<(&'static str, Vec<Vec<String>>)> {
        let tables = match &self.kind {
            Kind::Panel(result) => result.tables(),
            Kind::Learn(result) => result.tables(),
            Kind::Posterior(result) => result.tables(),
            _ => Vec::new(),
        };
        tables
            .into_iter()
            .filter_map(|table| Some((table.name(), table.rows()?.to_vec())))
            .collect()
    }

    fn model(&self, runner: Runner<'_>) -> PyResult<Model> {
        let kind = self.kind.clone();
        let model = runner.run(move |monitor| match kind {
            Kind::Panel(result) => Ok(result.model().clone()),
            Kind::Learn(result) => result.model(monitor),
            Kind::Posterior(result) => result.model(monitor),
            _ => Err(Error::Request("this result has no model".to_owned())),
        });
        model.map(Model::from)
    }

    fn report(&self, runner: Runner<'_>) -> PyResult<String> {
        let kind = self.kind.clone();
        runner.run(move |monitor| Ok(kind.page(monitor)?.html().to_owned()))
    }

    /// The main figure, if there is one.
    fn svg(&self, runner: Runner<'_>) -> PyResult<Option<String>> {
        let kind = self.kind.clone();
        runner.run(move |monitor| match kind {
            Kind::Panel(result) => synod::draw(result.model()).map(Some),
            Kind::Neighbors(result) => Ok(Some(result.draw())),
            Kind::Query(_) => Ok(None),
            _ => Ok(kind.page(monitor)?.figures().first().map(|figure| figure.1.clone())),
        })
    }

    /// Returns the notes on fitting the saved model.
    fn save(&self, runner: Runner<'_>, folder: PathBuf) -> PyResult<Vec<String>> {
        let kind = self.kind.clone();
        runner.run(move |monitor| {
            let files = match &kind {
                Kind::Panel(result) => result.files(&folder, monitor)?,
                Kind::Learn(result) => result.files(&folder, monitor)?,
                Kind::Posterior(result) => result.files(&folder, monitor)?,
                Kind::Review(result) => result.files(&folder),
                Kind::Neighbors(_) | Kind::Query(_) => {
                    let mut files = Files::default();
                    files.add(
                        folder.join("result.json"),
                        for_any!(&kind, result => to_json(&**result)),
                    );
                    files
                }
            };
            monitor.report("writing", 0, None)?;
            files.write()?;
            Ok(files.notes().to_vec())
        })
    }
}
