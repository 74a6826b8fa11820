//! The flags of the commands that learn, score and test.

use clap::Args;
use synod::{
    Choice, LearnMethod, LearnOptions, NeighborMethod, NeighborsOptions, ScoreName, ScoreOptions,
    SearchName, TestName, TestOptions, TestingOptions, Threshold,
};

use super::choice::choice;
use super::inputs::{PriorArgs, TableArgs};

#[derive(Args)]
pub(crate) struct ScoreArgs {
    /// The score [default: additive with numbers; on categories, adaptive for auto, k2 for gtt, bdeu for posterior and otherwise bic; for `score`, bic]
    #[arg(long, value_parser = choice::<ScoreName>())]
    score: Option<ScoreName>,
    /// The equivalent sample size of bdeu [default: 1]
    #[arg(long, value_name = "N")]
    ess: Option<f64>,
}

impl ScoreArgs {
    pub(crate) fn options(&self) -> ScoreOptions {
        let mut options = ScoreOptions::default();
        options.score = self.score;
        options.ess = self.ess;
        options
    }
}

#[derive(Args)]
struct TestingArgs {
    /// The test [default: additive with numbers, and g2-adf on categories]
    #[arg(long, value_parser = choice::<TestName>(), help_heading = Self::HEADING)]
    test: Option<TestName>,
    /// The level of each test [default: 0.05]
    #[arg(long, value_name = "A", help_heading = Self::HEADING)]
    alpha: Option<f64>,
    /// The largest subset tried as a separating set [default: 3]
    #[arg(long, value_name = "N", help_heading = Self::HEADING)]
    max_conditioning: Option<usize>,
    /// Skip a conditional test of categories that has fewer rows for each cell [default: 1]
    #[arg(long, value_name = "N", help_heading = Self::HEADING)]
    min_rows_per_cell: Option<f64>,
}

impl TestingArgs {
    const HEADING: &str = "Tests of independence";

    fn options(&self) -> TestingOptions {
        let mut options = TestingOptions::default();
        options.test = self.test;
        options.alpha = self.alpha;
        options.max_conditioning = self.max_conditioning;
        options.min_rows_per_cell = self.min_rows_per_cell;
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
    /// Report this variable's Markov blanket, and how well it can be predicted
    #[arg(long, value_name = "VAR")]
    target: Option<String>,
    #[command(flatten)]
    scoring: ScoreArgs,
    #[command(flatten)]
    pub(crate) prior: PriorArgs,
    /// The most parents of a variable
    #[arg(long, value_name = "N")]
    max_parents: Option<usize>,
    /// Cut each numeric column into this many bins before learning
    #[arg(long, value_name = "N")]
    bins: Option<usize>,
    /// The local method of rhpc, h2pc or rsmax2
    #[arg(long, value_name = "METHOD", value_parser = choice::<NeighborMethod>())]
    restrict: Option<NeighborMethod>,
    /// The search of mmhc, h2pc or rsmax2
    #[arg(long, value_name = "SEARCH", value_parser = choice::<SearchName>())]
    maximize: Option<SearchName>,
    #[command(flatten)]
    testing: TestingArgs,
    /// Learn on this many resamples, for a confidence on each edge
    #[arg(long, value_name = "R", help_heading = Self::BOOTSTRAP)]
    bootstrap: Option<usize>,
    /// Keep what more than this share of the resamples, or of the graphs of auto, have [default: 0.4; for rhpc and pc, 0.25 for each direction]
    #[arg(long, value_name = "T|auto", help_heading = Self::BOOTSTRAP)]
    threshold: Option<Threshold>,
    /// Resample this share of the rows without replacement
    #[arg(long, value_name = "SHARE", num_args = 0..=1, default_missing_value = "0.632", help_heading = Self::BOOTSTRAP)]
    subsample: Option<f64>,
    /// Run only part I of N, counting from 1, and save it for `synod merge`
    #[arg(long, value_name = "I/N", value_parser = part, help_heading = Self::BOOTSTRAP)]
    pub(crate) shard: Option<(usize, usize)>,
}

fn part(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers
        .filter(|&(part, parts)| (1..=parts).contains(&part))
        .ok_or("write it as I/N with I from 1 to N, such as 1/4")
}

impl LearnArgs {
    const BOOTSTRAP: &str = "Confidence by resampling";

    pub(crate) fn options(&self, seed: u64) -> LearnOptions {
        let mut options = LearnOptions::default();
        options.method = self.method;
        options.restrict = self.restrict;
        options.maximize = self.maximize;
        options.scoring = self.scoring.options();
        options.testing = self.testing.options();
        options.max_parents = self.max_parents;
        options.bins = self.bins;
        options.seed = seed;
        options.bootstrap = self.bootstrap;
        options.threshold = self.threshold;
        options.subsample = self.subsample;
        options.target.clone_from(&self.target);
        options
    }
}

#[derive(Args)]
pub(crate) struct NeighborsArgs {
    #[command(flatten)]
    pub(crate) table: TableArgs,
    /// The variable
    #[arg(value_name = "VAR")]
    variable: String,
    /// The method
    #[arg(long, value_parser = choice::<NeighborMethod>(), default_value = NeighborMethod::default().name())]
    method: NeighborMethod,
    /// How many steps to go out from the variable
    #[arg(long, value_name = "D", default_value_t = 1)]
    depth: usize,
    /// Cut each numeric column into this many bins first
    #[arg(long, value_name = "N")]
    bins: Option<usize>,
    #[command(flatten)]
    testing: TestingArgs,
}

impl NeighborsArgs {
    pub(crate) fn options(&self) -> NeighborsOptions {
        let mut options = NeighborsOptions::new(&self.variable);
        options.method = self.method;
        options.depth = self.depth;
        options.bins = self.bins;
        options.testing = self.testing.options();
        options
    }
}

#[derive(Args)]
pub(crate) struct TestArgs {
    #[command(flatten)]
    pub(crate) table: TableArgs,
    /// One variable
    x: String,
    /// The other
    y: String,
    /// Hold this variable fixed; may be repeated
    #[arg(long, value_name = "Z")]
    given: Vec<String>,
    /// The test [default: additive with numbers, and g2-adf on categories]
    #[arg(long, value_parser = choice::<TestName>())]
    test: Option<TestName>,
}

impl TestArgs {
    pub(crate) fn options(&self) -> TestOptions {
        let mut options = TestOptions::new(&self.x, &self.y);
        options.given = self.given.clone();
        options.test = self.test;
        options
    }
}
