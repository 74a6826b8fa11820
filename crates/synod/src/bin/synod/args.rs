//! The flags, and the library options that they stand for.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use synod::{
    Choice, DEFAULT_SEED, Dialect, LearnMethod, LearnOptions, PanelMethod, PanelOptions, PoolName,
    QueryKind, QueryOptions, RepresentativeName, ScoreName, ScoreOptions,
};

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
    /// Save the result: a folder for demo, panel and learn, otherwise a file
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
    /// Find the schools of thought among experts, and their consensus
    #[command(
        after_help = "Example: synod panel ratings.csv --expert rater --item image --clusters 3 --target diagnosis -o panel"
    )]
    Panel(PanelArgs),
    /// Learn which columns of a table depend directly on which
    #[command(after_help = "Example: synod learn patients.csv --method tabu -o learned")]
    Learn(LearnArgs),
    /// Ask a model for exact probabilities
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
    /// Estimate the probabilities of a graph from a table
    #[command(after_help = "Example: synod fit edges.csv patients.csv -o model.synod")]
    Fit {
        #[command(flatten)]
        inputs: GraphAndTable,
        /// Imaginary rows spread over each table; 0 gives maximum likelihood [default: 1]
        #[arg(long, value_name = "N")]
        ess: Option<f64>,
    },
    /// Draw simulated rows from a model, as CSV
    #[command(after_help = "Example: synod sample model.synod --rows 1000 -o simulated.csv")]
    Sample {
        /// A model file
        model: PathBuf,
        /// How many rows
        #[arg(long, value_name = "N", conflicts_with = "json")]
        rows: usize,
    },
    /// List the variables and arcs of a model
    #[command(after_help = "Example: synod show model.synod --tables")]
    Show {
        /// A model file
        model: PathBuf,
        /// Also list the probabilities
        #[arg(long)]
        tables: bool,
    },
}

fn choice<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(
        T::ALL.iter().map(|&(_, name, help)| PossibleValue::new(name).help(help)),
    )
    .try_map(|name| T::from_name(&name))
}

#[derive(Args)]
pub(crate) struct ReadingArgs {
    /// A TOML file of what you know: types, gaps, skip logic, constraints
    #[arg(long, value_name = "FILE", help_heading = Self::HEADING)]
    pub(crate) study: Option<PathBuf>,
    /// Leave this column out; may be repeated
    #[arg(long, value_name = "COL", help_heading = Self::HEADING)]
    pub(crate) ignore: Vec<String>,
    /// The character between cells, or `tab` [default: guessed]
    #[arg(long, value_name = "CHAR", value_parser = separator, help_heading = Self::HEADING)]
    separator: Option<u8>,
    /// The decimal mark [default: guessed]
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"], help_heading = Self::HEADING)]
    decimal: Option<String>,
    /// The encoding, such as windows-1252 [default: guessed]
    #[arg(long, value_name = "NAME", help_heading = Self::HEADING)]
    encoding: Option<String>,
    /// The line that holds the column names [default: guessed]
    #[arg(long, value_name = "N", help_heading = Self::HEADING)]
    header_line: Option<NonZeroUsize>,
}

impl ReadingArgs {
    const HEADING: &str = "Reading the table";

    pub(crate) fn dialect(&self) -> Dialect {
        let mut dialect = Dialect::default();
        dialect.separator = self.separator;
        dialect.decimal_comma = self.decimal.as_ref().map(|mark| mark == "comma");
        dialect.encoding.clone_from(&self.encoding);
        dialect.header_line = self.header_line.map(NonZeroUsize::get);
        dialect
    }
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] => Ok(byte),
        _ => Err("give one ASCII character, or `tab`"),
    }
}

#[derive(Args)]
pub(crate) struct TableArgs {
    /// A table such as a CSV file, or - for standard input
    pub(crate) table: PathBuf,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
}

#[derive(Args)]
pub(crate) struct GraphAndTable {
    /// A model file, a result.json, a from,to edge list, or a string such as '[A][B|A]'
    pub(crate) graph: PathBuf,
    #[command(flatten)]
    pub(crate) table: TableArgs,
}

#[derive(Args)]
pub(crate) struct ScoreArgs {
    /// The score [default: bic; k2 for gtt]
    #[arg(long, value_parser = choice::<ScoreName>())]
    score: Option<ScoreName>,
    /// The equivalent sample size of bdeu [default: 1]
    #[arg(long, value_name = "N")]
    ess: Option<f64>,
}

impl ScoreArgs {
    pub(crate) fn options(&self) -> ScoreOptions {
        let mut options = ScoreOptions::default();
        (options.score, options.ess) = (self.score, self.ess);
        options
    }
}

#[derive(Args)]
pub(crate) struct PanelArgs {
    /// A table with one row for each expert and item, or - for standard input
    pub(crate) ratings: PathBuf,
    /// The column that names the expert
    #[arg(long, value_name = "COL")]
    expert: String,
    /// The column that names the item
    #[arg(long, value_name = "COL")]
    item: Option<String>,
    /// The number of schools
    #[arg(long, value_name = "K")]
    clusters: Option<usize>,
    /// The method
    #[arg(long, value_parser = choice::<PanelMethod>(), default_value = PanelMethod::default().name())]
    method: PanelMethod,
    /// Leave out experts with fewer ratings
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_ratings: usize,
    /// Define each state of this attribute by the others
    #[arg(long, value_name = "VAR")]
    target: Option<String>,
    /// A table of facts about the experts, to compare the schools against
    #[arg(long, value_name = "TABLE")]
    pub(crate) covariates: Option<PathBuf>,
    /// The most parents of a variable
    #[arg(long, value_name = "N")]
    max_parents: Option<usize>,
    /// How the centre of a school is formed
    #[arg(long, value_parser = choice::<PoolName>(), default_value = PoolName::default().name())]
    pool: PoolName,
    /// What a school's network is learned from, in the published method
    #[arg(long, value_name = "ROWS", value_parser = choice::<RepresentativeName>(), default_value = RepresentativeName::default().name())]
    representative: RepresentativeName,
    /// The rows drawn for each school, in the published method
    #[arg(long, value_name = "M", default_value_t = PanelOptions::new("").draws)]
    draws: usize,
    #[command(flatten)]
    pub(crate) reading: ReadingArgs,
}

impl PanelArgs {
    pub(crate) fn options(&self, seed: u64) -> PanelOptions {
        let mut options = PanelOptions::new(&self.expert);
        options.item.clone_from(&self.item);
        options.clusters = self.clusters;
        options.method = self.method;
        options.min_ratings = self.min_ratings;
        options.target.clone_from(&self.target);
        options.max_parents = self.max_parents;
        options.pool = self.pool;
        options.representative = self.representative;
        options.draws = self.draws;
        options.seed = seed;
        options
    }
}

#[derive(Args)]
pub(crate) struct LearnArgs {
    #[command(flatten)]
    pub(crate) table: TableArgs,
    /// The learner
    #[arg(long, value_parser = choice::<LearnMethod>(), default_value = LearnMethod::default().name())]
    method: LearnMethod,
    #[command(flatten)]
    scoring: ScoreArgs,
    /// The most parents of a variable
    #[arg(long, value_name = "N")]
    max_parents: Option<usize>,
}

impl LearnArgs {
    pub(crate) fn options(&self) -> LearnOptions {
        let mut options = LearnOptions::default();
        options.method = self.method;
        options.scoring = self.scoring.options();
        options.max_parents = self.max_parents;
        options
    }
}

#[derive(Args)]
pub(crate) struct QueryArgs {
    /// A model file
    pub(crate) model: PathBuf,
    /// The variables to ask about [default: all that are not given]
    #[arg(value_name = "VAR")]
    variables: Vec<String>,
    /// Evidence; may be repeated
    #[arg(long, value_name = "VAR=STATE", value_parser = assignment)]
    given: Vec<String>,
    /// List every combination of states
    #[arg(long, conflicts_with = "map")]
    joint: bool,
    /// Find the most probable combination of states
    #[arg(long)]
    map: bool,
}

fn assignment(text: &str) -> Result<String, &'static str> {
    if text.contains('=') { Ok(text.to_owned()) } else { Err("write it as VAR=STATE") }
}

impl QueryArgs {
    pub(crate) fn options(&self, model: &synod::Model) -> QueryOptions {
        // Both a name and a state may hold `=`, as in `bmi=>=30`, so the model settles where to split.
        let split = |text: &String| {
            let splits = || {
                text.match_indices('=')
                    .map(|(at, _)| (text[..at].trim().to_owned(), text[at + 1..].trim().to_owned()))
            };
            splits().find(|(name, _)| model.position(name).is_ok()).or_else(|| splits().next())
        };
        let mut options = QueryOptions::default();
        options.variables.clone_from(&self.variables);
        options.given = self.given.iter().filter_map(split).collect();
        options.kind = match (self.joint, self.map) {
            (true, _) => QueryKind::Joint,
            (_, true) => QueryKind::Map,
            _ => QueryKind::Marginals,
        };
        options
    }
}
