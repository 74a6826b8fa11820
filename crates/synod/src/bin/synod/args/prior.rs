//! The flags of the commands that make and use a prior.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use synod::{Choice, PoolName, PosteriorOptions, ReferenceName, ReviewOptions, SamplerName};

use super::choice::choice;
use super::inputs::{PriorArgs, ReadingArgs, TableArgs};
use super::learn::ScoreArgs;

#[derive(Args)]
pub(crate) struct ScopeArgs {
    /// Take the variables from the columns of this table
    #[arg(long, value_name = "TABLE")]
    pub(crate) table: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
}

#[derive(Subcommand)]
pub(crate) enum PriorCommand {
    /// Interview an expert, and write the belief file that -o names
    #[command(after_help = "Example: synod prior elicit --table patients.csv -o beliefs.toml")]
    Elicit(ScopeArgs),
    /// Show what a belief file amounts to
    #[command(after_help = "Example: synod prior review beliefs.toml --temper 0.5")]
    Review {
        /// A belief file
        beliefs: PathBuf,
        /// Raise all odds to this power; below 1 softens them
        #[arg(long, value_name = "POWER")]
        temper: Option<f64>,
        /// The prior wherever the beliefs are silent [default: the belief file's; else uniform]
        #[arg(long, value_parser = choice::<ReferenceName>())]
        reference: Option<ReferenceName>,
        /// How many graphs to draw from the prior
        #[arg(long, value_name = "N", default_value_t = ReviewOptions::default().samples)]
        samples: usize,
        #[command(flatten)]
        scope: ScopeArgs,
    },
    /// Merge the belief files of several experts, and show where they disagree
    #[command(after_help = "Example: synod prior pool ana.toml ben.toml -o pooled.toml")]
    Pool {
        /// The belief files
        #[arg(required = true)]
        beliefs: Vec<PathBuf>,
        /// The rule
        #[arg(long, value_parser = choice::<PoolName>(), default_value = PoolName::Linear.name())]
        pool: PoolName,
        /// The say of each expert, such as 2,1,1 [default: equal]
        #[arg(long, value_name = "W,W", value_delimiter = ',')]
        weights: Vec<f64>,
        #[command(flatten)]
        scope: ScopeArgs,
    },
}

#[derive(Args)]
pub(crate) struct PosteriorArgs {
    #[command(flatten)]
    pub(crate) table: TableArgs,
    #[command(flatten)]
    pub(crate) prior: PriorArgs,
    #[command(flatten)]
    scoring: ScoreArgs,
    /// The method
    #[arg(long, value_parser = choice::<SamplerName>(), default_value = SamplerName::default().name())]
    sampler: SamplerName,
    /// The moves of each chain [default: until the chains agree]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// The most parents of a variable
    #[arg(long, value_name = "N")]
    max_parents: Option<usize>,
    /// Cut each numeric column into this many bins first
    #[arg(long, value_name = "N")]
    bins: Option<usize>,
}

impl PosteriorArgs {
    pub(crate) fn options(&self, seed: u64) -> PosteriorOptions {
        let mut options = PosteriorOptions::default();
        options.scoring = self.scoring.options();
        options.sampler = self.sampler;
        options.steps = self.steps;
        options.max_parents = self.max_parents;
        options.bins = self.bins;
        options.seed = seed;
        options
    }
}
