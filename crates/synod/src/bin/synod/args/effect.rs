//! The flags of `effect`.

use std::path::PathBuf;

use clap::Args;
use synod::EffectOptions;

use super::TableArgs;

#[derive(Args)]
pub(crate) struct EffectArgs {
    #[command(flatten)]
    pub(crate) table: TableArgs,
    /// The variable that would be set
    #[arg(long, value_name = "VAR")]
    exposure: String,
    /// The variable that would change
    #[arg(long, value_name = "VAR")]
    outcome: String,
    /// The exposure's value before [default: its lowest state, or its lower quartile]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    from: Option<String>,
    /// Its value after [default: its highest state, or its upper quartile]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    to: Option<String>,
    /// The state of the outcome whose risk is wanted [default: the higher of two]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    event: Option<String>,
    /// Your own graph [default: the plausible graphs, learned from the table]
    #[arg(long, value_name = "GRAPH")]
    pub(crate) graph: Option<PathBuf>,
}

impl EffectArgs {
    pub(crate) fn options(&self, seed: u64) -> EffectOptions {
        let mut options = EffectOptions::new(&self.exposure, &self.outcome);
        options.from.clone_from(&self.from);
        options.to.clone_from(&self.to);
        options.event.clone_from(&self.event);
        options.seed = seed;
        options
    }
}
