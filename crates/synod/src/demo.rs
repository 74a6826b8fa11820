//! `synod demo`: the panel analysis on simulated ratings.

use std::path::Path;

use rand::RngExt;
use synod_data::{Monitor, random_stream};
use synod_infer::Network;
use synod_io::{Dialect, Files, Sheet, Source, Study, parse_model};

use crate::output::{Grid, row};
use crate::{Error, PanelOptions, PanelResult, panel};

/// The first variable is the school of the expert; the others are the form.
const NETWORK: &str = include_str!("../demo/sherds.bif");
const STUDY: &str = include_str!("../demo/study.toml");
const SCHOOL_SIZES: [usize; 3] = [7, 5, 3];
const ITEMS: usize = 250;
/// How often an answer follows the item and not the expert's whim, so that experts often agree.
const ATTENTION: f64 = 0.8;

/// The analysis of a simulated panel, and the panel itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DemoResult {
    /// The analysis.
    pub panel: PanelResult,
    ratings: Vec<u8>,
}

impl DemoResult {
    /// The files of the analysis, with the ratings and the study file to repeat it from.
    pub fn files(&self, folder: &Path, monitor: Monitor<'_>) -> Result<Files, Error> {
        let mut files = self.panel.files(folder, monitor)?;
        files.add(folder.join("simulated_ratings.csv"), self.ratings.clone());
        files.add(folder.join("simulated_study.toml"), STUDY);
        Ok(files)
    }
}

/// Simulates archaeologists of three schools describing the same sherds, and analyses their ratings.
pub fn demo(seed: u64, monitor: Monitor<'_>) -> Result<DemoResult, Error> {
    let ratings =
        simulate(&parse_model(&Source::new("sherds.bif", NETWORK)?)?.networks()[0], seed).csv();
    let sheet =
        Sheet::parse(&Source::new("simulated_ratings.csv", ratings.clone())?, &Dialect::default())?;
    let study = Study::parse(&Source::new("simulated_study.toml", STUDY)?)?;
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

/// Each rating is a draw from the network. Experts share an item's random numbers when attentive.
fn simulate(network: &Network, seed: u64) -> Grid {
    let variables = network.variables();
    let mut rng = random_stream(seed, "demo", 0);
    let items: Vec<Vec<f64>> =
        (0..ITEMS).map(|_| variables.iter().map(|_| rng.random()).collect()).collect();
    let schools = (0..)
        .zip(SCHOOL_SIZES)
        .flat_map(|(school, size)| (1..=size).map(move |number| (school, number)));
    let mut rows = Vec::new();
    for (school, number) in schools {
        for (item, looks) in items.iter().enumerate() {
            let mut states = vec![school];
            for (node, &look) in looks.iter().enumerate().skip(1) {
                let chance = if rng.random_bool(ATTENTION) { look } else { rng.random() };
                states.push(network.quantile(node, |parent| states[parent], chance));
            }
            let answers = variables
                .iter()
                .zip(states)
                .skip(1)
                .map(|(variable, state)| variable.states()[usize::from(state)].clone());
            rows.push(
                row![format!("{}{number}", char::from(b'A' + school)), item + 1]
                    .into_iter()
                    .chain(answers)
                    .collect(),
            );
        }
    }
    Grid::new(
        ["expert", "sherd"]
            .into_iter()
            .chain(variables[1..].iter().map(|variable| variable.name())),
        rows,
    )
}
