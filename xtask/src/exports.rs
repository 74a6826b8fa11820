//! Whether bnlearn and pyAgrum find the same distribution in the files that Synod writes.

use std::path::Path;

use anyhow::{Result, ensure};
use synod::{Dialect, Model, Sheet, Source, Study, encode_model, parse_model};
use synod_data::Variable;
use synod_testkit::{random_dag, random_network};

use crate::peers::{Peers, output_of};

const READERS: [(&str, &[&str]); 2] =
    [("load.R", &["bif", "net", "dsc"]), ("load.py", &["bif", "net", "xdsl", "bifxml"])];
const NAMES: [&str; 7] = ["a b", "größe", "1st", "node", "x-y", "probability", "plain"];
const STATES: [&str; 6] = ["(0,5]", "1", "größer", "a b", "default", "<=2"];

pub(crate) fn run(peers: &Peers) -> Result<()> {
    let folder = Path::new("target/exports");
    std::fs::create_dir_all(folder)?;
    for (script, format) in READERS
        .iter()
        .flat_map(|(script, formats)| formats.iter().map(move |format| (script, format)))
    {
        // pyAgrum 3.3.1 takes the parents of an XDSL table in reverse, in GeNIe's own files too.
        let most_parents = if *format == "xdsl" { 1 } else { 3 };
        let mut largest = 0.0_f64;
        for seed in 0..3 {
            let variables = (seed..)
                .zip(NAMES)
                .map(|(shift, name)| {
                    Variable::new(
                        name,
                        STATES.iter().copied().cycle().skip(shift).take(2 + shift % 4),
                    )
                })
                .collect::<Result<Vec<_>, _>>()?;
            let original = random_network(
                &variables,
                &random_dag(NAMES.len(), most_parents, NAMES.len(), seed as u64),
                0.0,
                seed as u64,
            );
            let (path, table) = (folder.join(format!("model.{format}")), folder.join("rows.csv"));
            std::fs::write(&path, encode_model(&original.into(), &path)?.0)?;
            let model = parse_model(&Source::open(&path)?)?;
            synod::sample(&model, 300, 1, std::fs::File::create(&table)?)?;
            let theirs = output_of(peers.command(script, &[&path, &table]))?
                .lines()
                .map(str::parse)
                .collect::<Result<Vec<f64>, _>>()?;
            ensure!(theirs.len() == 300, "{script} did not answer for every row");
            largest = ln_probabilities(&model, &table)?
                .iter()
                .zip(theirs)
                .fold(largest, |largest, (ours, theirs)| largest.max((ours - theirs).abs()));
        }
        println!("{script} on .{format}: log probabilities differ by at most {largest:.0e}");
        // pyAgrum reads some formats in single precision.
        ensure!(largest < 1e-5, "{script} reads another distribution from .{format}");
    }
    Ok(())
}

fn ln_probabilities(model: &Model, rows: &Path) -> Result<Vec<f64>> {
    let table = Sheet::parse(&Source::open(rows)?, &Dialect::default())?
        .table_with(&Study::default(), &[], model.variables())?
        .table;
    let codes = table.codes()?;
    let columns = model
        .variables()
        .iter()
        .map(|variable| Ok(codes[table.position(variable.name())?]))
        .collect::<Result<Vec<_>>>()?;
    Ok(model.networks()[0].ln_probabilities(&columns))
}
