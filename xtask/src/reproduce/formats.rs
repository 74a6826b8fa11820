//! Model files that other programs wrote.

use std::path::{Path, PathBuf};

use anyhow::Result;
use synod_data::Variable;
use synod_infer::{Model, Network};
use synod_io::{Source, encode_model, parse_model};

use super::figures::Figures;
use crate::networks::read_model;
use crate::summary::largest_difference;

/// Each file that must be refused, and what the message must name.
const REFUSED: [(&str, &str); 5] = [
    ("carpo.bif", "`N"),
    ("gui_export.dsc", "given twice"),
    ("hugin_continuous.net", "continuous"),
    ("farm_submodels_decisions.xdsl", "decision"),
    ("latch_dynamic.xdsl", "dynamic"),
];
/// Groups of files that hold the same network.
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
    let mut paths = entries(networks);
    for folder in entries(others) {
        paths.extend(entries(&folder));
    }
    paths.sort();
    check_files(&paths, figures)?;
    if others.exists() {
        for twins in TWINS {
            check_twins(others, twins, figures)?;
        }
    }
    figures.end_section("Model files from other programs");
    Ok(())
}

/// Each file must be refused for its known cause, or else be read and survive every export.
fn check_files(paths: &[PathBuf], figures: &mut Figures) -> Result<()> {
    let mut sound = 0;
    let mut faults = Vec::new();
    for path in paths {
        let outcome = parse_model(&Source::open(path)?);
        if let Some((name, cause)) = REFUSED.iter().find(|(name, _)| path.ends_with(name)) {
            let ours = if outcome.is_ok() { "read" } else { "refused" };
            let names_cause = outcome.is_err_and(|error| error.to_string().contains(cause));
            figures.require(name, cause, ours, "refused by name", names_cause);
            continue;
        }
        match outcome {
            Ok(model) if survives_export(&model)? => sound += 1,
            Ok(_) => faults.push(path.display().to_string()),
            Err(error) => faults.push(error.to_string()),
        }
    }
    figures.require(
        "Sound files read, and written and read in every format",
        sound + faults.len(),
        format!("{sound} {}", faults.join("; ")),
        "all",
        faults.is_empty(),
    );
    Ok(())
}

fn check_twins(folder: &Path, twins: &[&str], figures: &mut Figures) -> Result<()> {
    let first = read_model(&folder.join(twins[0]))?;
    let mut largest = 0.0_f64;
    for name in &twins[1..] {
        let twin = read_model(&folder.join(name))?;
        largest = largest.max(difference(&first, &twin.networks()[0])?);
    }
    let figure = format!("{} and its twins", twins[0]);
    figures.require(figure, 0, format!("{largest:.0e}"), "within 1e-12", largest <= 1e-12);
    Ok(())
}

/// Whether every format gives back the same probabilities, bit for bit.
fn survives_export(model: &Model) -> Result<bool> {
    let expected = sorted_table_bits(model);
    let mut survives = true;
    for name in ["m.json", "m.bif", "m.net", "m.dsc", "m.xdsl", "m.xmlbif"] {
        let (bytes, _notes) = encode_model(model, Path::new(name))?;
        let read_back = parse_model(&Source::new(name, bytes)?)?;
        survives &= sorted_table_bits(&read_back) == expected;
    }
    Ok(survives)
}

/// Sorted, as a format may reorder the variables.
fn sorted_table_bits(model: &Model) -> Vec<Vec<u64>> {
    let mut tables: Vec<Vec<u64>> = Vec::new();
    for table in model.networks()[0].tables() {
        tables.push(table.probabilities().iter().map(|p| p.to_bits()).collect());
    }
    tables.sort();
    tables
}

/// The largest difference in the joint distribution of any family.
fn difference(model: &Model, twin: &Network) -> Result<f64> {
    let network = &model.networks()[0];
    let aligned = with_underscores(twin)?.aligned(with_underscores(network)?.variables());
    let twin = Model::from(aligned.map_err(anyhow::Error::msg)?);
    let mut largest = 0.0_f64;
    for (node, table) in network.tables().iter().enumerate() {
        let family = [table.parents(), &[node]].concat();
        let joint = model.joint(&family, &[])?.value;
        let twin_joint = twin.joint(&family, &[])?.value;
        largest = largest.max(largest_difference(&joint, &twin_joint));
    }
    Ok(largest)
}

/// Twins may spell a name with `-` or `_`.
fn with_underscores(network: &Network) -> Result<Network> {
    let mut variables = Vec::new();
    for variable in network.variables() {
        variables.push(Variable::new(variable.name().replace('-', "_"), variable.states())?);
    }
    Ok(Network::new(variables, network.tables().to_vec())?)
}
