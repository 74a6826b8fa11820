//! Model files that other programs wrote.

use std::path::{Path, PathBuf};

use anyhow::Result;
use synod_infer::{Model, Network};
use synod_io::{Source, encode_model, parse_model};

use super::figures::Figures;

/// Each file that must be refused, and what the message must name.
const REFUSED: [(&str, &str); 5] = [
    ("carpo.bif", "`N"),
    ("gui_export.dsc", "given twice"),
    ("hugin_continuous.net", "continuous"),
    ("farm_submodels_decisions.xdsl", "decision"),
    ("latch_dynamic.xdsl", "dynamic"),
];
const TWINS: [&[&str]; 6] = [
    &["bif/bnlearn_sachs.bif", "net/bnlearn_sachs.net", "dsc/bnlearn_sachs.dsc"],
    &["bif/bnlearn_asia.bif", "dsc/bnlearn_asia.dsc", "xdsl/asia_deterministic.xdsl"],
    &["bif/bnlearn_child.bif", "dsc/bnlearn_child.dsc"],
    &["bif/javabayes_asia.bif", "xmlbif/javabayes_v02_asia.xml"],
    &["bif/javabayes_dog.bif", "xmlbif/javabayes_v02_dog.xml", "xmlbif/javabayes_v03_dog.xml"],
    &["xdsl/cancer_noisyor.xdsl", "xdsl/cancer_noisyor_as_cpt.xdsl"],
];

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

pub(super) fn run(networks: &Path, others: &Path, figures: &mut Figures) -> Result<()> {
    let mut paths =
        [entries(networks), entries(others).iter().flat_map(|folder| entries(folder)).collect()]
            .concat();
    paths.sort();
    let (mut sound, mut faults) = (0, Vec::new());
    for path in &paths {
        let outcome = parse_model(&Source::open(path)?);
        match (REFUSED.iter().find(|(name, _)| path.ends_with(name)), outcome) {
            (Some((name, cause)), outcome) => figures.require(
                name,
                cause,
                outcome.as_ref().map_or("refused", |_| "read"),
                "refused by name",
                outcome.is_err_and(|error| error.to_string().contains(cause)),
            ),
            (None, Ok(model)) if survives_export(&model)? => sound += 1,
            (None, outcome) => faults
                .push(outcome.err().map_or(path.display().to_string(), |error| error.to_string())),
        }
    }
    figures.require(
        "Sound files read, and written and read in every format",
        sound + faults.len(),
        format!("{sound} {}", faults.join("; ")),
        "all",
        faults.is_empty(),
    );
    for twins in TWINS.iter().filter(|_| others.exists()) {
        let models = twins
            .iter()
            .map(|name| Ok(parse_model(&Source::open(others.join(name))?)?))
            .collect::<Result<Vec<_>>>()?;
        let largest = models[1..]
            .iter()
            .map(|twin| difference(&models[0], &twin.networks()[0]))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .fold(0.0, f64::max);
        figures.require(
            format!("{} and its twins", twins[0]),
            0,
            format!("{largest:.0e}"),
            "within 1e-12",
            largest <= 1e-12,
        );
    }
    figures.end_section("Model files from other programs");
    Ok(())
}

fn survives_export(model: &Model) -> Result<bool> {
    let cells = |model: &Model| {
        let mut all: Vec<_> = model.networks()[0]
            .tables()
            .iter()
            .map(|table| table.probabilities().iter().map(|p| p.to_bits()).collect::<Vec<_>>())
            .collect();
        all.sort();
        all
    };
    let survives = |name: &str| {
        Ok(cells(&parse_model(&Source::new(name, encode_model(model, Path::new(name))?.0)?)?)
            == cells(model))
    };
    ["m.json", "m.bif", "m.net", "m.dsc", "m.xdsl", "m.xmlbif"]
        .into_iter()
        .try_fold(true, |all, name| survives(name).map(|own| all && own))
}

/// The largest difference in the joint of any family. Twins may spell a name with `-` or `_`.
fn difference(model: &Model, twin: &Network) -> Result<f64> {
    let respelt = |network: &Network| -> Result<Network> {
        let variables = network
            .variables()
            .iter()
            .map(|own| synod_data::Variable::new(own.name().replace('-', "_"), own.states()));
        Ok(Network::new(variables.collect::<Result<_, _>>()?, network.tables().to_vec())?)
    };
    let twin = Model::from(
        respelt(twin)?
            .aligned(respelt(&model.networks()[0])?.variables())
            .map_err(anyhow::Error::msg)?,
    );
    let mut largest = 0.0_f64;
    for (node, table) in model.networks()[0].tables().iter().enumerate() {
        let family = [table.parents(), &[node]].concat();
        largest = model
            .joint(&family, &[])?
            .value
            .iter()
            .zip(twin.joint(&family, &[])?.value)
            .fold(largest, |largest, (a, b)| largest.max((a - b).abs()));
    }
    Ok(largest)
}
