//! The flags of `adjust`.

use std::path::PathBuf;

use clap::Args;
use synod::AdjustOptions;

#[derive(Args)]
pub(crate) struct AdjustArgs {
    /// A model file, a result.json, a from,to edge list, or a string such as '[A][B|A]'
    pub(crate) graph: PathBuf,
    /// The cause
    #[arg(long, value_name = "VAR")]
    exposure: String,
    /// What it may affect
    #[arg(long, value_name = "VAR")]
    outcome: String,
    /// A study file with tiers, known directions or latent variables
    #[arg(long, value_name = "FILE")]
    pub(crate) study: Option<PathBuf>,
}

impl AdjustArgs {
    pub(crate) fn options(&self) -> AdjustOptions {
        AdjustOptions::new(&self.exposure, &self.outcome)
    }
}
