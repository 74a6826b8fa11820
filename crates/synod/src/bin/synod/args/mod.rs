//! The flags, and the library options that they stand for.

mod adjust;
mod check;
mod choice;
mod effect;
mod inputs;
mod learn;
mod panel;
mod prior;
mod query;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use synod::{DEFAULT_SEED, GraphFormat, Threshold};

use self::adjust::AdjustArgs;
use self::check::CheckArgs;
use self::choice::choice;
use self::effect::EffectArgs;
pub(crate) use self::inputs::{
    GraphAndTable, InspectArgs, KnowledgeArgs, PriorArgs, ReadingArgs, TableArgs,
};
pub(crate) use self::learn::LearnArgs;
use self::learn::{NeighborsArgs, ScoreArgs, TestArgs};
pub(crate) use self::panel::{PanelArgs, PlaceArgs};
use self::prior::PosteriorArgs;
pub(crate) use self::prior::{PriorCommand, ScopeArgs};
use self::query::QueryArgs;

/// Bayesian networks from experts who disagree, and from little data.
#[derive(Parser)]
#[command(name = "synod", version, after_help = "Start with: synod demo")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Running and output")]
pub(crate) struct Common {
    /// Save the result: a folder for demo, panel, learn, merge, posterior, check, effect and prior review, otherwise a file
    #[arg(short, long, global = true, value_name = "PATH", display_order = 100)]
    pub(crate) out: Option<PathBuf>,
    /// Print one JSON object and nothing else
    #[arg(long, global = true, display_order = 100)]
    pub(crate) json: bool,
    /// The seed of everything random
    #[arg(long, global = true, value_name = "N", default_value_t = DEFAULT_SEED, display_order = 100)]
    pub(crate) seed: u64,
    /// The number of threads, which never changes a result [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), display_order = 100)]
    pub(crate) threads: Option<u16>,
    /// Print no notes and no progress
    #[arg(short, long, global = true, display_order = 100)]
    pub(crate) quiet: bool,
    /// Print how long each stage took
    #[arg(long, global = true, display_order = 100)]
    pub(crate) timings: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Analyse a simulated panel, and save the result in synod-demo
    #[command(after_help = "Example: synod demo -o my-first-panel")]
    Demo,
    /// Show how each column of a table is read
    #[command(after_help = "Example: synod inspect patients.csv --write-study study.toml")]
    Inspect(InspectArgs),
    /// Find the schools of thought among experts, and their consensus
    #[command(
        after_help = "Example: synod panel ratings.csv --expert rater --item image --target diagnosis -o panel"
    )]
    Panel(PanelArgs),
    /// Give the probability that a new expert belongs to each school
    #[command(after_help = "Example: synod place panel/model.synod new_ratings.csv --expert rater")]
    Place(PlaceArgs),
    /// Learn which columns of a table depend directly on which
    #[command(
        after_help = "Example: synod learn patients.csv --method rhpc --bootstrap 200 --target relapse -o learned"
    )]
    Learn(LearnArgs),
    /// Join the shards of a bootstrap into its consensus
    #[command(after_help = "Example: synod merge shards -o learned")]
    Merge {
        /// Folders that `learn --shard` wrote, or their files
        #[arg(required = true, value_name = "SHARD_DIR")]
        shards: Vec<PathBuf>,
        /// Use this threshold in place of the one given to `learn`
        #[arg(long, value_name = "T|auto")]
        threshold: Option<Threshold>,
    },
    /// Turn an expert's beliefs about the structure into a prior
    #[command(
        subcommand,
        after_help = "Example: synod prior elicit --table patients.csv -o beliefs.toml"
    )]
    Prior(PriorCommand),
    /// Give the probability of each edge and feature, over all graphs
    #[command(
        after_help = "Example: synod posterior patients.csv --prior beliefs.toml -o posterior"
    )]
    Posterior(PosteriorArgs),
    /// Find what one variable depends on directly
    #[command(
        alias = "neighbours",
        after_help = "Example: synod neighbors patients.csv relapse --depth 2"
    )]
    Neighbors(NeighborsArgs),
    /// Test whether two variables are independent, given others
    #[command(after_help = "Example: synod test patients.csv bmi relapse --given age")]
    Test(TestArgs),
    /// Estimate how much an outcome would change if an exposure were set
    #[command(
        after_help = "Example: synod effect patients.csv --exposure smoker --outcome relapse --study tiers.toml"
    )]
    Effect(EffectArgs),
    /// Find where the data contradict a graph or a model
    #[command(after_help = "Example: synod check edges.csv patients.csv -o checked")]
    Check(CheckArgs),
    /// Find which variables to adjust for, from a causal graph
    #[command(after_help = "Example: synod adjust edges.csv --exposure smoker --outcome relapse")]
    Adjust(AdjustArgs),
    /// Measure how a graph differs from a reference
    #[command(after_help = "Example: synod compare learned/result.json known_edges.csv")]
    Compare {
        /// A model, a result.json, an edge list, an adjacency matrix, a dagitty or Tetrad graph, or a string such as '[A][B|A]'
        graph: PathBuf,
        /// The graph taken as true
        reference: PathBuf,
    },
    /// Predict one variable in each row of a table, as CSV
    #[command(
        after_help = "Example: synod predict learned/model.synod new.csv --target relapse --keep id"
    )]
    Predict {
        /// A model file
        model: PathBuf,
        #[command(flatten)]
        table: TableArgs,
        /// The variable to predict
        #[arg(long, value_name = "VAR")]
        target: String,
        /// Copy this column into the result; may be repeated
        #[arg(long, value_name = "COL")]
        keep: Vec<String>,
        /// Predict from the discrete view, with each number in its bin
        #[arg(long)]
        binned: bool,
    },
    /// Fill the gaps of a table, as CSV
    #[command(after_help = "Example: synod impute patients.csv --copies 20 -o imputed.csv")]
    Impute {
        #[command(flatten)]
        table: TableArgs,
        /// Fill them from this model [default: one learned from the table]
        #[arg(long, value_name = "MODEL")]
        model: Option<PathBuf>,
        /// Draw this many copies, for multiple imputation [default: one, with best guesses]
        #[arg(long, value_name = "N")]
        copies: Option<usize>,
    },
    /// Ask a model for probabilities, means and intervals
    #[command(
        after_help = "Example: synod query synod-demo/model.synod ware --given rim=flared --given cluster=2"
    )]
    Query(QueryArgs),
    /// Score a graph on a table
    #[command(after_help = "Example: synod score '[age][bmi|age]' patients.csv --score bic")]
    Score {
        #[command(flatten)]
        inputs: GraphAndTable,
        #[command(flatten)]
        scoring: ScoreArgs,
    },
    /// Fit a model with a given graph to a table
    #[command(after_help = "Example: synod fit edges.csv patients.csv -o model.synod")]
    Fit {
        #[command(flatten)]
        inputs: GraphAndTable,
        /// Pseudocounts spread over each table; 0 gives maximum likelihood [default: 1, with more help for sparse tables]
        #[arg(long, value_name = "N")]
        ess: Option<f64>,
        /// Cut each numeric column into this many bins [default: keep the numbers]
        #[arg(long, value_name = "N")]
        bins: Option<usize>,
    },
    /// Draw simulated rows from a model, as CSV
    #[command(after_help = "Example: synod sample model.synod --rows 1000 -o simulated.csv")]
    Sample {
        /// A model file
        model: PathBuf,
        /// How many rows
        #[arg(long, value_name = "N", conflicts_with = "json")]
        rows: usize,
        /// Draw numbers in place of their bins
        #[arg(long)]
        numbers: bool,
    },
    /// Write a model or a graph in another format
    #[command(after_help = "Example: synod convert learned/model.synod network.xdsl")]
    Convert {
        /// A model file, or a graph
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// A model (.synod .json .bif .xdsl .net .xmlbif .dsc) or a graph (.csv .dot .graphml .txt)
        #[arg(value_name = "OUT")]
        output: PathBuf,
        /// Write each school of a multinet to a file of its own
        #[arg(long)]
        per_cluster: bool,
        /// Write the graph alone in this format, whatever the extension
        #[arg(long = "as", value_name = "FORMAT", value_parser = choice::<GraphFormat>())]
        format: Option<GraphFormat>,
    },
    /// Print the script that lets a shell complete Synod's commands and flags
    #[command(
        after_help = "Example: synod completions bash -o ~/.local/share/bash-completion/completions/synod"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// List the variables and arcs of a model, or draw it with -o FILE.svg
    #[command(after_help = "Example: synod show model.synod -o network.svg")]
    Show {
        /// A model file
        model: PathBuf,
        /// Also list the probabilities and the coefficients
        #[arg(long)]
        tables: bool,
    },
}
