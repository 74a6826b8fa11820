//! `cargo xtask`: the checks that need data from outside the project.

mod compare;
mod download;
mod exports;
mod networks;
mod peers;
mod reproduce;
mod summary;

use std::path::PathBuf;

use clap::Parser;

/// Checks of Synod that need outside data.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Download the interneuron ratings and the benchmark networks, and check them
    Data {
        /// Where to put them
        #[arg(long, alias = "data", value_name = "DIR", default_value = "data")]
        out: PathBuf,
        /// Fetch annotations.csv and the pgmpy wheel from this folder of a web server instead
        #[arg(long, value_name = "URL")]
        mirror: Option<String>,
    },
    /// Print the published figures beside ours; fails if one that must hold does not
    Reproduce(reproduce::Options),
    /// Check that bnlearn and pyAgrum load the model files that Synod writes
    Exports(peers::Peers),
    /// Measure speed and accuracy beside bnlearn, pyAgrum and FLOP
    Compare(compare::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Data { out, mirror } => download::run(&out, mirror.as_deref()),
        Task::Compare(options) => compare::run(&options),
        Task::Exports(peers) => exports::run(&peers),
        Task::Reproduce(options) => reproduce::run(&options),
    }
}
