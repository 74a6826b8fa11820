//! `synod demo`: the panel analysis on simulated ratings.

use std::fmt;
use std::path::Path;

use rand::RngExt;
use serde::Serialize;
use synod_analysis::{CommandResult, Error, Grid, SavedTable, row};
use synod_data::{Monitor, random_stream};
use synod_infer::{Model, Network};
use synod_io::{Dialect, Files, Sheet, Source, Study, parse_model};
use synod_report::Page;

use crate::options::PanelOptions;
use crate::result::PanelResult;
use crate::run::panel;

/// The first variable is the school of the expert; the others are the form.
const NETWORK: &str = include_str!("../demo/sherds.bif");
const STUDY: &str = include_str!("../demo/study.toml");
const RATINGS_FILE: &str = "simulated_ratings.csv";
const STUDY_FILE: &str = "simulated_study.toml";
const SCHOOL_SIZES: [usize; 3] = [7, 5, 3];
const ITEMS: usize = 250;
/// How often an answer follows the item and not the expert's whim, so that experts often agree.
const ATTENTION: f64 = 0.8;

/// The analysis of a simulated panel, and the panel itself. Its summary and JSON are those of the analysis.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct DemoResult {
    /// The analysis.
    pub panel: PanelResult,
    /// The simulated ratings, as CSV.
    #[serde(skip)]
    ratings: Vec<u8>,
}

/// Simulates archaeologists of three schools describing the same sherds, and analyses their ratings.
pub fn demo(seed: u64, monitor: Monitor<'_>) -> Result<DemoResult, Error> {
    let truth = parse_model(&Source::new("sherds.bif", NETWORK)?)?;
    let ratings = simulate(&truth.networks()[0], seed).csv();
    let sheet = Sheet::parse(&Source::new(RATINGS_FILE, ratings.clone())?, &Dialect::default())?;
    let study = Study::parse(&Source::new(STUDY_FILE, STUDY)?)?;
    let options = PanelOptions {
        item: Some("sherd".to_owned()),
        target: Some("ware".to_owned()),
        seed,
        ..PanelOptions::new("expert")
    };
    let mut panel = panel(&sheet, &study, None, &options, monitor)?;
    panel.simulated = true;
    Ok(DemoResult { panel, ratings })
}

/// A row for each expert and item. The experts of the first school are A1, A2 and so on.
fn simulate(network: &Network, seed: u64) -> Grid {
    let variables = network.variables();
    let mut rng = random_stream(seed, "demo", 0);
    // An item is one uniform random number for each variable.
    let mut items: Vec<Vec<f64>> = Vec::new();
    for _ in 0..ITEMS {
        items.push(variables.iter().map(|_| rng.random()).collect());
    }

    let mut rows = Vec::new();
    for (school, size) in (0..).zip(SCHOOL_SIZES) {
        for member in 1..=size {
            let expert = format!("{}{member}", char::from(b'A' + school));
            for (index, item) in items.iter().enumerate() {
                let mut row = row![expert, index + 1];
                row.extend(rate(network, school, item, &mut rng));
                rows.push(row);
            }
        }
    }

    let mut header = vec!["expert", "sherd"];
    header.extend(variables[1..].iter().map(|variable| variable.name()));
    Grid::new(header, rows)
}

/// The answers of one rating, drawn from the network given the `school`. An attentive expert draws with the
/// random number of the `item`, which all experts share.
fn rate(network: &Network, school: u8, item: &[f64], rng: &mut impl RngExt) -> Vec<String> {
    let mut states = vec![school];
    let mut answers = Vec::new();
    for (node, variable) in network.variables().iter().enumerate().skip(1) {
        let uniform = if rng.random_bool(ATTENTION) { item[node] } else { rng.random() };
        let state = network.quantile(node, |parent| states[parent], uniform);
        states.push(state);
        answers.push(variable.states()[usize::from(state)].clone());
    }
    answers
}

impl DemoResult {
    /// The files of the analysis, with the ratings and the study file to repeat it from.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        let mut files = self.panel.files(folder, monitor)?;
        files.add(folder.join(RATINGS_FILE), self.ratings.clone());
        files.add(folder.join(STUDY_FILE), STUDY);
        Ok(files)
    }
}

impl fmt::Display for DemoResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.panel.fmt(f)
    }
}

impl CommandResult for DemoResult {
    fn notes(&self) -> &[String] {
        &self.panel.notes
    }

    fn messages_mut(&mut self) -> Vec<&mut String> {
        self.panel.messages_mut()
    }

    fn tables(&self) -> Vec<SavedTable> {
        self.panel.tables()
    }

    fn report(&self, monitor: Monitor<'_>) -> Result<Option<Page>, Error> {
        CommandResult::report(&self.panel, monitor)
    }

    fn figure(&self, monitor: Monitor<'_>) -> Result<Option<String>, Error> {
        self.panel.figure(monitor)
    }

    fn model(&self, monitor: Monitor<'_>) -> Result<Option<Model>, Error> {
        CommandResult::model(&self.panel, monitor)
    }

    fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        DemoResult::files(self, folder, monitor)
    }
}
