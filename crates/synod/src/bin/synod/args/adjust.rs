//! The flags of `adjust`.

use std::path::PathBuf;

use clap::Args;
use synod::AdjustOptions;

use super::KnowledgeArgs;

#[derive(Args)]
pub(crate) struct AdjustArgs {
    /// A model, a result.json, an edge list, an adjacency matrix, a dagitty or Tetrad graph, or a string such as '[A][B|A]'
    pub(crate) graph: PathBuf,
    /// The cause
    #[arg(long, value_name = "VAR")]
    exposure: String,
    /// What it may affect
    #[arg(long, value_name = "VAR")]
    outcome: String,
    #[command(flatten)]
    pub(crate) knowledge: KnowledgeArgs,
}

impl AdjustArgs {
    pub(crate) fn options(&self) -> AdjustOptions {
        AdjustOptions::new(&self.exposure, &self.outcome)
    }
}
