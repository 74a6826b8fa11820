//! Running bnlearn, pyAgrum and FLOP.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

#[derive(clap::Args)]
pub(crate) struct Peers {
    /// An Rscript that has bnlearn
    #[arg(long, value_name = "PATH", default_value = "Rscript")]
    rscript: PathBuf,
    /// A Python that has pyAgrum and, for the tables of `compare`, flopsearch, pandas and SciPy
    #[arg(long, value_name = "PATH", default_value = "python3")]
    python: PathBuf,
}

impl Peers {
    /// A script of `xtask/peers`, with its interpreter.
    pub(crate) fn command(&self, script: &str, arguments: &[impl AsRef<OsStr>]) -> Command {
        let interpreter = if script.ends_with(".R") { &self.rscript } else { &self.python };
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script);
        let mut command = Command::new(interpreter);
        command.arg(path).args(arguments);
        let thread_limits = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"];
        command.envs(thread_limits.map(|name| (name, "1")));
        command
    }
}

pub(crate) fn output_of(mut command: Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// The numbers that a script printed, separated by white space.
pub(crate) fn numbers_in(text: &str) -> Result<Vec<f64>> {
    Ok(text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?)
}
