//! Whether bnlearn and pyAgrum find the same distribution in the files that Synod writes.

use std::path::Path;

use anyhow::{Result, ensure};
use synod::{Dialect, Model, Sheet, Source, Study};
use synod_data::Variable;
use synod_testkit::{random_dag, random_network};

use crate::networks::write_and_read;
use crate::peers::{Peers, numbers_in, output_of};
use crate::summary::largest_difference;

const ROWS: usize = 300;
/// Each script, with the formats that it loads.
const READERS: [(&str, &[&str]); 2] =
    [("load.R", &["bif", "net", "dsc"]), ("load.py", &["bif", "net", "xdsl", "bifxml"])];
/// Names and states that a format may need to quote or respell.
const NAMES: [&str; 7] = ["a b", "größe", "1st", "node", "x-y", "probability", "plain"];
const STATES: [&str; 6] = ["(0,5]", "1", "größer", "a b", "default", "<=2"];

pub(crate) fn run(peers: &Peers) -> Result<()> {
    let folder = Path::new("target/exports");
    std::fs::create_dir_all(folder)?;
    for (script, formats) in READERS {
        for format in formats {
            check_format(peers, script, format, folder)?;
        }
    }
    Ok(())
}

fn check_format(peers: &Peers, script: &str, format: &str, folder: &Path) -> Result<()> {
    // pyAgrum 3.3.1 takes the parents of an XDSL table in reverse, in GeNIe's own files too.
    let most_parents = if format == "xdsl" { 1 } else { 3 };
    let model_path = folder.join(format!("model.{format}"));
    let rows_path = folder.join("rows.csv");
    let mut largest = 0.0_f64;
    for seed in 0..3 {
        let model = write_and_read(&awkward_model(most_parents, seed)?, &model_path)?;
        synod::sample(&model, ROWS, 1, std::fs::File::create(&rows_path)?)?;
        let theirs = numbers_in(&output_of(peers.command(script, &[&model_path, &rows_path]))?)?;
        ensure!(theirs.len() == ROWS, "{script} did not answer for every row");
        let ours = ln_probabilities(&model, &rows_path)?;
        largest = largest.max(largest_difference(&ours, &theirs));
    }
    println!("{script} on .{format}: log probabilities differ by at most {largest:.0e}");
    // pyAgrum reads some formats in single precision.
    ensure!(largest < 1e-5, "{script} reads another distribution from .{format}");
    Ok(())
}

/// A random network over `NAMES` and `STATES`.
fn awkward_model(most_parents: usize, seed: usize) -> Result<Model> {
    let mut variables = Vec::new();
    for (shift, name) in (seed..).zip(NAMES) {
        let states = STATES.iter().copied().cycle().skip(shift).take(2 + shift % 4);
        variables.push(Variable::new(name, states)?);
    }
    let dag = random_dag(NAMES.len(), most_parents, NAMES.len(), seed as u64);
    Ok(random_network(&variables, &dag, 0.0, seed as u64).into())
}

fn ln_probabilities(model: &Model, rows: &Path) -> Result<Vec<f64>> {
    let sheet = Sheet::parse(&Source::open(rows)?, &Dialect::default())?;
    let table = sheet.table_with(&Study::default(), &[], model.variables())?.table;
    let codes = table.codes()?;
    let mut columns = Vec::new();
    for variable in model.variables() {
        columns.push(codes[table.position(variable.name())?]);
    }
    Ok(model.networks()[0].ln_probabilities(&columns))
}
