//! The published figures beside ours.

mod alarm_beliefs;
mod figures;
mod formats;
mod hidden_ratings;
mod interneurons;
mod neighbors;
mod priors;
mod published;
mod refined;
mod simulated;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use self::figures::Figures;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder that `cargo xtask data` filled [default: data, if it is there]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Model files from other programs, in a folder for each format [default: beside the data]
    #[arg(long, value_name = "DIR")]
    model_files: Option<PathBuf>,
    /// Where to write the figures
    #[arg(short, long, value_name = "DIR", default_value = "target/reproduce")]
    out: PathBuf,
    /// Repeat each experiment as often as its paper does
    #[arg(long)]
    full: bool,
    /// Run only these parts
    #[arg(long, value_name = "PART", value_parser = ["panel", "learn", "prior", "formats"])]
    only: Vec<String>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let data = options.data.as_deref().unwrap_or(Path::new("data"));
    let mut figures = Figures::default();
    let wants =
        |part: &str| options.only.is_empty() || options.only.iter().any(|name| name == part);
    let mut missing = Vec::new();
    let mut find = |name: &str| {
        let path = data.join(name);
        if !path.exists() {
            missing.push(path.display().to_string());
            return None;
        }
        Some(path)
    };
    let interneurons = find("annotations.csv");
    let networks = find("networks");
    if wants("panel") {
        simulated::demo(&mut figures)?;
        if let Some(path) = interneurons {
            let interneurons = interneurons::Interneurons::read(&path)?;
            published::run(&interneurons, &mut figures)?;
            refined::run(&interneurons, &data.join("panels"), &mut figures)?;
            hidden_ratings::run("Interneurons", &interneurons.ratings()?, &mut figures)?;
        }
        let dermx = data.join("panels/dermx.csv");
        if dermx.exists() {
            hidden_ratings::run("DermX", &hidden_ratings::read(&dermx)?, &mut figures)?;
        }
        simulated::planted(options.full, &mut figures)?;
    }
    if let Some(folder) = networks.as_ref().filter(|_| wants("learn")) {
        neighbors::with_oracle(folder, &mut figures)?;
        neighbors::experiment(folder, if options.full { 100 } else { 20 }, &mut figures)?;
    }
    if wants("prior") {
        priors::run(if options.full { 4 } else { 1 }, &mut figures)?;
        if let Some(folder) = &networks {
            alarm_beliefs::run(folder, &mut figures)?;
        }
    }
    if let Some(folder) = networks.as_ref().filter(|_| wants("formats")) {
        let model_files =
            options.model_files.clone().unwrap_or_else(|| data.join("../model-files"));
        formats::run(folder, &model_files, &mut figures)?;
    }
    figures.write(&options.out)?;
    if !missing.is_empty() {
        println!(
            "Skipped what needs {}. To get the data, run `cargo xtask data`, \
             then `cargo xtask reproduce --data data`.",
            missing.join(" and ")
        );
    }
    let failures = figures.failures();
    ensure!(failures.is_empty(), "these figures must hold and do not: {}", failures.join("; "));
    Ok(())
}
