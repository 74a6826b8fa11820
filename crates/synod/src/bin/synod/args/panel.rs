//! The flags of `panel`.

use std::path::PathBuf;

use clap::Args;
use synod::{Choice, PanelMethod, PanelOptions, PoolName, RepresentativeName};

use super::{ReadingArgs, choice};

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
